"""Detection, false alarms and speed of `keyaudit keys`.

    python benchmarks/keys.py [--seeds N]

By default each sound generator runs with few seeds. `--seeds 100` is the full test of false
alarms, and takes hours.
"""

import argparse
import base64
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import token_generators
import token_variants
from harness import KEYAUDIT, best_seconds, header, process_cost, row

from keyaudit.keys import audit_call, audit_command, audit_keys, predict_next_key
from keyaudit.keys.detectors.hashes import hashed_ends

HERE = Path(__file__).parent
COUNT = 10_000
CATALOGUE = token_generators.CATALOGUE
SOUND = {name: generator.bits for name, generator in CATALOGUE.items() if generator.sound}
WEAK = [name for name in CATALOGUE if name not in SOUND]
SOUND_VARIANTS = {name: bits for name, (bits, _) in token_variants.VARIANTS.items() if bits}
WEAK_VARIANTS = [name for name in token_variants.VARIANTS if name not in SOUND_VARIANTS]


def sample(name, count, seed):
    return (token_generators if name in CATALOGUE else token_variants).sample(name, count, seed)


def audited(case):
    report = audit_keys(sample(*case))
    return report.passed, report.bits, report.result["formats"][0]["ceiling"]


def caught(name):
    """Whether a weak generator fails, given the access that it needs."""
    needs = CATALOGUE[name].needs if name in CATALOGUE else "sample"
    if needs == "call":
        with contextlib.chdir(HERE):
            return not audit_call(CATALOGUE[name].call).passed
    if needs == "rerun":
        script = HERE / "token_generators.py"
        return not audit_command(f'"{sys.executable}" "{script}" {name}').passed
    return not audit_keys(sample(name, COUNT, 1)).passed


def predicted(name):
    *seen, unseen = sample(name, COUNT + 1, 1)
    return predict_next_key(seen) == unseen


def ent_fails(name):
    """`ent` on the keys as bytes, failed where its chi-square is out at one in 10,000."""
    text = "".join(sample(name, COUNT, 1))
    try:
        data = bytes.fromhex(text.replace("-", ""))
    except ValueError:
        data = text.encode()
    lines = subprocess.run(["ent", "-t"], input=data, capture_output=True, check=True).stdout
    return not 179 < float(lines.splitlines()[1].split(b",")[3]) < 348


def tally(names, marks):
    missed = [name for name, mark in zip(names, marks, strict=True) if not mark]
    share = f"{len(names) - len(missed)} of {len(names)} ({1 - len(missed) / len(names):.0%})"
    return share + (f"; not {', '.join(missed)}" if 0 < len(missed) < 8 else "")


def detection(pool):
    by_ent = dict(zip(CATALOGUE, pool.map(ent_fails, CATALOGUE), strict=True)) if HAS_ENT else {}
    peer = f"ent: {sum(map(by_ent.get, WEAK))} of {len(WEAK)}" if by_ent else ""
    row("weak generators caught", tally(WEAK, list(pool.map(caught, WEAK))), peer, "≥ 95%")
    marks = list(pool.map(caught, WEAK_VARIANTS))
    row("with other constants and layouts", tally(WEAK_VARIANTS, marks), "", "≥ 95%")
    solvable = [name for name in WEAK if CATALOGUE[name].kind in ("lcg", "linear")]
    row("unseen key predicted exactly", tally(solvable, list(pool.map(predicted, solvable))))
    return f"ent: {sum(map(by_ent.get, SOUND))} of {len(SOUND)}" if by_ent else ""


def false_alarms(pool, seeds, peer):
    truth = SOUND | SOUND_VARIANTS
    plan = [
        (10, truth, seeds or 10),
        (100, truth, seeds or 3),
        (1000, SOUND, seeds or 2),
        (COUNT, truth, seeds or 1),
        (100_000, SOUND if seeds else ["hex_112", "decimal", "time_prefixed"], seeds or 1),
    ]
    for count, names, runs in plan:
        cases = [(name, count, seed) for name in names for seed in range(runs)]
        results = list(pool.map(audited, cases))
        failed = sum(not passed for passed, _, _ in results)
        measure = f"sound samples failed, {count:,} keys"
        row(measure, f"{failed} of {len(cases):,}", peer * (count == COUNT), "none")
        if count == COUNT:
            ratios = [r[1] / truth[case[0]] for case, r in zip(cases, results, strict=True)]
            above = sum(bits > ceiling for _, bits, ceiling in results)
            spread = f"{min(ratios):.3f} to {max(ratios):.3f}; {above} above the ceiling"
            row("bits over the truth", spread, "", "0.9 to 1.1")


def audit_afresh(keys):
    hashed_ends.cache_clear()  # Or else a second audit would reuse the first one's hashes.
    audit_keys(keys)


def speed(folder):
    for name in ("hex_128", "base64url", "uuid4", "base58", "diceware"):
        keys = sample(name, COUNT, 1)
        path = folder / name
        path.write_text("\n".join(keys))
        library = best_seconds(partial(audit_afresh, keys), 2)
        command = process_cost([KEYAUDIT, "keys", path, "-f", "json"], 2).seconds
        row(f"10,000 {name} keys", f"{library:.2f} s; command {command:.2f} s", "", "≤ 1 s")
    path = folder / "million"
    path.write_bytes(b"\n".join(base64.urlsafe_b64encode(os.urandom(24)) for _ in range(10**6)))
    cost = process_cost([KEYAUDIT, "keys", path, "-f", "json"])
    row("a million keys", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB", "", "≤ 30 s, 1 GB")


HAS_ENT = shutil.which("ent") is not None

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, help="seeds for each sound generator and size")
    seeds = parser.parse_args().seeds
    header("Generated keys")
    with tempfile.TemporaryDirectory() as folder:
        speed(Path(folder))
    with ProcessPoolExecutor() as pool:
        false_alarms(pool, seeds, detection(pool))
