"""Runs child processes within a time limit, and leaves nothing of them behind."""

import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from io import BufferedReader
from typing import cast

from keyaudit.inputs.limits import MEBIBYTE

MAX_OUTPUT = 256 * MEBIBYTE
SPARE_OUTPUT = 16 * MEBIBYTE  # Read on past the lines that are wanted, as JSON must be whole.
GRACE_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Finished:
    output: bytes = field(repr=False)
    code: int | None  # None if it had to be stopped.
    cut_short: bool  # It was stopped because it had given enough.


def run_processes(
    command: str | Sequence[str], timeout: float, requests: Iterable[bytes], lines: float = math.inf
) -> list[Finished]:
    """One process a request, all at once. This thread waits for them, so Ctrl-C stops them all."""
    with ExitStack() as running:
        waits = [running.enter_context(_started(command, each, lines)) for each in requests]
        deadline = time.monotonic() + timeout
        return [wait(deadline) for wait in waits]


@contextmanager
def _started(
    command: str | Sequence[str], request: bytes, lines: float
) -> Iterator[Callable[[float], Finished]]:
    """A string goes to the shell. Standard error is dropped, because it may hold a key."""
    process = subprocess.Popen(
        command,
        shell=isinstance(command, str),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    chunks: list[bytes] = []
    enough, done, stopped = threading.Event(), threading.Event(), threading.Event()
    done_at: list[float] = []

    def finish() -> None:
        done_at.append(time.monotonic())
        done.set()

    def read() -> None:
        assert process.stdin
        with suppress(OSError), process.stdin:
            process.stdin.write(request)
        size = seen = 0
        with cast(BufferedReader, process.stdout) as output:
            while chunk := output.read1():
                chunks.append(chunk)
                size, seen = size + len(chunk), seen + chunk.count(b"\n")
                if seen > lines or size >= MAX_OUTPUT:
                    enough.set()
                    finish()
                if size >= (SPARE_OUTPUT if seen > lines else MAX_OUTPUT):
                    stopped.wait()  # Closing the pipe now would make the command fail.
                    return
        process.wait()
        finish()

    def wait(deadline: float) -> Finished:
        if done.wait(deadline - time.monotonic()):
            # A command that is about to fail should be seen to.
            reader.join(done_at[0] + GRACE_SECONDS - time.monotonic())
        code = process.poll()
        return Finished(b"".join(chunks), code, code is None and enough.is_set())

    reader = threading.Thread(target=read, daemon=True)
    try:
        reader.start()
        yield wait
    finally:
        _stop(process)
        stopped.set()


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:  # `kill` would stop the shell and leave its children.
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
