"""Runs child processes within a time limit, and leaves nothing of them behind."""

import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from io import BufferedReader
from typing import cast

from keyaudit.inputs.limits import MAX_COMMAND_OUTPUT_BYTES, MEBIBYTE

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
    """One process a request, all at once. A command that is a string goes to the shell."""
    children = [_Child(command, request, lines) for request in requests]
    deadline = time.monotonic() + timeout
    with ExitStack() as running:
        for child in children:
            running.callback(child.stop)
            child.start()
        return [child.wait(deadline) for child in children]


class _Child(threading.Thread):
    """Starts a process and reads it. Ctrl-C cannot reach a thread, and lose a half-started one."""

    def __init__(self, command: str | Sequence[str], request: bytes, lines: float) -> None:
        super().__init__(daemon=True)
        self._command, self._request, self._lines = command, request, lines
        self._process: Future[subprocess.Popen[bytes]] = Future()
        self._chunks: list[bytes] = []
        self._enough_at: float | None = None
        self._done, self._killed = threading.Event(), threading.Event()

    def run(self) -> None:
        if not self._process.set_running_or_notify_cancel():
            return
        try:
            process = subprocess.Popen(
                self._command,
                shell=isinstance(self._command, str),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # It may hold a key.
                start_new_session=True,
            )
        except Exception as error:
            self._process.set_exception(error)
            return
        self._process.set_result(process)
        self._read(process)

    def _read(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin
        with suppress(OSError), process.stdin:
            process.stdin.write(self._request)
        size = seen = 0
        with cast(BufferedReader, process.stdout) as output:
            while chunk := output.read1():
                self._chunks.append(chunk)
                size, seen = size + len(chunk), seen + chunk.count(b"\n")
                most = SPARE_OUTPUT if seen > self._lines else MAX_COMMAND_OUTPUT_BYTES
                if self._enough_at is None and (seen > self._lines or size >= most):
                    self._enough_at = time.monotonic()
                    self._done.set()
                if size >= most:
                    self._killed.wait()  # Closing the pipe now would make the command fail.
                    return
        process.wait()
        self._done.set()

    def wait(self, deadline: float) -> Finished:
        process = self._process.result()
        self._done.wait(deadline - time.monotonic())
        if self._enough_at is not None:  # A command that is about to fail should be seen to.
            self.join(self._enough_at + GRACE_SECONDS - time.monotonic())
        code = process.poll()
        return Finished(b"".join(self._chunks), code, code is None and self._enough_at is not None)

    def stop(self) -> None:
        if not self._process.cancel() and not self._process.exception():
            _kill(self._process.result())
        self._killed.set()


def _kill(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        if process.poll() is None:  # `kill` would stop the shell and leave its children.
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
