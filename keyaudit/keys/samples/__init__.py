"""Samples of generated keys: read them, bound their bits, and show the evidence."""
