"""`keyaudit audit`, as a whole process, on a leak-sized list and on vaults.

    python benchmarks/audit.py [--lines N] [--list FILE]

The list is made of the passwords in FILE, or else of passwords drawn from the model, each with
several endings, so that next to none repeats and every line must be rated.
"""

import argparse
import csv
import json
import os
import random
import string
import tempfile
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path

from harness import KEYAUDIT, best_seconds, header, process_cost, row
from libzxcvbn import libzxcvbn_bits

from keyaudit.estimator.sampling import sample

MILLION = 1_000_000
ENDINGS = ("", "1", "!", "27", "_x", "2026", "#9", "a7", "00.", "Q")
PEER_LINES = 100_000


def lines_from(passwords: list[str], size: int) -> Iterator[str]:
    endings = chain(ENDINGS, map("-{}".format, count()))
    return islice((password + ending for ending in endings for password in passwords), size)


def libzxcvbn_rate(lines: list[str]) -> float:
    return len(lines) / best_seconds(lambda: libzxcvbn_bits(lines))


def time_lists(folder: Path, passwords: list[str], size: int) -> None:
    step = max(1, size // PEER_LINES)
    peer = libzxcvbn_rate(list(islice(lines_from(passwords, size), 0, None, step)))
    path, report = folder / "list.txt", folder / "report.json"
    targets = {MILLION: ("", "≤ 150 MB"), 10 * MILLION: ("≥ 4x", "≤ 1 GB")}
    for lines in sorted({min(size, MILLION), size}):
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines_from(passwords, lines))
        cost = process_cost([KEYAUDIT, "audit", path, "--format", "json", "--output", report])
        result = json.loads(report.read_text())["result"]
        assert result["secrets"] == lines
        rate = lines / cost.seconds
        speed, memory = targets.get(lines, ("", ""))
        ours = f"{cost.seconds:.1f} s, {rate:,.0f} a second, {rate / peer:.1f}x"
        theirs = f"libzxcvbn on one core: {peer:,.0f} a second"
        row(
            f"{lines:,} lines, {result['distinct']:,} different, {os.cpu_count()} cores",
            ours,
            theirs,
            speed,
        )
        row("its memory", f"{cost.megabytes:.0f} MB", target=memory)
        row("its JSON report", f"{report.stat().st_size / 1e3:.0f} kB", target="bounded")


def write_vault(path: Path, passwords: list[str], size: int) -> None:
    """Half generated, three tenths chosen by people, a tenth reused and a tenth varied."""
    draw = random.Random(0)
    chosen = iter(draw.choices(passwords, k=size))
    used = ["Spring2026!"]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "url", "username", "password", "note"])
        for number in range(size):
            if number % 10 < 5:
                used.append("".join(draw.choices(string.ascii_letters + string.digits, k=20)))
            elif number % 10 < 8:
                used.append(next(chosen))
            else:
                used.append(draw.choice(used) + "7" * (number % 10 - 8))
            site = "".join(draw.choices(string.ascii_lowercase, k=8))
            url, user = f"https://www.{site}.example/login", f"user{number}@example.com"
            table.writerow([site.title(), url, user, used[-1], ""])


def time_vaults(folder: Path, passwords: list[str]) -> None:
    path = folder / "vault.csv"
    write_vault(path, passwords, 10_000)
    seconds = {}
    for format in ("text", "json", "sarif", "junit", "csv", "html"):
        seconds[format] = process_cost([KEYAUDIT, "audit", path, "-f", format], repeat=2).seconds
        row(f"vault of 10,000 entries, {format}", f"{seconds[format]:.2f} s", target="≤ 2 s")
    write_vault(path, passwords, 100_000)
    larger = process_cost([KEYAUDIT, "audit", path]).seconds
    ours = f"{larger:.1f} s, {larger / seconds['text']:.1f}x as long"
    row("vault of 100,000 entries, text", ours, target="about 10x at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=10 * MILLION)
    parser.add_argument("--list", type=Path, help="a real list, one password a line")
    options = parser.parse_args()
    if options.list:
        drawn = options.list.read_text("utf-8", "replace").split("\n")
    else:
        drawn = sample(1_500_000, seed=0).passwords
    passwords = [p for p in dict.fromkeys(drawn) if p.strip() and p.isprintable()][:MILLION]
    header("Auditing collections")
    with tempfile.TemporaryDirectory() as folder:
        time_lists(Path(folder), passwords, options.lines)
        time_vaults(Path(folder), passwords)


if __name__ == "__main__":
    main()
