import math

from keyaudit.blocks import Bar, Bars, Facts, Paragraph
from keyaudit.estimator import ATTACKERS
from keyaudit.estimator.grades import OFFLINE_BITS, ONLINE_BITS, describe_count
from keyaudit.learn.lesson import Lesson, Question, Step
from keyaudit.measures import Distribution
from keyaudit.policy import Policy
from keyaudit.policy.attacks import DAY
from keyaudit.policy.report.parts import attack_chart, percent, share_cell
from keyaudit.policy.survey import Survey, survey_of

LENGTH = 8
GUESSES = 1000
POLICY = Policy(min_length=LENGTH)
SITUATIONS = {
    "online-throttled": "online, tries limited",
    "online": "online, no limit",
    "offline-slow-hash": "offline, slow hash",
    "offline-fast-hash": "offline, fast hash",
}


def build() -> Lesson:
    users = survey_of(POLICY)
    return Lesson(
        (_online(users), _offline(users)),
        "If your password database leaked tonight, which of those four attackers would you face?",
        (
            "Limit failed sign-ins, by account and across accounts, and add a second factor.",
            "Store passwords with a slow, salted hash such as Argon2id, scrypt or bcrypt.",
            "Refuse leaked passwords. Find those already in use with: keyaudit audit",
        ),
    )


def _online(users: Survey) -> Step:
    curve, space = users.curve(), POLICY.keyspace(LENGTH)
    share = curve.success(GUESSES)
    by_chance = Distribution.uniform(math.log2(space)).curve
    first = ", ".join(example.password for example in users.likeliest(5, 2 * LENGTH))
    return Step(
        "Online: knocking at the front door",
        (
            Paragraph(
                f"A site demands {LENGTH} characters, which allows {space:,} passwords of that "
                f"length alone. An attacker tries just {GUESSES:,} of them at each account."
            ),
        ),
        Question.nearest(
            "The share of accounts that open is nearest to:",
            math.log(share),
            {f"1 in {n:,}": -math.log(n) for n in (2, 20, 10**4, 10**9)},
        ),
        (
            Paragraph(
                f"About {percent(share)}, as estimated from public leaks. Attackers guess in "
                f"order of popularity: first leaked passwords ({first}), then words with the "
                "usual changes, and every string only as a last resort."
            ),
            attack_chart({"chosen by people": curve, f"{LENGTH} random characters": by_chance}),
        ),
    )


def _offline(users: Survey) -> Step:
    curve = users.curve()
    daily = {each: each.guesses_per_second * DAY for each in ATTACKERS}
    shares = {each: curve.success(guesses) for each, guesses in daily.items()}
    bars = (
        Bar(SITUATIONS[each.name], share, percent(share), tone=share_cell(share).tone)
        for each, share in shares.items()
    )
    rates = tuple(
        (SITUATIONS[each.name], f"{describe_count(math.log2(guesses))} guesses a day")
        for each, guesses in daily.items()
    )
    return Step(
        "Offline: the database has leaked",
        (
            Paragraph(
                "Online, the site sets the pace. With a stolen table of hashes nothing locks, "
                "and only the cost of the hash slows the attacker's graphics card."
            ),
            Facts(rates),
        ),
        Question.nearest(
            "The site used a fast hash, such as MD5. A day's guessing breaks what share?",
            max(shares.values()),
            {f"about {share:.0%}": share for share in (0.95, 0.6, 0.3, 0.1)},
        ),
        (
            Paragraph("Estimated share of accounts guessed, given one day for each:"),
            Bars(tuple(bars), maximum=1),
            Paragraph(
                "The passwords are the same in every row: only the defender's choices differ. "
                f"As a rule of thumb, a password must outlast {describe_count(ONLINE_BITS)} "
                f"guesses to be safe online, and {describe_count(OFFLINE_BITS)} offline."
            ),
        ),
    )
