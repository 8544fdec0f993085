from pathlib import Path
from typing import Annotated, NoReturn

import typer

from keyaudit.cli.help import GATE, OUTPUT, READING, Command, Group, examples
from keyaudit.cli.options import (
    FailOnOption,
    FormatOption,
    IgnoreOption,
    OutputOption,
)

ATTACK = "The attack"

app = typer.Typer()
group = typer.Typer(
    cls=Group,
    help="Audit a password policy from its own config file.",
    epilog=examples("keyaudit policy show /etc", "keyaudit policy compare classic nist"),
)
app.add_typer(group, name="policy")

PoliciesArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="POLICY...",
        help="A config file, a copy of /etc, PATH#NAME, or a preset: nist, nist-mfa, asvs, pci, "
        "cis, stig, cnil, entra, classic.",
    ),
]
StandardOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="Exit 1 if a clause fails: nist, asvs, pci, cis, stig, anssi, cnil.",
        rich_help_panel=GATE,
    ),
]
MfaOption = Annotated[
    bool,
    typer.Option("--mfa", help="The password is never the only factor.", rich_help_panel=GATE),
]
HashOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The hash attacked offline, such as ntlm or argon2. Default: the policy's own.",
        rich_help_panel=ATTACK,
    ),
]
RateOption = Annotated[
    float | None,
    typer.Option(
        metavar="N", help="Offline guesses a second, in place of a hash.", rich_help_panel=ATTACK
    ),
]
SampleOption = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Measure the curve on these real passwords.", rich_help_panel=ATTACK
    ),
]
ClausesOption = Annotated[
    bool,
    typer.Option(
        "--all-clauses", help="List every clause of every standard.", rich_help_panel=OUTPUT
    ),
]
NameOption = Annotated[
    str | None,
    typer.Option(
        "--name",
        metavar="NAME",
        help="Pick one policy from a file of several.",
        rich_help_panel=READING,
    ),
]


def _run(
    context: typer.Context,
    policies: PoliciesArgument,
    name: NameOption = None,
    standard: StandardOption = None,
    mfa: MfaOption = False,
    hash: HashOption = None,
    rate: RateOption = None,
    sample: SampleOption = None,
    all_clauses: ClausesOption = False,
    format: FormatOption = "text",
    output: OutputOption = None,
    fail_on: FailOnOption = None,
    ignore: IgnoreOption = None,
) -> NoReturn:
    from keyaudit.cli.output import emit
    from keyaudit.policy import Policy
    from keyaudit.policy.report import compare_policies, show_policies
    from keyaudit.policy.review import Scope

    comparing = context.info_name == "compare"
    loaded = [policy for given in policies for policy in Policy.resolve_all(given, name)]
    all_clauses = all_clauses or (format == "html" and not comparing)
    scope = Scope(standard or (), mfa, hash, rate, sample, all_clauses)
    report = (compare_policies if comparing else show_policies)(loaded, scope)
    inputs = [*(path for policy in loaded for path in policy.spec.files), *filter(None, [sample])]
    emit(report, format, output, fail_on, ignore, inputs)


group.command(
    "show",
    cls=Command,
    help="What a policy really enforces, how soon its users get guessed, and which standards it "
    "meets.\n\nReads pwquality, PAM, faillock and login.defs; Windows templates and command "
    "output; AWS IAM and Cognito; Keycloak; Okta; Django settings; Apple password rules; and "
    "keyaudit's own TOML.",
    epilog=examples(
        "keyaudit policy show /etc",
        "keyaudit policy show secpol.inf --standard pci",
        "keyaudit policy show realm.json --format html --output report.html",
    ),
)(_run)
group.command(
    "compare",
    cls=Command,
    help="Put policies side by side, with their attack curves on one plot.",
    epilog=examples(
        "keyaudit policy compare pwquality.conf nist",
        "keyaudit policy compare classic pci nist --hash ntlm",
    ),
)(_run)
