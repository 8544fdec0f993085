"""Policy checks beside libpwquality and Django, `policy show`, and the attack curve's validation.

    python benchmarks/policy.py [--reference result_linkedin_offline.csv] [--policies FOLDER]

The reference is the LinkedIn sample of Golla and Dürmuth (CCS 2018). Nothing is fitted to it.
"""

import argparse
import random
import re
import tempfile
from pathlib import Path

import numpy as np
from harness import KEYAUDIT, LINKEDIN, SAMPLES, best_seconds, header, process_cost, row
from libpwquality import Pwquality, random_config, random_password

from keyaudit import Policy
from keyaudit.estimator.sampling import draw
from keyaudit.policy.survey import survey_of

STRICT = "minlen = 15\nminclass = 4\nmaxrepeat = 3\nmaxclassrepeat = 4\n"


def agreement(config: Path) -> None:
    rng = random.Random(2027)
    agreed = 0
    for _ in range(1000):
        config.write_bytes(random_config(rng).encode())
        ours, theirs = Policy.load(config), Pwquality(config)
        agreed += sum(
            ours.accepts(p) == theirs.accepts(p) for p in map(random_password, [rng] * 100)
        )
    row("`accepts()` agrees with libpwquality", f"{agreed:,} of 100,000", target="all")


def race(measure: str, ours, theirs, peer: str, passwords: list[str]) -> None:
    mine, other = (best_seconds(lambda f=f: list(map(f, passwords))) for f in (ours, theirs))
    count = len(passwords)
    ratio = f"{count / mine:,.0f}/s ({other / mine:.1f}x)"
    row(measure, ratio, f"{peer} {count / other:,.0f}/s", "≥ 2x")


def pwquality_speed(config: Path, passwords: list[str]) -> None:
    for name, text, count in (
        ("8 characters, no dictionary", "dictcheck = 0", len(passwords)),
        ("15 of 4 classes, no dictionary", STRICT + "dictcheck = 0", len(passwords)),
        ("stock settings, with cracklib", "minlen = 8", 1000),
    ):
        config.write_text(text)
        ours, theirs = Policy.load(config).accepts, Pwquality(config).accepts
        race(f"`accepts()`, {name}", ours, theirs, "libpwquality by ctypes", passwords[:count])


def django_speed(settings: Path, passwords: list[str]) -> None:
    import django.conf
    from django.contrib.auth.password_validation import get_password_validators, validate_password
    from django.core.exceptions import ValidationError

    django.conf.settings.configure(USE_I18N=False)
    names = ("MinimumLength", "CommonPassword", "NumericPassword")
    config = [{"NAME": f"django.contrib.auth.password_validation.{n}Validator"} for n in names]
    settings.write_text(f"AUTH_PASSWORD_VALIDATORS = {config}")
    validators = get_password_validators(config)

    def accepts(password: str) -> bool:
        try:
            validate_password(password, None, validators)
        except ValidationError:
            return False
        return True

    race(
        "`accepts()`, Django's defaults",
        Policy.load(settings).accepts,
        accepts,
        "Django",
        passwords,
    )


def show_time(strict: Path, folder: Path) -> None:
    strict.write_text(STRICT)
    seconds = process_cost([KEYAUDIT, "policy", "show", strict], 3).seconds
    row("`policy show`, 15 characters of 4 classes", f"{seconds:.2f} s", target="≤ 2 s")
    if files := sorted(folder.glob("*/*")):
        times = {
            f.parent.name: process_cost([KEYAUDIT, "policy", "show", f]).seconds for f in files
        }
        slowest = max(times, key=times.__getitem__)
        figure = (
            f"{times[slowest]:.2f} s ({slowest}); median {np.median(list(times.values())):.2f} s"
        )
        row(f"`policy show`, slowest of {len(files)} real files", figure, target="≤ 2 s")


def validation(reference: Path) -> None:
    rows = [line.split("\t") for line in reference.read_text("utf-8").split("\n")[1:]]
    accounts = [(r[0], float(r[1]), float(r[3])) for r in rows if len(r) == 6]
    for classes, name in enumerate(("1 class", "2 classes", "3 classes"), 1):
        compare_curve(accounts, classes, name, "within 10 points")
    # An eighth of the one-class accounts have 15 random digits, which no person chose.
    chosen = [account for account in accounts if not re.fullmatch("[0-9]{15}", account[0])]
    compare_curve(chosen, 1, "1 class, leaving out 15-digit accounts", "")


def compare_curve(accounts: list[tuple], classes: int, name: str, target: str) -> None:
    policy = Policy(min_length=8, min_classes=classes)
    guesses, counts = np.array([a[1:] for a in accounts if policy.accepts(a[0])]).T
    curve = survey_of(policy).curve(informed=False)
    for power in (6, 10):
        real = 100 * counts[guesses <= 10**power].sum() / counts.sum()
        ours = 100 * curve.success(10**power)
        row(
            f"guessed in 10^{power}, 8 characters of {name}",
            f"{ours:.1f}% ({ours - real:+.1f} points)",
            f"LinkedIn {real:.1f}% of {counts.sum():,.0f}",
            target,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, default=LINKEDIN)
    parser.add_argument("--policies", type=Path, default=SAMPLES / "policies")
    arguments = parser.parse_args()
    header("Policies")
    if arguments.reference.exists():
        validation(arguments.reference)
    passwords = [password for password in draw(100_000, seed=99) if password.isprintable()]
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "pwquality.conf")
        try:
            agreement(config)
            pwquality_speed(config, passwords)
        except OSError:
            row("libpwquality", "not installed")
        django_speed(Path(scratch, "settings.py"), passwords)
        show_time(config, arguments.policies)


if __name__ == "__main__":
    main()
