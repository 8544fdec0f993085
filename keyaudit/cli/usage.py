"""Error messages in our own words, because Typer's and Python's quote input that may be secret."""

import traceback
from pathlib import Path

from typer import TyperException
from typer._click.exceptions import BadOptionUsage, BadParameter, MissingParameter, NoSuchOption


def describe_usage_error(error: TyperException) -> str:
    context = getattr(error, "ctx", None)
    command = context.command_path if context else "keyaudit"
    return f"{_cause(error, context)}\nSee '{command} --help'."


def _cause(error: TyperException, context: object) -> str:
    if isinstance(error, BadParameter) and error.param:
        problem = "is required" if isinstance(error, MissingParameter) else _expected(error.message)
        return f"{error.param.get_error_hint()} {problem}."
    if isinstance(error, NoSuchOption):
        close = " or ".join(sorted(error.possibilities or ()))
        hint = f"Did you mean {close}?" if close else "Put -- before a value that starts with -."
        return f"unknown option. {hint}"
    if isinstance(error, BadOptionUsage):
        return error.message
    if names := getattr(getattr(context, "command", None), "commands", None):
        return f"expected one of the commands {', '.join(names)}."
    return "too many arguments. Quote a value that holds spaces."


def _expected(message: str) -> str:
    """Keep the part of Typer's message that names what was expected, and not what was given."""
    _, found, choices = message.rpartition(" is not one of ")
    if found:
        return f"should be one of {choices.rstrip('.')}"
    if message.endswith("is not readable."):
        return "names a file that you have no permission to read"
    if message.startswith("Input should"):
        return message.removeprefix("Input ").partition(", unable")[0]
    return "has a value that cannot be used"


def describe_failure(error: Exception) -> str:
    """What the system refused, or else the error's type and place, without its message."""
    if isinstance(error, MemoryError):
        return "there is not enough memory for this input."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return f"internal error ({type(error).__name__} at {place}). Please report it."
