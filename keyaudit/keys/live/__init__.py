"""Generators that keyaudit runs itself: commands and Python functions."""
