"""Watches a Python function from other processes, so that no stand-in ever reaches this one."""

import json
import os
import secrets
import select
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any

from keyaudit.findings import KeyauditError, Location
from keyaudit.keys.live.collect import Key
from keyaudit.keys.live.processes import Finished, run_processes
from keyaudit.keys.live.replay import Replay, replay
from keyaudit.keys.live.sources import Sources

SAMPLING_SHARE = 1 / 3  # Of the time limit.
STARTUP_PARTS = 6  # Each costs a process.


@dataclass(frozen=True, slots=True)
class Run:
    keys: list[Key] = field(repr=False)
    replay: Replay
    place: Location


@dataclass(frozen=True, slots=True)
class Importer:
    """Imports `MODULE:FUNCTION` in fresh processes, which all replay with the same sources."""

    target: str
    path: list[str]
    timeout: float
    seed: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)
    now_ns: int = field(default_factory=time.time_ns)

    def runs(self, count: int) -> list[Run]:
        """Two at once, so that a seed from the clock is the same in both."""
        return self._run(count, [None, None])

    def startup_bits(self, runs: list[Run]) -> int | None:
        """The secure bits, drawn before the call, on which its key rests. None if unknown."""
        first, second = (run.replay.digest for run in runs)
        if not first or first == second:
            return 0 if first else None
        try:
            base, again = self._scripted([range(0), range(0)])
            if not base.digest or base.digest != again.digest:
                return None
            ends = [0, *base.startup_draws]
            edges = sorted({*ends[:: len(ends) // STARTUP_PARTS + 1], ends[-1]})
            parts = [range(*pair) for pair in pairwise(edges)]
            changed = zip(parts, self._scripted(parts), strict=True)
            return 8 * sum(len(part) for part, found in changed if found.digest != base.digest)
        except KeyauditError:
            return None

    def _scripted(self, parts: list[range]) -> Iterator[Replay]:
        for first in range(0, len(parts), 2):
            pair = [(part.start, part.stop) for part in parts[first : first + 2]]
            yield from (run.replay for run in self._run(1, pair))

    def _run(self, count: int, inversions: Sequence[tuple[int, int] | None]) -> list[Run]:
        shared = asdict(self) | {"count": count, "seconds": self.timeout * SAMPLING_SHARE}
        del shared["timeout"]
        requests = [json.dumps(shared | {"inverted": each}).encode() for each in inversions]
        command = [sys.executable, "-P", "-m", "keyaudit.keys.live.child"]
        return [self._read(result) for result in run_processes(command, self.timeout, requests)]

    def _read(self, result: Finished) -> Run:
        if result.code is None:
            limit = f"{self.timeout:g} seconds"
            raise KeyauditError(f"{self.target} did not finish in {limit}. See --timeout.")
        if result.code or not result.output:
            raise KeyauditError(f"{self.target} ended its process with exit code {result.code}.")
        answer = json.loads(result.output)
        if "error" in answer:
            raise KeyauditError(answer["error"])
        keys = [key if isinstance(key, str) else bytes.fromhex(key[0]) for key in answer["keys"]]
        file, line = answer["place"]
        return Run(keys, _replay_from(answer["replay"]), Location(file, line, self.target))


def forked_replay(function: Callable[[], object], timeout: float) -> Replay:
    """Replay any callable in a copy of this process. Without `fork`, nothing is proved."""
    if sys.platform == "win32":
        return Replay()
    reader, writer = os.pipe()
    with warnings.catch_warnings():
        # A lock held by another thread may stall the copy, which the time limit covers.
        warnings.simplefilter("ignore", DeprecationWarning)
        child = os.fork()
    if not child:
        try:
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            found = replay(function, Sources(), secrets.token_bytes(32), time.time_ns())
            os.write(writer, json.dumps(asdict(found)).encode())
        finally:
            os._exit(0)
    os.close(writer)
    try:
        answer = os.read(reader, 4096) if select.select([reader], [], [], timeout)[0] else b""
    finally:
        os.close(reader)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    return _replay_from(json.loads(answer)) if answer else Replay()


def _replay_from(fields: dict[str, Any]) -> Replay:
    return Replay(**{**fields, "sources": tuple(fields["sources"])})
