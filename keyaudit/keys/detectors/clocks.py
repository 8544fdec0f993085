"""Fields that hold the time. An attacker knows about when a key was made, so they add nothing.

A field is a clock if it reads as a recent date in every key, and rises from each key to the next.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, positions, without
from keyaudit.keys.formats.alphabets import BASE36, CROCKFORD, DECIMAL, HEX, values_in
from keyaudit.keys.formats.layout import Bytes, Columns, Field, Layout

CLOCK_FIELD = Rule(
    id="clock-field",
    severity=Severity.ERROR,
    why="An attacker can learn or narrow down when a key was made, so its time is no secret.",
    fix="Keep the time if you need it for sorting, and add enough secure random bits beside it.",
)

EARLIEST = 1_262_304_000  # 2010
UNITS = {
    "seconds": 1,
    "milliseconds": 1e3,
    "microseconds": 1e6,
    ".NET ticks": 1e7,
    "nanoseconds": 1e9,
}
LONG_UNITS = ("microseconds", "nanoseconds")
SECONDS_BEFORE_1970 = {".NET ticks": 62_135_596_800}
LOWER_CASE = [DECIMAL.orders[0], HEX.orders[0], CROCKFORD.orders[0].lower(), BASE36.orders[0]]
ORDERS = sorted({*LOWER_CASE, *map(str.upper, LOWER_CASE)})
MAX_DIGITS = 19
ROWS = 512
NEIGHBOURS = 16
FEWEST_KEYS = 10
RISING_SHARE = 0.9
MAX_GAP = 1 << 24


@dataclass(frozen=True, slots=True)
class Clock:
    stop: int
    unit: str
    base: int
    gap: float  # From one key to the next, in its unit.


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if layout.clock:
        columns = np.array(layout.clock)
        yield Evidence(CLOCK_FIELD, f"the time is at {positions(columns)}", without(bits, columns))
    elif len(layout.codes) >= FEWEST_KEYS:
        spread = np.linspace(0, len(layout.codes) - 1, ROWS).astype(int)
        rows = sorted({*spread.tolist(), *range(len(layout.codes))[-NEIGHBOURS:]})
        for order in _column_orders(layout):
            read = replace(layout, codes=layout.codes[rows][:, order], used=layout.used[order])
            for part in layout.fields:
                for start, stop, unit in _clocks(read, part):
                    columns = np.sort(order[start:stop])
                    bits = without(bits, columns)
                    message = f"the time in {unit} is at {positions(columns)}"
                    yield Evidence(CLOCK_FIELD, message, bits)


def _column_orders(layout: Layout) -> Iterator[Columns]:
    """As written, and for bytes also with the last first, in case the clock is little-endian."""
    order = np.arange(layout.codes.shape[1])
    yield order
    if layout.octets.size and len(layout.body_fields) == 1 and len(layout.body) % 2 == 0:
        order = order.copy()
        order[layout.body] = layout.body.reshape(-1, 2)[::-1].ravel()
        yield order


def _clocks(layout: Layout, part: Field) -> Iterator[tuple[int, int, str]]:
    codes = layout.codes
    steady = (codes[1:] == codes[:-1]).mean(axis=0) >= RISING_SHARE - 0.1
    done = part.start
    for start in range(part.start, part.stop):
        if start < done or not steady[start : start + 2].all() or codes[0, start] == ord("0"):
            continue
        # The long readings fit too many other numbers to be trusted inside a field.
        leading = (codes[0, part.start : start] == ord("0")).all()
        found = [
            clock
            for order in ORDERS
            if len(order) <= part.alphabet.size
            for clock in _dates(codes[:, : part.stop], start, order)
            if leading or clock.unit not in LONG_UNITS
        ]
        # Seconds and random digits read much like nanoseconds, and the shorter reading claims less.
        ended = [clock for clock in found if _ends_its_digits(layout, part, clock)]
        if chosen := ended or [clock for clock in found if _fits_inside(part, clock)]:
            done, unit = min((clock.stop, clock.unit) for clock in chosen)
            yield start, done, unit


def _ends_its_digits(layout: Layout, part: Field, clock: Clock) -> bool:
    return clock.stop == part.stop or layout.used[clock.stop] > math.log2(clock.base) + 0.1


def _fits_inside(part: Field, clock: Clock) -> bool:
    """A clock with another epoch, followed by random digits, can pass for a finer one."""
    whole_bytes = clock.base != 16 or (part.stop - clock.stop) % 2 == 0
    return whole_bytes and clock.gap < MAX_GAP


def _dates(codes: Bytes, start: int, order: str) -> Iterator[Clock]:
    """Each way in which the digits from `start` read as a rising date."""
    values = np.zeros(len(codes))
    latest = time.time() + 86_400
    for stop, column in enumerate(codes.T[start : start + MAX_DIGITS], start + 1):
        if column.tobytes().strip(order.encode()):
            return
        values = values * len(order) + values_in(order, column)
        steps = np.diff(values)
        recent = steps[1 - NEIGHBOURS :]
        in_hex = not codes[:, start:stop].tobytes().lower().strip(HEX.orders[0].encode())
        for unit, rate in () if in_hex and len(order) > 16 else UNITS.items():
            seconds = values / rate - SECONDS_BEFORE_1970.get(unit, 0)
            if seconds.min() >= EARLIEST and seconds.max() <= latest:
                ordered = max((steps >= 0).mean(), (steps <= 0).mean())
                # Ten keys must be in perfect order to rule out luck.
                if steps.any() and ordered >= max(RISING_SHARE, 1 - (len(steps) - 9) / 100):
                    yield Clock(stop, unit, len(order), float(np.median(abs(recent))))
        if recent[0] and (recent == recent[0]).all():
            return  # A counter ends here, and the digits after it are no finer time.
