"""What PowerShell and other console commands print: lists, tables and CSV."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping

from keyaudit.policy.formats.document import Document
from keyaudit.policy.formats.record import Record


def read_lists(document: Document, names: Mapping[str, str]) -> list[Record]:
    """`Label : value` lines whose label, in lower case, has a name.

    A blank line ends a record if a name comes again after it, since some copies are double-spaced.
    """
    records: list[Record] = []
    taken: set[str] = set()
    for paragraph in _paragraphs(document, names):
        its_own = {names[label.lower()] for label in paragraph.values}
        if records and taken.isdisjoint(its_own):
            records[-1].values |= paragraph.values
            records[-1].places |= paragraph.places
            taken |= its_own
        else:
            records.append(paragraph)
            taken = its_own
    return records


def _paragraphs(document: Document, labels: Container[str]) -> Iterator[Record]:
    """Runs of wanted lines, up to a blank line or a label that comes again."""
    record = Record(document)
    for number, line in document.lines():
        label, colon, value = (" ".join(part.split()) for part in line.partition(":"))
        if record.values and (label in record or not line.strip()):
            yield record
            record = Record(document)
        if colon and label.lower() in labels:
            record.put(label, value, document.at(number, label))
    if record.values:
        yield record


def read_tables(document: Document) -> Iterator[Record]:
    """The rows of Format-Table: under a line of names and one of dashes, up to a blank line."""
    lines = document.text.split("\n")
    index = 1
    while index < len(lines):
        end = index + 1
        if re.fullmatch(r"[ -]*+", lines[index]) and "-" in lines[index]:
            while end < len(lines) and lines[end].strip():
                end += 1
            yield from _rows(document, lines[index - 1], lines[index + 1 : end], index + 2)
        index = end


def _rows(document: Document, header: str, rows: list[str], first_line: int) -> Iterator[Record]:
    """A number ends under its column's name, and other values start under it."""
    names = list(re.finditer(r"\S+", header))
    starts = [name.start() for name in names]
    for number, row in enumerate(rows if names else (), first_line):
        cells: dict[str, list[str]] = {}
        for word in re.finditer(r"\S+", row):
            column = max(bisect_right(starts, word.end() - 1) - 1, 0)
            cells.setdefault(names[column][0], []).append(word[0])
        record = Record(document)
        for name, words in cells.items():
            record.put(name, " ".join(words), document.at(number, name))
        yield record


def read_csv(document: Document, column: str) -> Iterator[Record]:
    """The rows of Export-Csv, under the header that has this column."""
    from keyaudit.inputs.tables import parse_table

    table = parse_table(document.text, document.name, [column])
    for number, row in zip(table.lines, table.rows, strict=True):
        record = Record(document)
        for name, cell in zip(table.header, row, strict=True):
            record.put(name, cell.strip() or None, document.at(number, name))
        yield record
