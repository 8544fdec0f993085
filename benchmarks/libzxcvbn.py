"""The fastest peer: zxcvbn in C, from Debian's libzxcvbn0."""

import ctypes
import ctypes.util
from collections.abc import Sequence
from functools import cache

import numpy as np


@cache
def _match() -> ctypes._CFuncPtr:
    if not (library := ctypes.util.find_library("zxcvbn")):
        raise SystemExit("This benchmark needs libzxcvbn: apt-get install libzxcvbn0")
    match = ctypes.CDLL(library).ZxcvbnMatch
    match.restype = ctypes.c_double
    return match


def libzxcvbn_bits(passwords: Sequence[str]) -> np.ndarray:
    match = _match()
    return np.array([match(password.encode(), None, None) for password in passwords])
