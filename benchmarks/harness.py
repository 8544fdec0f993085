"""What every benchmark shares: timing, running a whole process, and printing a row."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

KEYAUDIT = str(Path(sys.executable).with_name("keyaudit"))
# A folder of other people's files: passwords/ and policies/. Rows that need one are left out.
SAMPLES = Path(os.environ.get("KEYAUDIT_SAMPLES", "samples"))
LINKEDIN = SAMPLES / "passwords/result_linkedin_offline.csv"


def best_seconds(job: Callable[[], object], repeat: int = 3) -> float:
    """The shortest wall-clock time of several runs."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass(frozen=True)
class ProcessCost:
    seconds: float
    megabytes: float


def process_cost(command: Sequence[str | Path], repeat: int = 1) -> ProcessCost:
    """Best wall-clock time and peak memory of a command. A finding is no failure."""
    costs = []
    for _ in range(repeat):
        launch = [sys.executable, "-S", __file__, *map(str, command)]
        ran = subprocess.run(launch, capture_output=True, text=True)
        if ran.returncode:
            sys.exit(ran.stderr)
        costs.append(ProcessCost(*map(float, ran.stdout.split())))
    return min(costs, key=lambda cost: cost.seconds)


def peer_command(job: str) -> list[str]:
    """Runs a job of peers.py on the file that is added to it."""
    return [sys.executable, "-W", "ignore", str(Path(__file__).with_name("peers.py")), job]


def row(measure: str, ours: str, peer: str = "", target: str = "") -> None:
    """Print one line of a Markdown table."""
    print(f"| {measure} | {ours} | {peer} | {target} |", flush=True)


def header(title: str) -> None:
    print(f"\n## {title}\n")
    row("measure", "keyaudit", "peer", "target")
    row("---", "---", "---", "---")


def _launch(command: Sequence[str]) -> None:
    """Run from a small process, because a child's peak memory starts at its parent's."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    expected = (0, 1) if Path(command[0]).name == "keyaudit" else (0,)
    if os.waitstatus_to_exitcode(status) not in expected:
        sys.exit(f"{command[0]} failed")
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    print(time.perf_counter() - start, usage.ru_maxrss * bytes_per_unit / 1e6)


if __name__ == "__main__":
    _launch(sys.argv[1:])
