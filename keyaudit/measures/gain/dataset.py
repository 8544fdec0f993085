"""The rows and columns of a table that can be weighed against a target."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from keyaudit.findings import KeyauditError
from keyaudit.inputs.numbers import parse_numbers
from keyaudit.inputs.tables import TOP_ROWS, Row, Table, is_total
from keyaudit.measures.gain.binning import even_cuts, in_ranges
from keyaudit.measures.gain.columns import Column, read_column
from keyaudit.measures.symbols import Integers

BYTE_VALUES = range(256)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Dataset:
    target: Column
    columns: list[Column]
    lines: Integers
    notes: list[str]  # What was left out, and why.


def prepare(table: Table, target: str, prefix: int | None) -> Dataset:
    """Keep the rows that are data and have a target. `prefix` cuts it to its first characters."""
    position = table.position(target)
    if table.starts_with_data(position):
        raise KeyauditError(
            f"{table.source} starts with data. Its first row must name the columns."
        )
    rows, lines, name, notes = table.rows, np.array(table.lines), table.header[position], []
    if rows and is_total(rows[-1]) and not any(map(is_total, rows[:-1])):
        notes.append(f"Line {lines[-1]} is left out, as a row of totals.")
        rows, lines = rows[:-1], lines[:-1]
    if len(rows) > 2 and _starts_with_units(rows, position):
        notes.append(f"Line {lines[0]} is left out, as a row of units.")
        rows, lines = rows[1:], lines[1:]
    cells = [row[position].strip()[:prefix] for row in rows]
    if not cells or not (goal := read_column(name, cells, as_text=bool(prefix))).distinct:
        raise KeyauditError(f"{table.source} is empty: no row has a value for {name}.")
    if missing := len(rows) - int(goal.present.sum()):
        notes.append(f"Rows with no {name} are left out: {missing:,}.")
        rows, lines = list(compress(rows, goal.present.tolist())), lines[goal.present]
        goal = replace(goal, symbols=goal.symbols[goal.present])
    columns = []
    for index, title in enumerate(_titles(table.header)):
        if index != position:
            column = read_column(title, [row[index] for row in rows])
            if column.distinct or table.header[index]:
                columns.append(column)
    if not columns:
        raise KeyauditError(f"{table.source} has no column besides the target.")
    return Dataset(_as_classes(goal), columns, lines, notes)


def _starts_with_units(rows: Sequence[Row], target: int) -> bool:
    """Whether the first row has only text above numbers, and a target that no other row has."""
    first, *rest = rows[:TOP_ROWS]
    if any(row[target] == first[target] for row in rows[1:]):
        return False
    unread = [np.isnan(parse_numbers(column)) for column in zip(first, *rest, strict=True)]
    above = [(cell, gaps[0]) for cell, gaps in zip(first, unread, strict=True) if not any(gaps[1:])]
    return any(cell.strip() for cell, _ in above) and all(is_text for _, is_text in above)


def _as_classes(goal: Column) -> Column:
    """A measurement becomes ranges. Codes, such as the values of a byte, stay as they are."""
    if not goal.ordered and goal.looks_like_id:
        raise KeyauditError(
            f"{goal.name} differs in almost every row, so no column can be tested against it. "
            "Pass --prefix 1 to ask about its first character."
        )
    if goal.discrete or _holds_bytes(goal):
        return goal
    cuts = even_cuts(goal.symbols)
    ends = zip([0, *cuts], [*cuts, goal.gap], strict=True)
    labels = [f"{goal.labels[start]} to {goal.labels[end - 1]}" for start, end in ends]
    binned = f"its {goal.distinct:,} values are taken as {len(labels)} ranges"
    note = f"{goal.note}; {binned}" if goal.note else binned
    return Column(goal.name, goal.kind, in_ranges(goal.symbols, cuts), labels, len(labels), note)


def _holds_bytes(column: Column) -> bool:
    few = column.distinct <= min(len(BYTE_VALUES), len(column.symbols) // 2)
    return few and all(number in BYTE_VALUES for number in parse_numbers(column.labels[:-1]))


def _titles(header: Row) -> list[str]:
    uses = Counter(header)
    return [
        name if name and uses[name] == 1 else f"{name or 'Unnamed'} (column {place})"
        for place, name in enumerate(header, 1)
    ]
