import sys
from typing import Annotated

import typer

from keyaudit.cli.help import READING, Command, examples
from keyaudit.cli.options import (
    ExcludeOption,
    FailOnOption,
    FormatOption,
    IgnoreOption,
    KeyBitsOption,
    OutputOption,
)
from keyaudit.findings import KeyauditError

LIVE = "Running a generator"

app = typer.Typer()


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit keys tokens.txt --min-bits 128",
        "keyaudit keys sessions.csv --column token",
        "keyaudit keys --run 'node make-token.js'",
        "keyaudit keys --call app.tokens:new_api_key",
        "keyaudit keys certs/ ~/.ssh/authorized_keys --format sarif -o keys.sarif",
    ),
)
def keys(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH...]",
            help="Lists of keys, key files, or folders of key files; - is standard input.",
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The table column or JSON field with the keys. A column may be a number from 1.",
            rich_help_panel=READING,
        ),
    ] = None,
    record_size: Annotated[
        int | None,
        typer.Option(
            metavar="BYTES", min=1, help="Read raw keys of this size.", rich_help_panel=READING
        ),
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(
            metavar="CMD",
            help="A shell command that prints keys. It is run several times.",
            rich_help_panel=LIVE,
        ),
    ] = None,
    call: Annotated[
        str | None,
        typer.Option(
            metavar="MODULE:FUNCTION",
            help="A Python function that returns a key. It is sampled and replayed.",
            rich_help_panel=LIVE,
        ),
    ] = None,
    count: Annotated[
        int, typer.Option(metavar="N", min=1, help="Keys to collect.", rich_help_panel=LIVE)
    ] = 10_000,
    timeout: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="The time limit of a run.", rich_help_panel=LIVE),
    ] = 30,
    min_bits: KeyBitsOption = None,
    fail_on: FailOnOption = None,
    ignore: IgnoreOption = None,
    exclude: ExcludeOption = None,
    format: FormatOption = "text",
    output: OutputOption = None,
) -> None:
    """Audit generated keys and tokens, their generator, or key files.

    It gives an upper bound on the bits that an attacker must guess, and the evidence. The report
    never holds a key.
    """
    from keyaudit import keys as library
    from keyaudit.cli.config import load_config
    from keyaudit.cli.output import emit
    from keyaudit.cli.progress import progress

    given = sum((bool(paths), run is not None, call is not None))
    if given > 1 or (not given and sys.stdin.isatty()):
        raise KeyauditError("give one of: files, --run CMD, or --call MODULE:FUNCTION.")
    if call is not None and (column or record_size):
        raise KeyauditError("--column and --record-size are for files and --run, not for --call.")
    config = load_config()
    floors = (min_bits, config.min_key_bits, library.DEFAULT_MIN_BITS)
    floor = next(bits for bits in floors if bits is not None)
    with progress("Auditing", None):
        if call is not None:
            report = library.audit_call(call, floor, count=count, timeout=timeout)
        elif run is not None:
            report = library.audit_command(
                run, floor, count=count, timeout=timeout, column=column, record_size=record_size
            )
        else:
            skipped = [*config.exclude, *(exclude or ())]
            report = library.audit_key_paths(
                paths or ["-"], floor, column=column, record_size=record_size, exclude=skipped
            )
    emit(report, format, output, fail_on, ignore, inputs=report.files)
