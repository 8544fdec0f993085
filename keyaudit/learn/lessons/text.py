import math
import random
import re
from functools import cache
from pydoc_data.topics import topics

from keyaudit.blocks import Bars, Facts, Paragraph, Table
from keyaudit.learn.lesson import Lesson, Question, Step, bits_bar
from keyaudit.measures import compression_bound, entropy_rate

LETTERS = 120_000
IMITATION = 56
ORDERS = {0: "letter counts", 1: "knows the last letter", 2: "knows the last two"}
COMPRESSED = "compressed"


def build() -> Lesson:
    return Lesson(
        (_orders(), _shuffled()),
        "Your phone suggests your next word. What does that say about a sentence as a password?",
        (
            "Length alone is not strength: a quotation or a lyric is one entry in a list.",
            "If a file of keys shrinks more than its encoding explains, the keys are not random.",
            "Measure a text's orders and compression with: keyaudit entropy",
        ),
    )


@cache
def _english() -> str:
    """Python's reference manual, which every installation has, as a to z and single spaces."""
    paragraphs = dict.fromkeys(part for page in topics.values() for part in page.split("\n\n"))
    prose = " ".join(part for part in paragraphs if part[:1].isupper() and part.endswith("."))
    return " ".join(re.findall("[a-z]+", prose.lower()))[:LETTERS]


def _imitate(text: str, order: int) -> str:
    """Shannon's method: open the book anywhere, find the last letters, and copy the next."""
    pages, written, ring = random.Random(order), text[:order], text + text
    while len(written) < IMITATION:
        context = written[len(written) - order :]
        written += ring[ring.index(context, pages.randrange(len(text))) + order]
    return written.strip()


@cache
def _rates(text: str) -> dict[str, float]:
    rates = {f"order {order}": entropy_rate(text, order) for order in ORDERS}
    return {**rates, COMPRESSED: compression_bound(text)}


def _orders() -> Step:
    text = _english()
    rates, ceiling = _rates(text), math.log2(len(set(text)))
    notes = (*ORDERS.values(), "knows words and phrases")
    bars = (
        bits_bar(name, bits, note, digits=2)
        for (name, bits), note in zip(rates.items(), notes, strict=True)
    )
    return Step(
        "Guess the next letter",
        (
            Paragraph(
                "A Markov model of order N predicts each letter from the N before it. These "
                f"three read {len(text):,} characters of Python's manual, then wrote their own:"
            ),
            Facts(tuple((f"order {order}", _imitate(text, order)) for order in ORDERS)),
        ),
        Question.nearest(
            f"Random letters and spaces hold {ceiling:.2f} bits each. To a model that knows the "
            "last two, a letter of this English holds about:",
            rates["order 2"],
            {f"{bits} bits": bits for bits in (4.5, 3.5, 2.5, 0.5)},
        ),
        (
            Bars((bits_bar("random", ceiling, "knows nothing", digits=2), *bars)),
            Paragraph(
                "Each letter of context takes surprise away. A compressor is a predictor too, and "
                "no code beats the true entropy, so a character of this prose is worth at most "
                f"{rates[COMPRESSED] / ceiling:.0%} of a random one. Password crackers use such "
                "models to try likely strings first."
            ),
        ),
    )


def _shuffled() -> Step:
    text = _english()
    shuffled = "".join(random.Random(len(text)).sample(text, len(text)))
    before, after = _rates(text), _rates(shuffled)
    rows = tuple((name, f"{before[name]:.2f}", f"{after[name]:.2f}") for name in before)
    return Step(
        "Shuffle it",
        (
            Paragraph("Now shuffle the same characters until no word is left."),
            Facts((("before", text[:IMITATION]), ("after", shuffled[:IMITATION]))),
        ),
        Question.nearest(
            "Which measure cannot tell the difference?",
            0,
            {name: after[name] - before[name] for name in before},
        ),
        (
            Table(("bits a character", "English", "shuffled"), rows, (1, 2)),
            Paragraph(
                "Order 0 only counts letters, and it is what most tools print as a string's "
                "entropy. Predictability lives in the order, which that figure never sees."
            ),
        ),
    )
