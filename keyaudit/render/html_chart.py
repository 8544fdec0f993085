"""Where the marks of a chart go in its SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from keyaudit.blocks import Bars, LineChart, Series

WIDTH, HEIGHT = 760, 330
LEFT, RIGHT, TOP, BOTTOM = 58, 730, 30, 280
PENS = 6  # As many as the stylesheet has, each with its own colour and dashes.

Ticks = Sequence[tuple[float, str]]


@dataclass(frozen=True, slots=True)
class Line:
    label: str
    pen: int
    path: str


@dataclass(frozen=True, slots=True)
class Plot:
    lines: list[Line]
    x_ticks: Ticks
    y_ticks: Ticks
    size: tuple[int, int] = (WIDTH, HEIGHT)
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)


@dataclass(frozen=True, slots=True)
class _Axis:
    low: float
    high: float
    start: int
    end: int

    @classmethod
    def over(cls, values: Sequence[float], start: int, end: int) -> "_Axis":
        finite = [value for value in values if math.isfinite(value)] or [0]
        low, high = min(finite), max(finite)
        margin = 0 if low < high else abs(low) / 2 or 1
        return cls(low - margin, high + margin, start, end)

    def place(self, value: float) -> float:
        share = min(max((value - self.low) / (self.high - self.low), 0), 1)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, named: Ticks = ()) -> Ticks:
        inside = (tick for tick in named or self._round_ticks() if self.low <= tick[0] <= self.high)
        return [(self.place(value), label) for value, label in inside]

    def _round_ticks(self) -> Ticks:
        rough = (self.high - self.low) / 6
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        steps = range(math.floor(self.low / step), math.ceil(self.high / step) + 1)
        return [(value := float(f"{n * step:.12g}"), f"{value:,.7g}") for n in steps]


def plot(chart: LineChart) -> Plot:
    across = _Axis.over([x for series in chart.series for x in series.x], LEFT, RIGHT)
    up = _Axis.over(chart.y_range or [y for s in chart.series for y in s.y], BOTTOM, TOP)
    lines = [Line(s.label, i % PENS, _path(s, across, up)) for i, s in enumerate(chart.series)]
    return Plot(lines, across.ticks(chart.x_ticks), up.ticks())


def _path(series: Series, across: _Axis, up: _Axis) -> str:
    points = [
        f"{across.place(x):g} {up.place(y):g}"
        for x, y in zip(series.x, series.y, strict=True)
        if math.isfinite(x) and math.isfinite(y)
    ]
    return f"M{'L'.join(points)}h0" if points else ""  # "h0" makes a lone point a dot.


def bar_percents(chart: Bars) -> list[float]:
    """Each bar's length. One above zero is always long enough to see."""
    finite = (bar.value for bar in chart.bars if math.isfinite(bar.value))
    maximum = chart.maximum or max(finite, default=0) or 1
    return [
        round(min(max(100 * bar.value / maximum, 0.5), 100), 1) if bar.value > 0 else 0
        for bar in chart.bars
    ]
