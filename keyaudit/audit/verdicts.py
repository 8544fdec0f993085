"""Turns rated secrets into findings: a bounded number for each rule, and a count of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from keyaudit.audit.published import find_published
from keyaudit.audit.rating import LUMPED_BITS, Floats, Rated
from keyaudit.audit.shortlist import Hit, Shortlist
from keyaudit.estimator import estimate
from keyaudit.estimator.grades import describe_count
from keyaudit.findings import Finding, Location
from keyaudit.inputs.secrets.records import Batch
from keyaudit.policy.violations import COMPLIANT_BUT_GUESSABLE, GUESSABLE

LISTED = 5000
LISTED_OF_A_LEAK = 100
LEAK_ROWS = 100_000
FLOOR_RULES = (GUESSABLE.id, COMPLIANT_BUT_GUESSABLE.id)


class Verdicts:
    def __init__(
        self, min_bits: float, context: tuple[str, ...], limit: int | None, show: bool
    ) -> None:
        self._min_bits, self._context, self._show = min_bits, context, show
        self._adapts, self._size = limit is None, limit or LISTED
        self._rows = 0
        self._lists: dict[Finding, Shortlist] = {}
        self.weakest = Shortlist(self._size, show)

    def add_rated(self, rated: Rated, has_rules: bool) -> None:
        batch, bits = rated.batch, rated.bits
        self._rows += len(bits)
        if self._adapts and self._rows > LEAK_ROWS:
            self._adapts, self._size = False, LISTED_OF_A_LEAK
            for shortlist in (self.weakest, *self._lists.values()):
                shortlist.shrink(self._size)
        self.weakest.add(batch, bits, np.arange(len(bits)))
        weak, compliant = bits < self._min_bits, rated.compliant & has_rules
        for rows in rated.published.values():
            weak[rows] = False  # The more telling finding stands for both.
        self.add(GUESSABLE.finding(""), batch, bits, np.flatnonzero(weak & ~compliant))
        self.add(COMPLIANT_BUT_GUESSABLE.finding(""), batch, bits, np.flatnonzero(weak & compliant))
        for kind, rows in (rated.published | rated.violations).items():
            self.add(kind, batch, bits, rows)

    def add(
        self,
        kind: Finding,
        batch: Batch,
        bits: Floats,
        rows: ArrayLike,
        messages: Sequence[str] = (),
    ) -> None:
        """Record a finding at each of these rows, with its own message unless `kind` has one."""
        if np.size(rows):
            if kind not in self._lists:
                self._lists[kind] = Shortlist(self._size, self._show)
            self._lists[kind].add(batch, bits, rows, messages)

    def findings(self) -> Iterator[Finding]:
        """Weakest secret first, and then the count of those left out of each file."""
        hits = [(hit, kind) for kind, shortlist in self._lists.items() for hit in shortlist.hits()]
        for hit, kind in sorted(hits, key=lambda pair: pair[0].bits):
            yield self._finding(kind, hit)
        for kind, shortlist in self._lists.items():
            for path, count in shortlist.left_out().items():
                what = f" ({kind.message})" if kind.message else ""
                message = f"{count:,} more{what}, which a higher --limit lists"
                yield replace(kind, message=message, location=Location(path))

    def _finding(self, kind: Finding, hit: Hit) -> Finding:
        if kind.rule in FLOOR_RULES and not hit.location.name:
            rating = estimate(hit.secret, self._context + hit.context)
            kind = find_published(hit.secret, rating) or kind
        message = hit.detail or kind.message or describe_strength(hit.bits, self._show)
        if self._show:
            message += f': "{hit.secret}"'
        return Finding(kind.rule, kind.severity, message, kind.why, kind.fix, hit.location)


def describe_strength(bits: float, show: bool) -> str:
    if bits < LUMPED_BITS and not show:
        return f"under {LUMPED_BITS} bits"
    return f"{bits:.{int(show)}f} bits, about {describe_count(bits)} guesses"
