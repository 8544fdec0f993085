"""Reads generated keys from JSON or JSON Lines: a list of them, or a field of objects."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from keyaudit.findings import KeyauditError
from keyaudit.keys.samples.columns import TOP_LINES, choose_column
from keyaudit.keys.samples.sample import Sample, sample_of_cells


def json_documents(text: str, source: str) -> list[object] | None:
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


def json_sample(documents: list[object], text: str, source: str, column: str | None) -> Sample:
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
    elif len(columns) > TOP_LINES and all(len(values) == 1 for values in columns):
        keys = [values[0] for values in columns]  # An object from names to keys.
    else:
        keys = columns[choose_column(names, columns, source) if len(columns) > 1 else 0]
    return sample_of_cells(keys, _lines_of(keys, text), source)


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
