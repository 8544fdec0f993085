"""A table's columns as categories or as numbers, with their missing values."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from keyaudit.inputs.numbers import parse_dates, parse_numbers
from keyaudit.measures.counting_kernel import number_objects
from keyaudit.measures.logspace import Floats
from keyaudit.measures.symbols import Symbols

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
    r"(?i:(?:^|[\W_])(?:id|uid|no|nr|number|index|key|row|serial|seq)\.?$|^(?:user|row)id$)"
    r"|[a-z](?:Id|ID|No)$|^[#]?$|^Unnamed"
)


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    name: str
    kind: Kind
    symbols: Symbols  # Numbers and dates are coded in rising order. A gap has the last code.
    labels: list[str]  # The text of each code.
    gap: int  # The code of a missing value, whether or not any is.
    note: str = ""

    @property
    def ordered(self) -> bool:
        return self.kind != "category"

    @property
    def present(self) -> NDArray[np.bool_]:
        return np.asarray(self.symbols.codes != self.gap)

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
        unique = self.distinct >= max(3, MOSTLY * self.present.sum())
        return bool(unique and (not self.ordered or ID_NAME.search(self.name)))


def read_column(name: str, cells: list[str], as_text: bool = False) -> Column:
    codes = np.empty(len(cells), np.int64)
    spellings = number_objects([*cells], codes.data)
    texts = [unicodedata.normalize("NFC", str(text).strip()) for text in spellings]
    counts = np.bincount(codes)
    kind, values, note = ("category", None, "") if as_text else _values(texts, counts)
    if values is None:
        if not as_text and (respelled := _respelled(texts, counts)):
            texts = [respelled.get(text, text) for text in texts]
            note = f"other spellings of a label count as that label ({len(respelled):,})"
        known: dict[str, int] = {}
        recoded = np.array(
            [-1 if t.lower() in ABSENT else known.setdefault(t, len(known)) for t in texts]
        )
        labels = list(known)
    else:
        read = np.flatnonzero(~np.isnan(values))
        _, first, ranks = np.unique(values[read], return_index=True, return_inverse=True)
        recoded = np.full(len(texts), -1)
        recoded[read] = ranks
        labels = [texts[index] for index in read[first].tolist()]
    gap = len(labels)
    recoded[recoded < 0] = gap
    return Column(name, kind, Symbols(recoded[codes], gap + 1), [*labels, "missing"], gap, note)


def _respelled(texts: list[str], counts: NDArray[np.intp]) -> dict[str, str]:
    """Map "Sales." and "SALES" to the commonest "sales", in a column of a few repeated labels.

    Any other column may hold secrets or their characters, where case is part of the value.
    """
    if len(texts) > MOST_LABELS or counts.sum() < ROWS_A_VALUE * len(texts):
        return {}
    if len(texts) > FEW_VALUES and max(map(len, texts)) == 1:
        return {}
    usual: dict[str, str] = {}
    respelled = {}
    for index in np.argsort(-counts, kind="stable").tolist():
        key = unicodedata.normalize("NFKC", texts[index]).casefold()
        if (label := usual.setdefault(key.removesuffix(".") or key, texts[index])) != texts[index]:
            respelled[texts[index]] = label
    return respelled


def _values(texts: list[str], counts: NDArray[np.intp]) -> tuple[Kind, Floats | None, str]:
    """The kind of these distinct texts, their values if they have an order, and any doubt."""
    filled = [index for index, text in enumerate(texts) if text.lower() not in ABSENT_NUMBER]
    cells, values = [texts[index] for index in filled], np.full(len(texts), np.nan)
    if not cells:
        return "category", None, ""
    if np.isnan(parse_numbers(cells[:PROBE_VALUES])).mean() <= 0.5:
        values[filled] = parse_numbers(cells)
        unread = np.isnan(values[filled])
        lost = int(counts[filled][unread].sum())
        if unread.mean() <= 1 - MOSTLY and lost <= (1 - MOSTLY) * counts[filled].sum():
            note = f"cells that are not numbers count as missing ({lost:,})" if lost else ""
            return "number", values, note
    readings = parse_dates(cells)
    if not readings:
        return "category", None, ""
    if readings[0] != readings[-1]:
        return (
            "category",
            None,
            "day and month are ambiguous, so dates are unordered; use ISO dates",
        )
    values[filled] = readings[0]
    return "date", values, ""
