"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from keyaudit.cli.help import GATE, OUTPUT, READING
from keyaudit.findings import checked_pattern
from keyaudit.rule_ids import RULE_IDS

FORMAT = typer.Option("--format", "-f", help="The report's format.", rich_help_panel=OUTPUT)
FormatOption = Annotated[Literal["text", "json", "sarif", "junit", "html"], FORMAT]
# For commands that measure, and so have no findings for a CI system to show.
PlainFormatOption = Annotated[Literal["text", "json", "html"], FORMAT]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write to a file that only you can read.",
        rich_help_panel=OUTPUT,
    ),
]
ShowOption = Annotated[
    bool, typer.Option("--show", help="Put secrets in the report.", rich_help_panel=OUTPUT)
]
FailOnOption = Annotated[
    Literal["error", "warning", "note"] | None,
    typer.Option(
        metavar="SEVERITY",
        help="The lowest severity that exits 1, if not error.",
        rich_help_panel=GATE,
    ),
]
IgnoreOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RULE[:GLOB]",
        help="Silence a rule, everywhere or in matching files.",
        rich_help_panel=GATE,
        # A slip is refused before the work, which may take minutes.
        callback=lambda patterns: [checked_pattern(pattern) for pattern in patterns or ()],
        autocompletion=lambda: RULE_IDS,
    ),
]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Skip matching files.", rich_help_panel=READING),
]

# For commands that rate passwords.
ContextOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="WORD",
        help="A name, site or company that an attacker knows.",
        rich_help_panel=GATE,
    ),
]
PolicyOption = Annotated[
    str | None,
    typer.Option(
        metavar="PRESET|FILE", help="Also apply this password policy.", rich_help_panel=GATE
    ),
]


def min_bits_option(default: str) -> object:
    return typer.Option(
        metavar="BITS",
        min=0,
        help=f"Fail under 2^BITS guesses. Default: {default}.",
        rich_help_panel=GATE,
    )


PasswordBitsOption = Annotated[
    float | None, min_bits_option("the policy's floor, or 46.5, which is 10^14")
]
KeyBitsOption = Annotated[float | None, min_bits_option("112")]
