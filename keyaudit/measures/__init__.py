"""Information theory and guessing, on distributions and samples. It knows no passwords."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyaudit.measures.bias import SmallSampleWarning as SmallSampleWarning
    from keyaudit.measures.bias import Support as Support
    from keyaudit.measures.curve import GuessCurve as GuessCurve
    from keyaudit.measures.curve import guess_chart as guess_chart
    from keyaudit.measures.differential import differential_entropy as differential_entropy
    from keyaudit.measures.distribution import Distribution as Distribution
    from keyaudit.measures.distribution import ErrorBounds as ErrorBounds
    from keyaudit.measures.markov import markov_entropy_rate as markov_entropy_rate
    from keyaudit.measures.markov import stationary_distribution as stationary_distribution
    from keyaudit.measures.of_samples import compression_bound as compression_bound
    from keyaudit.measures.of_samples import conditional_entropy as conditional_entropy
    from keyaudit.measures.of_samples import entropy_of as entropy_of
    from keyaudit.measures.of_samples import entropy_rate as entropy_rate
    from keyaudit.measures.of_samples import gain_ratio as gain_ratio
    from keyaudit.measures.of_samples import information_gain as information_gain
    from keyaudit.measures.of_samples import joint_entropy as joint_entropy
    from keyaudit.measures.of_samples import mutual_information as mutual_information
    from keyaudit.measures.of_samples import sample_support as sample_support
    from keyaudit.measures.of_samples import (
        specific_conditional_entropy as specific_conditional_entropy,
    )
    from keyaudit.measures.of_weights import cross_entropy as cross_entropy
    from keyaudit.measures.of_weights import efficiency as efficiency
    from keyaudit.measures.of_weights import entropy as entropy
    from keyaudit.measures.of_weights import kl_divergence as kl_divergence
    from keyaudit.measures.of_weights import perplexity as perplexity
    from keyaudit.measures.of_weights import redundancy as redundancy
    from keyaudit.measures.of_weights import renyi_entropy as renyi_entropy
    from keyaudit.measures.of_weights import self_information as self_information
else:
    # Each module loads on first use, so that importing this package does not import numpy.
    _NAMES = {
        "bias": ("SmallSampleWarning", "Support"),
        "curve": ("GuessCurve", "guess_chart"),
        "differential": ("differential_entropy",),
        "distribution": ("Distribution", "ErrorBounds"),
        "markov": ("markov_entropy_rate", "stationary_distribution"),
        "of_samples": (
            "compression_bound",
            "conditional_entropy",
            "entropy_of",
            "entropy_rate",
            "gain_ratio",
            "information_gain",
            "joint_entropy",
            "mutual_information",
            "sample_support",
            "specific_conditional_entropy",
        ),
        "of_weights": (
            "cross_entropy",
            "efficiency",
            "entropy",
            "kl_divergence",
            "perplexity",
            "redundancy",
            "renyi_entropy",
            "self_information",
        ),
    }
    _HOMES = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
