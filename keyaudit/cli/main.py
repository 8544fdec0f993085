"""Loads the command that was asked for, and turns failures into exit codes."""

import pkgutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from keyaudit import __version__
from keyaudit.cli import commands
from keyaudit.cli.help import Group, examples
from keyaudit.cli.usage import describe_failure, describe_usage_error
from keyaudit.findings import KeyauditError
from keyaudit.render.escape import printable

COULD_NOT_RUN = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit code."""
    try:
        command = typer.main.get_command(_build_app(arguments))
        code = command.main(arguments or ["--help"], "keyaudit", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    except SystemExit as stop:
        # Typer and Rich answer a closed pipe with exit code 1, which here means a finding.
        if isinstance(stop.__context__, BrokenPipeError):
            return CLOSED_PIPE
        raise
    except typer.TyperException as error:
        return _fail(describe_usage_error(error))
    except KeyauditError as error:
        return _fail(str(error))
    except Exception as error:
        return _fail(describe_failure(error))
    return code if isinstance(code, int) else 0


def _fail(message: str) -> int:
    first, *rest = map(printable, message.split("\n"))
    with suppress(OSError):
        print(f"keyaudit: {first}", *rest, sep="\n", file=sys.stderr)
    return COULD_NOT_RUN


def _build_app(arguments: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        cls=Group,
        epilog=examples(
            "keyaudit check 'Summer2027!'",
            "keyaudit audit vault.csv",
            "keyaudit keys --call app.tokens:new_api_key",
            "keyaudit policy show /etc",
            "keyaudit learn",
        ),
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [arguments[0]] if arguments and arguments[0] in names else names:
        app.add_typer(import_module(f"{commands.__name__}.{name}").app)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from keyaudit.estimator import COMPILED

        print(f"keyaudit {__version__} ({'compiled' if COMPILED else 'interpreted'})")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            help="Show the version, and whether the kernels run compiled or interpreted.",
        ),
    ] = False,
) -> None:
    """How many guesses does this secret really take?

    Exit code 0 means passed, 1 a finding of severity error, and 2 could not run.
    For a command's options and examples, add --help to it.
    """
