"""A table's columns as categories or as numbers, with their missing values."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import compress, islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from keyaudit.inputs.numbers import parse_dates, parse_numbers
from keyaudit.measures.gain.cells import Cells
from keyaudit.measures.information.symbols import Symbols
from keyaudit.measures.logspace import Floats

Kind = Literal["category", "number", "date"]

ABSENT = frozenset({"", "n/a", "#n/a"})
# Among words these may be real values, but among numbers they are gaps.
ABSENT_NUMBER = ABSENT | {"na", "nan", "null", "none", "nil", "?", "-", "--"}
MOSTLY = 0.9
FEW_VALUES = 6
CODED_VALUES = 32  # Such as hours or days. Given enough rows, each value stands alone.
MOST_LABELS = 64
ROWS_A_VALUE = 5
PROBE_VALUES = 200
ID_NAME = re.compile(
    r"""
    (?i: (^|[\W_]) (id|uid|no|nr|num|number|index|key|ref|row|serial|seq) \.? $ | ^id[\W_] )
    | (?i: ^(account|customer|employee|member|record|row|user) (id)? $ )
    | [a-z] (Id|ID|No) $
    | ^\#?$ | ^Unnamed
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    name: str
    kind: Kind
    symbols: Symbols  # Numbers and dates are coded in rising order. A gap has the last code.
    labels: list[str]  # The text of each code but the gap's.
    note: str = ""

    @property
    def gap(self) -> int:
        """The code of a missing value, whether or not any is."""
        return len(self.labels)

    @property
    def ordered(self) -> bool:
        return self.kind != "category"

    @property
    def present(self) -> NDArray[np.bool_]:
        return np.asarray(self.symbols.codes != self.gap)

    @cached_property
    def missing(self) -> int:
        return len(self.symbols) - int(np.count_nonzero(self.present))

    @cached_property
    def distinct(self) -> int:
        return len(self.symbols[self.present].counts())

    @property
    def repeats(self) -> bool:
        return len(self.symbols) >= ROWS_A_VALUE * self.distinct

    @property
    def discrete(self) -> bool:
        """Whether to take each value alone, and not in ranges."""
        return not self.ordered or self.distinct <= (CODED_VALUES if self.repeats else FEW_VALUES)

    @property
    def looks_like_id(self) -> bool:
        """Measurements and times differ in every row too, so a number must also be named so."""
        unique = self.distinct >= max(3, MOSTLY * (len(self.symbols) - self.missing))
        return bool(unique and (not self.ordered or ID_NAME.search(self.name)))


def read_column(name: str, cells: Cells, as_text: bool = False) -> Column:
    """`as_text` takes the cells for exact text, and never for numbers or respelled labels."""
    cells = cells.respell(str.strip).respell(partial(unicodedata.normalize, "NFC"))
    if as_text:
        return _categories(name, cells)
    return _numbers(name, cells) or _dates(name, cells) or _labels(name, cells)


def _numbers(name: str, cells: Cells) -> Column | None:
    probe = list(islice(filter(_is_filled, cells.texts), PROBE_VALUES))
    if not probe or np.isnan(parse_numbers(probe)).mean() > 0.5:
        return None
    filled = list(map(_is_filled, cells.texts))
    values = np.array(parse_numbers(list(compress(cells.texts, filled))))
    unread, counts = np.isnan(values), cells.counts()[filled]
    lost = int(counts[unread].sum())
    if unread.mean() > 1 - MOSTLY or lost > (1 - MOSTLY) * counts.sum():
        return None
    note = f"cells that are not numbers count as missing ({lost:,})" if lost else ""
    return _ordered(name, "number", cells, values, filled, note)


def _dates(name: str, cells: Cells) -> Column | None:
    first = next(filter(_is_filled, cells.texts), None)
    if first is None or not parse_dates([first]):
        return None
    filled = list(map(_is_filled, cells.texts))
    readings = parse_dates(list(compress(cells.texts, filled)))
    if not readings:
        return None
    if readings[0] != readings[-1]:
        doubt = "day and month are ambiguous, so dates are unordered; use ISO dates"
        return _categories(name, cells, doubt)
    return _ordered(name, "date", cells, np.array(readings[0]), filled)


def _labels(name: str, cells: Cells) -> Column:
    usual = _usual_spellings(cells)
    if not usual:
        return _categories(name, cells)
    note = f"other spellings of a label count as that label ({len(usual):,})"
    return _categories(name, cells.respell(lambda text: usual.get(text, text)), note)


def _ordered(
    name: str, kind: Kind, cells: Cells, values: Floats, filled: list[bool], note: str = ""
) -> Column:
    """`values` are those of the texts that are `filled`, or NaN."""
    known = ~np.isnan(values)
    places = np.flatnonzero(filled)[known]
    _, first, ranks = np.unique(values[known], return_index=True, return_inverse=True)
    labels = [cells.texts[place] for place in places[first].tolist()]
    codes = np.full(len(cells.texts), len(labels), np.int32)
    codes[places] = ranks
    return Column(name, kind, Symbols(codes[cells.codes], len(labels) + 1), labels, note)


def _categories(name: str, cells: Cells, note: str = "") -> Column:
    known = [text.lower() not in ABSENT for text in cells.texts]
    labels = list(compress(cells.texts, known))
    codes = np.full(len(known), len(labels), np.int32)
    codes[known] = np.arange(len(labels))
    return Column(name, "category", Symbols(codes[cells.codes], len(labels) + 1), labels, note)


def _is_filled(text: str) -> bool:
    return text.lower() not in ABSENT_NUMBER


def _usual_spellings(cells: Cells) -> dict[str, str]:
    """Map "Sales." and "SALES" to the commonest "sales", in a column of a few repeated labels.

    Any other column may hold secrets or their characters, where case is part of the value.
    """
    texts = cells.texts
    if len(texts) > MOST_LABELS or len(cells.codes) < ROWS_A_VALUE * len(texts):
        return {}
    if len(texts) > FEW_VALUES and max(map(len, texts)) == 1:
        return {}
    commonest: dict[str, str] = {}
    usual = {}
    for index in np.argsort(-cells.counts(), kind="stable").tolist():
        text = texts[index]
        key = unicodedata.normalize("NFKC", text).casefold()
        if (label := commonest.setdefault(key.removesuffix(".") or key, text)) != text:
            usual[text] = label
    return usual
