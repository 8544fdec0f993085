import os
import re
import sys
from typing import Annotated, Literal

import typer

from keyaudit.cli.help import OUTPUT, Command, examples
from keyaudit.cli.options import OutputOption, PlainFormatOption
from keyaudit.findings import KeyauditError, Report

app = typer.Typer()

Unit = Literal["bits", "nats", "bans"]

WHAT = "What to measure"
PATH_LIKE = re.compile(r"\S*[/\\]\S*|.*\w\.[A-Za-z]\w{0,5}")
NUMBER_LIST = re.compile(r"(?i)(?:[-+\d.,;e%/\s()\[\]]|nan|inf)*")


def _option(metavar: str, help: str, min: int | None = None) -> object:
    return typer.Option(metavar=metavar, help=help, min=min, rich_help_panel=WHAT)


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit entropy --key-bits 128 --bias 0.6",
        "keyaudit entropy --probabilities 0.5,0.1,0.1,0.1,0.1,0.1",
        "sort pins.txt | uniq -c | keyaudit entropy --counts -",
        "keyaudit entropy firmware.bin",
        "keyaudit entropy --text hello",
    ),
)
def entropy(
    subject: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE_OR_TEXT]", help="A file, or else a text; - is standard input."
        ),
    ] = None,
    text: Annotated[str | None, _option("STRING", "A text, by its characters.")] = None,
    file: Annotated[str | None, _option("PATH", "A file of any size, by its bytes.")] = None,
    counts: Annotated[
        str | None, _option("TABLE", "A frequency table, uniq -c output, or a list like 342,549.")
    ] = None,
    column: Annotated[
        str | None, _option("NAME", "The table's column of counts, by name or number.")
    ] = None,
    grouped: Annotated[
        bool,
        typer.Option(
            "--grouped",
            help="Each row is a count, then the number of outcomes that have it.",
            rich_help_panel=WHAT,
        ),
    ] = False,
    probabilities: Annotated[
        str | None, _option("LIST", "Probabilities that sum to 1, like 0.7,0.3 or 1/3,2/3.")
    ] = None,
    key_bits: Annotated[int | None, _option("N", "A key of N independent bits.", min=1)] = None,
    bias: Annotated[
        float | None, _option("P", "The chance that each key bit is 1. Default: 0.5.")
    ] = None,
    unit: Annotated[
        Unit, typer.Option(help="The unit of the entropies shown.", rich_help_panel=OUTPUT)
    ] = "bits",
    format: PlainFormatOption = "text",
    output: OutputOption = None,
) -> None:
    """Measure a text, a file or a distribution, and see how far Shannon entropy misleads."""
    from keyaudit.cli.output import emit
    from keyaudit.measures import entropy_report as reports

    words = subject or []
    if probabilities is not None:
        probabilities, words = " ".join([probabilities, *words]), []
    elif counts is not None and words and NUMBER_LIST.fullmatch(counts):
        counts, words = " ".join([counts, *words]), []
    if bias is not None and key_bits is None:
        raise KeyauditError("--bias needs --key-bits.")
    if (column or grouped) and counts is None:
        raise KeyauditError("--column and --grouped need --counts.")
    given = len(words) + sum(x is not None for x in (text, file, counts, probabilities, key_bits))
    if given > 1 or (not given and sys.stdin.isatty()):
        raise KeyauditError(
            "give one file, one quoted text, --counts, --probabilities or --key-bits."
        )
    if words:
        file, text = _file_or_text(words[0])

    if key_bits is not None:
        report = reports.key_report(key_bits, 0.5 if bias is None else bias, unit)
    elif probabilities is not None:
        from keyaudit.inputs.frequencies import parse_weights

        report = reports.probabilities_report(parse_weights(probabilities, "probabilities"), unit)
    elif counts is not None:
        report = _counts_report(counts, column, grouped, unit)
    elif text is not None:
        report = reports.text_report(text, unit)
    else:
        report = _file_report("-" if file is None else file, unit)
    emit(report, format, output, inputs=[p for p in (file, counts) if p and os.path.lexists(p)])


def _file_or_text(word: str) -> tuple[str | None, str | None]:
    """A mistyped path must not be measured as a text, and a text must not be echoed."""
    if word == "-" or os.path.lexists(word):
        return word, None
    if PATH_LIKE.fullmatch(word):
        raise KeyauditError("there is no such file. To measure those characters, pass --text.")
    return None, word


def _counts_report(counts: str, column: str | None, grouped: bool, unit: Unit) -> Report:
    from keyaudit.inputs.frequencies import parse_weights, read_frequencies
    from keyaudit.inputs.text import source_name
    from keyaudit.measures.entropy_report import counts_report

    if counts != "-" and NUMBER_LIST.fullmatch(counts) and not os.path.lexists(counts):
        weights = parse_weights(counts, "counts")
        return counts_report(weights, [1] * len(weights), f"{len(weights):,} counts", unit)
    table = read_frequencies(counts, column, grouped)
    subject = f"{source_name(counts)}, with {table.reading}"
    return counts_report(table.counts, table.outcomes, subject, unit)


def _file_report(path: str, unit: Unit) -> Report:
    from keyaudit.cli.progress import progress
    from keyaudit.inputs.text import file_size
    from keyaudit.measures.entropy_report import file_report

    with progress("Reading", file_size(path)) as advance:
        return file_report(path, unit, advance)
