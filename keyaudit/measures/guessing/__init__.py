"""How many guesses a secret takes when the attacker knows its distribution.

Start at `distribution`. A `Distribution` wraps one of the `models`, which lists its outcomes as
`groups` (for strings, by way of `powers`), and those give the guessing `curve`.
"""
