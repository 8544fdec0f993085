"""Differential entropy, from the gaps between sorted samples: a wide gap means a low density."""

import math
import warnings

import numpy as np

from keyaudit.findings import KeyauditError
from keyaudit.measures.information.bias import FEWEST_SAMPLES, SmallSampleWarning
from keyaudit.measures.logspace import LN2, Floats
from keyaudit.measures.units import Base, in_base
from keyaudit.measures.weights import Weights, as_numbers


def differential_entropy(samples: Weights, base: Base = 2, *, correction: bool = False) -> float:
    """Estimate the entropy of a continuous source. It depends on the unit, and can be negative.

    The estimator is van Es's up to 10 samples, Ebrahimi's up to 1,000 and Vasicek's beyond.
    A correction removes the bias that it would have on a uniform source.
    """
    values = np.sort(as_numbers(samples, "samples").astype(np.float64))
    count = len(values)
    if not np.isfinite(values).all():
        raise KeyauditError("samples cannot be NaN or infinite.")
    if count < 5:
        raise KeyauditError("differential entropy needs at least 5 samples.")
    if count < FEWEST_SAMPLES:
        message = f"A sample of {count} is too small to estimate differential entropy."
        warnings.warn(message, SmallSampleWarning, stacklevel=2)
    reach, ranks = round(math.sqrt(count)), np.arange(count)
    if count <= 10:
        low, high = ranks[:-reach], ranks[reach:]
    else:
        low, high = (ranks - reach).clip(min=0), (ranks + reach).clip(max=count - 1)
    gaps = values[high] - values[low]
    if not gaps.all():
        raise KeyauditError("the samples repeat too often to be continuous. Use entropy_of().")
    if correction or count <= 10:
        uniform_gaps = _mean_log_gaps(high - low, count)
    else:
        uniform_gaps = np.log((high - low if count <= 1000 else 2 * reach) / count)
    return in_base(float(np.mean(np.log(gaps) - uniform_gaps)) / LN2, base)


def _mean_log_gaps(steps: np.ndarray, count: int) -> Floats:
    """The mean logarithm of a gap that spans these steps among `count` uniform samples."""
    harmonic = np.concatenate(([0], np.cumsum(1 / np.arange(1, count + 1))))
    return np.asarray(harmonic[steps - 1] - harmonic[count])
