# mypy: allow-untyped-calls
"""The teams of guessers that `predictors` describes, and their scoreboard."""

from typing import TypeAlias

import cython
import numpy as np

Bytes: TypeAlias = cython.typedef(cython.uchar[::1])  # type: ignore[misc, valid-type]
Ints: TypeAlias = cython.typedef(cython.int[::1])  # type: ignore[misc, valid-type]
Flags: TypeAlias = cython.typedef(cython.uint[::1])  # type: ignore[misc, valid-type]
Longs: TypeAlias = cython.typedef(cython.longlong[::1])  # type: ignore[misc, valid-type]
Record: TypeAlias = cython.typedef(cython.ulonglong[:, ::1])  # type: ignore[misc, valid-type]

SLOT_BITS = cython.declare(cython.int, 18)  # Keeps a hash table of 100,000 keys under half full.


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _popcount(word: cython.ulonglong) -> cython.int:
    twos: cython.ulonglong = 0x5555555555555555
    fours: cython.ulonglong = 0x3333333333333333
    eights: cython.ulonglong = 0x0F0F0F0F0F0F0F0F
    word -= word >> 1 & twos
    word = (word & fours) + (word >> 2 & fours)
    word = (word + (word >> 4)) & eights
    word += word >> 8
    word += word >> 16
    return (word + (word >> 32)) & 127


@cython.cclass
class Scoreboard:
    """Counts the hits of whichever guesser leads. A right guess that ties takes the lead."""

    hits = cython.declare(cython.longlong, visibility="readonly")
    longest_run = cython.declare(cython.longlong, visibility="readonly")
    leader = cython.declare(cython.int, visibility="readonly")
    run: cython.longlong
    scores: Ints

    def __init__(self, team: int) -> None:
        self.hits = self.longest_run = self.run = self.leader = 0
        self.scores = np.zeros(team, np.int32).data

    def play(self, record: Record, guessed: Record) -> None:
        """Score 64 symbols at a time. Only guessers that could take the lead go one by one."""
        team: cython.int = record.shape[1]
        scores: Ints = self.scores
        rivals: Ints = np.zeros(team, np.int32).data
        running: Ints = np.zeros(team, np.int32).data
        leader: cython.int = self.leader
        row: cython.Py_ssize_t
        guesser: cython.int
        rival: cython.int
        count: cython.int
        best: cython.int
        score: cython.int
        point: cython.int
        step: cython.int
        right: cython.ulonglong
        tried: cython.ulonglong
        with cython.nogil:
            for row in range(record.shape[0]):
                right, tried = record[row, leader], guessed[row, leader]
                best = scores[leader]
                count = 0
                for guesser in range(team):
                    score = scores[guesser]
                    if score + 64 >= best and (
                        score + _popcount(record[row, guesser] & ~right) >= best
                    ):
                        rivals[count], running[count] = guesser, score
                        count += 1
                for guesser in range(team):
                    scores[guesser] += _popcount(record[row, guesser])
                if count > 1:
                    right = tried = 0
                    for step in range(64):
                        right |= (record[row, leader] >> step & 1) << step
                        tried |= (guessed[row, leader] >> step & 1) << step
                        for rival in range(count):
                            point = record[row, rivals[rival]] >> step & 1
                            running[rival] += point
                            if point & (running[rival] >= best):
                                leader, best = rivals[rival], running[rival]
                self.hits += self._count(right, tried & ~right)
        self.leader = leader

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count(self, right: cython.ulonglong, wrong: cython.ulonglong) -> cython.int:
        run: cython.longlong = self.run
        longest: cython.longlong = self.longest_run
        point: cython.longlong
        miss: cython.longlong
        step: cython.int
        for step in range(64):
            point, miss = right >> step & 1, wrong >> step & 1
            run = (run + point) & (miss - 1)
            longest = max(longest, run)
        self.run, self.longest_run = run, longest
        return _popcount(right)


