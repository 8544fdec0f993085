"""The entry point: readies the streams and signals, then loads and runs the command line."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

# Windows has no SIGHUP.
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGHUP", "SIGINT", "SIGTERM")]


def main() -> NoReturn:
    received: list[int] = []

    def interrupt(number: int, frame: object) -> NoReturn:
        """Unwind as for Ctrl-C, which stops child processes and removes unfinished files."""
        received.append(number)
        raise KeyboardInterrupt

    heeded = [each for each in STOP_SIGNALS if signal.getsignal(each) != signal.SIG_IGN]
    try:
        for each in heeded:
            signal.signal(each, interrupt)
        _ready_streams()
        _ready_runtime()
        from keyaudit.cli.main import run

        code = run(sys.argv[1:])
        _drop_unwritable_output()
        gc.freeze()  # Spares a last collection.
        for each in heeded:
            signal.signal(each, signal.SIG_DFL)
    finally:
        if received:
            os._exit(128 + received[0])  # A normal exit would wait for threads to end their jobs.
    sys.exit(code)


def _ready_runtime() -> None:
    """A command is short, makes few cycles and multiplies no large matrices."""
    gc.set_threshold(100_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _ready_streams() -> None:
    """A closed stream becomes an empty one, and what a console cannot show is spelt out."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
        elif mode == "w" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Keep Python's own last flush from failing after a closed pipe or a full disk."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
            continue
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
