"""Joins the parts of an audit into one report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from keyaudit.blocks import Block, Bullets, Heading, Verdict
from keyaudit.findings import KeyauditError, Report, passes
from keyaudit.keys.outcome import Outcome, figure, rounded

DEFAULT_MIN_BITS = 112  # NIST SP 800-57 Part 1, for new protection through 2030.


@dataclass(frozen=True, slots=True)
class KeyReport(Report):
    files: tuple[str, ...] = ()  # That were read.

    @property
    def bits(self) -> float:
        """An upper bound on the bits that an attacker must guess."""
        return cast(float, self.result["bits"])


def check_min_bits(min_bits: float) -> None:
    if not 0 <= min_bits < math.inf:
        raise KeyauditError("the minimum must be a number of bits, 0 or more.")


def build_report(title: str, outcomes: Sequence[Outcome], min_bits: float) -> KeyReport:
    bits = min(outcome.bits for outcome in outcomes)
    count = sum(outcome.keys for outcome in outcomes)
    findings = tuple(finding for outcome in outcomes for finding in outcome.findings)
    unreadable = tuple(cause for outcome in outcomes for cause in outcome.unreadable)
    blind_spots = tuple(spot for outcome in outcomes for spot in outcome.blind_spots)
    result = {
        "keys": count,
        "bits": rounded(bits),
        "bits_kind": "upper bound",
        "min_bits": min_bits,
        **{name: value for outcome in outcomes for name, value in outcome.result.items()},
        "cannot_reveal": blind_spots,
    }
    summary = f"at most {figure(bits)} bits, and {figure(min_bits)} are required." if count else ""
    keys = f"{count:,} key{'s' * (count != 1)}"
    if not passes(findings):
        verdict = Verdict("WEAK", f"{keys}: {summary}", "bad")
    elif unreadable:
        verdict = Verdict("INCOMPLETE", "Some input could not be read.", "warn")
    else:
        verdict = Verdict("PASS", f"No flaw found in {keys}: {summary}", "good")
    blocks: list[Block] = [verdict, *(block for outcome in outcomes for block in outcome.blocks)]
    if blind_spots and passes(findings):
        blocks += [Heading("What this cannot reveal"), Bullets(blind_spots)]
    return KeyReport("keys", title, result, tuple(blocks), findings, unreadable)
