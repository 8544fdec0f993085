"""Runs a child process within a time limit, and leaves nothing of it behind."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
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


def run_process(
    command: str | Sequence[str], timeout: float, request: bytes = b"", lines: float = float("inf")
) -> Finished:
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
                    done.set()
                if size >= (SPARE_OUTPUT if seen > lines else MAX_OUTPUT):
                    stopped.wait()  # Closing the pipe now would make the command fail.
                    return
        process.wait()
        done.set()

    reader = threading.Thread(target=read, daemon=True)
    reader.start()
    try:
        if done.wait(timeout):
            reader.join(GRACE_SECONDS)  # A command that is about to fail should be seen to.
        code = process.poll()
    finally:
        _stop(process)
        stopped.set()
    return Finished(b"".join(chunks), code, code is None and enough.is_set())


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
