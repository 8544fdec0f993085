"""Gathers rated batches, and makes the report of them."""

from collections.abc import Iterator

from keyaudit.audit.figures import Figures
from keyaudit.audit.look_ups import LookUps
from keyaudit.audit.page import page
from keyaudit.audit.population import Population
from keyaudit.audit.rating import Rated, has_rules
from keyaudit.audit.result import result
from keyaudit.audit.reuse import Comparison
from keyaudit.audit.rules import NOT_COMPARED, REUSED
from keyaudit.audit.verdicts import Verdicts
from keyaudit.breaches import Corpus
from keyaudit.findings import Finding, KeyauditError, Location, Report
from keyaudit.inputs.secrets.reader import Reader
from keyaudit.policy import Policy
from keyaudit.policy.traps import NOT_MODELLED


class Tally:
    def __init__(
        self,
        context: tuple[str, ...],
        policy: Policy,
        breaches: Corpus | None,
        limit: int | None,
        show: bool,
    ) -> None:
        self._policy, self._show = policy, show
        # One check before any thread starts refuses too much context, and loads a blocklist once.
        notes = policy.check("", context).findings
        self._untested = [note for note in notes if note.rule == NOT_MODELLED.id]
        self._population = Population(policy.min_bits)
        self._verdicts = Verdicts(policy.min_bits, context, limit, show)
        self._comparison = Comparison()
        self._look_ups = LookUps(breaches, self._verdicts, show)

    def add(self, rated: Rated) -> None:
        rated.batch.source.secrets += int(rated.weights.sum())
        self._population.add(rated)
        self._verdicts.add_rated(rated, bool(self._policy.spec.constraints))
        self._comparison.add(rated)
        self._look_ups.add(rated)

    def report(self, title: str, reader: Reader) -> Report:
        problems = reader.problems
        if not self._population.secrets:
            raise KeyauditError("\n".join(problems) or _nothing_to_audit(reader))
        self._look_ups.flush()
        for match in self._comparison.matches():
            kind = match.rule.finding("")
            self._verdicts.add(kind, match.batch, match.bits, match.rows, match.messages)
        figures = Figures(
            self._population,
            self._population.frequencies.spectrum(),
            self._verdicts.weakest.hits(),
            similar=None if self._comparison.too_large else self._comparison.similar,
            breached=self._look_ups.breached,
            policy=self._policy.name if has_rules(self._policy) else None,
            show=self._show,
        )
        findings = [*self._verdicts.findings(), *self._uncompared(figures), *self._untested]
        findings.sort(key=lambda finding: -finding.severity.level)
        unreadable = (*problems, *self._look_ups.problems)
        return Report(
            "audit",
            title,
            result(figures, reader),
            tuple(page(figures, reader, bool(unreadable))),
            tuple(findings),
            unreadable,
            excluded=reader.walk.excluded,
        )

    def _uncompared(self, figures: Figures) -> Iterator[Finding]:
        for source in self._comparison.too_large:
            message = "is too large to compare line by line, so its reuse is only counted"
            yield NOT_COMPARED.finding(message, Location(source.path))
        if self._comparison.too_large and figures.reused:
            yield REUSED.finding(f"{figures.reused:,} secrets in all are the same as another")


def _nothing_to_audit(reader: Reader) -> str:
    rows = sum(source.skipped.total() for source in reader.sources)
    counts = {
        "files read": len(reader.sources),
        "rows without a secret": rows,
        "files passed over": len(reader.walk.passed_over),
        "files excluded": reader.walk.excluded,
    }
    account = ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
    return f"found no secrets to audit ({account or 'no files'})."
