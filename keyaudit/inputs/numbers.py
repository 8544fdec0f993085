"""Numbers and dates as tables spell them. One spelling is chosen for a whole column."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

# Each pattern is paired with the translation that makes it a Python float.
NUMBER_STYLES = (
    (
        re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[, ']\d{3})+|\d*)(?:\.\d*)?(?:[eE][-+]?\d+)?"),
        str.maketrans("", "", ", '"),
    ),
    (
        re.compile(r"[-+]?(?:[1-9]\d{0,2}(?:[. ']\d{3})+|\d*)(?:,\d+)?(?:[eE][-+]?\d+)?"),
        str.maketrans(",", ".", ". '"),
    ),
)
DAY_FORMATS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y")
TIME_FORMATS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def parse_numbers(cells: Sequence[str]) -> list[float]:
    """Each cell's value or NaN, with whichever decimal mark reads more of the cells."""
    with suppress(ValueError):
        return list(map(float, cells))
    tidy = [unicodedata.normalize("NFKC", cell).strip().replace("−", "-") for cell in cells]
    readings = []
    for pattern, table in NUMBER_STYLES:
        readings.append([_number(cell, pattern, table) for cell in tidy])
        if not any("," in cell or cell.count(".") > 1 for cell in tidy):
            break
    return min(readings, key=lambda numbers: sum(map(math.isnan, numbers)))


def parse_dates(cells: Sequence[str]) -> list[list[float]]:
    """The cells as seconds since 1970, for each format that reads them all.

    Two readings mean that the day and the month cannot be told apart.
    """
    formats = [day + time for day in DAY_FORMATS for time in TIME_FORMATS]
    parsers: list[Callable[[str], datetime]] = [partial(_formatted, each) for each in formats]
    readings = []
    for parse in [datetime.fromisoformat, *parsers]:
        with suppress(ValueError):
            moments = map(parse, cells)
            readings.append([m.replace(tzinfo=m.tzinfo or UTC).timestamp() for m in moments])
    return readings


def _formatted(pattern: str, cell: str) -> datetime:
    return datetime.strptime(cell, pattern)


def _number(cell: str, pattern: re.Pattern[str], table: dict[int, int | None]) -> float:
    digits = cell.removesuffix("%").strip("$€£¥ ")
    try:
        value = float(digits.translate(table) if pattern.fullmatch(digits) else "nan")
    except ValueError:
        return math.nan
    return value / 100 if cell.endswith("%") else value
