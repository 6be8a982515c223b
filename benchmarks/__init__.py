"""Timings against peer libraries, and speech accuracy."""
