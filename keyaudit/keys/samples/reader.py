"""Reads generated keys: one a line, a column of a table or of JSON, or raw records."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from statistics import median

from keyaudit.findings import KeyauditError
from keyaudit.inputs.tables import SEPARATORS, ZIP_SIGNATURE, parse_table, read_rows
from keyaudit.inputs.text import decode
from keyaudit.keys.samples.sample import Sample, check_count

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
# Model-written: what people call a column of keys, the surest first.
KEY_NAMES = ("secret", "token", "key", "password", "passphrase", "session", "nonce", "code")
OTHER_NAMES = ("uuid", "guid", "id", "value", "hash", "output", "sample", "otp", "pin", "salt")
TITLE_WORDS = {*KEY_NAMES, *OTHER_NAMES, "apikey", "export", "exported", "generated", "report"}
TITLE = re.compile(r"[A-Za-z][A-Za-z_ ()-]{1,40}[A-Za-z):]|[Ii][Dd]|(?=.* .* )[A-Z][\w ,.:/()-]+")
COMMENT = re.compile(r"#(?:$|[#\s])|```|-{3,}$|={3,}$")
LINE_END = re.compile(r"\r\n?|\n")
TOP_LINES = 50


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
    if (documents := _json_documents(text, source)) is not None:
        return _json_column(documents, text, source, selection.column)
    check_count(source, text.count("\n") // 2)  # Before the split. Half of them may be blank.
    lines = [line.strip() for line in LINE_END.split(text)]
    if selection.column or _is_table(lines, source):
        return _table(text, source, selection.column)
    return _listed(lines, range(1, len(lines) + 1), source)


def _text(data: bytes, source: str) -> str:
    hint = f"{source} is not text. For raw keys, give the bytes in each with --record-size."
    try:
        text = decode(data, source)
    except KeyauditError:
        raise KeyauditError(hint) from None
    if re.search(r"[\0-\x08\x0e-\x19]", text):
        raise KeyauditError(hint)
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
    while start < min(len(kept), 4) and _is_title(cells[kept[start]]):
        start += 1
    following = [cells[index] for index in kept[start : start + TOP_LINES]]
    if start and any(map(_is_title, following)):  # Keys that all look like titles are keys.
        start = 0
    notes = tuple(f"{source}:{lines[index]} was read as a header." for index in kept[:start])
    keys = [cells[index] for index in kept[start:]]
    if all(len(key) > 2 and key[0] in "\"'" and key.rstrip(",")[-1] == key[0] for key in keys):
        keys = [key.rstrip(",")[1:-1] for key in keys]
    return Sample(keys, [lines[index] for index in kept[start:]], source, notes=notes)


def _words(name: str) -> list[str]:
    return [word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)]


def _is_title(cell: str) -> bool:
    cell = cell.strip("\"'")
    return bool(TITLE.fullmatch(cell)) and not TITLE_WORDS.isdisjoint(_words(cell))


def _is_table(lines: Sequence[str], source: str) -> bool:
    if PurePath(source).suffix.lower() in TABLE_SUFFIXES:
        return True
    top = [line for line in lines[: 2 * TOP_LINES] if line][:TOP_LINES]
    for separator in SEPARATORS:
        # Random keys may hold separators too, but not as many in every line.
        counts = [line.count(separator) for line in top]
        if len(top) > 1 and counts[-1] and set(counts[len(top) // 10 :]) == {counts[-1]}:
            headed = any(
                _is_title(cell.strip()) for line in top[:5] for cell in line.split(separator)
            )
            if headed or (len(top) >= 8 and separator != "|"):
                return True
    return False


def _table(content: bytes | str, source: str, column: str | None) -> Sample:
    if column and not column.isdigit():
        table = parse_table(content, source, [column])
        return _filled(table.column(column), table.lines, source)
    lines, rows = [], []
    for line, row in read_rows(content, source):
        lines.append(line)
        rows.append([cell.strip() for cell in row])
    width = max((sum(map(bool, row)) for row in rows[:TOP_LINES]), default=0)
    if width <= 1 and not column:
        return _listed(["".join(row) for row in rows], lines, source)
    first = next(i for i, row in enumerate(rows) if 2 * sum(map(bool, row)) > width)
    header = rows[first] if any(map(_is_title, rows[first])) else []
    lines, rows = lines[first + bool(header) :], rows[first + bool(header) :]
    width = max(map(len, [header, *rows[:TOP_LINES]]))
    columns = [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]
    if column and not 1 <= int(column) <= width:
        raise KeyauditError(f"{source} has {width} columns, counted from 1.")
    index = int(column) - 1 if column else _choose(header, columns, source)
    note = f"The keys of {source} were read from column {index + 1}."
    return replace(_filled(columns[index], lines, source), notes=(note,))


def _filled(cells: Sequence[str], lines: Sequence[int], source: str) -> Sample:
    kept = [index for index, cell in enumerate(cells) if cell.strip()]
    return Sample([cells[i].strip() for i in kept], [lines[i] for i in kept], source)


def _choose(names: Sequence[str], columns: Sequence[Sequence[str]], source: str) -> int:
    """The only column that is named for keys, or else the only one that could hold them."""
    named = [i for i, name in enumerate(names) if set(_words(name)[-1:]) & set(KEY_NAMES)]
    tops = [[cell for cell in column[:TOP_LINES] if cell] for column in columns]
    plausible = [
        index
        for index, top in enumerate(tops)
        if top
        and median(map(len, top)) >= 12
        and not any(re.match(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d|\S+@\w|\w+://", c) for c in top)
    ]
    for candidates in (named, [i for i in named if i in plausible] if named else plausible):
        if len(candidates) == 1:
            return candidates[0]
    raise KeyauditError(
        f"cannot tell which column of {source} holds the keys. Name or number it with --column."
    )


def _json_documents(text: str, source: str) -> list[object] | None:
    """One JSON document, or one on each line. Numbers stay as they were written."""
    declared = PurePath(source).suffix.lower() in (".json", ".jsonl", ".ndjson")
    if not declared and not re.match(r'\s*(?:\[\s*["{\[\]]|\[\s*\d+\s*[,\]]|\{\s*["}])', text):
        return None
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    documents, start, filled = [], 0, re.compile(r"\S")
    try:
        while found := filled.search(text, start):
            document, start = decoder.raw_decode(text, found.start())
            documents.append(document)
    except json.JSONDecodeError as error:
        if declared or len(text.split(None, 1)[0]) < 3 or re.match(r'\s*\[?\{?"[\w-]+"', text):
            raise KeyauditError(f"{source}:{error.lineno} is not valid JSON.") from None
        return None  # A random key can start like JSON.
    except RecursionError:
        raise KeyauditError(f"{source} is nested too deeply.") from None
    return documents


def _json_column(documents: list[object], text: str, source: str, column: str | None) -> Sample:
    by_path: dict[str, list[str]] = {}
    for path, value in _leaves(documents):
        by_path.setdefault(path, []).append(value)
    names, columns = list(by_path), list(by_path.values()) or [[]]
    if column:
        wanted = [i for i, n in enumerate(names) if f".{n}".lower().endswith(f".{column}".lower())]
        if len(wanted) != 1:
            how_many = "several fields" if wanted else "no field"
            raise KeyauditError(f"{source} has {how_many} named '{column}'.")
        keys = columns[wanted[0]]
    elif (
        len(columns) > 1
        and all(len(values) == 1 for values in columns)
        and len(columns) > TOP_LINES
    ):
        keys = [values[0] for values in columns]  # An object from names to keys.
    else:
        keys = columns[_choose(names, columns, source) if len(columns) > 1 else 0]
    return _filled(keys, _lines_of(keys, text), source)


def _leaves(documents: list[object]) -> Iterator[tuple[str, str]]:
    """Each string with the names of the fields that lead to it."""
    stack: list[tuple[str, object]] = [("", documents)]
    while stack:
        path, value = stack.pop()
        if isinstance(value, str):
            yield path, value
        elif isinstance(value, list):
            stack += [(path, item) for item in reversed(value)]
        elif isinstance(value, dict):
            stack += [(f"{path}.{k}" if path else k, v) for k, v in reversed(value.items())]


def _lines_of(keys: Sequence[str], text: str) -> list[int]:
    """The line of each key. One that is written with escapes takes that of the key before."""
    lines, line, start = [], 1, 0
    for key in keys:
        if (found := text.find(key, start, start + len(key) + (1 << 14))) >= 0:
            line, start = line + text.count("\n", start, found), found + len(key)
        lines.append(line)
    return lines
