"""The work on one batch of secrets, which runs on any thread."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from keyaudit.audit.published import find_published
from keyaudit.audit.shape_kernel import measure
from keyaudit.estimator import estimate, guess_bits
from keyaudit.estimator.grades import ONLINE_BITS
from keyaudit.findings import Finding, Severity
from keyaudit.inputs.secrets.records import Batch
from keyaudit.policy import Policy

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Rows = dict[Finding, list[int]]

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
    violations: Rows  # Of the policy.
    published: Rows  # Sought in every named entry, but only in the weakest lines of a list.


def rate(batch: Batch, context: tuple[str, ...], policy: Policy) -> Rated:
    size = len(batch.secrets)
    lengths, shapes = np.empty(size, np.int64), np.empty(size, np.int64)
    measure(batch.secrets, MOST_RUNS, lengths, shapes)
    # Python hashes a string's storage, which narrow and wide strings of other lengths can share.
    fingerprints = np.fromiter(map(hash, batch.secrets), np.int64, size) ^ lengths
    weights = np.array(batch.counts, np.int64) if batch.counts else np.ones(size, np.int64)
    violations = _violations(batch, context, policy) if has_rules(policy) else {}
    compliant = np.ones(size, np.bool_)
    for finding, rows in violations.items():
        compliant[rows] &= finding.severity is not Severity.ERROR
    if batch.contexts:
        bits, published = _rate_each(batch, context)
    else:
        bits, published = _rate_in_bulk(batch, fingerprints, context), {}
    return Rated(
        batch, bits, weights, fingerprints, lengths, shapes, compliant, violations, published
    )


def has_rules(policy: Policy) -> bool:
    """Whether a policy is more than a guess floor."""
    return bool(policy.spec.constraints or policy.spec.advisory)


def whole_bits(bits: Floats) -> Integers:
    """Rounded down, but so that "under 20 bits" and the grade "very weak" are the same secrets."""
    return np.where(bits < ONLINE_BITS, bits, np.maximum(bits, LUMPED_BITS)).astype(np.int64)


def shape_name(shape: int) -> str:
    runs = " + ".join(RUN_NAMES[int(run)] for run in np.base_repr(shape, 5))
    return runs or "mixed throughout"


def _rate_each(batch: Batch, context: tuple[str, ...]) -> tuple[Floats, Rows]:
    bits = np.empty(len(batch.secrets))
    published: Rows = {}
    for row, (secret, own) in enumerate(zip(batch.secrets, batch.contexts, strict=True)):
        rating = estimate(secret, context + own)
        bits[row] = rating.guess_bits
        if batch.names and (finding := find_published(secret, rating)):
            published.setdefault(finding, []).append(row)
    return bits, published


def _rate_in_bulk(batch: Batch, fingerprints: Integers, context: tuple[str, ...]) -> Floats:
    ordered = np.sort(fingerprints)
    if 50 * np.count_nonzero(ordered[1:] == ordered[:-1]) < len(ordered):
        return guess_bits(batch.secrets, context)  # Too few repeats to be worth finding.
    _, firsts, kinds = np.unique(fingerprints, return_index=True, return_inverse=True)
    return guess_bits([batch.secrets[row] for row in firsts.tolist()], context)[kinds]


def _violations(batch: Batch, context: tuple[str, ...], policy: Policy) -> Rows:
    rows: Rows = {}
    violations = cache(policy.violations)  # Leaks repeat themselves.
    for row, secret in enumerate(batch.secrets):
        for finding in violations(secret, context + batch.context(row)):
            rows.setdefault(finding, []).append(row)
    return rows
