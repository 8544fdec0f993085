"""CSV, TSV and xlsx tables as people save them. Cells may be secrets, so their text stays exact."""

import csv
import difflib
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_CELL_CHARACTERS, check_shape
from keyaudit.inputs.text import decode

SEPARATORS = ",\t;|"
TOP_ROWS = 50  # The separator and the header are judged from these.
TOP_CHARACTERS = 1 << 20
PART_ROWS = 512  # Few enough to stay in the cache.
ZIP_SIGNATURE = b"PK\x03\x04"
OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
TOTAL_LABELS = ("total", "totals", "grand total", "sum")
CODE_FENCE = re.compile(r"\A\s*```[\w-]*(?=[\r\n])")

Row = tuple[str, ...]
NumberedRow = tuple[int, Row]


@dataclass(frozen=True, slots=True)
class Table:
    """Rows as wide as the header, and the line on which each starts. Blank rows are left out."""

    source: str
    header: Row = field(repr=False)
    rows: Sequence[Row] = field(repr=False)
    lines: Sequence[int] = field(repr=False)

    def find(self, *names: str) -> int | None:
        """The position of the first of these names that a column has, in any letter case."""
        keys = [_name_key(name) for name in self.header]
        for name in names:
            if name in self.header:
                return self.header.index(name)
            if _name_key(name) in keys:
                return keys.index(_name_key(name))
        return None

    def position(self, name: str) -> int:
        position = self.find(name)
        if position is None:
            raise KeyauditError(f"{self.source} has no column named '{name}'. {self._hint(name)}")
        if self.header.count(self.header[position]) > 1:
            raise KeyauditError(f"{self.source} has several columns named '{name}'.")
        return position

    def column(self, name: str) -> list[str]:
        position = self.position(name)
        return [row[position] for row in self.rows]

    def starts_with_data(self, position: int) -> bool:
        """Whether a column's supposed name is one more of its values, in a file with no header."""
        title, cells = self.header[position], [row[position].strip() for row in self.rows]
        numbered = title.isdigit() and all(map(str.isdigit, filter(None, cells)))
        return (numbered or title in cells) and not self._surely_headed()

    def _surely_headed(self) -> bool:
        columns = zip(self.header, zip(*self.rows[:TOP_ROWS], strict=True), strict=False)
        return any(_heads(title, cells) for title, cells in columns)

    def _hint(self, name: str) -> str:
        """In a file with no header the first row is data, so names are listed only on evidence."""
        if self._surely_headed():
            return f"Its columns are {', '.join(filter(None, self.header))}."
        close = difflib.get_close_matches(_name_key(name), map(_name_key, self.header), 1, 0.8)
        return f"Did you mean '{close[0]}'?" if close else "The first row must name the columns."


def parse_table(
    content: bytes | str, source: str, names: Collection[str] = (), sheet: str | None = None
) -> Table:
    """The table in a file's bytes or text.

    `names` are columns that the caller expects. Any one of them marks the header below a title,
    and the right sheet of a workbook.
    """
    parts = list(parse_in_parts(content, source, names, sheet))
    rows = [row for part in parts for row in part.rows]
    lines = [line for part in parts for line in part.lines]
    return Table(source, parts[0].header, rows, lines)


def parse_in_parts(
    content: bytes | str, source: str, names: Collection[str] = (), sheet: str | None = None
) -> Iterator[Table]:
    """The same as one or more short tables, for a caller that need not keep the rows."""
    rows = read_rows(content, source, names, sheet)
    top = list(islice(rows, TOP_ROWS))
    if not top:
        raise KeyauditError(f"{source} is empty.")
    start = _find_header([row for _, row in top], {_name_key(name) for name in names})
    header_line, titles = top[start]
    header = tuple(title.strip() for title in titles)
    width = len(header)
    check_shape(source, _plain_lines(content) - header_line, width)
    body, count = chain(top[start + 1 :], rows), 0
    while True:
        part = list(islice(body, PART_ROWS))
        count += len(part)
        check_shape(source, count, width)
        cells = [row if len(row) == width else _fitted(row, width, source, n) for n, row in part]
        yield Table(source, header, cells, [line for line, _ in part])
        if len(part) < PART_ROWS:
            return


def read_rows(
    content: bytes | str, source: str, names: Collection[str] = (), sheet: str | None = None
) -> Iterator[NumberedRow]:
    """Every row that is not blank, with its line number, for tables that may have no header."""
    keys = {_name_key(name) for name in names}
    if isinstance(content, bytes) and content.startswith(ZIP_SIGNATURE):
        return _sheet_rows(content, source, keys, sheet)
    if isinstance(content, bytes) and content.startswith(OLE_SIGNATURE):
        raise KeyauditError(f"{source} is an old or encrypted workbook. Save it as xlsx or CSV.")
    if sheet:
        raise KeyauditError(f"{source} is not a workbook, so it has no sheets.")
    text = _unfenced(content if isinstance(content, str) else decode(content, source))
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    return _text_rows(text, source, *_find_dialect(text[:TOP_CHARACTERS], keys))