def lags(planes: Record, first_row: cython.Py_ssize_t, hits: Record) -> None:
    """Mark the symbols that equal the one 1, 2, ... places back, from `first_row` on."""
    everywhere: cython.ulonglong = 0xFFFFFFFFFFFFFFFF
    row: cython.Py_ssize_t
    source: cython.Py_ssize_t
    plane: cython.int
    back: cython.int
    shift: cython.int
    now: cython.ulonglong
    near: cython.ulonglong
    far: cython.ulonglong
    with cython.nogil:
        for row in range(hits.shape[0]):
            for back in range(hits.shape[1] // 64):
                source = first_row + row - back
                for shift in range(64):
                    hits[row, 64 * back + shift] = everywhere if source >= 0 else 0
                if source < 0:
                    continue
                if source == 0:
                    for shift in range(64):
                        hits[row, 64 * back + shift] = everywhere << shift << 1 & everywhere
                for plane in range(planes.shape[0]):
                    now, near = planes[plane, first_row + row], planes[plane, source]
                    far = planes[plane, source - 1] if source else 0
                    for shift in range(64):
                        near = near << 1 | far >> 63 & 1
                        far <<= 1
                        hits[row, 64 * back + shift] &= ~(now ^ near)


def window_majorities(bits: Bytes, window: cython.int, right: Bytes) -> None:
    """Guess the commoner bit in the window, whose size is odd."""
    ones: cython.int = 0
    half: cython.int = window // 2
    at: cython.Py_ssize_t
    with cython.nogil:
        for at in range(window):
            ones += bits[at]
        for at in range(window, len(bits)):
            right[at] = (ones > half) == bits[at]
            ones += bits[at] - bits[at - window]


def window_modes(symbols: Bytes, alphabet: cython.int, window: cython.int, right: Bytes) -> None:
    """Guess the commonest symbol in the window, or the latest of those that tie."""
    # A rank holds a count in its high half and the last place seen in its low half.
    ranks: Longs = np.zeros(alphabet, np.int64).data
    one: cython.longlong = 1 << 32
    runner_up: cython.longlong = 0  # At least the rank of every symbol but the mode.
    rank: cython.longlong
    mode: cython.int = 0
    symbol: cython.int
    at: cython.int
    with cython.nogil:
        for at in range(len(symbols)):
            symbol = symbols[at]
            if at >= window:
                right[at] = symbol == mode
                ranks[symbols[at - window]] -= one
            rank = (ranks[symbol] & -one) + one + at
            ranks[symbol] = rank
            runner_up = max(runner_up, rank * (symbol != mode))
            if runner_up > ranks[mode]:
                rank = runner_up = 0
                for symbol in range(alphabet):
                    if ranks[symbol] > runner_up:
                        runner_up = min(rank, ranks[symbol])
                        if ranks[symbol] > rank:
                            mode, rank = symbol, ranks[symbol]


def bit_successors(bits: Bytes, room: cython.int, hits: Record, guessed: Record) -> None:
    """Guess the commoner successor of the last 1 to 16 bits, or 1 on a tie.

    Only contexts of 16 bits have more pairs than there is room for.
    """
    orders: cython.int = 16  # A constant, so that the compiler unrolls the loops over it.
    last: cython.int = orders - 1
    # A context is named by its bits, below a leading 1 that gives its length.
    # By context: 0 if unseen, or else one more than twice the lead of ones over zeros.
    leans: Ints = np.zeros(2 << orders, np.int32).data
    admitted: Bytes = np.zeros(2 << orders, np.uint8).data  # By longest context and successor.
    met: Ints = np.zeros(32 * orders, np.int32).data  # The leans that the last 32 bits met.
    ones: Flags = np.zeros(orders, np.uint32).data
    known: Flags = np.zeros(orders, np.uint32).data
    history: cython.Py_ssize_t = 0
    half_row: cython.Py_ssize_t
    first: cython.Py_ssize_t
    count: cython.Py_ssize_t
    step: cython.Py_ssize_t
    order: cython.Py_ssize_t
    context: cython.Py_ssize_t
    bit: cython.int
    lean: cython.int
    learn: cython.int
    actual: cython.uint
    word: cython.ulonglong
    with cython.nogil:
        for half_row in range((len(bits) + 31) // 32):
            first = 32 * half_row
            count = min(32, len(bits) - first)
            for step in range(count):
                bit = bits[first + step]
                for order in range(last):
                    context = (2 << order) + (history & ((2 << order) - 1))
                    met[step * orders + order] = lean = leans[context]
                    leans[context] = (lean | 1) + 4 * bit - 2
                if first + step < orders:  # Longer contexts reach back before the start.
                    for order in range(first + step, last):
                        leans[(2 << order) + history] = 0
                elif room and not admitted[2 * history + bit]:
                    admitted[2 * history + bit] = 1
                    room -= 1
                learn, context = admitted[2 * history + bit], (1 << orders) + history
                met[step * orders + last] = lean = leans[context]
                leans[context] = (lean | learn) + learn * (4 * bit - 2)
                history = (2 * history + bit) & ((1 << orders) - 1)
            actual = 0
            for order in range(orders):
                ones[order] = known[order] = 0
            for step in range(count - 1, -1, -1):
                actual = 2 * actual + bits[first + step]
                for order in range(orders):
                    ones[order] = 2 * ones[order] + (met[step * orders + order] > 0)
                    known[order] = 2 * known[order] + (met[step * orders + order] & 1)
            for order in range(orders):
                word = known[order]
                guessed[half_row >> 1, order] |= word << (first & 63)
                word = known[order] & ~(ones[order] ^ actual)
                hits[half_row >> 1, order] |= word << (first & 63)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _slot(table: Ints, key: cython.int) -> cython.int:
    """Where a key is or would go in a table of key and value, in which 0 marks a free slot."""
    golden: cython.ulonglong = 0x9E3779B1
    slot: cython.int = (golden * key >> (32 - SLOT_BITS)) & ((1 << SLOT_BITS) - 1)
    while table[2 * slot] != key and table[2 * slot]:
        slot = (slot + 1) & ((1 << SLOT_BITS) - 1)
    return slot


def successors(symbols: Bytes, max_pairs: cython.int, hits: Record, guessed: Record) -> None:
    """Guess the commonest successor of the last 1, 2, ... symbols, or the largest on a tie.

    A context is named by the slot of the one a symbol shorter and by its own oldest symbol. So
    where a shorter context is unknown the longer ones pass too, as they do in NIST's tool.
    """
    size: cython.int = len(symbols)
    names: Ints = np.ones(size, np.int32).data  # Each place's context so far, or 0 if unknown.
    contexts: Ints = np.empty(2 << SLOT_BITS, np.int32).data  # Valued by the best pair's slot.
    pairs: Ints = np.empty(2 << SLOT_BITS, np.int32).data  # Valued by count.
    order: cython.int
    at: cython.int
    room: cython.int
    key: cython.int
    context: cython.int
    pair: cython.int
    best: cython.int
    symbol: cython.int
    flag: cython.ulonglong
    with cython.nogil:
        for order in range(1, hits.shape[1] + 1):
            for at in range(2 << SLOT_BITS):
                contexts[at] = pairs[at] = 0
            room = max_pairs
            for at in range(order, size):
                if not names[at]:
                    room -= room > 0
                    continue
                symbol = symbols[at]
                key = names[at] << 8 | symbols[at - order]
                context = _slot(contexts, key)
                if contexts[2 * context]:
                    best = contexts[2 * context + 1]
                    flag = 1
                    guessed[at >> 6, order - 1] |= flag << (at & 63)
                    flag = pairs[2 * best] & 255 == symbol
                    hits[at >> 6, order - 1] |= flag << (at & 63)
                elif room:
                    contexts[2 * context], best = key, -1
                else:
                    names[at] = 0
                    continue
                names[at] = context + 1
                key = names[at] << 8 | symbol
                pair = _slot(pairs, key)
                if not pairs[2 * pair]:
                    if not room:
                        continue
                    pairs[2 * pair] = key
                    room -= 1
                pairs[2 * pair + 1] += 1
                if best < 0 or pairs[2 * pair + 1] + (key > pairs[2 * best]) > pairs[2 * best + 1]:
                    contexts[2 * context + 1] = pair
