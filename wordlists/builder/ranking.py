"""Tables from a password's chance to its guess number, by Monte Carlo.

Among n samples, those likelier than p stand for sum(1 / (n * chance)) passwords, which is how many
guesses come first (Dell'Amico and Filippone, CCS 2015).
"""

from array import array
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from keyaudit.estimator.engine.codes import TABLE_STEPS
from keyaudit.estimator.model import Model
from keyaudit.estimator.sampling import Source
from wordlists.builder.grammar import Strategy

SAMPLES = 400_000
THIN_TAIL = 200  # The rarest samples are too few to rank by.


def _table(model: Model, shares: Sequence[float]) -> list[float]:
    model = model.with_shares(shares)
    bits = np.sort(model.rate_all(Source(model).draw(SAMPLES, seed=0), guessing=False))
    ranks = np.logaddexp2.accumulate(bits) - np.log2(SAMPLES)
    # Half a row's slack puts a password after the others of its own chance.
    rows = (np.arange(int(bits[-THIN_TAIL] * TABLE_STEPS) + 2) + 0.5) / TABLE_STEPS
    likelier = np.searchsorted(bits, rows)
    table: list[float] = np.where(likelier > 0, np.maximum(ranks[likelier - 1], 0), 0).tolist()
    return table


def rank_tables(model: Model | None, strategies: Sequence[Strategy]) -> dict[str, Any]:
    """A table for each strategy and one for the whole model. With no model, all are left empty."""
    mixes = [None if s.counted else [float(s is other) for other in strategies] for s in strategies]
    mixes.append([strategy.share for strategy in strategies])
    tables = [_table(model, shares) if model and shares else [0.0] for shares in mixes]
    return {
        "guess_tables": array("f", [round(row, 3) for table in tables for row in table]),
        "strategy_first_row": array("i", accumulate(map(len, tables), initial=0)),
    }
