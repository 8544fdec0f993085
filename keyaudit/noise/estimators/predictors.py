"""Estimators 7 to 10, which guess each symbol from those before it.

Three of them run a team of guessers and follow whichever has scored best so far. A team's record
is a matrix of 64-bit words: a row for each 64 symbols, a column for each guesser, and a set bit
for each right guess, the earliest lowest.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from keyaudit.noise.estimators import guess_kernel, lz78y_kernel
from keyaudit.noise.estimators.bounds import Bound, prediction_bound
from keyaudit.noise.sequence import Bytes, Symbols

Words = NDArray[np.uint64]

WINDOWS = (63, 255, 1023, 4095)
LAGS = 128
ORDERS = 16
MAX_PAIRS = 100_000
MAX_CONTEXTS = 65_536
EVERY = 2**64 - 1
ROWS_AT_ONCE = 256  # Keeps the lag team's record within the cache.


def multi_mcw(symbols: Symbols) -> Bound | None:
    """Each guesser names the commonest symbol in a window of its own size."""
    if len(symbols) <= WINDOWS[-1]:
        return None
    hits = [_mode_hits(symbols, window) for window in WINDOWS]
    team = [f"a window of {window:,}" for window in WINDOWS]
    return _follow_leader(symbols, team, [np.stack(hits, axis=1)], unscored=WINDOWS[0])


def lag(symbols: Symbols) -> Bound | None:
    """Each guesser repeats the symbol a fixed distance back."""
    if len(symbols) <= 2:
        return None
    team = [f"a lag of {distance}" for distance in range(1, LAGS + 1)]
    return _follow_leader(symbols, team, _lag_hits(symbols), unscored=1)


def multi_mmc(symbols: Symbols) -> Bound | None:
    """Each guesser names the commonest successor of the last 1 to 16 symbols."""
    if len(symbols) <= 3:
        return None
    hits, guessed = np.zeros((2, -(-len(symbols) // 64), ORDERS), np.uint64)
    guess = guess_kernel.bit_successors if symbols.alphabet == 2 else guess_kernel.successors
    guess(symbols.data.data, MAX_PAIRS, hits.data, guessed.data)
    team = [f"a context of length {order}" for order in range(1, ORDERS + 1)]
    return _follow_leader(symbols, team, [hits], unscored=2, guessed=guessed)


def lz78y(symbols: Symbols) -> Bound | None:
    """One guesser names the commonest successor of any remembered context."""
    if len(symbols) <= ORDERS + 2:
        return None
    right = np.zeros(len(symbols), np.uint8)
    lz78y_kernel.guess(symbols.data.data, symbols.alphabet, MAX_CONTEXTS, right.data)
    return _follow_leader(
        symbols, ["a dictionary"], [_pack(right).reshape(-1, 1)], unscored=ORDERS + 1
    )


def _follow_leader(
    symbols: Symbols,
    team: Sequence[str],
    record: Iterable[Words],
    unscored: int,
    guessed: Words | None = None,
) -> Bound:
    """Bound the leader's chance. Where `guessed` is clear, a guesser passes and keeps its run."""
    board = guess_kernel.Scoreboard(len(team))
    for hits in record:
        board.play(hits.data, (np.full_like(hits, EVERY) if guessed is None else guessed).data)
    guesses = len(symbols) - unscored
    return Bound(
        prediction_bound(board.hits, board.longest_run, guesses, symbols.alphabet),
        f"with {team[board.leader]}, {board.hits / guesses:.2%} of guesses were right, "
        f"and up to {board.longest_run:,} in a row",
    )


def _pack(flags: Bytes) -> Words:
    packed = np.packbits(flags, bitorder="little")
    return np.pad(packed, (0, -len(packed) % 8)).view("<u8").astype(np.uint64)


def _mode_hits(symbols: Symbols, window: int) -> Words:
    right = np.zeros(len(symbols), np.uint8)
    if symbols.alphabet == 2:
        guess_kernel.window_majorities(symbols.data.data, window, right.data)
    else:
        guess_kernel.window_modes(symbols.data.data, symbols.alphabet, window, right.data)
    return _pack(right)


def _lag_hits(symbols: Symbols) -> Iterator[Words]:
    """Compare 64 symbols at a time, one bit plane after another."""
    planes = np.stack([_pack(symbols.data & np.uint8(1 << bit)) for bit in range(symbols.width)])
    rows = planes.shape[1]
    for first in range(0, rows, ROWS_AT_ONCE):
        hits = np.empty((min(ROWS_AT_ONCE, rows - first), LAGS), np.uint64)
        guess_kernel.lags(planes.data, first, hits.data)
        if first + len(hits) == rows:
            hits[-1] &= np.uint64(EVERY >> -len(symbols) % 64)
        yield hits
