"""The rows and columns of a table that can be weighed against a target."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from keyaudit.findings import KeyauditError
from keyaudit.inputs.numbers import parse_numbers
from keyaudit.inputs.tables import TOP_ROWS, Row, is_total, parse_in_parts
from keyaudit.inputs.text import read_bytes, source_name
from keyaudit.measures.gain.binning import even_cuts, in_ranges
from keyaudit.measures.gain.cells import Grid
from keyaudit.measures.gain.columns import Column, read_column
from keyaudit.measures.information.symbols import Integers

BYTE_VALUES = range(256)


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Dataset:
    target: Column
    columns: list[Column]
    lines: Integers
    notes: list[str]  # What was left out, and why.


def read_dataset(path: str | Path, target: str, prefix: int | None, sheet: str | None) -> Dataset:
    """Keep the rows that are data and have a target. `prefix` cuts it to its first characters."""
    source = source_name(path)
    parts = parse_in_parts(read_bytes(path), source, [target], sheet)
    top = next(parts)
    position = top.position(target)
    if top.starts_with_data(position):
        raise KeyauditError(f"{source} starts with data. Its first row must name the columns.")
    name = top.header[position]
    grid, notes = _data_rows(Grid.read(chain([top], parts), len(top.header)), position)

    cells = grid.columns[position].respell(lambda text: text.strip()[:prefix])
    if not cells.texts or not (goal := read_column(name, cells, as_text=bool(prefix))).distinct:
        raise KeyauditError(f"{source} is empty: no row has a value for {name}.")
    if goal.missing:
        notes.append(f"Rows with no {name} are left out: {goal.missing:,}.")
        grid = grid.select(goal.present)
        goal = replace(goal, symbols=goal.symbols[goal.present])

    columns = []
    for index, title in enumerate(_titles(top.header)):
        if index != position:
            column = read_column(title, grid.columns[index])
            if column.distinct or top.header[index]:
                columns.append(column)
    if not columns:
        raise KeyauditError(f"{source} has no column besides the target.")
    return Dataset(_as_classes(goal), columns, grid.lines, notes)


def _data_rows(grid: Grid, target: int) -> tuple[Grid, list[str]]:
    """The grid without a row of totals or of units, and a note for each."""
    notes = []
    if len(grid.lines) and _ends_with_totals(grid):
        notes.append(f"Line {grid.lines[-1]} is left out, as a row of totals.")
        grid = grid.select(grid.lines != grid.lines[-1])
    if len(grid.lines) > 2 and _starts_with_units(grid, target):
        notes.append(f"Line {grid.lines[0]} is left out, as a row of units.")
        grid = grid.select(grid.lines != grid.lines[0])
    return grid, notes


def _ends_with_totals(grid: Grid) -> bool:
    """Whether the last row is labelled so, and no other row has that label."""
    last = grid.row(-1)
    labels = next(cells for cells, text in zip(grid.columns, last, strict=True) if text.strip())
    return is_total(last) and labels.counts()[labels.codes[-1]] == 1


def _starts_with_units(grid: Grid, target: int) -> bool:
    """Whether the first row has only text above numbers, and a target that no other row has."""
    goal = grid.columns[target]
    if goal.counts()[goal.codes[0]] > 1:
        return False
    rows = [grid.row(index) for index in range(min(TOP_ROWS, len(grid.lines)))]
    above_numbers = []
    for column in zip(*rows, strict=True):
        is_text = np.isnan(parse_numbers(column))
        if not is_text[1:].any():
            if not is_text[0]:
                return False
            above_numbers.append(column[0])
    return any(map(str.strip, above_numbers))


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
    return Column(goal.name, goal.kind, in_ranges(goal.symbols, cuts), labels, note)


def _holds_bytes(column: Column) -> bool:
    few = column.distinct <= min(len(BYTE_VALUES), len(column.symbols) // 2)
    return few and all(number in BYTE_VALUES for number in parse_numbers(column.labels))


def _titles(header: Row) -> list[str]:
    uses = Counter(header)
    return [
        name if name and uses[name] == 1 else f"{name or 'Unnamed'} (column {place})"
        for place, name in enumerate(header, 1)
    ]
