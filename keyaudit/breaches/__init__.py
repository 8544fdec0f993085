"""Pwned Passwords, from a local download or from the range API."""

from keyaudit.breaches.corpus import BREACHED, Corpus
from keyaudit.breaches.download import open_download
from keyaudit.breaches.range_api import RangeApi

__all__ = ["BREACHED", "Corpus", "RangeApi", "open_download"]
