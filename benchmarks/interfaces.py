"""Every feature through the library and the command, in each format, small and large.

    python benchmarks/interfaces.py [--seed N] [WORD]

Inputs are new on each run unless a seed is given. A word picks the jobs whose names hold it.
"""

import argparse
import secrets
import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import workloads
from harness import KEYAUDIT, best_seconds, peer_command, process_cost

from keyaudit import Policy, assess_source, audit_paths, estimate
from keyaudit.generate import recipe
from keyaudit.keys import audit_call, audit_command, audit_key_paths
from keyaudit.learn import COURSE
from keyaudit.learn.terminal import transcript
from keyaudit.measures import entropy_report
from keyaudit.measures.gain.report import gain_report
from keyaudit.policy.report import compare_policies, show_policies
from keyaudit.render import FORMATS

PLAIN = ("text", "json", "html")
FINDINGS = (*PLAIN, "sarif", "junit")
SLOW_SECONDS = 1.5  # A job that takes longer is timed once.
PRINT_KEYS = "import secrets; print(*(secrets.token_hex(16) for _ in range({size})), sep=chr(10))"


@dataclass(frozen=True)
class Peer:
    name: str
    command: Sequence[str]
    installed: bool = True


def script(name: str, job: str, installed: bool = True) -> Peer:
    return Peer(name, peer_command(job), installed)


@dataclass(frozen=True)
class Job:
    """In `name` and `arguments`, {size} is one of `sizes` and {path} the file that `write` made."""

    name: str
    sizes: tuple[int, int]
    arguments: Sequence[str]
    library: Callable[[Path, int], object]
    write: Callable[[Path, int, int], None] | None = None
    file: str = "input.txt"
    formats: Sequence[str] = FINDINGS
    peer: Peer | None = None


def counts_report(path: Path) -> object:
    from keyaudit.inputs.frequencies import read_frequencies

    table = read_frequencies(str(path), None, False)
    return entropy_report.counts_report(table.counts, table.outcomes, "counts", "bits")


def generated(count: int) -> list[str]:
    chosen = recipe()
    return [chosen.draw() for _ in range(count)]


