"""Estimators 5 and 6, which count repeated substrings of every length.

Both need only the common prefix of each two neighbours among the sorted suffixes. In noise,
nearly every suffix is told apart by its first 64 bits, so those are sorted as integers, and a
suffix array is built just for the stretches that repeat for longer.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from keyaudit.noise.estimators import scan_kernel
from keyaudit.noise.estimators.bounds import Bound, upper_bound
from keyaudit.noise.sequence import Bytes, Symbols

Lengths = NDArray[np.int32]
Windows = NDArray[np.uint64]

COMMON = 35  # The count at which a tuple's frequency is trusted.
WINDOW_BITS = 64
LENGTHS_AT_ONCE = 1 << 13  # Periodic data repeats at millions of lengths.
WINDOWS_AT_ONCE = 1 << 15
MOST_UNDECIDED = 0.02  # If more of the windows repeat, a whole suffix array is quicker.
GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


def t_tuple_and_lrs(symbols: Symbols) -> dict[str, Bound]:
    """The lengths at which some substring is common go to the first, and the rest to the second."""
    if symbols.alphabet == 1:
        return {}
    commonest, pairs = count_repeats(common_prefixes(symbols))
    size, longest = len(symbols), len(pairs)
    split = int(np.count_nonzero(commonest >= COMMON))
    bounds = {}
    if split:
        chance, length = _highest_root(
            range(1, split + 1), lambda n: commonest[n - 1] / (size + 1 - n)
        )
        evidence = f"one sequence of length {length:,} occurs {commonest[length - 1]:,} times"
        bounds["t_tuple"] = Bound(upper_bound(chance, size), evidence)
    if split < longest:
        chance, _ = _highest_root(
            range(split + 1, longest + 1),
            lambda n: 2 * pairs[n - 1] / ((size + 1 - n) * (size - n)),
        )
        evidence = f"the longest stretch that occurs twice has length {longest:,}"
        bounds["lrs"] = Bound(upper_bound(chance, size), evidence)
    return bounds


def _highest_root(
    lengths: range, chances_of: Callable[[NDArray[np.int64]], NDArray[np.float64]]
) -> tuple[float, int]:
    """The highest chance a symbol among substrings of these lengths, and the length that has it."""
    peaks = []
    for first in lengths[::LENGTHS_AT_ONCE]:
        chunk = np.arange(first, min(first + LENGTHS_AT_ONCE, lengths.stop), dtype=np.int64)
        rates = np.log2(chances_of(chunk)) / chunk
        peaks.append((math.exp2(rates.max()), first + int(rates.argmax())))
    return max(peaks)


def count_repeats(shared: Lengths) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """For lengths 1, 2, ...: the commonest substring's count, and the pairs of equal substrings."""
    longest = int(shared.max())
    commonest, pairs = np.zeros(longest + 1, np.int32), np.zeros(longest + 1, np.int64)
    scan_kernel.tally_repeats(shared.data, commonest.data, pairs.data)
    np.maximum.accumulate(commonest[::-1], out=commonest[::-1])
    np.cumsum(pairs[::-1], out=pairs[::-1])
    return commonest[1:], pairs[1:]


def common_prefixes(symbols: Symbols) -> Lengths:
    """How many symbols each suffix, in sorted order, shares with the next. The last has 0."""
    span = WINDOW_BITS // symbols.width
    windows, within = _sorted_windows(symbols, span)
    undecided = within == span
    if np.count_nonzero(undecided) > MOST_UNDECIDED * len(symbols):
        del windows, within, undecided
        return _sort_suffixes(symbols.data)[1]
    repeated = windows[undecided]
    del windows
    shared = within.astype(np.int32)
    if len(repeated):
        longer = _prefixes_among(symbols, _find_windows(symbols, repeated), span)
        shared[undecided] = longer[longer >= span]
    return shared


def _sorted_windows(symbols: Symbols, span: int) -> tuple[Windows, Bytes]:
    """The `span` symbols from each place, sorted, and how many each shares with the next."""
    windows = _windows(symbols.data, symbols.width)
    cut_short = sorted((w, length + 1) for length, w in enumerate(windows[:-span:-1].tolist()))
    windows.sort()
    shared = np.zeros(len(symbols), np.uint8)
    scan_kernel.compare_windows(windows.data, symbols.width, shared.data)
    # The last windows are padded with zeros. Each sorts first among its equals, and stops short.
    rank = -1
    for window, length in cut_short:
        rank = max(rank + 1, int(windows.searchsorted(np.uint64(window))))
        neighbours = shared[max(0, rank - 1) : rank + 1]
        neighbours.clip(max=length, out=neighbours)
    return windows, shared


def _windows(data: Bytes, width: int) -> Windows:
    windows = np.empty(len(data), np.uint64)
    scan_kernel.fill_windows(data.data, width, windows.data)
    return windows


def _find_windows(symbols: Symbols, wanted: Windows) -> NDArray[np.intp]:
    """Where the sorted windows `wanted` start. A table of their hashes rules out most places."""
    table_bits = min(24, len(wanted).bit_length() + 10)
    shift = np.uint64(WINDOW_BITS - table_bits)
    table = np.zeros(1 << table_bits, np.bool_)
    table[wanted * GOLDEN_RATIO >> shift] = True
    starts = []
    for first in range(0, len(symbols), WINDOWS_AT_ONCE):
        data = symbols.data[first : first + WINDOWS_AT_ONCE + WINDOW_BITS]
        windows = _windows(data, symbols.width)[:WINDOWS_AT_ONCE]
        places = np.flatnonzero(table.take((windows * GOLDEN_RATIO >> shift).view(np.int64)))
        found = windows[places]
        nearest = wanted.take(wanted.searchsorted(found), mode="clip")
        starts.append(first + places[nearest == found])
    return np.concatenate(starts)


def _prefixes_among(symbols: Symbols, starts: NDArray[np.intp], span: int) -> Lengths:
    """Common prefixes of neighbours among the suffixes at `starts`, whose windows repeat.

    Each stretch is kept up to the end of its first unique window, so no match runs past it.
    """
    lengths = np.minimum(np.diff(starts, append=len(symbols)), span + 1)
    moved = np.cumsum(lengths) - lengths
    text = symbols.data[np.repeat(starts - moved, lengths) + np.arange(lengths.sum())]
    wanted = np.zeros(len(text), np.bool_)
    wanted[moved] = True
    order, shared = _sort_suffixes(text)
    return np.minimum.reduceat(shared, np.flatnonzero(wanted[order]))


def _sort_suffixes(text: Bytes) -> tuple[NDArray[np.int32], Lengths]:
    from pydivsufsort import divsufsort

    order = divsufsort(text)
    shared = np.empty(len(text), np.int32)
    scan_kernel.compare_suffixes(text.data, np.asarray(order, "i").data, shared.data)
    return order, shared
