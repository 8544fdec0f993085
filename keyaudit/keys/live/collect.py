"""Calls a Python function for keys."""

import time
import traceback
import uuid
from collections.abc import Callable
from pathlib import Path

from keyaudit.findings import KeyauditError

Key = str | bytes


def collect(function: Callable[[], object], count: int, seconds: float) -> list[Key]:
    """Up to `count` keys. A slow generator gives as many as the time allows."""
    deadline = time.monotonic() + seconds
    keys: list[Key] = []
    while len(keys) < count and (not keys or time.monotonic() < deadline):
        failure = None
        try:
            value = function()
        except (Exception, SystemExit) as error:
            failure = describe_failure(error)
            if failure == "TypeError":  # With no place, it arose in the call itself.
                failure += ". It is called without arguments: wrap one that needs some"
        if failure:  # Raised out here, so that the original, which may quote a key, is not linked.
            raise KeyauditError(f"the generator raised {failure}.")
        keys.append(_as_key(value))
    return keys


def describe_failure(error: BaseException) -> str:
    """The type and the place, without the message."""
    frames = traceback.extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if not frame.filename.startswith("<frozen")]
    place = f" at {Path(own[-1].filename).name}:{own[-1].lineno}" if own else ""
    return type(error).__name__ + place


def _as_key(value: object) -> Key:
    if isinstance(value, uuid.UUID | int) and not isinstance(value, bool):
        return str(value)
    if not isinstance(value, str | bytes | bytearray):
        raise KeyauditError(f"the generator returned {type(value).__name__}, not str or bytes.")
    if not value or (isinstance(value, str) and value.isspace()):
        raise KeyauditError("the generator returned an empty key.")
    return str.__str__(value) if isinstance(value, str) else bytes(value)
