"""Character models for runs of letters, digits and symbols that no list holds."""

import string
from array import array
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator.engine.codes import RUN_STEPS
from wordlists.builder.weights import Weights

# Word list -> its alphabet, and the characters of context. Symbol 0 is the run's start and end.
RUN_MODELS = {
    "letters": (string.ascii_lowercase, 3),
    "digits": (string.digits, 4),
    "symbols": (string.punctuation + " ", 1),
}
DISCOUNT = 0.85
IMPOSSIBLE = 255


def _chances(runs: Weights, alphabet: str, memory: int) -> NDArray[np.float64]:
    """Interpolated Kneser-Ney chances, one row a context."""
    base = len(alphabet) + 1
    kept = {run: weight for run, weight in runs.items() if not run.strip(alphabet)}
    padded = "".join("\0" * memory + run + "\0" for run in kept)
    numbering = {ord(character): index for index, character in enumerate(alphabet, 1)}
    symbols = np.frombuffer(padded.translate(numbering).encode(), np.uint8).astype(np.int64)
    weights = np.repeat(
        [share for weight in kept.values() for share in (0, weight)],
        [size for run in kept for size in (memory, len(run) + 1)],
    )
    cells = sum(np.roll(symbols, back) * base**back for back in range(memory + 1))
    counts = [np.bincount(cells, weights, base ** (memory + 1)).reshape(-1, base)]
    for _ in range(memory):
        counts.append(np.minimum(counts[-1], 3).reshape(base, -1, base).sum(axis=0))
    chances = np.full((1, base), 1 / base)
    for table in reversed(counts):
        surplus = np.maximum(table - DISCOUNT, 0)
        freed = (table - surplus).sum(axis=1, keepdims=True) + 2
        chances = surplus + freed * np.tile(chances, (len(table) // len(chances), 1))
        chances /= chances.sum(axis=1, keepdims=True)
    return chances


def run_tables(runs: Weights, list_ids: dict[str, int]) -> dict[str, Any]:
    kinds, symbols, characters = bytearray(128), bytearray(128), bytearray(128 * len(RUN_MODELS))
    costs, scales = [], []
    for kind, (alphabet, memory) in enumerate(RUN_MODELS.values()):
        for symbol, code in enumerate(alphabet.encode(), 1):
            kinds[code], symbols[code], characters[128 * kind + symbol] = kind, symbol, code
        steps = np.rint(-np.log2(_chances(runs, alphabet, memory)) * RUN_STEPS / 2) * 2
        cost = np.minimum(steps, IMPOSSIBLE - 1).astype(np.uint8)
        cost[0, 0] = IMPOSSIBLE  # No run is empty.
        costs.append(cost)
        scales.append(1 / np.where(cost == IMPOSSIBLE, 0, 2 ** (cost / -RUN_STEPS)).sum(axis=1))
    return {
        "run_kind": kinds,
        "run_symbol": symbols,
        "run_characters": characters,
        "run_list": array("i", [list_ids[name] for name in RUN_MODELS]),
        "run_base": array("i", [cost.shape[1] for cost in costs]),
        "run_contexts": array("i", [len(cost) for cost in costs]),
        "run_first_context": array("i", accumulate(map(len, costs), initial=0)),
        "run_first_cost": array("i", accumulate((cost.size for cost in costs), initial=0)),
        "run_costs": b"".join(cost.tobytes() for cost in costs),
        "run_scales": np.concatenate(scales).astype(np.float32),
    }
