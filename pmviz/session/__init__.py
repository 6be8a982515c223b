"""Scenes, the runs that solve them, lessons and practice."""
