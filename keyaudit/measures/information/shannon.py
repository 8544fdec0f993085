"""Shannon entropy of an array of weights, in one pass over it."""

import math
import os
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.measures.counting_kernel import counted_logs, weighted_logs
from keyaudit.measures.logspace import LN2
from keyaudit.measures.weights import as_probabilities

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

LONG = 2048  # A shorter array is quick enough with exact logarithms.
BLOCK = 1 << 16  # Sums restart this often, which keeps rounding small.
WEIGHTS_A_THREAD = 1 << 18
SPARE_CORES = min(os.cpu_count() or 1, 8) - 1
SMALLEST = 5e-324


def shannon_bits(weights: NDArray[Any]) -> float:
    if len(weights) >= LONG:
        total, logs = _sums(weights)
        if 1e-200 < total < 1e200 and math.isfinite(logs):
            return max(0.0, math.log2(total) - logs / total)
    probabilities = as_probabilities(weights)
    return 0.0 - float((probabilities * np.log2(probabilities + SMALLEST)).sum())


def _sums(weights: NDArray[Any]) -> tuple[float, float]:
    """Threads take blocks from one queue, so a busy core delays nothing."""
    queue = enumerate(range(0, len(weights), BLOCK))
    sums = [(0.0, 0.0)] * math.ceil(len(weights) / BLOCK)

    def work() -> None:
        for index, start in queue:
            sums[index] = _block_sums(weights[start : start + BLOCK])

    spare = min(SPARE_CORES, len(weights) // WEIGHTS_A_THREAD)
    helpers = [_pool(os.getpid()).submit(work) for _ in range(spare)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return sum(total for total, _ in sums), sum(logs for _, logs in sums)


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """Starting a thread costs as much as half a million weights. A forked process needs its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(SPARE_CORES)


def _block_sums(weights: NDArray[Any]) -> tuple[float, float]:
    if weights.dtype.kind in "iu":
        counts = np.ascontiguousarray(weights, np.int64).view(np.uint64)
        total, logs = counted_logs(counts.data, _count_terms())
        if not math.isnan(logs):
            return total, logs
    block = np.ascontiguousarray(weights, np.float64)
    return weighted_logs(block.data, block.view(np.uint64).data, *_log_tables())


@cache
def _count_terms() -> memoryview:
    counts = np.arange(1 << 16, dtype=np.float64)
    return (counts * np.log2(counts + SMALLEST)).data


@cache
def _log_tables() -> tuple[memoryview, memoryview]:
    """Whole parts, which are NaN for a negative weight, and 1,024 parabolas right to 2e-11."""
    exponents = np.append(np.arange(-1023.0, 1025), np.full(2048, np.nan))
    starts, nodes = 1 + np.arange(1024) / 1024, np.array([[0.46], [0.93]]) * 2.0**42
    slopes = np.log1p(nodes * 2.0**-52 / starts) / LN2 / nodes
    bend = (slopes[1] - slopes[0]) / (nodes[1] - nodes[0])
    terms = [np.log2(starts), slopes[0] - bend * nodes[0], bend, np.zeros(1024)]
    return exponents.data, np.column_stack(terms).ravel().data
