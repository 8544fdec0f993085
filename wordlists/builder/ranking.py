"""Tables from a password's chance to its guess number, by Monte Carlo.

Among n samples, those likelier than p stand for sum(1 / (n * chance)) passwords, which is how many
guesses come first (Dell'Amico and Filippone, CCS 2015).
"""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator.engine.codes import TABLE_STEPS
from keyaudit.estimator.model import Model
from keyaudit.estimator.sampling import Source
from wordlists.builder.grammar import Strategy

SAMPLES = 400_000
THIN_TAIL = 200  # The rarest samples are too few to rank by.
HEAD_START_BITS = 7  # A strategy that runs behind also waits for the commonest passwords.
LEAD_BITS = range(26, 47, 4)
RANDOM_BITS = 60

Lead = tuple[
    list[float], list[float]
]  # Guess bits, and the bits by which an attacker is ahead there.


def _table(model: Model, shares: Sequence[float]) -> NDArray[np.float64]:
    model = model.altered({"strategy_share": array("d", shares)})
    bits = np.sort(model.rate_all(Source(model).draw(SAMPLES, seed=0), guessing=False))
    ranks = np.logaddexp2.accumulate(bits) - np.log2(SAMPLES)
    # Half a row's slack puts a password after the others of its own chance.
    rows = (np.arange(int(bits[-THIN_TAIL] * TABLE_STEPS) + 2) + 0.5) / TABLE_STEPS
    likelier = np.searchsorted(bits, rows)
    return np.where(likelier > 0, np.maximum(ranks[likelier - 1], 0), 0)


def rank_tables(
    model: Model | None, strategies: Sequence[Strategy], lead: Lead | None = None
) -> dict[str, Any]:
    """A table for each strategy and one for the whole model. With no model, all are left empty.

    `lead` lowers the tables that stand on what was learned: the first strategy's and the model's.
    """
    mixes = [None if s.counted else [float(s is other) for other in strategies] for s in strategies]
    mixes.append([strategy.share for strategy in strategies])
    tables = [_table(model, shares) if model and shares else np.zeros(1) for shares in mixes]
    for index, strategy in enumerate(strategies):
        if strategy.handicap:
            tables[index] = np.logaddexp2(tables[index], HEAD_START_BITS - strategy.handicap)
    if lead:
        for index in (0, -1):
            tables[index] = np.maximum.accumulate(tables[index] - np.interp(tables[index], *lead))
    return {
        "guess_tables": np.concatenate(tables).round(3).astype(np.float32),
        "strategy_first_row": array("i", accumulate(map(len, tables), initial=0)),
    }


def guess_numbers(model: Model, passwords: Sequence[str]) -> NDArray[np.float64]:
    """Guess bits by the model's chances alone."""
    table = _table(model, model.file["strategy_share"])
    rows = model.rate_all(passwords, guessing=False) * TABLE_STEPS
    return np.interp(rows, np.arange(len(table)), table)


def lead_of_more_data(smaller: NDArray[np.float64], ours: NDArray[np.float64], listed: int) -> Lead:
    """How many bits sooner an attacker with a larger leak than ours guesses an unlisted password.

    The arguments are the guess bits of held-out passwords under a model of a sixteenth of our leak
    and under ours. An attacker with sixteen times ours is taken to gain as much again. There is no
    lead within the `listed` passwords, which we rank by count, or over random strings.
    """
    middle = (smaller + ours) / 2  # Binning by either figure alone would bias the difference.
    gains = [(smaller - ours)[abs(middle - bits) <= 3].mean() for bits in LEAD_BITS]
    return [np.log2(listed), *LEAD_BITS, RANDOM_BITS], [0, *np.maximum(gains, 0), 0]
