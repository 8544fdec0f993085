"""What each part of an audit adds to the report."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from keyaudit.blocks import Block
from keyaudit.findings import Finding


@dataclass(frozen=True, slots=True)
class Outcome:
    bits: float = math.inf
    keys: int = 0
    findings: tuple[Finding, ...] = ()
    blocks: tuple[Block, ...] = ()
    result: Mapping[str, object] = field(default_factory=dict)
    unreadable: tuple[str, ...] = ()
    blind_spots: tuple[str, ...] = ()  # What this part could not have revealed.


def rounded(bits: float) -> float:
    """Down to two decimals, so that a bound never reads as above its ceiling or a bar it misses."""
    return math.floor(bits * 100 + 1e-4) / 100 if math.isfinite(bits) else bits


def figure(bits: float) -> str:
    return f"{math.floor(bits * 10 + 1e-5) / 10:g}"
