"""A sample misses rare symbols, so its entropy is on average below its source's."""

import math
import warnings
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.measures.information.shannon import shannon_bits
from keyaudit.measures.logspace import LN2

Correction: TypeAlias = Literal["miller-madow", "chao-shen"] | None

SAMPLES_PER_SYMBOL = 5
FEWEST_SAMPLES = 30
MOST_UNSEEN = 0.05


class SmallSampleWarning(UserWarning):
    """The figure describes the sample, which is too small to say the same of its source."""


@dataclass(frozen=True, slots=True)
class Support:
    """How well a sample covers its source."""

    samples: int
    distinct: int
    seen_once: int

    @classmethod
    def of(cls, counts: NDArray[Any]) -> Self:
        return cls(int(counts.sum()), int(np.count_nonzero(counts)), int((counts == 1).sum()))

    @property
    def unseen(self) -> float:
        """Good and Turing's estimate of the chance that the next observation is new."""
        return self.seen_once / self.samples

    @property
    def bias_bits(self) -> float:
        """Miller and Madow's estimate of how far the sample's entropy is below its source's."""
        return (self.distinct - 1) / (2 * self.samples * LN2)

    @property
    def enough(self) -> bool:
        needed = max(FEWEST_SAMPLES, SAMPLES_PER_SYMBOL * self.distinct)
        return self.samples >= needed and self.unseen <= MOST_UNSEEN

    def explain(self) -> str:
        verdict = "large enough" if self.enough else "too small"
        return (
            f"The sample is {verdict} to estimate its source: it has {self.distinct:,} distinct "
            f"among {self.samples:,} observed, and {self.seen_once:,} seen only once."
        )


def corrected_bits(counts: NDArray[Any], correction: Correction) -> float:
    """Entropy from counts that are all above zero."""
    if correction is None:
        return shannon_bits(counts)
    support = Support.of(counts)
    if correction == "miller-madow":
        return shannon_bits(counts) + support.bias_bits
    if correction != "chao-shen":
        raise KeyauditError("correction must be 'miller-madow', 'chao-shen' or None.")
    if support.distinct == 1:
        return 0.0
    coverage = 1 - min(support.seen_once, support.samples - 1) / support.samples
    shares = counts * (coverage / support.samples)
    chance_seen = -np.expm1(support.samples * np.log1p(-shares))
    return math.fsum(-shares * np.log2(shares) / chance_seen)


def warn_if_small(counts: NDArray[Any], stacklevel: int = 3) -> None:
    if not (support := Support.of(counts)).enough:
        warnings.warn(support.explain(), SmallSampleWarning, stacklevel)
