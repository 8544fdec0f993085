"""Which secrets are used twice, or nearly. This alone holds secrets in memory, up to a limit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keyaudit.audit.rating import Floats, Integers, Rated
from keyaudit.audit.rules import NEARLY_REUSED, REUSED
from keyaudit.audit.similarity import find_similar
from keyaudit.findings import Location, Rule
from keyaudit.inputs.limits import MAX_COMPARED_LINES, MAX_COMPARED_SECRETS
from keyaudit.inputs.secrets.records import Batch, Source


@dataclass(frozen=True, slots=True, repr=False)
class Match:
    """The rows of one batch that a rule covers, and what to say of each."""

    rule: Rule
    batch: Batch
    bits: Floats
    rows: list[int]
    messages: list[str]


class Comparison:
    def __init__(self) -> None:
        self._held: list[tuple[Batch, Floats, Integers]] = []
        self._rows: dict[Source, int] = {}
        self._total = 0
        self.too_large: list[Source] = []
        self.similar = 0

    def add(self, rated: Rated) -> None:
        batch, source = rated.batch, rated.batch.source
        if source in self.too_large[-1:]:
            return
        self._held.append((batch, rated.bits, rated.weights))
        rows = self._rows[source] = self._rows.get(source, 0) + len(batch.secrets)
        self._total += len(batch.secrets)
        if self._total > MAX_COMPARED_SECRETS or (rows > MAX_COMPARED_LINES and not batch.names):
            while self._held and self._held[-1][0].source is source:
                self._held.pop()
            self._total -= rows
            self.too_large.append(source)

    def matches(self) -> Iterator[Match]:
        kinds: dict[str, int] = {}
        kind_of = [kinds.setdefault(s, len(kinds)) for b, _, _ in self._held for s in b.secrets]
        if not kinds:
            return
        weights = np.concatenate([weights for _, _, weights in self._held])
        uses = np.bincount(kind_of, weights).astype(np.int64)
        partners = find_similar(list(kinds))
        self.similar = int(uses[list(partners)].sum())
        wanted = {*np.flatnonzero(uses > 1).tolist(), *partners}
        places = self._first_two_places(kind_of, wanted)
        kinds_in_order = iter(kind_of)
        for batch, bits, _ in self._held:
            reused = Match(REUSED, batch, bits, [], [])
            similar = Match(NEARLY_REUSED, batch, bits, [], [])
            for row, kind in zip(range(len(bits)), kinds_in_order, strict=False):
                if kind not in wanted:
                    continue
                if uses[kind] > 1:
                    others = [place for place in places[kind] if place != (batch, row)]
                    reused.rows.append(row)
                    reused.messages.append(_describe_reuse(int(uses[kind]), others, batch))
                if kind in partners:
                    other = _name(places[partners[kind]][0], batch)
                    similar.rows.append(row)
                    similar.messages.append(f"is a small variation of {other}")
            yield reused
            yield similar

    def _first_two_places(
        self, kind_of: list[int], wanted: set[int]
    ) -> dict[int, list[tuple[Batch, int]]]:
        places: dict[int, list[tuple[Batch, int]]] = {kind: [] for kind in wanted}
        every = ((batch, row) for batch, bits, _ in self._held for row in range(len(bits)))
        for kind, place in zip(kind_of, every, strict=True):
            if kind in wanted and len(places[kind]) < 2:
                places[kind].append(place)
        return places


def _describe_reuse(uses: int, others: list[tuple[Batch, int]], batch: Batch) -> str:
    if not others:
        return f"is used {uses:,} times"
    more = f" and {uses - 2:,} more" if uses > 2 else ""
    return f"is the same as {_name(others[0], batch)}{more}"


def _name(place: tuple[Batch, int], seen_from: Batch) -> str:
    batch, row = place
    location = batch.location(row)
    if batch.source is seen_from.source:
        location = Location(None, location.line, location.name)
    return str(location)
