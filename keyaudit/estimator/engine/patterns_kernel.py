# cython: infer_types=True, annotation_typing=False
"""Finds the tokens that follow from the secret's own shape.

An echo copies the characters one period back, each moved by a small step along the alphabet or the
keyboard. That one idea covers repeats (abab), sequences (abcd), interleavings (a1b2c3), counters
(cat1cat2) and parallel walks (1qaz2wsx). Each token costs the bits needed to describe it.
"""

from collections.abc import Sequence

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import integers
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.engine.series_kernel import SeriesMatcher

if not cython.compiled:
    from math import log2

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
STAY: int = codes.Move.STAY.value
NEXT: int = codes.Move.NEXT.value
BACK: int = codes.Move.BACK.value
FAR: int = codes.Move.FAR.value
NOWHERE: int = 1 << 24


class PatternMatcher:
    def __init__(self, model: ModelFile, lattice: Lattice) -> None:
        self.lattice = lattice
        self.series = SeriesMatcher(model, lattice)
        self.keys = model["layout_keys"]
        self.neighbours: Sequence[int] = model["layout_neighbours"]
        self.steps: Sequence[int] = model["alphabet_steps"]
        self.is_keypad = model["layout_is_keypad"]
        self.layout_bits = model["layout_bits"]
        self.walk_list = model.list_id("walk")
        self.echo_list = model.list_id("echo")
        self.joiner_list = model.list_id("joiner")
        self.seed_list = model.list_id("seed")
        self.place = integers(codes.MAX_LENGTH)
        self.shifted = integers(codes.MAX_LENGTH)
        self.seen = integers(1 << 16)

    def match(self) -> None:
        if self.lattice.wordy:
            self.lattice.patterned = True
            self._joiners()
        edges = self.lattice.edges
        self._place_in_alphabet()
        self._echoes(False, 0.0)
        self._mirrors()
        self.series.match()
        if self.lattice.length > MAX_PERIOD + COPY_SEED:
            self._distant_copies()
        layouts = self._promising_layouts()
        for layout in range(len(self.layout_bits)):
            if layouts >> layout & 1:
                self._place_on_keyboard(layout)
                self._walks(layout)
                if not self.is_keypad[layout]:
                    self._echoes(True, 1 + self.layout_bits[layout])
        if self.lattice.edges > edges:
            self._seeds()

    def _promising_layouts(self) -> int:
        """A bit for each layout with a walk of four keys, two of three, or two interleaved."""
        once = promising = before = 0
        for at in range(1, self.lattice.length):
            if self.lattice.text[at] != self.lattice.text[at - 1]:  # A key may be struck twice.
                touching = self._touching(at - 1, at)
                promising |= touching & before & once
                once |= touching & before
                before = touching
            if at >= 4 and (laced := self._touching(at - 2, at)):
                promising |= laced & self._touching(at - 3, at - 1) & self._touching(at - 4, at - 2)
        return promising

    def _seeds(self) -> None:
        """The arbitrary characters that a pattern grows from."""
        for at in range(self.lattice.length):
            code = self.lattice.text[at]
            plain = 97 <= code <= 122 or 48 <= code <= 57
            bits = 5.8 if plain else 7.5 if code < 256 else 11.0
            self.lattice.add_pattern(at, at + 1, self.seed_list, bits, 0)

    def _place_in_alphabet(self) -> None:
        for at in range(self.lattice.length):
            self.place[at] = self.lattice.folded[at]
            self.shifted[at] = self.lattice.is_capital(at)

    def _place_on_keyboard(self, layout: int) -> None:
        for at in range(self.lattice.length):
            code = self.lattice.text[at]
            key = self.keys[layout * KEY_CODES + code] if code < KEY_CODES else 0
            self.place[at] = key & (SHIFTED - 1) if key else NOWHERE + 256 * at
            self.shifted[at] = key >= SHIFTED

    def _touching(self, first: int, second: int) -> int:
        """A bit for each layout on which the keys at two positions are neighbours."""
        one, other = self.lattice.text[first], self.lattice.text[second]
        return self.neighbours[one * KEY_CODES + other] if one | other < KEY_CODES else 0

    def _walks(self, layout: int) -> None:
        start = 0
        for end in range(1, self.lattice.length + 1):
            inside = end < self.lattice.length and end - start < MAX_WALK
            if inside and self._touching(end - 1, end) >> layout & 1:
                continue
            # The character before a walk may touch its first key by chance.
            for first in range(start, min(start + 3, end - 2)):
                self._walk(first, end, self.layout_bits[layout])
            start = end

    def _walk(self, start: int, end: int, bits: float) -> None:
        bits += 8.5 + 2 * self.shifted[start]  # The first key and the first direction.
        first_step = self.place[start + 1] - self.place[start]
        for at in range(start + 1, end):
            step = self.place[at] - self.place[at - 1]
            if at - start >= 2:
                if step == self.place[at - 1] - self.place[at - 2]:
                    bits += 0.5
                elif at - start >= 3 and step == self.place[at - 2] - self.place[at - 3]:
                    bits += 1.5
                else:
                    bits += 3.3
            if self.shifted[at] != self.shifted[at - 1]:
                bits += 3
            if at - start >= 3 or (at - start == 2 and step == first_step):
                self.lattice.add_pattern(start, at + 1, self.walk_list, bits, 0)

    def _moves(self, at: int, period: int, keyboard: bool) -> int:
        """A bit for each small step that leads here from one period back. See codes.Move."""
        one, other = self.place[at - period], self.place[at]
        if not keyboard and one | other < 128:
            return self.steps[one << 7 | other]
        step = other - one
        if -2 <= step <= 2:
            return (
                STAY
                if step == 0
                else NEXT
                if step == 1
                else BACK
                if step == -1
                else FAR << (step > 0)
            )
        if keyboard and KEY_ROW - 1 <= abs(step) <= KEY_ROW + 1:
            return FAR << (abs(step) - KEY_ROW + (3 if step < 0 else 6))
        return 0

    def _echoes(self, keyboard: bool, bits: float) -> None:
        length = self.lattice.length
        for period in range(1 + keyboard, min(MAX_PERIOD, length - 2) + 1):
            shortest = 3 if period > 2 or keyboard else 2
            start = period
            if not keyboard and self._longest_echo(period) < shortest:
                continue
            for at in range(period, length + 1):
                moves = self._moves(at, period, keyboard) if at < length else 0
                if moves and (
                    at - start < period or moves & self._moves(at - period, period, keyboard)
                ):
                    continue
                if at - start >= shortest:
                    self._echo(start, at, period, keyboard, bits)
                start = at if moves else at + 1

    def _longest_echo(self, period: int) -> int:
        """A quick upper bound, free of branches, that spares most secrets the search."""
        run = longest = 0
        for at in range(period, self.lattice.length):
            one, other = self.place[at - period], self.place[at]
            moves = self.steps[(one & 127) << 7 | other & 127] | (one | other) >> 7
            run = (run + 1) * (moves != 0)
            longest = max(longest, run)
        return longest

    def _echo(self, start: int, end: int, period: int, keyboard: bool, bits: float) -> None:
        size = end - start
        tricks = 0
        previous = 0
        for at in range(start, min(end, start + period)):
            moves = self._moves(at, period, keyboard)
            if moves != STAY:
                tricks = KEYBOARD if keyboard else STEPPED
            if moves & previous:
                bits += 0.1
            else:
                bits += 1.0 if moves == STAY else 2.5 if moves & (NEXT | BACK) else 4.0
                bits += 0.0 if at == start else 2.5
            previous = moves
        toggled = 0
        for at in range(start, end):
            if (self.shifted[at] ^ self.shifted[at - period]) != toggled:
                toggled ^= 1
                # Shift is mostly held, or not, for the whole of a run of keys.
                bits += 1.2 if keyboard and (at - start) % period == 0 else 3.0
                tricks |= KEYBOARD if keyboard else 0
        if bits > 3 * size or (keyboard and not tricks):
            return
        bits += 1 if start == period else 1 + 1.5 * log2(period)
        bits += 1.5 * log2(1 + size / (1.0 * period))
        if size % period and (size + 1) % period:
            bits += 0.5 * log2(period)
        self.lattice.add_pattern(start, end, self.echo_list, bits, tricks | period << PERIOD_SHIFT)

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
                    self.lattice.add_pattern(
                        start, start + size, self.echo_list, 4 + log2(size), REVERSED
                    )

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
                self.lattice.add_pattern(
                    at, at + size, self.echo_list, bits, period << PERIOD_SHIFT
                )
                covered = at + size

    def _joiners(self) -> None:
        """A separator between words is free once it is seen twice in a row.

        The four usual separators are always free, as words of the same list.
        """
        length = self.lattice.length
        previous = 0
        previous_size = 0
        added = False
        start = self.lattice.next_letter[0]
        while start < length:
            end = self.lattice.next_letter[start]
            size = end - start
            if size and end < length:
                same = size == previous_size and size <= 3
                for index in range(size if same else 0):
                    same &= self.lattice.text[start + index] == self.lattice.text[previous + index]
                if same and not (size == 1 and self.lattice.text[start] in (32, 45, 46, 95)):
                    if not added:
                        self.lattice.add_pattern(
                            previous, previous + size, self.joiner_list, 0.0, 0
                        )
                    self.lattice.add_pattern(start, end, self.joiner_list, 0.0, 0)
                added = same
                previous = start
                previous_size = size
            start = end + 1
