"""Looks an audit's secrets up in known breaches."""

from itertools import islice

import numpy as np

from keyaudit.audit.rating import Rated
from keyaudit.audit.verdicts import Verdicts
from keyaudit.breaches import BREACHED, Corpus
from keyaudit.breaches.corpus import describe_breach
from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_LOOKED_UP_SECRETS

# So many at once that the service's limit refuses a leak before any request is made.
GATHERED = 5 * MAX_LOOKED_UP_SECRETS


class LookUps:
    def __init__(self, corpus: Corpus | None, verdicts: Verdicts, show: bool) -> None:
        self._corpus, self._verdicts, self._show = corpus, verdicts, show
        self._waiting: list[Rated] = []
        self._rows = self._breached = 0
        self.problems: list[str] = []

    @property
    def breached(self) -> int | None:
        """How many secrets were found, unless some were not looked up."""
        return self._breached if self._corpus else None

    def add(self, rated: Rated) -> None:
        if self._corpus:
            self._waiting.append(rated)
            self._rows += len(rated.bits)
            if self._rows > GATHERED:
                self.flush()

    def flush(self) -> None:
        waiting, self._waiting, self._rows = self._waiting, [], 0
        if not self._corpus:
            return
        try:
            counts = iter(self._corpus.counts(s for rated in waiting for s in rated.batch.secrets))
        except KeyauditError as error:
            self.problems.append(str(error))
            self._corpus = None
            return
        for rated in waiting:
            self._record(rated, list(islice(counts, len(rated.bits))))

    def _record(self, rated: Rated, counts: list[int]) -> None:
        rows = np.flatnonzero(counts)
        self._breached += int(rated.weights[rows].sum())
        messages = [describe_breach(count, self._show) for count in counts if count]
        self._verdicts.add(BREACHED.finding(""), rated.batch, rated.bits, rows, messages)
