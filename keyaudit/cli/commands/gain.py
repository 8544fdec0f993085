from pathlib import Path
from typing import Annotated

import typer

from keyaudit.cli.help import READING, Command, examples
from keyaudit.cli.options import (
    FailOnOption,
    FormatOption,
    IgnoreOption,
    OutputOption,
    ShowOption,
)

app = typer.Typer()


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit gain staff.xlsx --target weak_password --tree",
        "keyaudit gain tokens.csv --target token --prefix 2 --fail-on warning",
    ),
)
def gain(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE", help="A CSV, TSV or xlsx file; - is standard input.")
    ],
    target: Annotated[
        str,
        typer.Option("--target", "-t", metavar="COLUMN", help="The column to predict. Required."),
    ],
    prefix: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Predict only the target's first N characters."),
    ] = None,
    tree: Annotated[bool, typer.Option("--tree", help="Draw the ID3 decision tree.")] = False,
    depth: Annotated[
        int, typer.Option(min=1, max=32, metavar="N", help="The most levels in the tree.")
    ] = 4,
    sheet: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A workbook's sheet. Default: the one with the target.",
            rich_help_panel=READING,
        ),
    ] = None,
    format: FormatOption = "text",
    output: OutputOption = None,
    show: ShowOption = False,
    fail_on: FailOnOption = None,
    ignore: IgnoreOption = None,
) -> None:
    """Rank a table's columns by what they give away about one of them."""
    from keyaudit.cli.output import emit
    from keyaudit.measures.gain.report import gain_report

    levels = depth if tree else 0
    report = gain_report(table, target, prefix=prefix, tree_depth=levels, show=show, sheet=sheet)
    emit(report, format, output, fail_on, ignore, inputs=[table])
