import random
from dataclasses import dataclass

from keyaudit.blocks import Bars, Block, Facts, Paragraph, Verdict
from keyaudit.keys import audit_keys, predict_next_key
from keyaudit.learn.lesson import Lesson, Question, Step, bits_bar
from keyaudit.measures import entropy_of

TOKEN_BITS = 128
WATCHED = 200


@dataclass(frozen=True, slots=True)
class Trial:
    """Tokens made only for the lesson, so no secrets."""

    name: str
    watched: list[str]
    predicted: str | None
    actual: str

    @classmethod
    def run(cls, name: str, generator: random.Random) -> "Trial":
        def token() -> str:
            return f"{generator.getrandbits(TOKEN_BITS):0{TOKEN_BITS // 4}x}"

        watched = [token() for _ in range(WATCHED)]
        predicted = predict_next_key(watched)
        return cls(name, watched, predicted, token())

    @property
    def broken(self) -> bool:
        return self.predicted == self.actual

    def blocks(self) -> tuple[Block, ...]:
        rows = (
            (f"token {WATCHED}", self.watched[-1]),
            ("our prediction", self.predicted or "none: the tokens give nothing away"),
            (f"token {WATCHED + 1}", self.actual),
        )
        if self.broken:
            return Verdict("PREDICTED", self.name, "bad"), Facts(rows)
        return Verdict("NOT PREDICTED", self.name, "good"), Facts(rows)


def run_trials() -> tuple[Trial, Trial]:
    """Both generators start afresh from the operating system's randomness."""
    return (
        Trial.run("Python's random", random.Random()),
        Trial.run("Python's secrets", random.SystemRandom()),
    )


def build() -> Lesson:
    weak, sound = run_trials()
    return Lesson(
        (_by_eye(weak, sound), _predicted(weak, sound)),
        "Where do your session ids, reset links and invitation codes come from?",
        (
            "Make tokens with secrets, SecureRandom, crypto/rand or crypto.getRandomValues.",
            "Never use random, rand(), Math.random(), a clock or a counter, even hashed.",
            "Test the generator in CI with: keyaudit keys --call MODULE:FUNCTION",
        ),
    )


def _by_eye(weak: Trial, sound: Trial) -> Step:
    samples = {"A": sound, "B": weak}
    digit_bits = {name: entropy_of("".join(trial.watched)) for name, trial in samples.items()}
    shown = tuple((name, token) for name, trial in samples.items() for token in trial.watched[:3])
    bars = (
        bits_bar(f"{name}: {samples[name].name}", bits, digits=2)
        for name, bits in digit_bits.items()
    )
    return Step(
        "Spot the weak one",
        (
            Paragraph(
                f"Two servers have just made {WATCHED} password-reset tokens each. One uses a "
                "secure generator, and the other a generator meant for simulations."
            ),
            Facts(shown),
        ),
        Question.nearest(
            "We measure the entropy of their hexadecimal digits. What will it show?",
            digit_bits["A"] - digit_bits["B"],
            {"A is clearly lower": -0.5, "B is clearly lower": 0.5, "no real difference": 0},
        ),
        (
            Bars(tuple(bars)),
            Paragraph(
                "Both are as even as hexadecimal digits can be. A simulation's generator is "
                "built to pass just such tests, so passing them proves nothing about secrecy."
            ),
        ),
    )


def _predicted(weak: Trial, sound: Trial) -> Step:
    bars = (
        bits_bar(t.name, audit_keys(t.watched).bits, "at most", "bad" if t.broken else "good")
        for t in (weak, sound)
    )
    return Step(
        "Predict the next token",
        (
            Paragraph(
                f"An attacker asks server B for {WATCHED} resets of their own account, and keeps "
                f"the {TOKEN_BITS}-bit tokens. Then they ask for a reset of yours."
            ),
        ),
        Question.nearest(
            "How many guesses does your token take?",
            0 if weak.broken else TOKEN_BITS,
            {f"2^{TOKEN_BITS}": TOKEN_BITS, "2^64": 64, "2^32": 32, "one": 0},
        ),
        (
            Paragraph("This is a real run. Each prediction was made before its token existed."),
            *weak.blocks(),
            *sound.blocks(),
            Paragraph(
                "Python's random is a Mersenne Twister, whose output is its own state in a thin "
                "disguise. Enough output gives the state, and the state gives every later token. "
                "This much is left to guess, says keyaudit keys:"
            ),
            Bars(tuple(bars), maximum=TOKEN_BITS),
        ),
    )