def is_total(row: Row) -> bool:
    """Whether a row is labelled as a sum of the others."""
    return _name_key(next(filter(str.strip, row), "")).rstrip(":") in TOTAL_LABELS


def _plain_lines(content: bytes | str) -> int:
    """The number of lines, where no quoted cell can hold a line end. Otherwise 0."""
    if isinstance(content, str):
        return 0 if '"' in content else content.count("\n")
    return 0 if b'"' in content else content.count(b"\n")


def _fitted(row: Row, width: int, source: str, line: int) -> Row:
    if any(map(str.strip, row[width:])):
        raise KeyauditError(
            f"{source}:{line} has more cells than the header. "
            "Put quotes around a cell that holds the separator."
        )
    return row[:width] + ("",) * (width - len(row))


def _sheet_rows(
    data: bytes, source: str, keys: set[str], sheet: str | None
) -> Iterator[NumberedRow]:
    from keyaudit.inputs.workbooks import read_sheets

    first: list[NumberedRow] = []
    for cells in read_sheets(data, source, sheet):
        rows = [(line, row) for line, row in enumerate(cells, 1) if "".join(row).strip()]
        top = [row for _, row in rows[:TOP_ROWS]]
        if top and (not keys or _has_name(top[_find_header(top, keys)], keys)):
            return iter(rows)
        first = first or rows
    return iter(first)


def _unfenced(text: str) -> str:
    """Drop the code fence of a table that was copied from Markdown, but keep its line."""
    if (fence := CODE_FENCE.match(text)) and text.rstrip().endswith("```"):
        return text.replace(fence[0].strip(), "", 1).rstrip().removesuffix("```")
    return text


def _text_rows(
    text: str, source: str, separator: str, spaced: bool, strict: bool = True
) -> Iterator[NumberedRow]:
    # A StringIO would take four bytes for each character.
    encoded = io.BytesIO(text.encode("utf-8", "surrogatepass"))
    del text
    lines = io.TextIOWrapper(encoded, "utf-8", "surrogatepass", newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=strict)
    line = 1
    try:
        for row in reader:
            if row and (row[0].strip() or "".join(row).strip()):
                yield line, tuple(row)
            line = reader.line_num + 1
    except csv.Error:
        raise KeyauditError(
            f"{source}:{line} has a quoted cell that is not closed properly, "
            f"or a cell of over {MAX_CELL_CHARACTERS:,} characters."
        ) from None


def _find_dialect(text: str, keys: set[str]) -> tuple[str, bool]:
    """The separator under which most rows fit their header, and whether a space follows it."""
    ranked = []
    for separator in SEPARATORS:
        top: list[Row] = []
        with suppress(KeyauditError):
            rows = _text_rows(text, "", separator, spaced=False, strict=False)
            top.extend(row for _, row in islice(rows, TOP_ROWS))
        if not top:
            continue
        start = _find_header(top, keys)
        header, width = top[start], len(top[start])
        body = [row for row in top[:start] if not row[0].startswith("#")] + top[start:]
        fit = sum(min(2, width) <= len(row) <= width for row in body) / len(body)
        spaced = width > 1 and all(name.startswith(" ") for name in header[1:])
        rank = (_has_name(header, keys), width > 1 and fit >= 0.5, fit, width)
        ranked.append((rank, (separator, spaced)))
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else (",", False)


def _find_header(top: Sequence[Row], keys: set[str]) -> int:
    """Titles and export details fill fewer cells than the header, which is above any full row."""
    filled = [len({cell.strip() for cell in row} - {""}) for row in top]
    candidates = range(filled.index(max(filled)) + 1)
    named = [index for index in candidates if _has_name(top[index], keys)]
    for index in named or candidates:
        if 2 * filled[index] > max(filled) and (named or not top[index][0].startswith("# ")):
            return index
    return named[0] if named else candidates[-1]


def _has_name(row: Row, keys: set[str]) -> bool:
    return any(_name_key(cell) in keys for cell in row)


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _heads(title: str, cells: Iterable[str]) -> bool:
    """Whether a word stands above numbers, or above a few repeated values that it is not among."""
    values = [cell for cell in cells if cell]
    if len(values) < 3 or title in values or not title[:1].isalpha():
        return False
    return all(value.replace(".", "", 1).isdigit() for value in values) or (
        10 * len(set(values)) <= len(values)
    )
