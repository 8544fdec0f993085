"""Reads generated keys: one a line, a column of a table or of JSON, or raw records."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from keyaudit.findings import KeyauditError
from keyaudit.inputs.tables import SEPARATORS, ZIP_SIGNATURE, parse_table, read_rows
from keyaudit.inputs.text import decode
from keyaudit.keys.formats.escapes import BYTE_LIST
from keyaudit.keys.samples.columns import TOP_LINES, choose_column, is_title
from keyaudit.keys.samples.json_reader import json_documents, json_sample
from keyaudit.keys.samples.sample import Sample, check_count, sample_of_cells

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
COMMENT = re.compile(r"#(?:$|[#\s])|```|-{3,}$|={3,}$")
LINE_END = re.compile(r"\r\n?|\n")
WRAP_WIDTHS = (60, 64, 76)  # Of Ruby, of OpenSSL, and of MIME and base64(1).
BASE64 = re.compile(r"[A-Za-z\d+/]+={0,2}")
CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0e-\x19]")


@dataclass(frozen=True, slots=True)
class Selection:
    """Which part of a file holds the keys, where the file does not make it plain."""

    column: str | None = None
    record_size: int | None = None


def read_tokens(data: bytes, source: str, selection: Selection) -> Sample:
    if selection.record_size:
        return _records(data, source, selection.record_size)
    if data.startswith(ZIP_SIGNATURE):
        return _table(data, source, selection.column)
    text = _text(data, source)
    arrays = re.match(rf"\s*{BYTE_LIST}\s*$", text, re.MULTILINE)  # Neither JSON nor a table.
    if not arrays and (documents := json_documents(text, source)) is not None:
        return json_sample(documents, text, source, selection.column)
    check_count(source, text.count("\n") // 2)  # Before the split. Half of them may be blank.
    lines = [line.strip() for line in LINE_END.split(text)]
    if selection.column or (not arrays and _is_table(lines, source)):
        return _table(text, source, selection.column)
    return _listed(lines, range(1, len(lines) + 1), source)


def _text(data: bytes, source: str) -> str:
    text = decode(data, source)
    if CONTROL_CHARACTER.search(text):
        raise KeyauditError(
            f"{source} is not text. For raw keys, give the bytes in each with --record-size."
        )
    return text.rstrip("\x1a")


def _records(data: bytes, source: str, size: int) -> Sample:
    if len(data) % size:
        raise KeyauditError(f"{source} has {len(data):,} bytes, which is no multiple of {size}.")
    check_count(source, len(data) // size)
    keys = [data[start : start + size].hex() for start in range(0, len(data), size)]
    note = f"Each record of {size} bytes was read as {2 * size} hex digits."
    return Sample(keys, range(1, len(keys) + 1), source, notes=(note,))


def _listed(cells: Sequence[str], lines: Sequence[int], source: str) -> Sample:
    """Keys one a line, less blank lines, comments, and the titles above the first key."""
    kept = [index for index, cell in enumerate(cells) if cell and not COMMENT.match(cell)]
    start = 0
    while start < min(len(kept), 4) and is_title(cells[kept[start]]):
        start += 1
    following = [cells[index] for index in kept[start : start + TOP_LINES]]
    if start and any(map(is_title, following)):  # Keys that all look like titles are keys.
        start = 0
    notes = tuple(f"{source}:{lines[index]} was read as a header." for index in kept[:start])
    keys = [cells[index] for index in kept[start:]]
    if (size := _wrapped_lines(keys)) > 1:
        keys = ["".join(keys[first : first + size]) for first in range(0, len(keys), size)]
        notes += (f"Each {size} lines of {source} were read as one key in wrapped base64.",)
    if all(len(key) > 2 and key[0] in "\"'" and key.rstrip(",")[-1] == key[0] for key in keys):
        keys = [key.rstrip(",")[1:-1] for key in keys]
    return Sample(keys, [lines[index] for index in kept[start::size]], source, notes=notes)


def _wrapped_lines(lines: Sequence[str]) -> int:
    """How many lines each key takes, if all are base64 that was broken at a usual width, or 1."""
    if not lines or (width := len(lines[0])) not in WRAP_WIDTHS:
        return 1
    size = next((count for count, line in enumerate(lines, 1) if len(line) < width), 1)
    lengths = list(map(len, lines))
    if size == 1 or lengths != ([width] * (size - 1) + [lengths[size - 1]]) * (len(lines) // size):
        return 1
    first = "".join(lines[:size])
    mixed_case = first not in (first.lower(), first.upper())  # Hex would pass for base64.
    return size if mixed_case and len(first) % 4 == 0 and BASE64.fullmatch(first) else 1


def _is_table(lines: Sequence[str], source: str) -> bool:
    if PurePath(source).suffix.lower() in TABLE_SUFFIXES:
        return True
    top = [line for line in lines[: 2 * TOP_LINES] if line][:TOP_LINES]
    for separator in SEPARATORS:
        # Random keys may hold separators too, but not as many in every line.
        counts = [line.count(separator) for line in top]
        if len(top) > 1 and counts[-1] and set(counts[len(top) // 10 :]) == {counts[-1]}:
            headed = any(
                is_title(cell.strip()) for line in top[:5] for cell in line.split(separator)
            )
            if headed or (len(top) >= 8 and separator != "|"):
                return True
    return False


def _table(content: bytes | str, source: str, column: str | None) -> Sample:
    if column and not column.isdigit():
        table = parse_table(content, source, [column])
        return sample_of_cells(table.column(column), table.lines, source)
    lines, rows = [], []
    for line, row in read_rows(content, source):
        lines.append(line)
        rows.append([cell.strip() for cell in row])
    width = max((sum(map(bool, row)) for row in rows[:TOP_LINES]), default=0)
    if width <= 1 and not column:
        return _listed(["".join(row) for row in rows], lines, source)
    first = next(i for i, row in enumerate(rows) if 2 * sum(map(bool, row)) > width)
    header = rows[first] if any(map(is_title, rows[first])) else []
    lines, rows = lines[first + bool(header) :], rows[first + bool(header) :]
    width = max(map(len, [header, *rows[:TOP_LINES]]))
    columns = [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]
    if column and not 1 <= int(column) <= width:
        raise KeyauditError(f"{source} has {width} columns, counted from 1.")
    index = int(column) - 1 if column else choose_column(header, columns, source)
    note = f"The keys of {source} were read from column {index + 1}."
    return replace(sample_of_cells(columns[index], lines, source), notes=(note,))
