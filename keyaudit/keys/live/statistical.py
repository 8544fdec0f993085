"""The statistical generators alive in this process: `random`'s, numpy's, and private ones."""

import gc
import pickle
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any


@dataclass(frozen=True, slots=True)
class StatisticalGenerator:
    name: str
    reseed: Callable[[int], object]
    state: Callable[[], object]


def statistical_generators() -> list[StatisticalGenerator]:
    numpy_random = sys.modules.get("numpy.random")
    found = []
    for thing in gc.get_objects():
        kind = type(thing)  # isinstance would wake lazy proxies.
        if issubclass(kind, random.Random) and kind.random is random.Random.random:
            reseed = partial(random.Random.seed, thing)
            state: Callable[[], object] = partial(random.Random.getstate, thing)
            found.append(StatisticalGenerator("the random module", reseed, state))
        elif numpy_random and issubclass(kind, numpy_random.BitGenerator):
            reseed, state = partial(_reseed_numpy, thing), partial(_numpy_state, thing)
            found.append(StatisticalGenerator("numpy.random", reseed, state))
    return found


def _reseed_numpy(generator: Any, seed: int) -> None:
    generator.state = type(generator)(seed).state


def _numpy_state(generator: Any) -> object:
    return pickle.dumps(generator.state)
