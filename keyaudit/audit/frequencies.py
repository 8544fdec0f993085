"""How often each secret occurs, in bounded memory.

A secret's key is 54 bits of its fingerprint, which two of ten million different secrets share once
in 360 runs. A set holds the keys, and only those that repeat have a count, in a shard that the
key's first bits pick. Past the budget, half the whole shards leave the set and keep only their
commonest secrets. The whole ones are then a uniform sample of the different secrets, and stand for
the rare ones of all.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from keyaudit.audit.key_set_kernel import insert
from keyaudit.audit.rating import Integers
from keyaudit.estimator.engine.buffers import integers
from keyaudit.findings import KeyauditError

KEY_BITS = 54
STORED_BITS = 32
SHARD_BITS = KEY_BITS - 8  # Those that vary within one shard.
SHARDS = 1 << (KEY_BITS - SHARD_BITS)
BUDGET_BYTES = 42 << 20
PENDING = 1 << 17
KEPT_IN_CUT_SHARD = 1024
HEAD = 32 * SHARDS  # The commonest secrets, which every shard counts: about 32 each.


class _KeySet:
    def __init__(self) -> None:
        self.count = 0
        self._sizes = np.frombuffer(integers(1 << (KEY_BITS - STORED_BITS), "B"), np.uint8)
        self._stored = np.frombuffer(integers(BUDGET_BYTES // 4 + PENDING), np.uint32)

    def add(self, keys: Integers) -> NDArray[np.bool_]:
        """Whether each of these sorted, different keys is new."""
        places = np.empty_like(keys)
        # Views yield Python integers, which do not overflow when the kernel runs interpreted.
        insert(self._sizes.data, self._stored.data, keys.data, places.data)
        self.count += int(np.count_nonzero(places >= 0))
        return places >= 0

    def drop_from(self, key: int) -> None:
        self._sizes[key >> STORED_BITS :] = 0
        self.count = int(self._sizes.sum())


class _Shard:
    """Sorted keys, and the uses of each after its first."""

    def __init__(self) -> None:
        self.keys, self.repeats = np.empty(0, np.int64), np.empty(0, np.int64)

    def add(self, keys: Integers, repeats: Integers) -> None:
        self.keys, self.repeats = _totals(
            np.concatenate([self.keys, keys]), np.concatenate([self.repeats, repeats])
        )

    def add_to_commonest(self, keys: Integers, uses: Integers) -> None:
        self.add(keys, uses - ~np.isin(keys, self.keys, assume_unique=True))
        kept = np.sort(np.argsort(-self.repeats, kind="stable")[:KEPT_IN_CUT_SHARD])
        self.keys, self.repeats = self.keys[kept], self.repeats[kept]


class Frequencies:
    def __init__(self) -> None:
        self._seen = _KeySet()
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
        self._keys[span] = fingerprints & ((1 << KEY_BITS) - 1)
        self._weights[span] = weights
        self._pending = span.stop

    def spectrum(self) -> dict[int, int]:
        """For each number of uses, how many different secrets have it."""
        self._flush()
        everywhere, sampled = _spectrum(self._shards), _spectrum(self._shards[: self._whole])
        sampled[1] = self._seen.count - sampled.total()
        spectrum, head = {}, 0
        for uses in sorted(everywhere.keys() | {1}, reverse=True):
            head += everywhere[uses]
            scaled = sampled[uses] * (SHARDS // self._whole)
            spectrum[uses] = everywhere[uses] if head <= HEAD and uses > 1 else scaled
        return {uses: secrets for uses, secrets in spectrum.items() if secrets}

    def _flush(self) -> None:
        while self._size() > BUDGET_BYTES:
            if self._whole == 1:
                raise KeyauditError("there are too many different secrets to count in one audit.")
            self._whole //= 2
            self._seen.drop_from(self._whole << SHARD_BITS)
        keys, uses = _totals(self._keys[: self._pending], self._weights[: self._pending])
        self._pending = 0
        edges = np.searchsorted(keys, np.arange(SHARDS + 1) << SHARD_BITS)
        sampled = slice(edges[self._whole])
        repeats = uses[sampled] - self._seen.add(keys[sampled])
        for index, shard in enumerate(self._shards):
            span = slice(edges[index], edges[index + 1])
            if index >= self._whole:
                shard.add_to_commonest(keys[span], uses[span])
            elif (repeated := repeats[span] > 0).any():
                shard.add(keys[span][repeated], repeats[span][repeated])

    def _size(self) -> int:
        counted = sum(len(shard.keys) for shard in self._shards[: self._whole])
        return 4 * self._seen.count + 16 * counted


def _totals(keys: Integers, counts: Integers) -> tuple[Integers, Integers]:
    """Each different key, in order, with the sum of its counts."""
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.add.reduceat(counts[order], firsts)


def _spectrum(shards: list[_Shard]) -> Counter[int]:
    spectrum: Counter[int] = Counter()
    for shard in shards:
        uses, secrets = np.unique(shard.repeats + 1, return_counts=True)
        spectrum.update(dict(zip(uses.tolist(), secrets.tolist(), strict=True)))
    return spectrum