JOBS = [
    Job(
        "check, {size:,} characters",
        (12, 10_000),
        ["check", "{text}"],
        lambda path, _: estimate(path.read_text("utf-8")[:-1]).explain(),
        workloads.secret,
        peer=script("Python zxcvbn", "zxcvbn"),
    ),
    Job(
        "audit, list of {size:,}",
        (100, 1_000_000),
        ["audit", "{path}"],
        lambda path, _: audit_paths(path),
        workloads.password_list,
        formats=FORMATS,
        peer=script("libzxcvbn", "libzxcvbn_list"),
    ),
    Job(
        "audit --policy, list of {size:,}",
        (100, 1_000_000),
        ["audit", "{path}", "--policy", "pci"],
        lambda path, _: audit_paths(path, policy="pci"),
        workloads.password_list,
        formats=FORMATS,
        peer=script("libzxcvbn", "libzxcvbn_list"),
    ),
    Job(
        "audit, vault of {size:,}",
        (100, 20_000),
        ["audit", "{path}"],
        lambda path, _: audit_paths(path),
        workloads.bitwarden_export,
        "vault.json",
        FORMATS,
        script("libzxcvbn", "libzxcvbn_vault"),
    ),
    Job(
        "audit, .env of {size:,}",
        (20, 10_000),
        ["audit", "{path}"],
        lambda path, _: audit_paths(path),
        workloads.dotenv,
        ".env",
        FORMATS,
    ),
    Job(
        "keys, {size:,} tokens",
        (100, 100_000),
        ["keys", "{path}"],
        lambda path, _: audit_key_paths([path]),
        workloads.sound_tokens,
    ),
    Job(
        "keys, {size:,} public keys",
        (5, 500),
        ["keys", "{path}"],
        lambda path, _: audit_key_paths([path]),
        workloads.authorized_keys,
        "authorized_keys",
    ),
    Job(
        "keys --call, {size:,}",
        (100, 10_000),
        ["keys", "--call", "secrets:token_hex", "--count", "{size}"],
        lambda _, size: audit_call("secrets:token_hex", count=size),
    ),
    Job(
        "keys --run, {size:,}",
        (100, 10_000),
        ["keys", "--run", f'"{sys.executable}" -c "{PRINT_KEYS}"', "--count", "{size}"],
        lambda _, n: audit_command(f'"{sys.executable}" -c "{PRINT_KEYS.format(size=n)}"', count=n),
    ),
    Job(
        "policy show, {size} characters",
        (8, 20),
        ["policy", "show", "{path}"],
        lambda path, _: show_policies(Policy.load_all(path)),
        workloads.pwquality,
        "pwquality.conf",
    ),
    Job(
        "policy compare, {size} characters with nist",
        (8, 20),
        ["policy", "compare", "{path}", "nist"],
        lambda path, _: compare_policies([Policy.load(path), Policy.preset("nist")]),
        workloads.pwquality,
        "pwquality.conf",
    ),
    Job(
        "entropy, {size:,} bytes",
        (1000, 300_000_000),
        ["entropy", "{path}"],
        lambda path, _: entropy_report.file_report(str(path), "bits"),
        workloads.skewed_bytes,
        formats=PLAIN,
        peer=Peer("ent", ["ent"], bool(shutil.which("ent"))),
    ),
    Job(
        "entropy --counts, {size:,} rows",
        (100, 1_000_000),
        ["entropy", "--counts", "{path}"],
        lambda path, _: counts_report(path),
        workloads.counts,
        "counts.csv",
        PLAIN,
        script("scipy", "scipy"),
    ),
    Job(
        "entropy --key-bits {size:,}",
        (128, 1_000_000),
        ["entropy", "--key-bits", "{size}", "--bias", "0.53"],
        lambda _, size: entropy_report.key_report(size, 0.53, "bits"),
        formats=PLAIN,
    ),
    Job(
        "gain, {size:,} rows",
        (200, 500_000),
        ["gain", "{path}", "--target", "reset"],
        lambda path, _: gain_report(path, "reset"),
        workloads.table,
        "table.csv",
        peer=script("scikit-learn", "scikit_learn"),
    ),
    Job(
        "source, {size:,} samples",
        (20_000, 1_000_000),
        ["source", "{path}", "--bits", "6"],
        lambda path, _: assess_source(path, 6),
        workloads.noise,
        "noise.bin",
        peer=script("NIST", "nist", find_spec("sp800_90b") is not None),
    ),
    Job(
        "learn, {size} of the lessons",
        (1, len(COURSE)),
        ["learn", "{lessons}"],
        lambda _, size: transcript(COURSE[:size]),
        formats=PLAIN,
    ),
    Job(
        "generate, {size:,}",
        (1, 200_000),
        ["generate", "--count", "{size}"],
        lambda _, size: generated(size),
        formats=("text", "json"),
    ),
]


def seconds_of(command: Sequence[str | Path]) -> float:
    first = process_cost(command).seconds
    return first if first > SLOW_SECONDS else min(first, process_cost(command, 2).seconds)


def measure(job: Job, size: int, folder: Path, seed: int) -> list[str]:
    path = folder / job.file
    if job.write:
        job.write(path, size, seed)
    values = {"path": path, "size": size, "lessons": "all" if size > 1 else "1"}
    if "{text}" in job.arguments:
        values["text"] = path.read_text("utf-8")[:-1]
    command, *arguments = (argument.format(**values) for argument in job.arguments)
    library = best_seconds(lambda: job.library(path, size), 1)
    took = {}
    for format in job.formats:
        ending = ["--format", format]
        given = [*ending, "--", *arguments] if "text" in values else [*arguments, *ending]
        took[format] = seconds_of([KEYAUDIT, command, *given])
    versus = ""
    if job.peer and job.peer.installed:
        theirs = seconds_of([*job.peer.command, path])
        versus = f"{job.peer.name} {theirs:.2f} ({theirs / max(took.values()):.1f}x)"
    cells = [f"{took[format]:.2f}" if format in took else "" for format in FORMATS]
    return [job.name.format(size=size), f"{library:.2g}", *cells, versus]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    print(f"\n## Every interface\n\nSeconds, on the inputs of `--seed {options.seed}`.\n")
    columns = ["job", "library", *FORMATS, "peer"]
    print("|", " | ".join(columns), "|\n" + "| --- " * len(columns) + "|")
    for job in JOBS:
        for size in job.sizes if options.word in job.name else ():
            with tempfile.TemporaryDirectory() as folder:
                cells = measure(job, size, Path(folder), options.seed)
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
