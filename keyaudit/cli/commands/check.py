import sys
from typing import TYPE_CHECKING, Annotated

import typer

from keyaudit.cli.breach_options import PwnedApiOption, PwnedOption, PwnedUrlOption, open_corpus
from keyaudit.cli.help import Command, examples
from keyaudit.cli.options import (
    ContextOption,
    FailOnOption,
    FormatOption,
    IgnoreOption,
    OutputOption,
    PasswordBitsOption,
    PolicyOption,
    ShowOption,
)
from keyaudit.findings import KeyauditError

if TYPE_CHECKING:
    from keyaudit.estimator import Attacker

app = typer.Typer()


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit check",
        "keyaudit check 'Summer2027!' --context acme --policy nist",
        "printenv API_KEY | keyaudit check --min-bits 112 --format json",
    ),
)
def check(
    secret: Annotated[
        str | None,
        typer.Argument(
            metavar="[SECRET]",
            help="Leave it out to type or pipe it, which keeps it out of your shell's history.",
        ),
    ] = None,
    attacker: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=RATE", help="Add or change an attacker, in guesses a second."),
    ] = None,
    compare: Annotated[bool, typer.Option("--compare", help="Add zxcvbn's opinion.")] = False,
    context: ContextOption = None,
    policy: PolicyOption = None,
    min_bits: PasswordBitsOption = None,
    fail_on: FailOnOption = None,
    ignore: IgnoreOption = None,
    pwned: PwnedOption = None,
    pwned_api: PwnedApiOption = False,
    pwned_url: PwnedUrlOption = None,
    format: FormatOption = "text",
    output: OutputOption = None,
    show: ShowOption = False,
) -> None:
    """Rate one password or key, and explain the figure."""
    from keyaudit.cli.config import load_config
    from keyaudit.cli.output import emit
    from keyaudit.policy.check_report import check_report

    rules = load_config().password_policy(policy, min_bits)
    attackers = _attackers(attacker or [])
    corpus = open_corpus(pwned, pwned_api, pwned_url)
    if secret is None or secret == "-":
        secret = _read_secret()
    elif format == "text" and output is None and sys.stdout.isatty():
        show = True  # It is on this screen already.
    report = check_report(
        secret, rules, context or (), attackers=attackers, corpus=corpus, compare=compare, show=show
    )
    emit(report, format, output, fail_on, ignore, [*rules.spec.files, *filter(None, [pwned])])


def _attackers(settings: list[str]) -> list["Attacker"]:
    from keyaudit.estimator import ATTACKERS, Attacker

    attackers = {each.name: each for each in ATTACKERS}
    for setting in settings:
        name, _, rate = setting.rpartition("=")
        try:
            attackers[name or "custom"] = Attacker(name or "custom", float(rate))
        except ValueError:
            raise KeyauditError("--attacker takes a name and a positive rate: gpu=2e10.") from None
    return list(attackers.values())


def _read_secret() -> str:
    if sys.stdin.isatty():
        from getpass import getpass

        return getpass("Secret (hidden): ")
    from keyaudit.estimator import MAX_LENGTH
    from keyaudit.inputs.text import STDIN, read_text

    text = read_text(STDIN, limit=100 * MAX_LENGTH)
    if not text:
        raise KeyauditError("standard input is empty, so there is nothing to check.")
    line = text.removesuffix("\n").removesuffix("\r") if text.endswith("\n") else text
    if "\n" in line:
        raise KeyauditError("check takes one line. For a list, use keyaudit audit.")
    return line
