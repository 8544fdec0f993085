from collections.abc import Callable, Hashable

from keyaudit.blocks import Bars, Paragraph, Table
from keyaudit.learn.lesson import Lesson, Question, Step, bits_bar
from keyaudit.measures import (
    conditional_entropy,
    cross_entropy,
    entropy,
    entropy_of,
    information_gain,
    kl_divergence,
)

PINS = [f"{pin:04}" for pin in range(10_000)]
LEAKS: dict[str, Callable[[str], Hashable]] = {
    "its first digit": lambda pin: pin[0],
    "the sum of its digits": lambda pin: sum(map(int, pin)),
    "which keys are smudged": frozenset,
    "whether it is even": lambda pin: int(pin) % 2,
}
HABITS = ("a pet's name", "a word and a year", "a keyboard pattern")
TRUTH = (0.1, 0.4, 0.5)
BELIEF = (0.8, 0.15, 0.05)


def build() -> Lesson:
    return Lesson(
        (_pin(), _wrong_model()),
        "What do your logs, error messages and response times reveal about a secret?",
        (
            "Log nothing that depends on a secret: no length, prefix, hint or strength score.",
            "Assume that the attacker has the right model. Every breach improves it.",
            "Rank what each column of a table gives away with: keyaudit gain",
        ),
    )


def _pin() -> Step:
    seen = {name: list(map(leak, PINS)) for name, leak in LEAKS.items()}
    gains = {name: information_gain(PINS, given=values) for name, values in seen.items()}
    left = {name: conditional_entropy(PINS, given=values) for name, values in seen.items()}
    worst, whole = max(gains, key=gains.__getitem__), entropy_of(PINS)
    bars = (
        bits_bar(name, gains[name], f"{left[name]:.1f} left", "bad" if name == worst else "plain")
        for name in sorted(gains, key=gains.__getitem__)
    )
    return Step(
        "A glance at a keypad",
        (
            Paragraph(
                f"A random four-digit PIN holds {whole:.1f} bits. An onlooker learns one thing "
                "about it. What stays unknown is the conditional entropy, and the drop is the "
                "information gain."
            ),
        ),
        Question.highest("Which leak gives away the most?", gains),
        (
            Bars(tuple(bars), maximum=whole),
            Paragraph(
                f"Knowing {worst} gains {gains[worst]:.1f} bits and leaves {left[worst]:.1f}: "
                f"like choosing among {2 ** left[worst]:.0f} PINs instead of {len(PINS):,}. A "
                "leak can give away most of a secret without showing where one digit goes."
            ),
        ),
    )


def _wrong_model() -> Step:
    right, wrong = entropy(TRUTH), cross_entropy(TRUTH, BELIEF)
    cost, swapped = kl_divergence(TRUTH, BELIEF), kl_divergence(BELIEF, TRUTH)
    rows = tuple(
        (habit, f"{p:.0%}", f"{q:.0%}") for habit, p, q in zip(HABITS, TRUTH, BELIEF, strict=True)
    )
    bars = (
        bits_bar("right model", right, "entropy", digits=2),
        bits_bar("wrong model", wrong, "cross-entropy", digits=2),
        bits_bar("the difference", cost, "KL divergence", "bad", digits=2),
    )
    return Step(
        "The cost of a wrong model",
        (
            Paragraph(
                "A made-up firm's staff have three habits, and an attacker has the wrong idea "
                f"of them. With the true shares, the average surprise would be {right:.2f} bits."
            ),
            Table(("habit", "truth", "attacker's belief"), rows, (1, 2)),
        ),
        Question.nearest(
            "With the wrong shares, the attacker's average surprise is:",
            wrong / right,
            {"lower": 0.5, "the same": 1, "a little higher": 1.2, "over twice as high": 2.5},
        ),
        (
            Bars(bars),
            Paragraph(
                f"The extra {cost:.2f} bits are the Kullback-Leibler (KL) divergence. It is never "
                f"negative, and it is not symmetric: with truth and belief swapped it is "
                f"{swapped:.2f}. An attacker's ignorance is a passing defence: one leak of "
                "the firm's passwords corrects the model, and those bits are gone."
            ),
        ),
    )
