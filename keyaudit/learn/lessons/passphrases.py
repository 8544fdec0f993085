import math
import random
from collections.abc import Iterator

from keyaudit.blocks import Bar, Bars, Paragraph, Table
from keyaudit.estimator import ATTACKERS, Grade, estimate
from keyaudit.estimator.grades import OFFLINE_BITS, describe_count, describe_time
from keyaudit.generate import DEFAULT_BITS, Kind, Recipe, recipe
from keyaudit.learn.lesson import Lesson, Question, Step, bits_bar

CLEVER = ("P@ssw0rd2024!", "to be or not to be that is the question", "1qaz2wsx3edc4rfv")
MEMORABLE_BITS = 77
FASTEST = max(ATTACKERS, key=lambda each: each.guesses_per_second)
USES: tuple[tuple[str, Kind, int], ...] = (
    ("to remember", "passphrase", MEMORABLE_BITS),
    ("for a password manager", "password", DEFAULT_BITS),
    ("for a program", "key", DEFAULT_BITS),
)


def build() -> Lesson:
    return Lesson(
        (_contest(), _how_many_words()),
        "Which one secret of yours will you replace today?",
        (
            f"Remember one random passphrase: keyaudit generate --bits {MEMORABLE_BITS}",
            "Let a password manager make and keep the rest, a different one for each site.",
            "Make keys with: keyaudit generate --kind key",
            "No strength survives phishing or reuse, so use passkeys or a second factor too.",
        ),
    )


def _example(made: Recipe) -> str:
    """The same on every run, so that nobody takes it for a secret."""
    return made.spell(random.Random(made.description).randrange(made.choices))


def _passphrases(most: int) -> Iterator[tuple[int, Recipe]]:
    bits = 0.0
    for words in range(1, most + 1):
        made = recipe("passphrase", bits + 1)
        bits = made.bits
        yield words, made


def _contest() -> Step:
    made = recipe("passphrase", 60)
    entrants = {text: estimate(text) for text in (*CLEVER[:2], _example(made), *CLEVER[2:])}
    bars = (
        bits_bar(text, rating.guess_bits, tone=rating.grade.tone)
        for text, rating in entrants.items()
    )
    return Step(
        "Clever against random",
        (
            Paragraph(
                "Three of these passwords came from someone being clever, and one from dice. "
                "The attacker knows every method, including the list of words that the dice "
                "chose from."
            ),
        ),
        Question.highest(
            "Which takes the most guesses?",
            {text: rating.guess_bits for text, rating in entrants.items()},
        ),
        (
            Bars(tuple(bars)),
            Paragraph(
                "Whatever seems clever to you has seemed so to others, and is in the lists. "
                "Those bars are estimates, but the dice need none: those words hold "
                f"{made.bits:.1f} bits, however much the attacker knows."
            ),
        ),
    )


def _how_many_words() -> Step:
    sizes = dict(_passphrases(7))
    enough = math.ceil(OFFLINE_BITS / sizes[1].bits)
    bars = (
        Bar(
            f"{words} word{'s' * (words > 1)}, {made.bits:.1f} bits",
            made.bits,
            describe_time(FASTEST.seconds(made.bits)),
            tone=Grade.of(made.bits).tone,
        )
        for words, made in sizes.items()
    )
    recipes = {use: recipe(kind, bits) for use, kind, bits in USES}
    rows = tuple((use, _example(made), f"{made.bits:.0f}") for use, made in recipes.items())
    return Step(
        "How many words?",
        (
            Paragraph(
                f"Five dice pick one of {6**5:,} words. Roll again for each word, "
                "and keep what you get: choosing the nicer ones gives bits away."
            ),
        ),
        Question.nearest(
            f"How many words reach the offline floor of {describe_count(OFFLINE_BITS)} guesses?",
            enough,
            {str(words): words for words in (2, 4, 8, 12)},
        ),
        (
            Paragraph(
                f"Each word adds {sizes[1].bits:.1f} bits. Time to try them all, at "
                f"{describe_count(math.log2(FASTEST.guesses_per_second))} guesses a second:"
            ),
            Bars(tuple(bars)),
            Paragraph(
                f"{enough} words reach the floor, but a fast hash calls for a margin. These are "
                "good sizes. The examples are public, so make your own."
            ),
            Table(("use", "example", "bits"), rows, (2,)),
        ),
    )
