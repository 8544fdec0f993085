"""One part of a report, for programs and for people."""

from collections.abc import Mapping
from dataclasses import dataclass

from keyaudit.blocks import Block
from keyaudit.measures.units import Base, in_base


@dataclass(frozen=True, slots=True)
class Section:
    figures: Mapping[str, object]
    blocks: tuple[Block, ...]


def amount(bits: float, unit: Base) -> str:
    return f"{in_base(bits, unit):,.4f}"
