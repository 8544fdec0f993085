# cython: infer_types=True, annotation_typing=False
"""Finds the tokens that follow from the secret's own shape.

An echo copies the characters one period back, each moved by a small step along the alphabet or the
keyboard. That one idea covers repeats (abab), sequences (abcd), interleavings (a1b2c3), counters
(cat1cat2) and parallel walks (1qaz2wsx). Each token costs the bits needed to describe it.
"""

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import integers
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

if not cython.compiled:
    from math import exp2, log2

KEY_ROW: int = codes.KEY_ROW
KEY_CODES: int = codes.KEY_CODES
SHIFTED: int = codes.SHIFTED
PERIOD_SHIFT: int = codes.PERIOD_SHIFT
STEPPED: int = codes.Trick.STEPPED.value
KEYBOARD: int = codes.Trick.KEYBOARD.value
REVERSED: int = codes.Trick.REVERSED.value
MAX_PERIOD: int = 13  # The longest keyboard row.
MAX_WALK: int = 64
COPY_SEED: int = 6  # Characters that must agree before a distant copy is noticed.
NOWHERE: int = 1 << 24


class PatternMatcher:
    def __init__(self, model: ModelFile, lattice: Lattice) -> None:
        self.lattice = lattice
        self.keys = model["layout_keys"]
        self.is_keypad = model["layout_is_keypad"]
        self.layout_bits = model["layout_bits"]
        self.walk_list = model.list_id("walk")
        self.echo_list = model.list_id("echo")
        self.joiner_list = model.list_id("joiner")
        self.place = integers(codes.MAX_LENGTH)
        self.shifted = integers(codes.MAX_LENGTH)
        self.seen = integers(1 << 16)

    def match(self) -> None:
        self._joiners()
        self._place_in_alphabet()
        self._echoes(False, 0.0)
        self._mirrors()
        if self.lattice.length > MAX_PERIOD + COPY_SEED:
            self._distant_copies()
        for layout in range(len(self.layout_bits)):
            if self._place_on_keyboard(layout):
                self._walks(layout)
                if not self.is_keypad[layout]:
                    self._echoes(True, 1 + self.layout_bits[layout])

    def _place_in_alphabet(self) -> None:
        for at in range(self.lattice.length):
            self.place[at] = self.lattice.folded[at]
            self.shifted[at] = self.lattice.is_capital(at)

    def _place_on_keyboard(self, layout: int) -> bool:
        """Whether enough of the secret is on this layout to make a pattern."""
        found = 0
        for at in range(self.lattice.length):
            code = self.lattice.text[at]
            key = self.keys[layout * KEY_CODES + code] if code < KEY_CODES else 0
            self.place[at] = key & (SHIFTED - 1) if key else NOWHERE + 256 * at
            self.shifted[at] = key >= SHIFTED
            found += key != 0
        return found >= 4

    def _touching(self, at: int, keypad: bool) -> bool:
        """Rows are staggered, so a key has six neighbours; on a keypad it has eight."""
        step = abs(self.place[at] - self.place[at - 1])
        return bool(step == 1 or KEY_ROW - 1 <= step <= KEY_ROW + keypad)

    def _walks(self, layout: int) -> None:
        start = 0
        for end in range(1, self.lattice.length + 1):
            inside = end < self.lattice.length and end - start < MAX_WALK
            if inside and self._touching(end, self.is_keypad[layout]):
                continue
            # The character before a walk may touch its first key by chance.
            for first in range(start, min(start + 3, end - 2)):
                self._walk(first, end, self.layout_bits[layout])
            start = end

    def _walk(self, start: int, end: int, bits: float) -> None:
        bits += 8.5 + 2 * self.shifted[start]  # The first key and the first direction.
        for at in range(start + 1, end):
            step = self.place[at] - self.place[at - 1]
            if at - start >= 2:
                if step == self.place[at - 1] - self.place[at - 2]:
                    bits += 0.6
                elif at - start >= 3 and step == self.place[at - 2] - self.place[at - 3]:
                    bits += 1.5
                else:
                    bits += 3.3
            if self.shifted[at] != self.shifted[at - 1]:
                bits += 3
            if at - start >= 2:
                self._add(start, at + 1, self.walk_list, bits, 0)

    def _move(self, at: int, period: int, keyboard: bool) -> int:
        """The step from one period back, or NOWHERE if it is not a small one."""
        step: int = self.place[at] - self.place[at - period]
        if -2 <= step <= 2:
            return step
        if keyboard:
            return step if KEY_ROW - 1 <= abs(step) <= KEY_ROW + 1 else NOWHERE
        if abs(step) == 9 and self.place[at] + self.place[at - period] == 105:
            return 1 if step < 0 else -1  # Counting wraps from 9 to 0.
        return NOWHERE

    def _echoes(self, keyboard: bool, bits: float) -> None:
        length = self.lattice.length
        shortest = 3 if keyboard else 2
        for period in range(1 + keyboard, min(MAX_PERIOD, length - shortest) + 1):
            start = period
            for at in range(period, length + 1):
                move = self._move(at, period, keyboard) if at < length else NOWHERE
                if move != NOWHERE and (
                    at - start < period or move == self._move(at - period, period, keyboard)
                ):
                    continue
                if at - start >= shortest:
                    self._echo(start, at, period, keyboard, bits)
                start = at + 1 if move == NOWHERE else at

    def _echo(self, start: int, end: int, period: int, keyboard: bool, bits: float) -> None:
        size = end - start
        tricks = 0
        previous = NOWHERE
        for at in range(start, min(end, start + period)):
            move = self._move(at, period, keyboard)
            if move:
                tricks = KEYBOARD if keyboard else STEPPED
            if move == previous:
                bits += 0.2
            else:
                bits += 1.0 if move == 0 else 2.5 if abs(move) == 1 else 4.0
                bits += 0.0 if at == start else 2.5
            previous = move
        toggled = 0
        for at in range(start, end):
            if (self.shifted[at] ^ self.shifted[at - period]) != toggled:
                toggled ^= 1
                bits += 3
                tricks |= KEYBOARD if keyboard else 0
        if bits > 3 * size or (keyboard and not tricks):
            return
        bits += 1 if start == period else 1 + 1.5 * log2(period)
        bits += 1.5 * log2(1 + size / (1.0 * period))
        if size % period and (size + 1) % period:
            bits += log2(period)
        self._add(start, end, self.echo_list, bits, tricks | period << PERIOD_SHIFT)

    def _mirrors(self) -> None:
        """A stretch followed by itself backwards, with or without a middle character."""
        for start in range(3, self.lattice.length - 2):
            for middle in range(2):
                size = 0
                longest = min(start - middle, self.lattice.length - start, MAX_WALK)
                while (
                    size < longest
                    and self.lattice.text[start + size]
                    == self.lattice.text[start - middle - 1 - size]
                ):
                    size += 1
                if size >= 3:
                    self._add(start, start + size, self.echo_list, 4 + log2(size), REVERSED)

    def _distant_copies(self) -> None:
        """Exact copies from further back than any period, found as LZ77 finds them."""
        length = self.lattice.length
        covered = 0
        for at in range(length - COPY_SEED + 1):
            slot = 0
            for index in range(at, at + COPY_SEED):
                slot = (slot * 599 + self.place[index]) & 0xFFFF
            source = self.seen[slot]  # May be left from another secret, and then cannot match.
            self.seen[slot] = at
            if at < covered or source >= at:
                continue
            size = 0
            bits = 0.0
            toggled = 0
            while at + size < length and self.place[at + size] == self.place[source + size]:
                if (self.shifted[at + size] ^ self.shifted[source + size]) != toggled:
                    toggled ^= 1
                    bits += 3
                size += 1
            if size >= COPY_SEED:
                period = at - source
                bits += 2 + log2(1 + source) + (1 if size % period == 0 else log2(size))
                bits += 1.5 * log2(1 + size / (1.0 * period))
                self._add(at, at + size, self.echo_list, bits, period << PERIOD_SHIFT)
                covered = at + size

    def _joiners(self) -> None:
        """A separator between words is free if it is the one that went before, or the first.

        The four usual separators are always free, as words of the same list.
        """
        length = self.lattice.length
        previous = 0
        previous_size = 0
        start = self.lattice.next_letter[0]
        while start < length:
            end = self.lattice.next_letter[start]
            size = end - start
            if size and size <= 3 and end < length:
                same = size == previous_size
                for index in range(size):
                    same = same and (
                        self.lattice.text[start + index] == self.lattice.text[previous + index]
                    )
                usual = size == 1 and self.lattice.text[start] in (32, 45, 46, 95)
                if (same or previous_size == 0) and not usual:
                    self.lattice.select_uncased(start, end)
                    self.lattice.add(self.joiner_list, 1.0, 0)
                previous = start
                previous_size = size
            start = end + 1

    def _add(self, start: int, end: int, word_list: int, bits: float, tricks: int) -> None:
        if bits < 500:
            self.lattice.select_uncased(start, end)
            self.lattice.add(word_list, exp2(-bits), tricks)
