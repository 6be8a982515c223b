"""Spoken digits: features, endpointing, recognition and training."""
