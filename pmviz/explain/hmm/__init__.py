"""Sentences and formulas for hidden Markov models, in Rabiner's notation."""
