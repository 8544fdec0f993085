"""The estimator's accuracy and speed, beside zxcvbn and libzxcvbn (Debian's libzxcvbn0).

    python benchmarks/estimator.py [--reference FILE]

The reference holds real attackers' guess numbers, in the layout of Golla and Dürmuth (CCS 2018).
It is for scoring only.
"""

import argparse
import math
import random
import string
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from harness import KEYAUDIT, LINKEDIN, best_seconds, header, process_cost, row
from libzxcvbn import libzxcvbn_bits
from weak_kinds import KINDS
from zxcvbn import zxcvbn
from zxcvbn.frequency_lists import FREQUENCY_LISTS

from keyaudit import estimate, guess_bits
from keyaudit.estimator.sampling import common_passwords, diceware_words, draw, leak_rank

Meter = Callable[[Sequence[str]], np.ndarray]
DECADE = math.log2(10)
NOT_GUESSED = 9.9e14
BASE62 = string.ascii_letters + string.digits
ALPHABETS = (string.digits, string.hexdigits[:16], string.ascii_lowercase, BASE62)
ALPHABETS += (BASE62 + string.punctuation,)


def weighted_spearman(a: np.ndarray, b: np.ndarray, weight: np.ndarray) -> float:
    def ranks(values: np.ndarray) -> np.ndarray:
        group = np.unique(values, return_inverse=True)[1]
        total = np.bincount(group, weight)
        return (np.cumsum(total) - (total - 1) / 2)[group]

    cov = np.cov(ranks(a), ranks(b), aweights=weight)
    return float(cov[0, 1] / math.sqrt(cov[0, 0] * cov[1, 1]))


def side_by_side(measure: str, score: Callable[[Meter], str], target: str) -> None:
    row(measure, score(guess_bits), score(libzxcvbn_bits), target)


def against_attackers(reference: Path) -> list[str]:
    rows = [line.split("\t") for line in reference.read_text("utf-8", "replace").split("\n")[1:]]
    rows = [r for r in rows if len(r) == 6 and 0 < len(r[0]) <= 64 and r[0].isprintable()]
    passwords = [r[0] for r in rows]
    guesses, counts = (np.array([float(r[column]) for r in rows]) for column in (1, 3))
    guessed = guesses < NOT_GUESSED

    def mean(meter: Meter, of: Callable[[np.ndarray], np.ndarray]) -> float:
        error = meter(passwords) / DECADE - np.log10(guesses)
        return float(np.average(of(error[guessed]), weights=counts[guessed]))

    def spearman(meter: Meter) -> str:
        return f"{weighted_spearman(guesses, meter(passwords), counts):.3f}"

    side_by_side("weighted Spearman", spearman, "≥ 0.93")
    side_by_side("mean error, powers of ten", lambda m: f"{mean(m, np.abs):.3f}", "≤ 0.83")
    side_by_side("over 100x too strong", lambda m: f"{mean(m, lambda e: e > 2):.2%}", "≤ 3.7%")
    return passwords


def against_generators() -> None:
    rng, year = random.Random(11), time.localtime().tm_year
    strings = [
        (["".join(rng.choices(alphabet, k=n)) for _ in range(300)], n * math.log2(len(alphabet)))
        for alphabet in ALPHABETS
        for n in (12, 20, 32)
    ]
    words = diceware_words()
    phrases = [
        ([separator.join(rng.choices(words, k=n)) for _ in range(100)], n * math.log2(len(words)))
        for separator in ("", " ", "-", ".", "+", "1")
        for n in (4, 6, 8)
    ]
    for name, families, target in (("random strings", strings, 1), ("diceware", phrases, 3)):

        def worst(meter: Meter, families: list[tuple[list[str], float]] = families) -> str:
            return f"{max(np.abs(meter(made) - bits).mean() for made, bits in families):.2f} bits"

        side_by_side(f"error on {name}, worst family", worst, f"≤ {target}")
    common = [word for word in FREQUENCY_LISTS["english_wikipedia"][:10_000] if word.isalpha()]
    office = [
        f"{rng.choice(common).title()}{year - rng.randrange(6)}{rng.choice('!@#$%&*?')}"
        for _ in range(3000)
    ]
    measure = "Word + recent year + symbol above 10^8"
    side_by_side(measure, lambda meter: f"{(meter(office) > 8 * DECADE).mean():.1%}", "≤ 10%")


