"""What zxcvbn makes of a secret."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from keyaudit.blocks import Block, Heading, Paragraph
from keyaudit.estimator.grades import describe_count

ZXCVBN_LENGTH = 72  # It refuses more.


@dataclass(frozen=True, slots=True)
class Opinion:
    bits: float = field(repr=False)
    score: int
    whole: bool

    def blocks(self) -> tuple[Block, ...]:
        bits = round(self.bits, 1)
        text = f"zxcvbn: {describe_count(bits)} guesses ({bits} bits), a score of {self.score} of 4"
        part = "" if self.whole else f", for the first {ZXCVBN_LENGTH} characters"
        return Heading("Second opinion"), Paragraph(f"{text}{part}.")


def second_opinion(secret: str, context: Sequence[str]) -> Opinion:
    from zxcvbn import zxcvbn

    if not secret:
        return Opinion(0.0, 0, True)  # zxcvbn raises on it.
    result = zxcvbn(secret[:ZXCVBN_LENGTH], list(context))
    bits = result["guesses_log10"] * math.log2(10)
    return Opinion(bits, result["score"], len(secret) <= ZXCVBN_LENGTH)
