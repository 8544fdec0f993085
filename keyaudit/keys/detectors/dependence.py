"""Positions that another position gives away, in the same key or in the one before it.

Half of the keys choose each position's best predictor and what to guess from it. The other half
count the hits, so the search costs nothing from the false-alarm budget.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import Rule, Severity
from keyaudit.keys.confidence import FALSE_ALARM, Floats, lowest_rate
from keyaudit.keys.detectors.evidence import Evidence, guessed_bits, positions
from keyaudit.keys.formats.layout import Layout

DEPENDENT_POSITIONS = Rule(
    id="dependent-positions",
    severity=Severity.ERROR,
    why="A symbol that follows from other symbols of the key costs no more guesses.",
    fix="Draw every part of the key from a secure generator. Copying or mixing bytes adds nothing.",
)
SEQUENTIAL_KEYS = Rule(
    id="sequential-keys",
    severity=Severity.ERROR,
    why="Whoever holds one key can work out much of the next, as with a counter or a clock.",
    fix="Make each key from fresh secure random bytes. Count no counter or clock as part of it.",
)

MAX_ROWS = 20_000
MAX_COMPARISONS = 1 << 28
FEWEST_KEYS = 16


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    if len(layout.codes) < FEWEST_KEYS:
        return
    live = np.flatnonzero((layout.ceiling > 0) & ~layout.padded)
    codes = layout.codes[: MAX_ROWS + 1, live]
    # Each row is the key before, then the key itself, so that a column depends only on its left.
    table = np.hstack([codes[:-1], codes[1:]])
    training, testing = table[0::2], table[1::2]
    screened = np.ascontiguousarray(
        training[: max(32, MAX_COMPARISONS // (2 * len(live) ** 2 + 1))]
    )
    agreement = _agreement(screened)
    hits, parents = np.zeros(len(live)), np.zeros(len(live), int)
    for index in np.flatnonzero(bits[live] > 0).tolist():
        target = len(live) + index
        parent = parents[index] = _best_predictor(screened, target, agreement)
        hits[index] = _hits(training[:, [parent, target]], testing[:, [parent, target]])
    rates = lowest_rate(hits, len(testing), FALSE_ALARM / max(len(live), 1))
    measured = guessed_bits(layout, live, rates)
    before = parents < len(live)
    for rule, chosen, source in (
        (SEQUENTIAL_KEYS, before, "the key before"),
        (DEPENDENT_POSITIONS, ~before, "an earlier position"),
    ):
        if (found := chosen & (measured < bits[live])).any():
            bits = bits.copy()
            bits[live[found]] = measured[found]
            yield Evidence(rule, f"{source} predicts {positions(live[found])}", bits, True)


def _agreement(table: NDArray[Any]) -> Floats:
    """How often each column agrees in two rows taken at random."""
    squares = np.array([np.square(np.bincount(column)).sum() for column in table.T])
    agreement: Floats = (squares - len(table)) / (len(table) * (len(table) - 1))
    return agreement


def _best_predictor(table: NDArray[Any], target: int, agreement: Floats) -> int:
    """The column that agrees most beyond chance in rows that agree at the target."""
    # A fixed shuffle keeps neighbours in time apart, which any slow clock would favour.
    order = np.random.default_rng(0).permutation(len(table))
    rows = table[order[np.argsort(table[order, target], kind="stable")], : target + 1]
    equal = rows[1:] == rows[:-1]
    equal = equal[equal[:, target], :target]
    expected = len(equal) * agreement[:target]
    excess = equal.sum(axis=0, dtype=np.uint16) - expected
    return int(np.argmax(excess / np.sqrt(expected * (1 - agreement[:target]) + 1)))


def _hits(training: NDArray[Any], testing: NDArray[Any]) -> int:
    """How often the second column is guessed from the first: by a learned table, or as a copy."""
    size = int(max(training.max(), testing.max())) + 1
    pairs, counts = np.unique(training @ np.array([size, 1]), return_counts=True)
    pairs = pairs[np.argsort(counts, kind="stable")]
    guesses = np.arange(size)
    guesses[pairs // size] = pairs % size  # The commonest is written last.
    given, truth = testing.T
    return max(int((guesses[given] == truth).sum()), int((given == truth).sum()))
