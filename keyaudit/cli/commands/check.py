from typing import Annotated

import typer

from keyaudit.cli.options import OutputOption, PlainFormatOption

app = typer.Typer()


@app.command()
def check(
    secret: Annotated[str, typer.Argument()],
    format: PlainFormatOption = "text",
    output: OutputOption = None,
) -> None:
    """Rate one password or key."""
    from dataclasses import asdict

    from keyaudit.blocks import Bar, Bars
    from keyaudit.cli.output import emit
    from keyaudit.estimator import estimate
    from keyaudit.findings import Report

    figures = {name: round(bits, 1) for name, bits in asdict(estimate(secret)).items()}
    bars = Bars(tuple(Bar(name, bits, f"{bits} bits") for name, bits in figures.items()))
    emit(Report("check", "keyaudit check", figures, (bars,)), format, output)
