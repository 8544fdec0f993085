"""How often each secret occurs, in bounded memory.

A secret is 56 bits of its fingerprint: 8 pick a shard, and 48 are stored in it, in order. Two of
ten million different secrets share those bits once in 1,400 runs. Past the budget, half the whole
shards are cut to their commonest secrets. The whole ones are then a uniform sample of the
different secrets, and stand for the rare ones of all.
"""

from collections import Counter

import numpy as np

from keyaudit.audit.rating import Integers

SHARDS = 256
KEY_BYTES = 6
KEY_BITS = 8 * KEY_BYTES
BUDGET_BYTES = 64 << 20
PENDING = 1 << 18
KEPT_IN_CUT_SHARD = 1024
HEAD = 32 * SHARDS  # The commonest secrets, which every shard counts: about 32 each.


class _Shard:
    def __init__(self) -> None:
        self._keys = np.empty(0, f"V{KEY_BYTES}")
        self._repeated = np.empty(0, np.uint32)  # Most secrets occur once, and need no count.
        self.repeats = np.empty(0, np.int64)

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def size(self) -> int:
        return self._keys.nbytes + self._repeated.nbytes + self.repeats.nbytes

    def add(self, keys: Integers, counts: Integers, whole: bool) -> None:
        """`keys` are sorted and different."""
        stored, totals = self._unpack()
        places = np.searchsorted(stored, keys)
        known = np.append(stored, -1)[places] == keys
        totals[places[known]] += counts[known]
        stored = np.insert(stored, places[~known], keys[~known])
        totals = np.insert(totals, places[~known], counts[~known])
        if not whole:
            kept = np.sort(np.argsort(-totals, kind="stable")[:KEPT_IN_CUT_SHARD])
            stored, totals = stored[kept], totals[kept]
        self._keys = _low_bytes(stored.astype("<i8", copy=False)).copy()
        self._repeated = np.flatnonzero(totals > 1).astype(np.uint32)
        self.repeats = totals[self._repeated]

    def _unpack(self) -> tuple[Integers, Integers]:
        keys, counts = np.zeros(len(self), "<i8"), np.ones(len(self), np.int64)
        _low_bytes(keys)[:] = self._keys
        counts[self._repeated] = self.repeats
        return keys, counts


def _low_bytes(keys: Integers) -> np.ndarray:
    return keys.view([("low", f"V{KEY_BYTES}"), ("high", f"V{8 - KEY_BYTES}")])["low"]


class Frequencies:
    def __init__(self) -> None:
        self._shards = [_Shard() for _ in range(SHARDS)]
        self._whole = SHARDS
        self._keys, self._weights = np.empty(PENDING, np.int64), np.empty(PENDING, np.int64)
        self._pending = 0

    @property
    def exact(self) -> bool:
        return self._whole == SHARDS

    def add(self, fingerprints: Integers, weights: Integers) -> None:
        if self._pending + len(weights) > PENDING:
            self._flush()
        span = slice(self._pending, self._pending + len(weights))
        self._keys[span] = fingerprints & ((SHARDS << KEY_BITS) - 1)
        self._weights[span] = weights
        self._pending = span.stop

    def spectrum(self) -> dict[int, int]:
        """For each number of uses, how many different secrets have it."""
        self._flush()
        everywhere, sampled = _spectrum(self._shards), _spectrum(self._shards[: self._whole])
        spectrum, head = {}, 0
        for uses in sorted(everywhere, reverse=True):
            head += everywhere[uses]
            scaled = sampled[uses] * (SHARDS // self._whole)
            spectrum[uses] = everywhere[uses] if head <= HEAD else scaled
        return {uses: secrets for uses, secrets in spectrum.items() if secrets}

    def _flush(self) -> None:
        order = np.argsort(self._keys[: self._pending])
        keys = self._keys[order]
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        keys, counts = keys[firsts], np.add.reduceat(self._weights[order], firsts)
        edges = np.searchsorted(keys, np.arange(SHARDS + 1) << KEY_BITS)
        keys &= (1 << KEY_BITS) - 1
        if self._whole > 1 and sum(shard.size for shard in self._shards) > BUDGET_BYTES:
            self._whole //= 2
        for index, shard in enumerate(self._shards):
            if (span := slice(edges[index], edges[index + 1])).stop > span.start:
                shard.add(keys[span], counts[span], index < self._whole)
        self._pending = 0


def _spectrum(shards: list[_Shard]) -> Counter[int]:
    spectrum = Counter({1: sum(len(shard) - len(shard.repeats) for shard in shards)})
    for shard in shards:
        uses, secrets = np.unique(shard.repeats, return_counts=True)
        spectrum.update(dict(zip(uses.tolist(), secrets.tolist(), strict=True)))
    return spectrum
