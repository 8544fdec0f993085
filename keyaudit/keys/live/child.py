"""What runs in the process that `--call` starts. Its answer is JSON on standard output."""

import json
import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path

from keyaudit.findings import KeyauditError
from keyaudit.keys.live.collect import collect, describe_failure
from keyaudit.keys.live.replay import Replay, replay
from keyaudit.keys.live.sources import Script, Sources


def main(
    target: str,
    count: int,
    seconds: float,
    seed: str,
    now_ns: int,
    path: list[str],
    inverted: list[int] | None,
) -> None:
    """With `inverted`, the import and the first call run under the stand-ins too."""
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # The generator may print its keys.
    sys.path[:0] = path
    sources = Sources()
    sources.install(clock_class=False)
    startup = Script(bytes.fromhex(seed)[::-1], now_ns, inverted=range(*inverted or (0,)))
    if inverted is not None:
        sources.script = startup
        random.seed(seed)
    try:
        function = _load(target)
        keys = collect(function, count, seconds)
        sources.script = None
        found = Replay()
        with suppress(Exception):  # Code that cannot run under the stand-ins proves nothing.
            found = replay(function, sources, bytes.fromhex(seed), now_ns)
        message = {
            "keys": [key if isinstance(key, str) else [key.hex()] for key in keys],
            "replay": asdict(replace(found, startup_draws=tuple(startup.ends))),
            "place": place_of(function),
        }
    except KeyauditError as error:
        message = {"error": str(error)}
    answer.write(json.dumps(message))
    answer.flush()
    os._exit(0)  # Threads that the module started must not keep the process alive.


def place_of(function: object) -> tuple[str | None, int | None]:
    """The file and line that define a function."""
    code = getattr(function, "__code__", None)
    if not code or not Path(code.co_filename).is_file():
        return None, None
    file = Path(code.co_filename).resolve()
    shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
    return str(shown), code.co_firstlineno


def _load(target: str) -> Callable[[], object]:
    module_name, _, name = target.partition(":")
    if module_name.endswith(".py"):
        sys.path.insert(0, str(Path(module_name).parent.resolve()))
        module_name = Path(module_name).stem
    try:
        module = import_module(module_name)
    except ModuleNotFoundError as error:
        raise KeyauditError(
            f"cannot import {module_name}: there is no module {error.name}. Run keyaudit from "
            "the project's folder, installed in the project's environment."
        ) from None
    except (Exception, SystemExit) as error:
        raise KeyauditError(f"importing {module_name} raised {describe_failure(error)}.") from None
    function: object = module
    for part in name.split("."):
        function = getattr(function, part, None)
    if not callable(function):
        raise KeyauditError(f"{module_name} has no function named {name}.")
    return function


if __name__ == "__main__":
    main(**json.load(sys.stdin))
