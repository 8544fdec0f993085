# cython: infer_types=True, annotation_typing=False
"""Secrets as a program makes them: drawn at random from an alphabet, in some format."""

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import integers
from keyaudit.estimator.engine.decoder_kernel import Decoder
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

if not cython.compiled:
    from math import log2

NOT_A_DIGIT: int = codes.NOT_A_DIGIT
AFTER_EXAMPLE: int = len("SECRETKEY")
UNFIT: float = codes.UNFIT


class MachineMade:
    def __init__(self, model: ModelFile, lattice: Lattice, decoder: Decoder) -> None:
        self.lattice = lattice
        self.decoder = decoder
        self.alphabets_of = model["alphabets_of"]
        self.alphabet_bits = model["alphabet_bits"]
        self.alphabet_doubt = model["alphabet_doubt"]
        self.script_first = model["script_first"]
        self.script_class = model["script_class"]
        self.class_size = model["class_size"]
        self.example_mark = b"EXAMPLE"
        self.uuid_layout = b"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
        self.stamps = integers(128)
        self.stamp = 0

    def charset_bits(self) -> float:
        """Length times log2 of the size of the character classes in use, kept in `pool`."""
        used = 0
        self.pool = 0.0
        for at in range(self.lattice.length):
            low = 0
            count = len(self.script_first)
            while count > 1:
                half = count >> 1
                low += half if self.script_first[low + half] <= self.lattice.text[at] else 0
                count -= half
            character_class = self.script_class[low]
            if not used >> character_class & 1:
                used |= 1 << character_class
                self.pool += self.class_size[character_class]
        return self.lattice.length * log2(self.pool) if used else 0.0

    def random_bits(self) -> float:
        """The size of the smallest uniform generator that could have made the secret.

        Call it once the lattice has its words, and after `charset_bits`. Sets `prefix`.
        """
        end = self.decoder.unpadded_end(0)
        bits = min(self._few_characters_bits(), self._alphabet_bits(0, end, 0))
        bits = min(bits, self._printed_number_bits(end))
        classes = self.lattice.length * log2(self.pool)
        # A quarter of random 12-character strings lack a digit, which says nothing of their source.
        if classes + (3 if self.lattice.length >= 10 else 0) < bits:
            bits = classes
        self.prefix = 0
        if end >= 14:
            start = self.decoder.prefix_end()
            end = self.decoder.unpadded_end(start)
            body = min(self._uuid_bits(start), self._alphabet_bits(start, end, 0))
            group = self._group_size(start, end)
            if group:
                body = min(body, self._alphabet_bits(start, end, group))
            if body < bits:
                self.prefix = start
                return body
        return bits

    def _alphabet_bits(self, start: int, end: int, group: int) -> float:
        """By the likeliest alphabet that fits. A separator follows every `group` characters."""
        fitting = (1 << len(self.alphabet_bits)) - 1
        count = 0
        for at in range(start, end):
            if group == 0 or (at - start) % (group + 1) < group:
                code = self.lattice.text[at]
                fitting &= self.alphabets_of[code] if code < 128 else 0
                count += 1
        bits = UNFIT
        least_doubted = UNFIT
        for alphabet in range(len(self.alphabet_bits)):
            size = count * self.alphabet_bits[alphabet]
            if fitting >> alphabet & 1 and size + self.alphabet_doubt[alphabet] < least_doubted:
                least_doubted = size + self.alphabet_doubt[alphabet]
                bits = size
        if group == 0 and (count >= 22 or end < self.lattice.length):
            for width in range(5, 7):
                # Whole bytes leave the last digit partly empty.
                if (
                    self.decoder.decode(start, width, False)
                    and bits - 8 * self.decoder.decoded_size < width
                ):
                    bits = min(bits, 8.0 * self.decoder.decoded_size)
        return bits

    def _few_characters_bits(self) -> float:
        """Choose the distinct characters from the pool, then draw from those alone."""
        self.stamp = self.stamp % 0x7FFFFFFE + 1
        distinct = 0
        for at in range(self.lattice.length):
            code = self.lattice.text[at]
            if code >= 128:
                return UNFIT
            distinct += self.stamps[code] != self.stamp
            self.stamps[code] = self.stamp
        if distinct == 1 or 3 * distinct > self.lattice.length:
            return UNFIT
        bits = self.lattice.length * log2(distinct) + log2(self.lattice.length)
        for chosen in range(distinct):
            bits += log2((self.pool - chosen) / (chosen + 1))
        return bits

    def _printed_number_bits(self, end: int) -> float:
        """A phone, card or identity number: its digits, and two bits for each of a few marks."""
        digits = 0
        for at in range(end):
            code = self.lattice.text[at]
            if 48 <= code <= 57:
                digits += 1
            elif code not in (32, 40, 41, 43, 45, 46, 47):  # A space, or one of ()+-./
                return UNFIT
        if not (9 <= digits <= 19 and 1 <= end - digits <= 5):
            return UNFIT
        return digits * log2(10) + 2 * (end - digits)

    def _group_size(self, start: int, end: int) -> int:
        """The size of three or more equal groups, as in ABCD-EFGH-JKLM, or 0."""
        for group in range(2, min(9, (end - start) // 3 + 1)):
            separator = self.lattice.text[start + group]
            if separator in (32, 45, 46, 58) and (end - start + 1) % (group + 1) == 0:
                at = start + group
                while at < end and self.lattice.text[at] == separator:
                    at += group + 1
                if at >= end:
                    return group
        return 0

    def _uuid_bits(self, start: int) -> float:
        if self.lattice.length - start == 38 and self.lattice.text[start] == 123:
            start += 1  # In braces.
        elif self.decoder.unpadded_end(start) - start != 36:
            return UNFIT
        for index in range(36):
            if self.uuid_layout[index] == 45:
                if self.lattice.text[start + index] != 45:
                    return UNFIT
            elif self.decoder.digit(4, start + index) == NOT_A_DIGIT:
                return UNFIT
        if not 8 <= self.decoder.digit(4, start + 19) <= 11:
            return 128.0
        version = self.decoder.digit(4, start + 14)
        # The attacker is taken to know the clock field: 60 bits in versions 1 and 6, 48 in 7.
        return 62.0 if version in (1, 6) else 74.0 if version == 7 else 122.0

    def is_example_key(self) -> bool:
        """Vendors end the keys in their manuals with EXAMPLE, or a few characters after it."""
        end = self.decoder.unpadded_end(0)
        for start in range(max(4, end - 7 - AFTER_EXAMPLE), end - 6):
            same = 0
            while same < 7 and self.lattice.text[start + same] == self.example_mark[same]:
                same += 1
            if same == 7:
                at = 0
                while at < end and self.decoder.digit(6, at) != NOT_A_DIGIT:
                    at += 1
                return at == end
        return False