def against_simple_attacks() -> None:
    rng = random.Random(2027)
    made = {name: ([make(rng) for _ in range(300)], bits) for name, (bits, make) in KINDS.items()}

    def overrated(meter: Meter) -> str:
        shares = {name: (meter(some) > bits + 10).mean() for name, (some, bits) in made.items()}
        worst = max(shares, key=shares.__getitem__)
        return f"{np.mean(list(shares.values())):.1%}; worst {shares[worst]:.0%} ({worst})"

    side_by_side(f"{len(KINDS)} simple attacks, over their size by 10 bits", overrated, "≤ 10%")


def bulk_speed(name: str, passwords: Sequence[str]) -> None:
    ours, peer = (
        len(passwords) / best_seconds(lambda meter=meter: meter(passwords))
        for meter in (guess_bits, libzxcvbn_bits)
    )
    row(f"a second, one core: {name}", f"{ours:,.0f} ({ours / peer:.1f}x)", f"{peer:,.0f}", "≥ 2x")


def single_calls(passwords: Sequence[str]) -> None:
    ours, peer = (
        best_seconds(lambda rate=rate: list(map(rate, passwords))) / len(passwords) * 1e6
        for rate in (estimate, zxcvbn)
    )
    row("one call", f"{ours:.1f} µs ({peer / ours:.0f}x)", f"{peer:.0f} µs (Python)", "≥ 20x")


def hard_inputs(length: int) -> list[str]:
    rng = random.Random(0)
    units = [
        "a",
        "1",
        "a1",
        "|",
        "password",
        "p4$$w0rd",
        "qwerty",
        "i a ",
        "the",
        "é",
        "пароль",
        "𝐚",
    ]
    alphabets = [*ALPHABETS, "|/\\1!", "ai1!l0o", "etaoin ", "абвгдеé"]
    repeated = [(unit * length)[:length] for unit in units]
    return repeated + ["".join(rng.choices(alphabet, k=length)) for alphabet in alphabets]


def worst_cases() -> None:
    for length, target in ((256, "about 1 ms"), (10_000, "linear")):
        worst = max(best_seconds(lambda s=s: estimate(s)) for s in hard_inputs(length))
        row(f"slowest of {length:,} characters", f"{worst * 1e3:.1f} ms", "", target)


def start_up() -> None:
    numpy = process_cost([sys.executable, "-c", "import numpy"], 9).seconds
    first = [sys.executable, "-c", "import keyaudit; keyaudit.estimate('Summer2027!')"]
    commands = {"import and first estimate": (first, "≤ 2x")}
    for format in ("text", "json", "html"):
        commands[f"check, {format}"] = ([KEYAUDIT, "check", "Summer2027!", "-f", format], "≤ 4x")
    for name, (command, target) in commands.items():
        cost = process_cost(command, 9)
        ours = f"{cost.seconds * 1e3:.0f} ms ({cost.seconds / numpy:.1f}x), {cost.megabytes:.0f} MB"
        row(name, ours, f"{numpy * 1e3:.0f} ms (import numpy)", target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, default=LINKEDIN)
    reference = parser.parse_args().reference
    header("Estimator")
    leak = against_attackers(reference) if reference.exists() else []
    against_generators()
    against_simple_attacks()
    drawn = [p for p in dict.fromkeys(draw(100_000, seed=1)) if p.isprintable() and len(p) < 40]
    if leak:
        bulk_speed("the reference", leak)
    bulk_speed("leaked passwords", random.Random(0).sample(common_passwords(750_000), 50_000))
    bulk_speed("drawn from the model, none leaked", [p for p in drawn if not leak_rank(p)])
    single_calls((leak or drawn)[-2000:])
    worst_cases()
    start_up()


if __name__ == "__main__":
    main()
