import sys
from typing import Annotated, Literal

import typer

from keyaudit.cli.help import Command, examples
from keyaudit.cli.options import FORMAT, OutputOption
from keyaudit.findings import KeyauditError, Report
from keyaudit.generate import DEFAULT_BITS, Kind, recipe
from keyaudit.render import render

MAX_COUNT = 10_000_000

app = typer.Typer()


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit generate",
        "keyaudit generate --bits 77",
        "keyaudit generate --kind key --bits 256 --output service.key",
        "keyaudit generate --policy pci",
    ),
)
def generate(
    kind: Annotated[
        Kind | None,
        typer.Option(help="What to make, if not a passphrase or, with a policy, a password."),
    ] = None,
    bits: Annotated[
        float, typer.Option(metavar="N", help="The least entropy that it must have.")
    ] = DEFAULT_BITS,
    policy: Annotated[
        str | None,
        typer.Option(metavar="PRESET|FILE", help="Draw evenly from what this policy accepts."),
    ] = None,
    count: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_COUNT, help="How many to make, one a line.")
    ] = 1,
    format: Annotated[Literal["text", "json"], FORMAT] = "text",
    output: OutputOption = None,
) -> None:
    """Make a random passphrase, password or key.

    The secret alone goes to standard output, and its entropy to standard error. --output never
    replaces a file, which may hold a secret that is in use.
    """
    from keyaudit.cli.output import names_a_file, write

    if names_a_file(output) and output.is_file():
        raise KeyauditError(f"{output} exists, and may hold a secret that is in use.")
    rules = None
    if policy is not None:
        from keyaudit.policy import Policy

        rules = Policy.resolve(policy)
    chosen = recipe(kind, bits, rules)
    drawn = (chosen.draw() for _ in range(count))
    if format == "json":
        result = {"secrets": list(drawn), "bits": chosen.bits, "exact": chosen.exact}
        write([render(Report("generate", chosen.description, result), format)], output)
    else:
        write((f"{secret}\n" for secret in drawn), output)
    print(chosen, file=sys.stderr)
