"""The body of a report as plain data, which the terminal and HTML renderers both draw.

All strings are literal text, never markup.
"""

from dataclasses import dataclass
from typing import Literal

Tone = Literal["plain", "muted", "good", "warn", "bad"]


@dataclass(frozen=True, slots=True)
class Heading:
    text: str


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The one line to read first: a short label such as "WEAK", and a sentence."""

    label: str
    text: str
    tone: Tone


@dataclass(frozen=True, slots=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Facts:
    """Pairs of name and value."""

    rows: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    tone: Tone


@dataclass(frozen=True, slots=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str | Cell, ...], ...]
    numeric: tuple[int, ...] = ()  # Columns to align right.


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    value: float
    figure: str  # The value as it is printed.
    note: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True, slots=True)
class Bars:
    """Horizontal bars on one scale, from 0 to `maximum` or else to the longest."""

    bars: tuple[Bar, ...]
    maximum: float | None = None


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class LineChart:
    """Lines on linear axes. For a logarithmic axis, pass logarithms and name the ticks."""

    series: tuple[Series, ...]
    x_label: str
    y_label: str
    y_range: tuple[float, float] | None = None
    x_ticks: tuple[tuple[float, str], ...] = ()


@dataclass(frozen=True, slots=True)
class Tree:
    label: str
    children: tuple["Tree", ...] = ()


Block = Heading | Paragraph | Verdict | Bullets | Facts | Table | Bars | LineChart | Tree
