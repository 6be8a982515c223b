"""The recursions of recursion.py, arranged so that each NumPy call does a lot of work.

Nothing here changes a result. Arrays have the states first, (N, S), so that loops run along S.
"""
