"""`keyaudit audit`, as a whole process, on a leak-sized list and on vaults.

    python benchmarks/audit.py [--lines N] [--list FILE]

The leaked passwords are those in FILE, or else the model's own, which it rates soonest. The long
list repeats them with endings, so that few lines are leaked passwords and next to none repeats.
Draws from the model stand for passwords that no leak has shown.
"""

import argparse
import csv
import json
import os
import random
import string
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice
from pathlib import Path

from harness import KEYAUDIT, best_seconds, header, process_cost, row
from libzxcvbn import libzxcvbn_bits
from zxcvbn.frequency_lists import FREQUENCY_LISTS

from keyaudit.estimator.sampling import common_passwords, draw

MILLION = 1_000_000
ENDINGS = ("", "1", "!", "27", "_x", "2026", "#9", "a7", "00.", "Q")
PEER_LINES = 100_000


def usable(passwords: list[str], size: int) -> list[str]:
    return [p for p in dict.fromkeys(passwords) if p.strip() and p.isprintable()][:size]


def lines_from(passwords: list[str], size: int) -> Iterator[str]:
    endings = chain(ENDINGS, map("-{}".format, count()))
    return islice((password + ending for ending in endings for password in passwords), size)


def with_users(passwords: list[str]) -> Iterator[str]:
    chance = random.Random(0)
    given, surnames = FREQUENCY_LISTS["female_names"], FREQUENCY_LISTS["surnames"]
    for password in passwords:
        name = chance.choice(given) + chance.choice(("", ".", "_")) + chance.choice(surnames)
        yield f"{name}{chance.choice(('', chance.randrange(100)))}@example.com:{password}"


def libzxcvbn_rate(passwords: Iterable[str], size: int) -> float:
    spread = list(islice(passwords, 0, None, max(1, size // PEER_LINES)))
    return len(spread) / best_seconds(lambda: libzxcvbn_bits(spread))


def time_list(
    folder: Path, what: str, lines: Iterable[str], peer: float, *options: str, target: str = ""
) -> None:
    path, report = folder / "list.txt", folder / "report.json"
    with path.open("w", encoding="utf-8", newline="\n") as file:
        size = sum(1 for line in lines if file.write(f"{line}\n"))
    cost = process_cost([KEYAUDIT, "audit", path, *options, "--format", "json", "-o", report])
    assert json.loads(report.read_text())["result"]["secrets"] == size
    ours = (
        f"{cost.seconds:.1f} s, {size / cost.seconds / peer:.1f}x, {cost.megabytes:.0f} MB, "
        f"a report of {report.stat().st_size / 1e3:.0f} kB"
    )
    row(f"{size:,} {what}", ours, f"libzxcvbn on one core: {peer:,.0f} a second", target)


def time_lists(folder: Path, leaked: list[str], drawn: list[str], size: int) -> None:
    peer = libzxcvbn_rate(leaked, len(leaked))
    time_list(folder, "leaked passwords", leaked, peer, target="≤ 150 MB")
    peer = libzxcvbn_rate(lines_from(leaked, size), size)
    target = "≥ 4x, ≤ 150 MB" if size >= 10 * MILLION else ""
    time_list(folder, "of those with endings", lines_from(leaked, size), peer, target=target)
    peer = libzxcvbn_rate(drawn, len(drawn))
    time_list(folder, "different draws from the model", drawn, peer)
    time_list(folder, "of those, `--policy nist`", drawn, peer, "--policy", "nist")
    time_list(folder, "of those as `user:password`", with_users(drawn), peer)


def write_vault(path: Path, passwords: list[str], size: int) -> None:
    """Half generated, three tenths chosen by people, a tenth reused and a tenth varied."""
    chance = random.Random(0)
    chosen = iter(chance.choices(passwords, k=size))
    used = ["Spring2026!"]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["name", "url", "username", "password", "note"])
        for number in range(size):
            if number % 10 < 5:
                used.append("".join(chance.choices(string.ascii_letters + string.digits, k=20)))
            elif number % 10 < 8:
                used.append(next(chosen))
            else:
                used.append(chance.choice(used) + "7" * (number % 10 - 8))
            site = "".join(chance.choices(string.ascii_lowercase, k=8))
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
    size = min(options.lines, MILLION)
    if options.list:
        leaked = usable(options.list.read_text("utf-8", "replace").split("\n"), size)
    else:
        leaked = usable(common_passwords(size), size)
    drawn = usable(draw(3 * size // 2), size)
    header(f"Auditing collections on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        time_lists(Path(folder), leaked, drawn, options.lines)
        time_vaults(Path(folder), drawn)


if __name__ == "__main__":
    main()
