"""Bits, nats, bans, or any other base of logarithm."""

import math
from typing import Literal, TypeAlias

from keyaudit.findings import KeyauditError

Base: TypeAlias = float | Literal["bits", "nats", "bans"]

BASES = {"bits": 2.0, "nats": math.e, "bans": 10.0}


def in_base(bits: float, base: Base) -> float:
    number = BASES.get(base, math.nan) if isinstance(base, str) else base
    if not 1 < number < math.inf:
        raise KeyauditError("base must be 'bits', 'nats', 'bans' or a number above 1.")
    return bits / math.log2(number)
