"""Information theory and guessing, on distributions and samples. It knows no passwords.

The mathematics is in `information` and `guessing`, and the modules beside them serve both.
`entropy_report` and `gain` put it to work for the commands `entropy` and `gain`.
"""

from keyaudit.measures.guessing.curve import GuessCurve, guess_chart
from keyaudit.measures.guessing.distribution import Distribution, ErrorBounds
from keyaudit.measures.information.bias import SmallSampleWarning, Support
from keyaudit.measures.information.differential import differential_entropy
from keyaudit.measures.information.markov import markov_entropy_rate, stationary_distribution
from keyaudit.measures.information.of_samples import (
    compression_bound,
    conditional_entropy,
    entropy_of,
    entropy_rate,
    gain_ratio,
    information_gain,
    joint_entropy,
    mutual_information,
    sample_support,
    specific_conditional_entropy,
)
from keyaudit.measures.information.of_weights import (
    cross_entropy,
    efficiency,
    entropy,
    kl_divergence,
    perplexity,
    redundancy,
    renyi_entropy,
    self_information,
)

__all__ = [
    "Distribution",
    "ErrorBounds",
    "GuessCurve",
    "SmallSampleWarning",
    "Support",
    "compression_bound",
    "conditional_entropy",
    "cross_entropy",
    "differential_entropy",
    "efficiency",
    "entropy",
    "entropy_of",
    "entropy_rate",
    "gain_ratio",
    "guess_chart",
    "information_gain",
    "joint_entropy",
    "kl_divergence",
    "markov_entropy_rate",
    "mutual_information",
    "perplexity",
    "redundancy",
    "renyi_entropy",
    "sample_support",
    "self_information",
    "specific_conditional_entropy",
    "stationary_distribution",
]
