"""Lessons as HTML: the handout, and the pages that `learn --serve` serves."""
