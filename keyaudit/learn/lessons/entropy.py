from fractions import Fraction

from keyaudit.blocks import Bars, LineChart, Paragraph, Series, Table
from keyaudit.learn.lesson import Lesson, Question, Step, bits_bar
from keyaudit.measures import Distribution, entropy, self_information

BENT = 0.7


def build() -> Lesson:
    return Lesson(
        (_surprise(), _bent_coin()),
        "A die shows a four. Can you tell from that one roll whether the die is fair?",
        (
            "Ask how a secret was made, not how it looks. Entropy belongs to the process.",
            "Read bits as doublings: each extra bit doubles an attacker's work.",
            "Measure any distribution or file with: keyaudit entropy",
        ),
    )


def _surprise() -> Step:
    events = {
        "one head": Fraction(1, 2),
        "three heads in a row": Fraction(1, 2) ** 3,
        "a six on one die": Fraction(1, 6),
    }
    five_sixes = Fraction(1, 6) ** 5
    shown = sorted({**events, "five sixes in a row": five_sixes}.items(), key=lambda e: -e[1])
    bars = (bits_bar(name, self_information(p), f"chance {p}", digits=2) for name, p in shown)
    return Step(
        "Surprise",
        (
            Paragraph(
                "The less likely an event, the more you learn when it happens. We count that "
                "surprise in bits: one bit is one toss of a fair coin, or one yes-or-no question."
            ),
        ),
        Question.highest(
            "Which is the biggest surprise?",
            {name: self_information(chance) for name, chance in events.items()},
        ),
        (
            Bars(tuple(bars)),
            Paragraph(
                "Surprise is -log2 of the chance. Chances multiply, so bits add: any five rolls "
                f"hold {self_information(five_sixes):.1f} bits, enough to pick one word from a "
                f"list of {five_sixes.denominator:,}. The last lesson makes passphrases that way."
            ),
        ),
    )


def _bent_coin() -> Step:
    bits = entropy([BENT, 1 - BENT])
    percents = tuple(range(101))
    curve = Series("", percents, tuple(entropy([heads, 100 - heads]) for heads in percents))
    ticks = tuple((heads, f"{heads}%") for heads in percents[::10])
    sources: dict[str, list[float]] = {
        "fair coin": [1, 1],
        f"coin, {BENT:.0%} heads": [BENT, 1 - BENT],
        "fair die": [1] * 6,
        "die, six half the time": [1, 1, 1, 1, 1, 5],
    }
    rows = tuple(
        (name, f"{d.shannon_bits:.2f}", f"{2**d.guesswork_bits:.1f}", f"{d.success(1):.0%}")
        for name, d in zip(sources, map(Distribution.from_counts, sources.values()), strict=True)
    )
    return Step(
        "Entropy",
        (
            Paragraph(
                "Shannon entropy is the average surprise of a source. A fair coin has "
                f"{entropy([1, 1]):g} bit a toss. A coin with two heads has none."
            ),
        ),
        Question.nearest(
            f"A bent coin lands heads {BENT:.0%} of the time. Its entropy is nearest to:",
            bits,
            {f"{value} bits": value for value in (0.5, 0.7, 0.9, 1.4)},
        ),
        (
            LineChart((curve,), "chance of heads", "entropy (bits a toss)", (0, 1), ticks),
            Paragraph(
                f"It is {bits:.2f} bits. The top of the curve is flat, so entropy hardly notices "
                f"a bias that a guesser does: calling heads wins {BENT:.0%} of the time."
            ),
            Table(("source", "bits", "average guesses", "first guess wins"), rows, (1, 2, 3)),
        ),
    )
