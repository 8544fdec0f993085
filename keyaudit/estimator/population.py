"""The model as people who choose a password, and bent variants of it for importance sampling.

Each is a normalised model, so a draw from one has an exact chance under all of them.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator.engine.codes import STOP_LENGTHS
from keyaudit.estimator.model import shipped_model
from keyaudit.estimator.sampling import shipped_source

Floats = NDArray[np.float64]

# These come from manuals, address books and generators. Being long and mixed, they would pass for
# most of the users of a strict policy.
NOT_CHOSEN = ("known", "placeholder", "address", "random")
EARLY_STOP = 0.06  # What is left of the odds of stopping short.
FLATTENING = 0.4  # Rare strategies, such as dates, can be most of what a strict policy takes.
TOKEN_LENGTH = 3
SYMBOL_LISTS = ("symbol", "symbols", "printable")


class Population:
    def __init__(self, shares: Floats, arrays: Mapping[str, Floats]) -> None:
        arrays = {"strategy_share": shares / shares.sum(), **arrays}
        self._model = shipped_model().altered({name: each.data for name, each in arrays.items()})
        self._draw = shipped_source().drawer(self._model)

    @classmethod
    def of_people(cls) -> "Population":
        return cls(_chosen_shares(), {})

    @classmethod
    def leaning(cls, min_length: int, symbol_boost: float) -> "Population":
        """People who seldom stop short of a length, and reach for symbols more often."""
        file = shipped_model().file
        first = np.asarray(file["state_first_arc"])[:-1]
        extra = np.asarray(file["state_first_extra_arc"])
        goes_on = extra > first
        stop = np.array(file["state_stop"]).reshape(STOP_LENGTHS + 1, -1)
        stop[:min_length] *= EARLY_STOP / (1 - (1 - EARLY_STOP) * stop[:min_length])
        if min_length > STOP_LENGTHS:  # The last row serves every greater length.
            stop[-1] = TOKEN_LENGTH / (min_length - STOP_LENGTHS + 2 * TOKEN_LENGTH)
        stop[:, ~goes_on] = 1
        symbolic = np.isin(file["state_list"], [file.list_id(name) for name in SYMBOL_LISTS])
        arcs = np.array(file["arc_chance"])
        arcs[symbolic[file["arc_target"]]] *= symbol_boost
        for start, end in zip(first[goes_on], extra[goes_on], strict=True):
            arcs[start:end] /= arcs[start:end].sum()
        shares = _chosen_shares() ** FLATTENING
        # A strategy of one token, such as the leaked list, cannot be made longer.
        shares *= np.bincount(file["state_strategy"], goes_on, len(shares)) > 0
        arrays = {"state_stop": stop.ravel(), "state_go": 1 - stop.ravel(), "arc_chance": arcs}
        return cls(shares, arrays)

    def draw(self, count: int, seed: int) -> list[str]:
        return self._draw(count, seed)

    def bits(self, passwords: Sequence[str]) -> Floats:
        """-log2 of each password's chance of being drawn."""
        return self._model.rate_all(passwords, guessing=False)


def _chosen_shares() -> Floats:
    file = shipped_model().file
    return np.where(np.isin(file.names["strategies"], NOT_CHOSEN), 0, file["strategy_share"])
