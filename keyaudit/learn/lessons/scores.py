import math

from keyaudit.blocks import Bars, Facts, Paragraph, Table
from keyaudit.estimator import Estimate, estimate
from keyaudit.estimator.grades import OFFLINE_BITS, describe_count
from keyaudit.estimator.view import figure_bars, parts_table
from keyaudit.learn.lesson import Lesson, Question, Step, bits_bar

WORD = "hello"
DRESSED_UP = "Password123!"
SCRAMBLED = "s3!odP1wr2as"


def build() -> Lesson:
    return Lesson(
        (_hello(), _fooled()),
        f"Would the sign-up form of your own product call {DRESSED_UP} strong?",
        (
            "Distrust a meter that only counts length and kinds of character.",
            "Let guesses decide whether a password passes, and never an entropy formula.",
            "See all four figures for a secret with: keyaudit check",
        ),
    )


def _three_scores(rating: Estimate) -> dict[str, float]:
    return {
        "naive": rating.naive_bits,
        "charset": rating.charset_bits,
        "Shannon": rating.shannon_bits,
    }


def _hello() -> Step:
    rating = estimate(WORD)
    bars = (
        bits_bar(name, bits, f"{describe_count(bits)} guesses")
        for name, bits in _three_scores(rating).items()
    )
    each = rating.shannon_bits / len(WORD)
    assumptions = (
        ("naive", "every byte could be any byte"),
        ("charset", "every letter is drawn at random from a to z"),
        ("Shannon", f"letters are as common as in the word: {each:.2f} bits each"),
    )
    return Step(
        "One word, three scores",
        (
            Paragraph(
                f'How strong is "{WORD}"? Three formulas are in common use. Each makes an '
                "assumption, and they disagree wildly."
            ),
            Facts(assumptions),
            Bars(tuple(bars)),
        ),
        Question.nearest(
            "The guesses that a real attacker needs are nearest to:",
            rating.guess_bits,
            {f"{count:,}": math.log2(count) for count in (10**12, 10**7, 10**5, 100)},
        ),
        (
            figure_bars(rating),
            Paragraph(
                f"About {describe_count(rating.guess_bits)}. Nobody tries aaaaa, aaaab, aaaac. "
                "Attackers start with passwords that people have used before, and no formula "
                "on the characters knows that list."
            ),
        ),
    )


def _fooled() -> Step:
    rating = estimate(DRESSED_UP)
    fooled = [name for name, bits in _three_scores(rating).items() if bits >= OFFLINE_BITS]
    rows = tuple(
        (text, *(f"{bits:.0f}" for bits in (*_three_scores(each).values(), each.guess_bits)))
        for text, each in ((DRESSED_UP, rating), (SCRAMBLED, estimate(SCRAMBLED)))
    )
    return Step(
        "Fooling the formulas",
        (
            Paragraph(
                f"{DRESSED_UP} has {len(DRESSED_UP)} characters, with a capital, digits and a "
                f"symbol. Call a password strong at {OFFLINE_BITS:.1f} bits, which is "
                f"{describe_count(OFFLINE_BITS)} guesses."
            ),
        ),
        Question.nearest(
            "How many of the three formulas call it strong?",
            len(fooled),
            {"none": 0, "one": 1, "two": 2, "all three": 3},
        ),
        (
            figure_bars(rating),
            Paragraph(
                f"The {' and '.join(fooled)} formulas are fooled: they take each character for a "
                "fresh random choice. "
                f"It falls in about {describe_count(rating.guess_bits)} guesses, because "
                "an attacker reads it in whole parts:"
            ),
            parts_table(rating, DRESSED_UP),
            Paragraph(
                "Shannon's formula escapes only by luck. It is blind to order, so shuffling the "
                "characters changes none of the three scores, and changes the guesses entirely:"
            ),
            Table(("in bits", *_three_scores(rating), "guesses"), rows, (1, 2, 3, 4)),
        ),
    )
