"""The work on one batch of secrets, which runs on any thread."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from keyaudit.audit.mentions_kernel import Mentions
from keyaudit.audit.published import find_published
from keyaudit.audit.shape_kernel import measure
from keyaudit.estimator import estimate, guess_bits
from keyaudit.estimator.grades import ONLINE_BITS
from keyaudit.findings import Finding, Severity
from keyaudit.inputs.secrets.records import Batch
from keyaudit.policy import Policy
from keyaudit.policy.checker import find_violations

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
    lengths, shapes, hashes = np.empty((3, size), np.int64)
    measure(batch.secrets, MOST_RUNS, lengths, shapes, hashes)
    # Python hashes a string's storage, which narrow and wide strings of other lengths can share.
    fingerprints = hashes ^ lengths
    weights = np.array(batch.counts, np.int64) if batch.counts else np.ones(size, np.int64)
    violations = _violations(batch, context, policy) if has_rules(policy) else {}
    compliant = np.ones(size, np.bool_)
    for finding, rows in violations.items():
        compliant[rows] &= finding.severity is not Severity.ERROR
    published: Rows = {}
    if batch.names:
        bits, published = _rate_entries(batch, context)
    elif batch.contexts:
        bits = _rate_pairs(batch, fingerprints, context)
    else:
        bits = _rate_in_bulk(batch.secrets, fingerprints, context)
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


def _rate_entries(batch: Batch, context: tuple[str, ...]) -> tuple[Floats, Rows]:
    bits = np.empty(len(batch.secrets))
    published: Rows = {}
    mentioned = _mentioned(batch, context)
    for row, secret in enumerate(batch.secrets):
        rating = estimate(secret, mentioned.get(row, ()))
        bits[row] = rating.guess_bits
        if finding := find_published(secret, rating):
            published.setdefault(finding, []).append(row)
    return bits, published


def _rate_pairs(batch: Batch, fingerprints: Integers, context: tuple[str, ...]) -> Floats:
    bits = _rate_in_bulk(batch.secrets, fingerprints, ())
    for row, words in _mentioned(batch, context).items():
        bits[row] = estimate(batch.secrets[row], words).guess_bits
    return bits


def _mentioned(batch: Batch, context: tuple[str, ...]) -> dict[int, tuple[str, ...]]:
    """The context of each row that may need it. Words that a secret lacks change no figure."""
    may_mention = Mentions().may_mention
    pairs = enumerate(zip(batch.secrets, batch.contexts, strict=True))
    return {
        row: words for row, (secret, own) in pairs if may_mention(secret, words := context + own)
    }


def _rate_in_bulk(secrets: list[str], fingerprints: Integers, context: tuple[str, ...]) -> Floats:
    ordered = np.sort(fingerprints)
    if 50 * np.count_nonzero(ordered[1:] == ordered[:-1]) < len(ordered):
        return guess_bits(secrets, context)  # Too few repeats to be worth finding.
    _, firsts, kinds = np.unique(fingerprints, return_index=True, return_inverse=True)
    return guess_bits([secrets[row] for row in firsts.tolist()], context)[kinds]


def _violations(batch: Batch, context: tuple[str, ...], policy: Policy) -> Rows:
    """A rule at a time, so that its finding is made once and not for every secret."""
    spec, split = policy.spec, policy.spec.units.split
    secrets = batch.secrets if "".join(batch.secrets).isascii() else list(map(split, batch.secrets))
    shared = tuple(map(split, context))
    contexts = [shared] * len(secrets)
    if batch.contexts:
        contexts = [shared + tuple(map(split, own)) for own in batch.contexts]
    found: Rows = {}
    for constraints, enforced in ((spec.constraints, True), (spec.advisory, False)):
        for rule in constraints:
            allowed = np.fromiter(map(rule.allows, secrets, contexts), np.bool_, len(secrets))
            if rows := np.flatnonzero(~allowed).tolist():
                first = secrets[rows[0]], contexts[rows[0]]
                [finding] = find_violations([rule], *first, show=False, enforced=enforced)
                found[finding] = sorted({*found[finding], *rows}) if finding in found else rows
    return found
