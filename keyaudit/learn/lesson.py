"""What a lesson is made of. The right answer to a question is worked out, like its figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Self

from keyaudit.blocks import Bar, Block, Tone


@dataclass(frozen=True, slots=True)
class Question:
    prompt: str
    choices: Mapping[str, str]  # By letter.
    answer: str  # A letter.

    @classmethod
    def highest(cls, prompt: str, scores: Mapping[str, float]) -> Self:
        """The choice with the highest score is right."""
        choices = dict(zip(ascii_lowercase, scores, strict=False))
        return cls(prompt, choices, max(choices, key=lambda letter: scores[choices[letter]]))

    @classmethod
    def nearest(cls, prompt: str, truth: float, values: Mapping[str, float]) -> Self:
        """The choice whose value is nearest to the truth is right."""
        return cls.highest(prompt, {text: -abs(value - truth) for text, value in values.items()})

    @property
    def solution(self) -> str:
        return f"({self.answer}) {self.choices[self.answer]}"


@dataclass(frozen=True, slots=True)
class Step:
    """A situation, a prediction about it, and what really happens."""

    title: str
    setup: tuple[Block, ...]
    question: Question
    reveal: tuple[Block, ...]


@dataclass(frozen=True, slots=True)
class Lesson:
    steps: tuple[Step, ...]
    discuss: str
    at_work: tuple[str, ...]


def bits_bar(label: str, bits: float, note: str = "", tone: Tone = "plain", digits: int = 1) -> Bar:
    return Bar(label, bits, f"{bits:.{digits}f} bits", note, tone)
