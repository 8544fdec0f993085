import os
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

import typer

from keyaudit.cli.breach_options import PwnedApiOption, PwnedOption, PwnedUrlOption, open_corpus
from keyaudit.cli.help import OUTPUT, READING, Command, examples
from keyaudit.cli.options import (
    FORMAT,
    ContextOption,
    ExcludeOption,
    FailOnOption,
    IgnoreOption,
    OutputOption,
    PasswordBitsOption,
    PolicyOption,
    ShowOption,
)
from keyaudit.inputs.secrets.records import Format
from keyaudit.inputs.text import STDIN, file_size

MASTER_PASSWORD = "KEYAUDIT_KDBX_PASSWORD"

app = typer.Typer()


@app.command(
    cls=Command,
    epilog=examples(
        "keyaudit audit bitwarden_export.json",
        "keyaudit audit leak.txt.gz --policy nist",
        "keyaudit audit . --exclude '*.example' --format sarif -o audit.sarif",
        "keyaudit audit vault.kdbx --pwned pwnedpasswords.txt",
    ),
)
def audit(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, archives or folders; - is standard input."),
    ],
    read_as: Annotated[
        Format | None,
        typer.Option(
            "--as",
            metavar="KIND",
            help="Read files as this, whatever they look like.",
            rich_help_panel=READING,
        ),
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A table's password column: its name or, if there is no header, its number.",
            rich_help_panel=READING,
        ),
    ] = None,
    key_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .kdbx database's key file.", rich_help_panel=READING),
    ] = None,
    exclude: ExcludeOption = None,
    context: ContextOption = None,
    policy: PolicyOption = None,
    min_bits: PasswordBitsOption = None,
    fail_on: FailOnOption = None,
    ignore: IgnoreOption = None,
    pwned: PwnedOption = None,
    pwned_api: PwnedApiOption = False,
    pwned_url: PwnedUrlOption = None,
    format: Annotated[Literal["text", "json", "sarif", "junit", "csv", "html"], FORMAT] = "text",
    output: OutputOption = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="The most findings to list for a rule. Default: 5,000, or 100 for a leak.",
            rich_help_panel=OUTPUT,
        ),
    ] = None,
    show: ShowOption = False,
) -> None:
    """Audit vault exports, password lists and configuration files.

    The report names each secret by its place, so it is safe to share. The master password of a
    .kdbx file comes from KEYAUDIT_KDBX_PASSWORD, a hidden prompt or a pipe.
    """
    from keyaudit.audit import audit_paths
    from keyaudit.cli.config import load_config
    from keyaudit.cli.output import emit
    from keyaudit.cli.progress import progress

    config = load_config()
    rules = config.password_policy(policy, min_bits)
    sizes = [file_size(path) for path in paths]
    total = None if None in sizes else sum(filter(None, sizes))
    with ExitStack() as bar:
        report = audit_paths(
            paths,
            policy=rules,
            context=context or (),
            breaches=open_corpus(pwned, pwned_api, pwned_url),
            read_as=read_as,
            column=column,
            exclude=[*config.exclude, *(exclude or ())],
            master_password=_asker(STDIN in paths, before_prompt=bar.close),
            key_file=key_file,
            limit=limit,
            show=show,
            on_read=bar.enter_context(progress("Auditing", total)),
        )
    files = report.result["files"]
    assert isinstance(files, list)
    read = [*paths, *(file["path"] for file in files), *rules.spec.files, pwned, key_file]
    emit(report, format, output, fail_on, ignore, inputs=map(str, filter(None, read)))


def _asker(stdin_is_input: bool, before_prompt: Callable[[], None]) -> Callable[[str], str | None]:
    """A master password is never an argument, which other users of the machine could read."""
    from keyaudit.render.escape import printable

    piped: list[str] = []

    def ask(path: str) -> str | None:
        if MASTER_PASSWORD in os.environ:
            return os.environ[MASTER_PASSWORD]
        if stdin_is_input:
            return None
        if sys.stdin.isatty():
            from getpass import getpass

            before_prompt()
            return getpass(f"Master password of {printable(path)}: ")
        if line := sys.stdin.readline():
            piped.append(line.removesuffix("\n").removesuffix("\r"))
        return piped[-1] if piped else None

    return ask
