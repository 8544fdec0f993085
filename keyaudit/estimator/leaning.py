"""The model bent towards long, mixed passwords: a proposal for importance sampling.

It is a normalised model too, so each draw has an exact chance under both.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator.engine.codes import STOP_LENGTHS
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.model import shipped_model
from keyaudit.estimator.sampling import Source, _running_totals, _shipped_source

EARLY_STOP = 0.06  # What is left of the odds of stopping short.
FLATTENING = 0.4  # Rare strategies, such as dates, can be most of what a strict policy takes.
TOKEN_LENGTH = 3
SYMBOL_LISTS = ("symbol", "symbols", "printable")


class LeaningModel:
    def __init__(self, min_length: int, symbol_boost: float) -> None:
        base = shipped_model()
        file = base.file
        first, extra = (
            np.asarray(file["state_first_arc"]),
            np.asarray(file["state_first_extra_arc"]),
        )
        goes_on = extra > first[:-1]
        stop = np.array(file["state_stop"]).reshape(STOP_LENGTHS + 1, -1)
        stop[:min_length] *= EARLY_STOP / (1 - (1 - EARLY_STOP) * stop[:min_length])
        if min_length > STOP_LENGTHS:  # The last row serves every greater length.
            stop[-1] = TOKEN_LENGTH / (min_length - STOP_LENGTHS + 2 * TOKEN_LENGTH)
        stop[:, ~goes_on] = 1
        symbolic = np.isin(file["state_list"], [file.list_id(name) for name in SYMBOL_LISTS])
        arcs = np.array(file["arc_chance"])
        arcs[symbolic[file["arc_target"]]] *= symbol_boost
        for start, end in zip(first[:-1][goes_on], extra[goes_on], strict=True):
            arcs[start:end] /= arcs[start:end].sum()
        # A strategy of one token, such as the leaked list, cannot be made longer.
        shares = np.array(file["strategy_share"]) ** FLATTENING
        shares *= np.bincount(file["state_strategy"], goes_on, len(shares)) > 0
        changed = {
            "state_stop": stop.ravel(),
            "state_go": 1 - stop.ravel(),
            "arc_chance": arcs,
        }
        self._model = base.with_shares((shares / shares.sum()).tolist())
        arrays = {**self._model.file, **{name: array.data for name, array in changed.items()}}
        self._model.file = ModelFile(arrays, file.names)
        self._source = Source(self._model)
        totals = _running_totals(arcs.copy(), first).data
        self._source._tables = {**_shipped_source()._tables, "arc_totals": totals}

    def draw(self, count: int, seed: int) -> list[str]:
        return self._source.draw(count, seed)

    def bits(self, passwords: Sequence[str]) -> NDArray[np.float64]:
        """-log2 of each password's chance of being drawn."""
        return self._model.rate_all(passwords, guessing=False)
