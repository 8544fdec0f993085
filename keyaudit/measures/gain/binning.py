"""Ordered values as a few ranges. Cuts are codes: each is the first of a new range."""

import math

import numpy as np

from keyaudit.measures.information.shannon import SMALLEST, shannon_bits
from keyaudit.measures.information.symbols import Integers, Symbols
from keyaudit.measures.logspace import Floats

MOST_BINS = 32
MOST_CUTS = 64


def in_ranges(values: Symbols, cuts: Integers) -> Symbols:
    """Missing values, which have the last code, make a range of their own."""
    edges = np.append(cuts, values.size - 1)
    ranges = np.searchsorted(edges, np.arange(values.size), "right")
    return Symbols(ranges[values.codes], len(edges) + 1)


def even_cuts(values: Symbols) -> Integers:
    """Ranges of about equal numbers of rows, chosen without a look at the target."""
    below = np.cumsum(np.bincount(values.codes, minlength=values.size)[:-1])
    bins = min(MOST_BINS, max(2, round(math.cbrt(below[-1]))))
    last = np.searchsorted(below, below[-1] * np.arange(1, bins) / bins)
    # A value that fills whole ranges is cut off on both sides.
    cuts = np.array(sorted({*(last + 1), *last[1:][np.diff(last) == 0]}))
    return np.asarray(cuts[(below[cuts - 1] < below[-1]) & (cuts > 0)])


def best_cuts(values: Symbols, target: Symbols) -> Integers:
    """Cuts where the target changes, while each pays for its description (Fayyad and Irani)."""
    known = np.flatnonzero(values.codes < values.size - 1)
    order = known[np.argsort(values.codes[known])]
    pending = [(values.codes[order], target.codes[order].astype(np.int64))]
    cuts: list[int] = []
    while pending and len(cuts) < MOST_CUTS:
        codes, classes = pending.pop(0)
        if at := _worthwhile_cut(np.flatnonzero(np.diff(codes)) + 1, classes):
            cuts.append(codes[at])
            pending += [(codes[:at], classes[:at]), (codes[at:], classes[at:])]
    return np.array(sorted(cuts), np.int64)


def _worthwhile_cut(places: Integers, classes: Integers) -> int | None:
    """The place that leaves the fewest bits in the classes, if it saves more than it costs."""
    if not len(places):
        return None
    rows, counts = len(classes), np.bincount(classes)
    # Each row's rank within its class gives the entropy of every prefix and suffix in one pass.
    ranks = np.empty(rows, np.int64)
    by_class = np.argsort(classes.astype(np.min_scalar_type(len(counts))), kind="stable")
    ranks[by_class] = np.arange(rows) - np.repeat(np.cumsum(counts) - counts, counts)
    terms = _n_log_n(rows)
    steps = np.diff(terms)
    before = terms[1:] - np.cumsum(steps[ranks])
    after = terms[1:] - np.cumsum(steps[(counts[classes] - 1 - ranks)[::-1]])
    left = before[places - 1] + after[rows - places - 1]
    at = int(places[left.argmin()])
    return at if before[-1] - left.min() > _cost_of_cut(classes, at) else None


def _cost_of_cut(classes: Integers, at: int) -> float:
    """The bits that it takes to say where the cut is, and which classes lie on each side."""
    counts = [np.bincount(part) for part in (classes, classes[:at], classes[at:])]
    whole, low, high = (int(np.count_nonzero(each)) * shannon_bits(each) for each in counts)
    sides = math.log2(3 ** int(np.count_nonzero(counts[0])) - 2)
    return math.log2(len(classes) - 1) + sides + low + high - whole


def _n_log_n(most: int) -> Floats:
    counts = np.arange(most + 1, dtype=np.float64)
    return counts * np.log2(counts + SMALLEST)
