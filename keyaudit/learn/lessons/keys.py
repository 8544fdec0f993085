from bisect import bisect_left

from keyaudit.blocks import Bar, Bars, Facts, Paragraph, Table
from keyaudit.learn.lesson import Lesson, Question, Step
from keyaudit.measures import Distribution, entropy, guess_chart

KEY_BITS = 128
PAD_BITS = 1_000_000
BIAS_STEPS = 10**12


def build() -> Lesson:
    return Lesson(
        (_one_guess(), _two_pads()),
        "What does your code do when its source of randomness fails, or a key is not configured?",
        (
            "Judge a key by its min-entropy, the worst case, and never by an average.",
            "Refuse to start without a key. Never fall back on a default one.",
            "Test real keys with keyaudit keys, and raw noise with keyaudit source.",
        ),
    )


def flawed_key(bits: int, bias: float, fixed_share: float) -> Distribution:
    """A key whose bits are 1 with chance `bias`, except when one fixed key is given instead."""
    fixed, drawn = Distribution.uniform(0), Distribution.biased_bits(bits, bias)
    return Distribution.mixture([(fixed_share, fixed), (1 - fixed_share, drawn)])


def key_figures(key: Distribution) -> dict[str, float]:
    return {
        "Shannon entropy": key.shannon_bits,
        "average guesses": key.guesswork_bits,
        "median guesses": key.curve.bits_for(0.5),
        "min-entropy": key.min_entropy_bits,
    }


def _one_guess() -> Step:
    faulty = flawed_key(KEY_BITS, 0.5, 0.5)
    keys = {
        "half are one key": faulty,
        "bits 90% ones": flawed_key(KEY_BITS, 0.9, 0),
        "bits 60% ones": flawed_key(KEY_BITS, 0.6, 0),
        "uniform": Distribution.uniform(KEY_BITS),
    }
    rows = tuple(
        (name, *(f"{bits:.1f}" for bits in key_figures(key).values())) for name, key in keys.items()
    )
    chances = {f"1 in 2^{bits}": bits for bits in (KEY_BITS, round(faulty.shannon_bits), 32)}
    return Step(
        "A generator with a good average",
        (
            Paragraph(
                f"A generator of {KEY_BITS}-bit keys has a flaw, but its figures still look safe. "
                f"Its Shannon entropy is {faulty.shannon_bits:.0f} bits, and an attacker needs "
                f"2^{faulty.guesswork_bits:.0f} guesses on average."
            ),
        ),
        Question.nearest(
            "How likely could it be that the very first guess is right?",
            faulty.min_entropy_bits,
            {**chances, "1 in 2": 1},
        ),
        (
            Paragraph(
                "Half the time this generator gives one fixed key, and otherwise a perfect one. "
                f"The perfect keys hold up both averages, while {faulty.success(1):.0%} of "
                "devices fall to one guess. Min-entropy, the surprise of the likeliest key, "
                f"tells the truth: {faulty.min_entropy_bits:g} bit."
            ),
            guess_chart({name: key.curve for name, key in keys.items()}),
            Table(("exact, in bits", *key_figures(faulty)), rows, (1, 2, 3, 4)),
        ),
    )


def _bias_that_loses_one_bit() -> float:
    def lost(step: int) -> float:
        return PAD_BITS * (1 - entropy([step, BIAS_STEPS - step]))

    return bisect_left(range(BIAS_STEPS), 1.0, BIAS_STEPS // 2, key=lost) / BIAS_STEPS


def _two_pads() -> Step:
    bias = _bias_that_loses_one_bit()
    leaning, stuck = Distribution.biased_bits(PAD_BITS, bias), Distribution.uniform(PAD_BITS - 1)
    first_bits = {"pad A": [bias, 1 - bias], "pad B": [1.0, 0.0]}
    read = {name: Distribution.from_counts(p).success(1) for name, p in first_bits.items()}
    pads = (
        ("pad A", f"every bit is 1 with chance {bias:.5%}: {leaning.shannon_bits:,.0f} bits"),
        ("pad B", f"the first bit is fixed, the rest are perfect: {stuck.shannon_bits:,.0f} bits"),
    )
    bars = (
        Bar(name, chance, f"{chance:.2%}", tone="bad" if chance == 1 else "good")
        for name, chance in {"perfect pad": 0.5, **read}.items()
    )
    return Step(
        "Two pads",
        (
            Paragraph(
                "A one-time pad hides each bit of a message behind one bit of key. Here are two "
                f"pads of {PAD_BITS:,} bits, with the same Shannon entropy. The first bit of your "
                "message says buy or sell."
            ),
            Facts(pads),
        ),
        Question.highest(
            "Which pad would you use?",
            {name: -chance for name, chance in read.items()}
            | {"either: they are equally safe": -max(read.values())},
        ),
        (
            Paragraph("The chance that an eavesdropper reads your first bit correctly:"),
            Bars(tuple(bars)),
            Paragraph(
                "Pad A spreads its missing bit thinly over the whole message. Pad B does not "
                "encrypt the first bit at all. A total says how much is missing, never where."
            ),
        ),
    )
