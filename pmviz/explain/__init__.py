"""Steps put into words and formulas. This layer formats numbers and never computes them."""
