"""Frequency tables and lists of weights. Labels may be secrets, so none is kept or quoted."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise
from operator import itemgetter
from pathlib import Path

import msgspec

from keyaudit.findings import KeyauditError
from keyaudit.inputs.numbers import parse_numbers
from keyaudit.inputs.tables import (
    TOP_ROWS,
    ZIP_SIGNATURE,
    Row,
    Table,
    is_total,
    parse_table,
    read_rows,
)
from keyaudit.inputs.text import decode, read_bytes, source_name

COUNT_NAMES = (
    *("count", "counts", "frequency", "freq", "occurrences", "weight", "probability"),
    *("n", "p", "users", "accounts"),
)
LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
# What Markdown, SQL shells and PowerShell draw around a header. No count is on such a line.
RULE_LINE = re.compile(r"^[|+: ]*---[-|+: ]*(?=\r?$)", re.MULTILINE)
UNIQ_LINE = re.compile(r"(?= |\d{7} ) *(\d+)(?: (.*))?")
SPACED_LINES = (
    re.compile(r"(\d+) ++([^\t]+) (\d+)"),  # A rank, a label and a count.
    re.compile(r"(\d+) ++([^\t]*)"),
    re.compile(r"([^\t]*[^\s,;|]) +(-?[\d.]+)"),
    re.compile(r"([^\t,;|]+)[:=](\d+)"),  # As in Pwned Passwords files.
)
SPACED_HEADER = re.compile(r"[^\d,;|\t]+")
MAYBE_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True, slots=True, repr=False)
class Frequencies:
    """Each count, how many outcomes have it, and how the input was understood."""

    counts: Sequence[float]
    outcomes: Sequence[float]
    reading: str


def parse_weights(text: str, what: str) -> list[float]:
    """A typed list such as `0.7,0.3`, `70% 30%` or `1/3; 2/3`."""
    cleaned = text.strip().strip("[]()")
    items = [item for item in re.split(r"[;\s]+" if ";" in cleaned else r"[,\s]+", cleaned) if item]
    weights = []
    for place, item in enumerate(items, 1):
        top, slash, bottom = item.partition("/")
        numerator, denominator = parse_numbers([top, bottom if slash else "1"])
        if math.isnan(numerator) or not denominator > 0:
            raise KeyauditError(f"item {place} of the {what} is NaN, or not a number.")
        weights.append(numerator / denominator)
    return weights


def read_frequencies(
    path: str | Path, column: str | None = None, grouped: bool = False
) -> Frequencies:
    """A table with a column of counts, the output of `uniq -c`, or a list.

    `column` is a name or a number from 1. With `grouped`, each row is a count and then the
    number of outcomes that have it.
    """
    data, source = read_bytes(path), source_name(path)
    content = data if data.startswith(ZIP_SIGNATURE) else RULE_LINE.sub("", decode(data, source))
    if isinstance(content, str) and not (column or grouped) and (listed := _listed(content)):
        return Frequencies(listed, [1] * len(listed), "each number as a count")
    table, position = _tabled(content, source, column)
    first = table.rows[0]
    numeric = [i for i in range(len(first)) if _is_numeric(table, i)]
    if not numeric and position is None:
        raise KeyauditError(f"{table.source} has no column of counts.")
    if grouped or (position is None and len(first) == len(numeric) == 2 and _is_spectrum(table)):
        if len(numeric) != 2:
            raise KeyauditError("--grouped needs two columns of numbers.")
        counts, outcomes = sorted(numeric, key=lambda i: i != position)
        reading = "each row as a count, then the number of outcomes that have it"
        return Frequencies(_numbers(table, counts), _numbers(table, outcomes), reading)
    if position is None:
        position = _count_column(table, numeric)
    weights = _numbers(table, position)
    if is_total(table.rows[-1]) and math.isclose(2 * weights[-1], math.fsum(weights)):
        weights.pop()
    labels = [_cells(table, i) for i in range(len(first)) if i != position]
    if labels and all(len(set(cells)) < len(cells) for cells in labels):
        weights = _merged(zip(*labels, strict=True), weights)
    return Frequencies(weights, [1] * len(weights), f"column {position + 1} as the counts")


def _listed(text: str) -> list[float] | None:
    """The counts in a JSON array or object, or on a single line."""
    with suppress(msgspec.DecodeError):
        counts = msgspec.json.decode(text, type=list[float] | dict[str, float])
        return list(counts.values() if isinstance(counts, dict) else counts)
    # `uniq -c` starts its lines with spaces.
    if not text.startswith(" ") and len(list(islice(_filled_lines(text), 2))) < 2:
        with suppress(KeyauditError):
            return parse_weights(text, "counts")
    return None


def _tabled(content: bytes | str, source: str, column: str | None) -> tuple[Table, int | None]:
    """The table, and the position of its counts where a name or the layout gives it."""
    position = int(column) - 1 if column and column.isdecimal() else None
    names = [column] if column and position is None else COUNT_NAMES
    spaced = _spaced(content, source) if isinstance(content, str) else None
    table, implied = spaced or (_delimited(content, source, names), None)
    if not table.rows:
        raise KeyauditError(f"{source} is empty: it has no counts.")
    if position is None:
        named = table.position(column) if column else table.find(*names)
        return table, implied if named is None else named
    if not 0 <= position < len(table.rows[0]):
        raise KeyauditError(f"{source} has no column {column}.")
    return table, position


def _spaced(text: str, source: str) -> tuple[Table, int | None] | None:
    """Lines that start or end with a count, in no table's form. Labels may hold any separator."""
    top = next(_filled_lines(text), (0, ""))[1]
    names = top.split() if SPACED_HEADER.fullmatch(top) else []
    for pattern in (UNIQ_LINE, *SPACED_LINES):
        rows, numbers, padded = [], [], False
        for number, line in islice(_filled_lines(text), bool(names), None):
            if not (match := pattern.fullmatch(line)):
                break
            rows.append(match.groups(""))
            numbers.append(number)
            padded |= line[0] == " "
        else:
            header = tuple(names) if len(names) == pattern.groups else ("",) * pattern.groups
            position = 0 if padded and pattern is UNIQ_LINE else None
            return Table(source, header, rows, numbers), position
    return None


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lazily, since a pattern mostly fails on the first."""
    for number, match in enumerate(LINE.finditer(text), 1):
        if match[1].strip():
            yield number, match[1]


def _delimited(content: bytes | str, source: str, names: Sequence[str]) -> Table:
    """A table whose header names its counts, or else the rows from the first with a number."""
    rows = read_rows(content, source, names)
    above = []
    for line, first in rows:
        if not first[0].startswith("# ") and not all(map(math.isnan, parse_numbers(first))):
            body = [(line, first)]
            break
        above.append(Table(source, tuple(map(str.strip, first)), [], []))
    else:
        raise KeyauditError(
            f"{source} is empty, or has no counts. To count a list's lines, pipe it through "
            "'sort | uniq -c'."
        )
    if any(header.find(*names) is not None for header in above):
        return parse_table(content, source, names)
    body += rows
    for line, row in body:
        if len(row) != len(first):
            raise KeyauditError(f"{source}:{line} does not have as many cells as the first row.")
    lines, cells = zip(*body, strict=True)
    return Table(source, above[-1].header if above else ("",) * len(cells[0]), cells, lines)


def _cells(table: Table, position: int) -> list[str]:
    return list(map(itemgetter(position), table.rows))


def _is_numeric(table: Table, position: int) -> bool:
    numbers = parse_numbers([row[position] for row in table.rows[:TOP_ROWS]])
    return 2 * sum(map(math.isnan, numbers)) <= len(numbers)


def _is_spectrum(table: Table) -> bool:
    """Whether counts fall from one that a single outcome has to the one that most outcomes have."""
    counts, outcomes = (parse_numbers(_cells(table, i)) for i in (0, 1))
    falling = all(a > b for a, b in pairwise(counts)) and counts[0] > len(counts) > 2
    return falling and counts[-1] == outcomes[0] == 1 and outcomes[-1] == max(outcomes)


def _count_column(table: Table, numeric: list[int]) -> int:
    """The only column of numbers, once those that are partly text or count rows are set aside."""
    if len(numeric) > 1:
        columns = {i: parse_numbers(_cells(table, i)) for i in numeric}
        numeric = [
            position
            for position, numbers in columns.items()
            if not any(map(math.isnan, numbers))
            and (position > 0 or any(b - a != 1 for a, b in pairwise(numbers)))
        ]
    if len(numeric) != 1:
        raise KeyauditError(
            f"{table.source} has several columns that could be the counts. Pick one with --column, "
            "or pass --grouped if each row is a count and the number of outcomes that have it."
        )
    return numeric[0]


def _numbers(table: Table, position: int) -> list[float]:
    cells = _cells(table, position)
    numbers = parse_numbers(cells)
    if all(map(float.is_integer, numbers)) and min(numbers) >= 0:
        return numbers
    for line, number in zip(table.lines, numbers, strict=True):
        if not 0 <= number < math.inf:
            cause = "negative" if number < 0 else "missing, infinite, NaN or not a number"
            raise KeyauditError(f"{table.source}:{line}: the count is {cause}.")
    parts = [cell.strip() for cell, number in zip(cells, numbers, strict=True) if number % 1]
    if 0 < len(parts) < len(cells) and all(map(MAYBE_THOUSANDS.fullmatch, parts)):
        raise KeyauditError(
            f"{table.source} has counts like 1.234, where the point could mark thousands or "
            "decimals. Remove the thousands marks, or add a fourth decimal."
        )
    return numbers


def _merged(labels: Iterable[Row], weights: Sequence[float]) -> list[float]:
    """Rows with the same label are one outcome. Rows with none stand alone."""
    totals: dict[object, float] = defaultdict(float)
    for index, (label, weight) in enumerate(zip(labels, weights, strict=False)):
        totals[label if any(label) else index] += weight
    return list(totals.values())
