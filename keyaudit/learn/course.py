"""The lessons in teaching order. Listing them computes nothing."""

from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from keyaudit.findings import KeyauditError
from keyaudit.learn.lesson import Lesson


@dataclass(frozen=True, slots=True)
class Topic:
    number: int
    name: str  # Also its module in `lessons`.
    title: str
    minutes: int
    tool: Literal["meter", "curve", "predictor"] | None = None  # To try in the browser.

    def __str__(self) -> str:
        return f"{self.number}. {self.title}"

    def lesson(self) -> Lesson:
        """Run the lesson's experiments."""
        lesson: Lesson = import_module(f"keyaudit.learn.lessons.{self.name}").build()
        return lesson


COURSE = (
    Topic(1, "entropy", "Surprise and entropy, with coins and dice", 3),
    Topic(2, "scores", 'Three ways to score "hello"', 4, "meter"),
    Topic(3, "attackers", "How attackers really guess", 3),
    Topic(4, "keys", "Keys that are not uniform", 4, "curve"),
    Topic(5, "text", "Predictable text", 3),
    Topic(6, "leaks", "What a leak gives away", 3),
    Topic(7, "rules", "Why composition rules backfire", 3, "meter"),
    Topic(8, "tokens", "Random-looking is not random", 4, "predictor"),
    Topic(9, "passphrases", "What works: random passphrases and keys", 3, "meter"),
)


def find_topic(name: str) -> Topic:
    """By name or number."""
    for topic in COURSE:
        if name.strip().lower() in (topic.name, str(topic.number)):
            return topic
    names = ", ".join(topic.name for topic in COURSE)
    raise KeyauditError(f"unknown lesson. The lessons are {names}.")
