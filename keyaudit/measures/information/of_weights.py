"""Measures of a distribution given as counts or probabilities.

A mapping gives its values, and a string or bytes object gives the counts of its own symbols.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.measures.guessing.distribution import Distribution
from keyaudit.measures.information.bias import Correction, corrected_bits, warn_if_small
from keyaudit.measures.information.shannon import shannon_bits
from keyaudit.measures.information.symbols import encode
from keyaudit.measures.logspace import Floats, log_of, logs_of
from keyaudit.measures.units import Base, in_base
from keyaudit.measures.weights import (
    Weights,
    as_numbers,
    as_probabilities,
    check_chance,
    check_lengths,
    checked_weights,
    whole_number,
)

WeightsOrText: TypeAlias = Weights | str | bytes


@overload
def self_information(probability: float | Fraction, base: Base = 2) -> float: ...
@overload
def self_information(probability: WeightsOrText, base: Base = 2) -> Floats: ...
def self_information(probability: float | Fraction | WeightsOrText, base: Base = 2) -> Any:
    """-log p: the surprise of an outcome, of each in a list, or of each symbol of a text."""
    if not isinstance(probability, Iterable):
        check_chance(probability, "a probability")
        return in_base(0.0 - log_of(probability), base)
    if isinstance(probability, str | bytes | bytearray):
        codes = encode(probability).codes
        chances = np.bincount(codes)[codes] / len(codes)
    else:
        chances = as_numbers(probability, "probabilities")
    for extreme in (chances.min(), chances.max()):
        check_chance(extreme, "a probability")
    return (0.0 - logs_of(chances)) * in_base(1, base)


def entropy(p: WeightsOrText, base: Base = 2, *, correction: Correction = None) -> float:
    """Shannon entropy. A correction treats the weights as a sample's counts."""
    if correction is None:
        return in_base(shannon_bits(_weights(p)), base)
    counts, _ = checked_weights(_weights(p))
    if (counts % 1).any():
        raise KeyauditError("bias correction needs whole counts, not probabilities.")
    warn_if_small(counts)
    return in_base(corrected_bits(counts[counts > 0], correction), base)


def renyi_entropy(p: WeightsOrText, order: float, base: Base = 2) -> float:
    """Hartley entropy at order 0, Shannon at 1, collision at 2 and min-entropy at infinity."""
    return in_base(Distribution.from_counts(_weights(p)).renyi_bits(order), base)


def efficiency(p: WeightsOrText, alphabet: int | None = None) -> float:
    """Entropy as a share of the most that the alphabet allows: by default, one symbol a weight."""
    weights = _weights(p)
    used = max(1, int(np.count_nonzero(weights)))
    size = len(weights) if alphabet is None else whole_number(alphabet, "the alphabet's size", used)
    bits = shannon_bits(weights)
    return min(1.0, bits / math.log2(size)) if size > 1 else 0.0


def redundancy(p: WeightsOrText, alphabet: int | None = None) -> float:
    """The share of the alphabet's capacity that goes unused: 1 - efficiency."""
    return 1 - efficiency(p, alphabet)


def perplexity(p: WeightsOrText) -> float:
    """The diversity index: how many equally likely outcomes have the same entropy."""
    return math.exp2(entropy(p))


def cross_entropy(p: WeightsOrText, q: WeightsOrText, base: Base = 2) -> float:
    """The mean surprise of one who believes q when p is true."""
    truth, belief = _aligned(p, q)
    return in_base(0.0 - float((truth * np.log2(belief)).sum()) if belief.all() else math.inf, base)


def kl_divergence(p: WeightsOrText, q: WeightsOrText, base: Base = 2) -> float:
    """Cross-entropy less the entropy of p. It is infinite if q rules out what p allows."""
    truth, belief = _aligned(p, q)
    if not belief.all():
        return in_base(math.inf, base)
    return in_base(max(0.0, float((truth * (np.log2(truth) - np.log2(belief))).sum())), base)


def _weights(p: WeightsOrText) -> NDArray[Any]:
    if isinstance(p, str | bytes | bytearray):
        return encode(p).counts()
    return as_numbers(p, scalable=True)


def _aligned(p: WeightsOrText, q: WeightsOrText) -> tuple[Floats, Floats]:
    """Both probabilities of each outcome that p allows. Named outcomes are matched by name."""
    first, second = _by_name(p), _by_name(q)
    if first is not None and second is not None:
        names = {**first, **second}
        p, q = [first.get(name, 0) for name in names], [second.get(name, 0) for name in names]
    elif any(isinstance(weights, Mapping | str | bytes | bytearray) for weights in (p, q)):
        raise KeyauditError("p and q must both name their outcomes, or both be lists.")
    truth, belief = as_probabilities(_weights(p)), as_probabilities(_weights(q))
    check_lengths(len(truth), len(belief))
    return (truth, belief) if truth.all() else (truth[truth > 0], belief[truth > 0])


def _by_name(weights: Any) -> Mapping[Any, float] | None:
    """A pandas Series names its outcomes too, and `value_counts()` lists them in any order."""
    if isinstance(weights, str | bytes | bytearray):
        return Counter(weights)
    if not hasattr(weights, "items"):
        return None
    named: Counter[Any] = Counter()
    for name, weight in weights.items():
        named[name] += weight
    return named
