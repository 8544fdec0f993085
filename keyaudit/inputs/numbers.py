"""Numbers and dates as tables spell them. One spelling is chosen for a whole column."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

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
    *("%Y/%m/%d", "%Y-%m-%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y"),
)
CLOCK = re.compile(r"(?:^|,? )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AP]M)?$", re.IGNORECASE)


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
    with suppress(ValueError):
        return [[_timestamp(datetime.fromisoformat(cell)) for cell in cells]]
    # strptime is slow, and days repeat where whole timestamps do not.
    moments = list(map(_day_and_time, cells))
    days = {day for day, _ in moments}
    if days == {""}:
        return [[seconds for _, seconds in moments]]
    readings = []
    for pattern in DAY_FORMATS:
        with suppress(ValueError):
            midnights = {day: _timestamp(datetime.strptime(day, pattern)) for day in days}
            readings.append([midnights[day] + seconds for day, seconds in moments])
    return readings


def _timestamp(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _day_and_time(cell: str) -> tuple[str, float]:
    """The text before any time of day, and that time in seconds."""
    if not (clock := CLOCK.search(cell)):
        return cell, 0
    hour, minute, second, half = clock.groups()
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    return cell[: clock.start()], 3600 * hours + 60 * int(minute) + float(second or 0)


def _number(cell: str, pattern: re.Pattern[str], table: dict[int, int | None]) -> float:
    if negative := ACCOUNTING_NEGATIVE.fullmatch(cell):
        cell = "-" + (negative[1] or negative[2])
    digits = cell.removesuffix("%").translate(CURRENCIES).strip()
    try:
        value = float(digits.translate(table) if pattern.fullmatch(digits) else "nan")
    except ValueError:
        return math.nan
    return value / 100 if cell.endswith("%") else value
