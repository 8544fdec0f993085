from typing import Annotated, Literal

import typer

from keyaudit.cli.help import GATE, READING, Command, examples
from keyaudit.cli.options import FailOnOption, FormatOption, IgnoreOption, OutputOption

FURTHER = "Further tests"

app = typer.Typer()


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit source noise.bin --bits 8",
        "keyaudit source ring.bin --bits 1 --layout packed --min-entropy 0.7",
        "keyaudit source capture.csv --bits 8 --column adc",
        "keyaudit source noise.bin --bits 4 --iid --restart restarts.bin",
        "keyaudit source noise.bin --bits 8 --conditioner sha-256 --block 128",
    ),
)
def source(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Raw samples; - is standard input.")],
    bits: Annotated[
        int,
        typer.Option(
            metavar="N",
            help="The width of a sample, from 1 to 8. Required.",
            rich_help_panel=READING,
        ),
    ],
    layout: Annotated[
        Literal["auto", "raw", "packed", "packed-lsb", "numbers", "hex"],
        typer.Option(
            help="How samples are stored: raw is one a byte, packed has the highest bit first, "
            "and auto tells raw from numbers.",
            rich_help_panel=READING,
        ),
    ] = "auto",
    column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A table's column of samples, by name or number.",
            rich_help_panel=READING,
        ),
    ] = None,
    truncate: Annotated[
        bool,
        typer.Option(
            "--truncate",
            help="Assess only the first 1,000,000 bits of the bit string.",
            rich_help_panel=READING,
        ),
    ] = False,
    iid: Annotated[
        bool,
        typer.Option(
            "--iid",
            help="Test that the samples are independent and identically distributed, and if so "
            "use that track.",
            rich_help_panel=FURTHER,
        ),
    ] = False,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Seeds the shuffles of --iid.", rich_help_panel=FURTHER)
    ] = 0,
    restart: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help="Run the restart test on 1,000 samples from each of 1,000 restarts.",
            rich_help_panel=FURTHER,
        ),
    ] = None,
    conditioner: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Give the entropy after a vetted function, such as sha-256 or aes-cmac.",
            rich_help_panel=FURTHER,
        ),
    ] = None,
    block: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="The samples in each call of the conditioner. Default: enough for full entropy.",
            rich_help_panel=FURTHER,
        ),
    ] = None,
    min_entropy: Annotated[
        float | None,
        typer.Option(
            metavar="BITS", help="Fail under this many bits a sample.", rich_help_panel=GATE
        ),
    ] = None,
    fail_on: FailOnOption = None,
    ignore: IgnoreOption = None,
    format: FormatOption = "text",
    output: OutputOption = None,
) -> None:
    """Estimate a raw noise source's min-entropy by NIST SP 800-90B.

    This is no certification. Hashed output and tokens always look perfect to it: audit those with
    `keyaudit keys`.
    """
    from keyaudit.cli.config import load_config
    from keyaudit.cli.output import emit
    from keyaudit.cli.progress import progress
    from keyaudit.inputs.text import source_name
    from keyaudit.noise import assess_source, source_report

    with progress("Assessing", None):
        result = assess_source(
            file,
            bits,
            min_entropy=load_config().min_entropy if min_entropy is None else min_entropy,
            layout=layout,
            column=column,
            truncate=truncate,
            iid=iid,
            seed=seed,
            restart=restart,
            conditioner=conditioner,
            block=block,
        )
    report = source_report(result, source_name(file))
    emit(report, format, output, fail_on, ignore, inputs=[file, restart or file])
