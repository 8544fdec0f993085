"""The report of `keyaudit check`: one secret's estimate, under a policy."""

from collections.abc import Sequence

from keyaudit.blocks import Verdict
from keyaudit.breaches import Corpus
from keyaudit.estimator.explanation import explain
from keyaudit.estimator.grades import ATTACKERS, Attacker
from keyaudit.estimator.second_opinion import second_opinion
from keyaudit.estimator.view import estimate_blocks, estimate_result
from keyaudit.findings import Report
from keyaudit.policy.model import Policy


def check_report(
    secret: str,
    policy: Policy,
    context: Sequence[str] = (),
    *,
    attackers: Sequence[Attacker] = ATTACKERS,
    corpus: Corpus | None = None,
    compare: bool = False,
    show: bool = False,
) -> Report:
    check = policy.check(secret, context, show)
    estimate, shown = check.estimate, secret if show else None
    breach = corpus.check(secret, show) if corpus else None
    summary = explain(estimate).verdict
    if breach:
        verdict = Verdict("BREACHED", "It is in a breach corpus, whatever its estimate.", "bad")
    elif not check.passed and estimate.grade.tone == "good":
        verdict = Verdict("REFUSED", f"{summary} It still fails the policy.", "warn")
    else:
        verdict = Verdict(estimate.grade.upper(), summary, estimate.grade.tone)
    blocks = [verdict, *estimate_blocks(estimate, attackers, shown)]
    result = estimate_result(estimate, attackers, shown)
    result |= {"min_bits": policy.min_bits, "breached": bool(breach) if corpus else None}
    if compare:
        opinion = second_opinion(secret, context)
        bits = opinion.bits if show else round(opinion.bits, 1)
        result["zxcvbn"] = {"guess_bits": bits, "score": opinion.score, "whole": opinion.whole}
        blocks += opinion.blocks()
    findings = (*filter(None, [breach]), *check.findings)
    return Report("check", "How many guesses this secret takes", result, tuple(blocks), findings)
