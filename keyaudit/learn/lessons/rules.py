import math
import string

from keyaudit.blocks import Bar, Bars, Paragraph, Table
from keyaudit.estimator import estimate
from keyaudit.estimator.grades import OFFLINE_BITS, describe_count
from keyaudit.learn.lesson import Lesson, Question, Step
from keyaudit.measures import Distribution, GuessCurve
from keyaudit.policy import Policy
from keyaudit.policy.report.parts import attack_chart, percent
from keyaudit.policy.survey import survey_of

LENGTH = 8
LAX = Policy(min_length=LENGTH)
STRICT = Policy(min_length=LENGTH, min_classes=4)
FAVOURITES = ("password", "iloveyou", "football", "sunshine")
LONG_AND_PLAIN = "gravel otter napkin mural sprout"


def build() -> Lesson:
    return Lesson(
        (_key_space(), _patching()),
        "The last time that a form refused your password, what did you change?",
        (
            "Drop composition rules and scheduled expiry, as NIST SP 800-63B asks.",
            "Ask for length, allow spaces and pasting, and refuse guessable passwords.",
            "See what yours really guarantees with: keyaudit policy show",
        ),
    )


def _key_space() -> Step:
    policies = {
        "no rule": LAX,
        "three of four classes": Policy(min_length=LENGTH, min_classes=3),
        "all four classes": STRICT,
    }
    counts = {name: policy.keyspace(LENGTH) for name, policy in policies.items()}
    kept = STRICT.keyspace(LENGTH) / LAX.keyspace(LENGTH)
    return Step(
        "Counting passwords",
        (
            Paragraph(
                f"A site that asked for {LENGTH} characters now also demands all four classes: "
                "a small letter, a capital, a digit and a symbol."
            ),
        ),
        Question.nearest(
            f"The number of possible {LENGTH}-character passwords:",
            kept,
            {"grows a thousandfold": 1000, "doubles": 2, "stays the same": 1, "halves": 0.5},
        ),
        (
            Bars(tuple(Bar(name, count, f"{count:,}") for name, count in counts.items())),
            Paragraph(
                f"A rule can only forbid. This one leaves {kept:.0%} of the passwords, and tells "
                "the attacker which to skip. It could still help, if it made people choose at "
                "random. Does it?"
            ),
        ),
    )


def _patching() -> Step:
    users = survey_of(LAX)
    # The attacker tries every ending on each guess, which multiplies the work and no more.
    endings = len(string.digits) * len(string.punctuation)
    curves = {
        "before the rule": users.curve(),
        "patched": GuessCurve.from_sample(users.informed_bits + math.log2(endings), users.weights),
        "if random": Distribution.uniform(STRICT.space.bits(LENGTH)).curve,
    }
    before, after, promised = (curve.success(2**OFFLINE_BITS) for curve in curves.values())
    patched = [f"{word.capitalize()}1!" for word in FAVOURITES]
    rows = tuple(
        (
            password,
            "accepted" if STRICT.accepts(password) else "refused",
            describe_count(estimate(password).guess_bits),
        )
        for password in (*patched, LONG_AND_PLAIN)
    )
    return Step(
        "What people do instead",
        (
            Paragraph(
                f"Before the rule, {describe_count(OFFLINE_BITS)} guesses break an estimated "
                f"{percent(before)} of accounts. If people now chose at random, that would fall "
                f'to {percent(promised)}. But they patch: "{FAVOURITES[0]}" becomes '
                f'"{patched[0]}". Be generous, and let each pick the digit and symbol at random.'
            ),
        ),
        Question.nearest(
            "The share of patched passwords that those guesses break is nearest to:",
            after,
            {f"{share:.0%}": share for share in (0.05, 0.2, 0.5, 0.9)},
        ),
        (
            Paragraph(
                f"About {percent(after)}. The attacker reads the rule too, and tries all "
                f"{endings} endings on the old list. That is {math.log2(endings):.1f} bits, and "
                "real endings are far from random. Only those who start again gain more."
            ),
            attack_chart(curves),
            Paragraph("Worse, the rule lets weak passwords in and keeps strong ones out:"),
            Table(("password", "the rule", "guesses"), rows, (2,)),
        ),
    )
