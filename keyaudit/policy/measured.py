"""The attack curve of real passwords. Only a histogram of their guess numbers is kept."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from keyaudit.estimator import MAX_LENGTH, guess_bits
from keyaudit.estimator.population import Floats
from keyaudit.findings import KeyauditError
from keyaudit.inputs.text import source_name
from keyaudit.measures import GuessCurve
from keyaudit.policy.draws import people
from keyaudit.policy.model import Policy
from keyaudit.policy.survey import Z_95, survey_of

STEPS_A_BIT = 8
MOST_BITS = 256
STEPS = MOST_BITS * STEPS_A_BIT + 1
FEW_ACCOUNTS = 100  # With fewer, a precise step in the curve could identify a password.


@dataclass(frozen=True, eq=False)
class Measured:
    """The accounts of a sample that one policy accepts."""

    offered: int
    histograms: Floats  # Accounts by guess number: ignoring the policy, then knowing it.

    @property
    def accepted(self) -> int:
        return int(self.histograms[0].sum())

    def curve(self, informed: bool = True) -> GuessCurve:
        bits = np.arange(self.histograms.shape[1]) / STEPS_A_BIT
        bits = bits.round() if self.accepted < FEW_ACCOUNTS else bits
        return GuessCurve.from_sample(bits, self.histograms[int(informed)])

    def margin(self, bits: float) -> float:
        """Half the 95% Agresti-Coull interval."""
        count = self.accepted + 4
        share = (float(self.curve().success_at(bits)) * self.accepted + 2) / count
        return Z_95 * math.sqrt(share * (1 - share) / count)


def measure(policies: Sequence[Policy], path: Path) -> list[Measured]:
    """Read any file that `keyaudit audit` reads, once for all the policies."""
    from keyaudit.inputs.secrets.reader import Reader

    reader, offered = Reader(), 0
    histograms = np.zeros((len(policies), 2, STEPS))
    for batch in reader.read([path]):
        counts = np.asarray(batch.counts if len(batch.counts) else [1] * len(batch.secrets))
        offered += int(counts.sum())
        for policy, both in zip(policies, histograms, strict=True):
            both += _histograms(policy, batch.secrets, counts)
    if problems := [problem for source in reader.sources for problem in source.problems]:
        raise KeyauditError(problems[0])
    results = [Measured(offered, both) for both in histograms]
    for policy, result in zip(policies, results, strict=True):
        if not result.accepted:
            raise KeyauditError(f"no password in {source_name(path)} meets {policy.name}.")
    return results


def _histograms(policy: Policy, secrets: Sequence[str], counts: Floats) -> Floats:
    keep = [len(secret) <= MAX_LENGTH and policy.accepts(secret) for secret in secrets]
    passwords = list(compress(secrets, keep))
    if not passwords:
        return np.zeros((2, STEPS))
    blind = guess_bits(passwords)
    informed = survey_of(policy).inform(people().bits(passwords), blind)
    weights = counts[keep] * (blind >= (policy.spec.min_bits or 0))
    steps = (np.minimum([blind, informed], MOST_BITS) * STEPS_A_BIT).round().astype(int)
    return np.array([np.bincount(row, weights, STEPS) for row in steps])
