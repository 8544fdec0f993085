"""Secrets that a function holds from before its replay, which a forked copy cannot vary."""

import gc
import inspect
from collections.abc import Callable

from keyaudit.estimator import guess_bits

SECRET_LENGTH = 14


def holds_secret(function: Callable[[], object]) -> bool:
    """Whether a callable refers to what may be a secret key, made before the replay."""
    owner = getattr(function, "__self__", function)
    values = [*getattr(owner, "__dict__", {}).values(), *getattr(function, "args", ())]
    if inspect.isfunction(plain := getattr(function, "__func__", function)):
        values += [*(plain.__defaults__ or ()), *gc.get_referents(*plain.__closure__ or ())]
        values += map(plain.__globals__.get, plain.__code__.co_names)
    return any(map(_looks_secret, values))


def _looks_secret(value: object) -> bool:
    """Random bytes, or random text, in which symbols recur as they do not in an alphabet."""
    if not isinstance(value, str | bytes) or len(value) < SECRET_LENGTH:
        return False
    if isinstance(value, bytes) and not value.isascii():
        return True
    text = value if isinstance(value, str) else value.decode()
    return len(set(text)) < len(text) and " " not in text and guess_bits([text])[0] > 80
