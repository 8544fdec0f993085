"""Collects keys from a command in any language."""

import time

from keyaudit.findings import KeyauditError
from keyaudit.keys.keyfiles.recognise import holds_keys
from keyaudit.keys.live.processes import Finished, run_processes
from keyaudit.keys.samples.reader import Selection, read_tokens

# Of three runs that start within a second, two see the same second on the clock.
AT_ONCE = 3
MAX_RUNS = 300
RERUN_SECONDS = 2.0
SHELL_CAUSES = {126: " (it cannot be executed)", 127: " (it was not found)"}


def command_runs(command: str, count: int, timeout: float, selection: Selection) -> list[list[str]]:
    """The keys of each run. A command that prints few is run again, for a short while."""
    runs: list[list[str]] = []
    deadline = time.monotonic() + min(RERUN_SECONDS, timeout)
    # Raw bytes hold a line end in every 256 or so.
    lines = 100 + 2 * count * max(1, (selection.record_size or 0) // 128)
    while not runs or (
        sum(map(len, runs)) < count and len(runs) < MAX_RUNS and time.monotonic() < deadline
    ):
        results = run_processes(command, timeout, [b""] * AT_ONCE, lines)
        runs += [_keys(result, timeout, selection, lines)[:count] for result in results]
    return runs


def _keys(result: Finished, timeout: float, selection: Selection, lines: int) -> list[str]:
    output = result.output
    if result.code is None and not result.cut_short:
        raise KeyauditError(f"the command did not finish in {timeout:g} seconds. See --timeout.")
    if result.code:
        raise KeyauditError(
            f"the command failed with exit code {result.code}{SHELL_CAUSES.get(result.code, '')}. "
            "Its messages are hidden, as they may hold a key: run it yourself to see them."
        )
    if not (selection.record_size or selection.column) and holds_keys(output):
        raise KeyauditError("the command prints a key file. Pipe it into `keyaudit keys` instead.")
    if result.cut_short and (size := selection.record_size):
        output = output[: min(lines, len(output) // size) * size]
    elif result.cut_short:
        output = b"\n".join(output.split(b"\n", lines)[:-1])
    return list(read_tokens(output, "the command's output", selection).keys)
