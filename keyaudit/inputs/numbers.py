"""Numbers and dates as tables spell them. One spelling is chosen for a whole column."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from itertools import product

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
CURRENCIES = str.maketrans("", "", "$€£¥")
ACCOUNTING_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
DAY_FORMATS = (
    *("%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"),
    *("%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y"),
)
TIME_FORMATS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p")
FORMATS = (*DAY_FORMATS, *TIME_FORMATS, *map(" ".join, product(DAY_FORMATS, TIME_FORMATS)))
TWO_NUMBERS = re.compile(r"\d\D+\d")  # Every format has them, and most labels do not.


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
    """Dates or times of day as seconds, for each format that reads them all.

    Two readings mean that the day and the month cannot be told apart.
    """
    if not all(map(TWO_NUMBERS.search, cells)):
        return []
    parsers: list[Callable[[str], datetime]] = [partial(_formatted, each) for each in FORMATS]
    readings = []
    for parse in [datetime.fromisoformat, *parsers]:
        with suppress(ValueError):
            moments = map(parse, cells)
            readings.append([m.replace(tzinfo=m.tzinfo or UTC).timestamp() for m in moments])
    return readings


def _formatted(pattern: str, cell: str) -> datetime:
    return datetime.strptime(cell, pattern)


def _number(cell: str, pattern: re.Pattern[str], table: dict[int, int | None]) -> float:
    if negative := ACCOUNTING_NEGATIVE.fullmatch(cell):
        cell = "-" + (negative[1] or negative[2])
    digits = cell.removesuffix("%").translate(CURRENCIES).strip()
    try:
        value = float(digits.translate(table) if pattern.fullmatch(digits) else "nan")
    except ValueError:
        return math.nan
    return value / 100 if cell.endswith("%") else value
