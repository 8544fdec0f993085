"""Where a finished report goes, and the exit code that follows from it."""

import os
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TypeGuard

import typer

from keyaudit.findings import KeyauditError, Report, Severity
from keyaudit.inputs.text import real_path
from keyaudit.render import render


def emit(
    report: Report,
    format: str,
    output: Path | None,
    fail_on: str | None = None,
    ignore: Iterable[str] | None = None,
    inputs: Iterable[str | Path] = (),
) -> NoReturn:
    """Apply `--ignore` and `--fail-on`, write the report, and exit. `inputs` are never replaced."""
    from keyaudit.cli.config import load_config

    config = load_config()
    report = report.ignoring([*config.ignore, *(ignore or ())])
    report = replace(report, fail_on=Severity(fail_on or config.fail_on))
    if format == "text" and not names_a_file(output):
        from keyaudit.render.text import render_for_terminal

        sys.stdout.write(render_for_terminal(report))
        sys.stdout.flush()
    else:
        write([render(report, format)], output, inputs)
    if format != "text" or output:
        _warn(report.unreadable)
    raise typer.Exit(2 if report.unreadable else 0 if report.passed else 1)


def write(pieces: Iterable[str], output: Path | None, inputs: Iterable[str | Path] = ()) -> None:
    """Write text as UTF-8, to `--output` or else to standard output."""
    data = (piece.encode("utf-8", "backslashreplace") for piece in pieces)
    if names_a_file(output):
        _write_private(output, data, inputs)
    else:
        sys.stdout.buffer.writelines(data)
        sys.stdout.flush()


def _write_private(path: Path, data: Iterable[bytes], inputs: Iterable[str | Path]) -> None:
    """Write a whole file or nothing, readable by its owner alone."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(b"".join(data))  # A device or a pipe cannot be replaced.
            return
        if path.exists() and any(Path(i).exists() and path.samefile(i) for i in inputs):
            raise KeyauditError(f"{path} is an input, so the report will not replace it.")
        target = real_path(path)
        descriptor, scratch = tempfile.mkstemp(dir=target.parent, prefix=".keyaudit-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(data)
            Path(scratch).replace(target)
        finally:
            Path(scratch).unlink(missing_ok=True)
    except OSError as error:
        raise KeyauditError(f"cannot write {path}: {error.strerror}.") from None


def names_a_file(output: Path | None) -> TypeGuard[Path]:
    """Standard output is never replaced: it may be a log that is being added to."""
    return output is not None and output.as_posix() not in ("-", "/dev/stdout")


def _warn(messages: Iterable[str]) -> None:
    from keyaudit.render.escape import printable

    for message in messages:
        print(f"keyaudit: {printable(message)}", file=sys.stderr)
