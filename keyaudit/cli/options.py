"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

OUTPUT = "Output"
GATE = "Passing and failing"

FormatOption = Annotated[
    Literal["text", "json", "sarif", "junit", "html"],
    typer.Option("--format", "-f", help="The report's format.", rich_help_panel=OUTPUT),
]
# For commands that measure, and so have no findings for a CI system to show.
PlainFormatOption = Annotated[
    Literal["text", "json", "html"],
    typer.Option("--format", "-f", help="The report's format.", rich_help_panel=OUTPUT),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write the report to a file that only you can read.",
        rich_help_panel=OUTPUT,
    ),
]
ShowOption = Annotated[
    bool, typer.Option("--show", help="Put secrets in the report.", rich_help_panel=OUTPUT)
]
FailOnOption = Annotated[
    Literal["error", "warning", "note"] | None,
    typer.Option(help="The lowest severity that exits 1. Default: error.", rich_help_panel=GATE),
]
IgnoreOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RULE[:GLOB]",
        help="Silence a rule, everywhere or in matching files. Repeatable.",
        rich_help_panel=GATE,
    ),
]
ExcludeOption = Annotated[
    list[str] | None,
    typer.Option(metavar="GLOB", help="Skip matching files. Repeatable.", rich_help_panel=GATE),
]


def examples(*commands: str) -> str:
    """A help epilog that lists command lines."""
    return "**Examples**\n\n" + "\n\n".join(f"`{command}`" for command in commands)
