"""Explanations for the Markov tab."""
