"""Lessons on screen: the place in the script, slides, cards and the contents."""
