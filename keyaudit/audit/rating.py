"""The work on one batch of secrets, which runs on any thread."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from keyaudit.audit.shape_kernel import measure
from keyaudit.estimator import guess_bits
from keyaudit.estimator.grades import ONLINE_BITS
from keyaudit.findings import Finding, Severity
from keyaudit.inputs.secrets.records import Batch
from keyaudit.policy import Policy

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

LUMPED_BITS = 20  # Below this, even whole bits narrow a secret down to a short list.
MOST_RUNS = 4
RUN_NAMES = ("", "upper", "lower", "digits", "symbols")


@dataclass(frozen=True, slots=True, repr=False)
class Rated:
    batch: Batch
    bits: Floats
    weights: Integers
    fingerprints: Integers  # Equal for equal secrets. They never leave the process.
    lengths: Integers
    shapes: Integers
    compliant: NDArray[np.bool_]
    violations: dict[Finding, list[int]]  # The rows that break each rule of the policy.


def rate(batch: Batch, context: tuple[str, ...], policy: Policy | None) -> Rated:
    size = len(batch.secrets)
    lengths, shapes = np.empty(size, np.int64), np.empty(size, np.int64)
    measure(batch.secrets, MOST_RUNS, lengths, shapes)
    # Python hashes a string's storage, which narrow and wide strings of other lengths can share.
    fingerprints = np.fromiter(map(hash, batch.secrets), np.int64, size) ^ lengths
    weights = np.array(batch.counts, np.int64) if batch.counts else np.ones(size, np.int64)
    violations = _violations(batch, context, policy) if policy else {}
    compliant = np.ones(size, np.bool_)
    for finding, rows in violations.items():
        compliant[rows] &= finding.severity is not Severity.ERROR
    bits = _bits(batch, fingerprints, context)
    return Rated(batch, bits, weights, fingerprints, lengths, shapes, compliant, violations)


def whole_bits(bits: Floats) -> Integers:
    """Rounded down, but so that "under 20 bits" and the grade "very weak" are the same secrets."""
    return np.where(bits < ONLINE_BITS, bits, np.maximum(bits, LUMPED_BITS)).astype(np.int64)


def shape_name(shape: int) -> str:
    runs = " + ".join(RUN_NAMES[int(run)] for run in np.base_repr(shape, 5))
    return runs or "mixed throughout"


def _bits(batch: Batch, fingerprints: Integers, context: tuple[str, ...]) -> Floats:
    if any(batch.contexts):
        pairs = zip(batch.secrets, batch.contexts, strict=True)
        return np.concatenate([guess_bits([secret], context + own) for secret, own in pairs])
    ordered = np.sort(fingerprints)
    if 50 * np.count_nonzero(ordered[1:] == ordered[:-1]) < len(ordered):
        return guess_bits(batch.secrets, context)  # Too few repeats to be worth finding.
    _, firsts, kinds = np.unique(fingerprints, return_index=True, return_inverse=True)
    return guess_bits([batch.secrets[row] for row in firsts.tolist()], context)[kinds]


def _violations(batch: Batch, context: tuple[str, ...], policy: Policy) -> dict[Finding, list[int]]:
    rows: dict[Finding, list[int]] = {}
    violations = cache(policy.violations)  # Leaks repeat themselves.
    for row, secret in enumerate(batch.secrets):
        for finding in violations(secret, context + batch.context(row)):
            rows.setdefault(finding, []).append(row)
    return rows
