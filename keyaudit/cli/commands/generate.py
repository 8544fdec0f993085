import sys
from typing import Annotated

import typer

from keyaudit.cli.options import examples
from keyaudit.generate import DEFAULT_BITS, Kind, recipe

MAX_COUNT = 10_000_000

app = typer.Typer()


@app.command(
    epilog=examples(
        "keyaudit generate",
        "keyaudit generate --bits 77",
        "keyaudit generate --kind key --bits 256",
        "keyaudit generate --policy pci",
    )
)
def generate(
    kind: Annotated[
        Kind | None,
        typer.Option(help="Default: a passphrase, or a password if there is a policy."),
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
) -> None:
    """Make a random passphrase, password or key.

    The secret alone goes to standard output, and its entropy to standard error.
    """
    rules = None
    if policy is not None:
        from keyaudit.policy import Policy

        rules = Policy.resolve(policy)
    chosen = recipe(kind, bits, rules)
    sys.stdout.writelines(f"{chosen.draw()}\n" for _ in range(count))
    sys.stdout.flush()
    print(chosen, file=sys.stderr)
