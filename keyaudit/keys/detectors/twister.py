"""The Mersenne Twister, behind Python's random, PHP's mt_rand, Ruby's rand and C++'s mt19937.

Its output is its state under a reversible mask, so whole words give away the next word once there
are as many as the state holds. A chance match has a probability of 2**-32 for each word.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from keyaudit.keys.confidence import Floats
from keyaudit.keys.detectors.evidence import Evidence, without
from keyaudit.keys.detectors.linear import LINEAR_GENERATOR
from keyaudit.keys.formats.layout import Layout

CONFIRMING_WORDS = 4
LOWER_BITS = (1 << 31) - 1


@dataclass(frozen=True, slots=True)
class Twister:
    name: str
    octets: int
    length: int
    middle: int
    twist: int
    tempering: tuple[tuple[int, int], ...]  # Each a shift to the left, and a mask.

    def following(self, outputs: list[int], count: int) -> list[int]:
        state = outputs[-self.length :]
        for index in {*range(count + 1), *range(self.middle, self.middle + count)}:
            if index < self.length:  # No other word takes part.
                state[index] = self._untempered(state[index])
        for index in range(count):
            joined = state[index] & ~LOWER_BITS | state[index + 1] & LOWER_BITS
            state.append(state[index + self.middle] ^ joined >> 1 ^ self.twist * (joined & 1))
        return [self._tempered(word) for word in state[self.length :]]

    def _tempered(self, word: int) -> int:
        for shift, mask in self.tempering:
            word ^= _shifted(word, shift) & mask
        return word

    def _untempered(self, word: int) -> int:
        for shift, mask in reversed(self.tempering):
            masked = word
            for _ in range(8 * self.octets // abs(shift)):
                word = masked ^ _shifted(word, shift) & mask
        return word


def _shifted(word: int, shift: int) -> int:
    return word << shift if shift > 0 else word >> -shift


TWISTERS = (
    Twister(
        "MT19937",
        4,
        624,
        397,
        0x9908B0DF,
        ((-11, -1), (7, 0x9D2C5680), (15, 0xEFC60000), (-18, -1)),
    ),
    Twister(
        "MT19937-64",
        8,
        312,
        156,
        0xB5026F5AA96619E9,
        ((-29, 0x5555555555555555), (17, 0x71D67FFFEDA60000), (37, 0xFFF7EEE000000000), (-43, -1)),
    ),
)


def detect(layout: Layout, bits: Floats) -> Iterator[Evidence]:
    count, width = layout.octets.shape
    for twister in TWISTERS:
        words = width // twister.octets
        if width % twister.octets or words * (count - 1) < twister.length + CONFIRMING_WORDS:
            continue
        rows = layout.octets[-(twister.length + CONFIRMING_WORDS) // words - 2 :]
        for kind in (f">u{twister.octets}", f"<u{twister.octets}"):
            for direction in (1, -1):  # Python's getrandbits fills a number from its low end.
                outputs = rows.view(kind)[:, ::direction].ravel().tolist()
                held = max(words, CONFIRMING_WORDS)
                if twister.following(outputs[:-held], held) == outputs[-held:]:
                    ahead = np.array(twister.following(outputs, words)[::direction], kind)
                    message = f"the keys are raw {twister.name} output, and the last was predicted"
                    next_key = layout.spell_octets(ahead.tobytes())
                    lowered = without(bits, layout.body)
                    yield Evidence(LINEAR_GENERATOR, message, lowered, next_key=next_key)
                    return
