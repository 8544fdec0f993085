"""What an assessment found."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from keyaudit.findings import Finding, passes
from keyaudit.noise.conditioning import Conditioning
from keyaudit.noise.iid import IidResult
from keyaudit.noise.restart import RestartResult
from keyaudit.noise.sequence import STANDARD_SAMPLES

# As shares of the width: what perfect data scores by its commonest value, and in the end.
IDEAL_BY_FREQUENCY = 0.97
IDEAL_OVERALL = 0.78


@dataclass(frozen=True, slots=True)
class RankedEstimate:
    estimator: str
    on_bitstring: bool
    min_entropy: float  # Bits a sample, so a bit string's estimate is times the width.
    evidence: str


@dataclass(frozen=True, slots=True)
class SourceAssessment:
    """Entropies are in bits a sample, except that `bitstring` is in bits a bit."""

    samples: int
    bits: int
    distinct: int
    shannon_entropy: float
    ranking: tuple[RankedEstimate, ...] = field(repr=False)  # Lowest first.
    iid: Mapping[str, IidResult] = field(repr=False)  # By the data that was tested.
    restart: RestartResult | None = None
    conditioning: Conditioning | None = None
    findings: tuple[Finding, ...] = field(default=(), repr=False)

    @property
    def min_entropy(self) -> float:
        """The standard's final figure."""
        return self.restart.min_entropy if self.restart else self.initial_entropy

    @property
    def initial_entropy(self) -> float:
        """The figure before any restart test."""
        return self.ranking[0].min_entropy

    @property
    def original(self) -> dict[str, float]:
        return {e.estimator: e.min_entropy for e in self.ranking if not e.on_bitstring}

    @property
    def bitstring(self) -> dict[str, float]:
        return {e.estimator: e.min_entropy / self.bits for e in self.ranking if e.on_bitstring}

    @property
    def estimators(self) -> dict[str, dict[str, float]]:
        return {"original": self.original, "bitstring": self.bitstring}

    @property
    def track(self) -> str:
        return "iid" if self.iid and all(test.passed for test in self.iid.values()) else "non-iid"

    @property
    def short_of_standard(self) -> bool:
        return self.samples < STANDARD_SAMPLES

    @property
    def looks_ideal(self) -> bool:
        """Whether the samples score as well as perfect random data."""
        return (
            self.original["most_common_value"] > IDEAL_BY_FREQUENCY * self.bits
            and self.initial_entropy > IDEAL_OVERALL * self.bits
        )

    @property
    def passed(self) -> bool:
        return passes(self.findings)

    def samples_for(self, entropy: float) -> int | None:
        """How many samples hold this many bits of min-entropy, or None if no number does."""
        return math.ceil(entropy / self.min_entropy) if self.min_entropy else None
