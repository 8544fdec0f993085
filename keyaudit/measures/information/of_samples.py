"""Measures of observations.

With no correction a figure describes the observations exactly. With one it estimates their
source, and a `SmallSampleWarning` says when there are too few for that.
"""

from collections.abc import Hashable
from functools import reduce

import numpy as np

from keyaudit.findings import KeyauditError
from keyaudit.measures.information.bias import Correction, Support, corrected_bits, warn_if_small
from keyaudit.measures.information.symbols import Observations, Symbols, encode
from keyaudit.measures.units import Base, in_base
from keyaudit.measures.weights import check_lengths, whole_number


def entropy_of(x: Observations, base: Base = 2, *, correction: Correction = None) -> float:
    """H(X), for each observation."""
    return in_base(_bits(encode(x), correction), base)


def joint_entropy(
    x: Observations, *others: Observations, base: Base = 2, correction: Correction = None
) -> float:
    """H(X, Y, ...): the entropy of the rows that these columns make."""
    return in_base(_bits(_joint(x, *others), correction), base)


def conditional_entropy(
    y: Observations, given: Observations, base: Base = 2, *, correction: Correction = None
) -> float:
    """H(Y | X): what is still unknown about y once `given` is known."""
    known = encode(given)
    both = _bits(encode(y).paired(known), correction)
    return in_base(max(0.0, both - corrected_bits(known.counts(), correction)), base)


def specific_conditional_entropy(
    y: Observations,
    given: Observations,
    value: Hashable,
    base: Base = 2,
    *,
    correction: Correction = None,
) -> float:
    """H(Y | X = value)."""
    symbols, known = encode(y), encode([value, *given]).codes
    check_lengths(len(symbols), len(known) - 1)
    rows = known[1:] == known[0]
    if not rows.any():
        raise KeyauditError("the value does not occur in `given`.")
    return in_base(_bits(symbols[rows], correction), base)


def mutual_information(
    x: Observations, y: Observations, base: Base = 2, *, correction: Correction = None
) -> float:
    """I(X; Y): what either tells about the other."""
    return in_base(_shared_bits(encode(x), encode(y), correction), base)


def information_gain(
    y: Observations, given: Observations, base: Base = 2, *, correction: Correction = None
) -> float:
    """H(Y) - H(Y | X), which equals their mutual information."""
    return in_base(_shared_bits(encode(y), encode(given), correction), base)


def gain_ratio(y: Observations, given: Observations) -> float:
    """Information gain as a share of the entropy of `given`, which discounts many-valued ones."""
    known = encode(given)
    gain, split = _shared_bits(encode(y), known, None), _bits(known, None)
    return min(1.0, gain / split) if split else 0.0


def entropy_rate(
    sequence: Observations, order: int = 1, base: Base = 2, *, correction: Correction = None
) -> float:
    """The entropy of a symbol given the `order` before it. Too short a sequence always warns."""
    symbols, memory = encode(sequence), whole_number(order, "the order")
    if memory == 0:
        return in_base(_bits(symbols, correction), base)
    if len(symbols) <= memory:
        raise KeyauditError(f"order {memory:,} needs a sequence longer than {memory:,} symbols.")
    contexts = symbols[:-1].runs(memory)
    counts = contexts.paired(symbols[memory:]).counts()
    warn_if_small(counts)
    bits = corrected_bits(counts, correction) - corrected_bits(contexts.counts(), correction)
    return in_base(max(0.0, bits), base)


def sample_support(x: Observations, *others: Observations) -> Support:
    """Whether these columns have enough rows to estimate the entropy of their source."""
    return Support.of(_joint(x, *others).counts())


def compression_bound(sequence: Observations, base: Base = 2) -> float:
    """The size for each symbol under the best of deflate, bzip2 and LZMA.

    No code beats a source's entropy rate on average, so this bounds the rate from above. It sees
    long repeats that a Markov model misses, but a seeded generator still looks random to it.
    """
    import bz2
    import lzma
    import zlib

    symbols = encode(sequence)
    symbols = symbols if symbols.size <= 256 else symbols.compact()
    data = symbols.codes.astype(np.min_scalar_type(symbols.size - 1)).tobytes()
    window = min(max(len(data), 1 << 12), 1 << 26)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": window}]
    packed = (
        zlib.compress(data, wbits=-zlib.MAX_WBITS),
        bz2.compress(data),
        lzma.compress(data, lzma.FORMAT_RAW, filters=filters),
    )
    return in_base(8 * min(map(len, packed)) / len(symbols), base)


def _joint(*columns: Observations) -> Symbols:
    return reduce(Symbols.paired, map(encode, columns))


def _bits(symbols: Symbols, correction: Correction, stacklevel: int = 4) -> float:
    counts = symbols.counts()
    if correction:
        warn_if_small(counts, stacklevel)
    return corrected_bits(counts, correction)


def _shared_bits(x: Symbols, y: Symbols, correction: Correction) -> float:
    both = _bits(x.paired(y), correction, stacklevel=5)
    apart = [corrected_bits(each.counts(), correction) for each in (x, y)]
    return max(0.0, min(sum(apart) - both, *apart))
