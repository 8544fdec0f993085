"""Entropy and its relatives, as plain functions.

`of_weights`, `of_samples`, `markov` and `differential` hold the public ones. Each codes its input
with `symbols`, sums it with `shannon`, and may correct it with `bias`.
"""
