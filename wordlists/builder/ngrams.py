"""Character models for runs of letters, digits and symbols that no list holds."""

import string
from array import array
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator.engine.codes import NEVER, RUN_STEPS, SYMBOL_BITS
from wordlists.builder.weights import Weights

# Word list -> its alphabet, and the rows of its table for each length of context. Row counts are
# primes, and the shortest context's is large enough for every context to have its own.
RUN_MODELS = {
    "letters": (string.ascii_lowercase, {1: 29, 2: 1693, 3: 32749, 4: 98317, 5: 98317}),
    "digits": (string.digits, {1: 11, 2: 653, 3: 4093, 4: 32749}),
    "symbols": (string.punctuation + " ", {1: 37}),
}
DISCOUNT = 0.85
BACKOFF = 4  # Observations' worth of trust in the shorter context.


class Level(NamedTuple):
    mask: int
    contexts: NDArray[np.intc]
    costs: NDArray[np.uint8]


def _observations(runs: Weights, alphabet: str) -> tuple[NDArray[Any], ...]:
    """Each symbol of each run, its history and its weight."""
    kept = {run: weight for run, weight in runs.items() if not run.strip(alphabet)}
    numbering = {ord(character): index for index, character in enumerate(alphabet, 1)}
    padded = "".join("\0" * 5 + run + "\0" for run in kept).translate(numbering)
    symbols = np.frombuffer(padded.encode(), np.uint8).astype(np.int64)
    weights = np.repeat(
        [share for weight in kept.values() for share in (0, weight)],
        [size for run in kept for size in (5, len(run) + 1)],
    )
    histories = np.sum([np.roll(symbols, n + 1) << n * SYMBOL_BITS for n in range(5)], axis=0)
    return symbols[weights > 0], histories[weights > 0], weights[weights > 0]


def _levels(runs: Weights, alphabet: str, sizes: dict[int, int]) -> Iterator[Level]:
    """Interpolated absolute discounting, from the shortest context to the longest."""
    symbols, histories, weights = _observations(runs, alphabet)
    base = len(alphabet) + 1
    shorter_mask, shorter_contexts, chances = 0, np.zeros(1, np.int64), np.full((1, base), 1 / base)
    for memory, rows in sizes.items():
        mask = (1 << memory * SYMBOL_BITS) - 1
        contexts, index = np.unique(histories & mask, return_inverse=True)
        if memory == 1 and len(contexts) < base:
            raise SystemExit("a character of a run's alphabet never occurs")
        counts = np.bincount(index * base + symbols, weights, len(contexts) * base)
        counts = counts.reshape(-1, base)
        surplus = np.maximum(counts - DISCOUNT, 0)
        freed = (counts - surplus).sum(axis=1, keepdims=True) + BACKOFF
        shorter = chances[np.searchsorted(shorter_contexts, contexts & shorter_mask)]
        chances = surplus + freed * shorter
        chances /= chances.sum(axis=1, keepdims=True)
        # Where contexts collide, the one that departs most from the shorter keeps the row.
        gain = (counts * np.log2(chances / shorter)).sum(axis=1).round(6)
        order = np.argsort(-gain, kind="stable")
        slots, first = np.unique(contexts[order] % rows, return_index=True)
        kept = order[first]
        level = Level(mask, np.full(rows, -1, np.intc), np.zeros((rows, base), np.uint8))
        level.contexts[slots] = contexts[kept]
        level.costs[slots] = np.minimum(np.rint(-np.log2(chances[kept]) * RUN_STEPS), NEVER - 1)
        level.costs[level.contexts == 0, 0] = NEVER  # No run is empty.
        yield level
        shorter_mask, shorter_contexts = mask, contexts


def run_tables(runs: Weights, list_ids: dict[str, int]) -> dict[str, Any]:
    kinds, symbols, characters = bytearray(128), bytearray(128), bytearray(128 * len(RUN_MODELS))
    levels: list[Level] = []
    for kind, (alphabet, sizes) in enumerate(RUN_MODELS.values()):
        for symbol, code in enumerate(alphabet.encode(), 1):
            kinds[code], symbols[code], characters[128 * kind + symbol] = kind + 1, symbol, code
        levels += reversed(list(_levels(runs, alphabet, sizes)))
    totals = [
        np.where(v.costs == NEVER, 0, 2 ** (v.costs / -RUN_STEPS)).sum(axis=1) for v in levels
    ]
    depths = [len(sizes) for _, sizes in RUN_MODELS.values()]
    return {
        "run_kind": kinds,
        "run_symbol": symbols,
        "run_characters": characters,
        "run_list": array("i", [list_ids[name] for name in RUN_MODELS]),
        "run_base": array("i", [len(alphabet) + 1 for alphabet, _ in RUN_MODELS.values()]),
        "run_first_level": array("i", accumulate(depths, initial=0)),
        "run_costs": b"".join(level.costs.tobytes() for level in levels),
        "level_mask": array("i", [level.mask for level in levels]),
        "level_rows": array("i", [len(level.contexts) for level in levels]),
        "level_first_row": array("i", accumulate((len(v.contexts) for v in levels), initial=0)),
        "level_first_cost": array("i", accumulate((v.costs.size for v in levels), initial=0)),
        "row_context": np.concatenate([level.contexts for level in levels]),
        "row_scale": (1 / np.concatenate(totals)).astype(np.float32),
    }
