"""Estimators 1 to 4, which look at how often symbols, pairs and blocks occur."""

import math

import numpy as np

from keyaudit.noise.estimators import scan_kernel
from keyaudit.noise.estimators.bounds import Bound, Z, first_failure, upper_bound
from keyaudit.noise.sequence import Symbols

MARKOV_LENGTH = 128
BLOCK_BITS = 6
TRAINING_BLOCKS = 1000
DEVIATION_FACTOR = 0.5907  # Corrects for the dependence between distances.
NEGLIGIBLE_EXPONENT = 50  # Terms below e**-50 do not reach a double's last digit.


def most_common_value(symbols: Symbols) -> Bound:
    share = int(symbols.counts.max()) / len(symbols)
    return Bound(upper_bound(share, len(symbols)), f"the commonest value makes up {share:.2%}")


def collision(bits: Symbols) -> Bound | None:
    """A bit repeats within two or three bits, and on average after 2 + 2p(1 - p)."""
    pieces, long_pieces = scan_kernel.count_collisions(bits.data.data)
    if pieces < 2:
        return None
    share = long_pieces / pieces
    mean = 2 + max(0, share - Z * math.sqrt(share * (1 - share) / (pieces - 1)))
    evidence = f"a repeat takes {2 + share:.3f} bits on average, against 2.5 for fair bits"
    return Bound(0.5 + math.sqrt(max(0, 1.25 - mean / 2)), evidence)


def markov(bits: Symbols) -> Bound:
    """The likeliest 128 bits of the chain with the observed transitions, as a chance a bit."""
    before, after = bits.data[:-1], bits.data[1:]
    ones = np.count_nonzero(before & after)
    falls, rises = np.count_nonzero(before) - ones, np.count_nonzero(after) - ones
    pairs = np.array([[len(before) - ones - falls - rises, rises], [falls, ones]])
    moves = pairs / np.maximum(1, pairs.sum(axis=1, keepdims=True))
    with np.errstate(divide="ignore"):
        start, step = np.log2(bits.counts / len(bits)), np.log2(moves)
    steps, half = MARKOV_LENGTH - 1, MARKOV_LENGTH // 2
    likeliest = max(
        start[a] + path
        for a, b in ((0, 1), (1, 0))
        for path in (
            steps * step[a, a],
            half * step[a, b] + (half - 1) * step[b, a],
            step[a, b] + (steps - 1) * step[b, b],
        )
    )
    evidence = f"a 1 follows {moves[0, 1]:.1%} of the 0s and {moves[1, 1]:.1%} of the 1s"
    return Bound(max(0.5, 2 ** float(likeliest / MARKOV_LENGTH)), evidence)


def compression(bits: Symbols) -> Bound | None:
    """Maurer's statistic, matched by a source with one likely block and the rest equal."""
    blocks = len(bits) // BLOCK_BITS
    tested = blocks - TRAINING_BLOCKS
    if tested < 2:
        return None
    tally = np.zeros(blocks + 1, np.int32)
    scan_kernel.tally_distances(bits.data.data, BLOCK_BITS, TRAINING_BLOCKS, tally.data)
    distances = np.flatnonzero(tally)
    logs = np.log2(distances)
    mean = float((tally[distances] * logs).sum()) / tested
    variance = float((tally[distances] * logs**2).sum()) / (tested - 1) - mean**2
    observed = mean - Z * DEVIATION_FACTOR * math.sqrt(max(0, variance) / tested)
    others = 2**BLOCK_BITS - 1
    expected = _ExpectedLogDistance(blocks)
    chance = first_failure(
        lambda p: expected(p) + others * expected((1 - p) / others) > observed, 1 / (others + 1)
    )
    evidence = f"a block typically returns after {2**mean:.1f} blocks, against 37.2 for fair bits"
    return Bound(chance ** (1 / BLOCK_BITS), evidence)


class _ExpectedLogDistance:
    """The standard's G: one block's share of the mean log distance, given its chance."""

    def __init__(self, blocks: int) -> None:
        self._blocks = blocks
        self._grow(0)

    def __call__(self, chance: float) -> float:
        decay = math.log1p(-chance)
        terms = min(self._blocks, math.ceil(NEGLIGIBLE_EXPONENT / -decay) + 1)
        if terms > len(self._gaps):
            self._grow(min(self._blocks, 2 * terms))
        absent = np.exp(self._gaps[:terms] * decay)
        seen_before = np.einsum("i,i", absent, self._repeat_weights[:terms])
        first_seen = np.einsum("i,i", absent[TRAINING_BLOCKS:], self._logs[TRAINING_BLOCKS:terms])
        return float(
            chance * (chance * seen_before + first_seen) / (self._blocks - TRAINING_BLOCKS)
        )

    def _grow(self, terms: int) -> None:
        self._gaps = np.arange(terms, dtype=np.float64)
        distances = self._gaps + 1
        self._logs = np.log2(distances)
        self._repeat_weights = self._logs * (self._blocks - np.maximum(distances, TRAINING_BLOCKS))
