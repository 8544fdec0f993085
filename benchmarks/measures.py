"""Agreement and speed beside scipy, scikit-learn and `ent`."""

import shutil
import tempfile
import timeit
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
from harness import KEYAUDIT, SAMPLES, best_seconds, header, peer_command, process_cost, row
from scipy import stats
from sklearn.metrics import mutual_info_score

from keyaudit import Distribution, measures

ROCKYOU = SAMPLES / "passwords/rockyou-frequency-counts.txt"
BONNEAU = "6.8092 8.9285 11.1016 15.8785 19.7985 21.0741"
rng = np.random.default_rng(2027)


def race(name, ours, peer):
    """Time both in turn, so that they share any load. Returns how far their answers differ."""
    calls = max(1, round(0.03 / best_seconds(peer, 1)))
    rounds = [[timeit.timeit(job, number=calls) / calls for job in (ours, peer)] for _ in range(5)]
    mine, theirs = np.min(rounds, axis=0) * 1000
    row(name, f"{mine:.3g} ms ({theirs / mine:.1f}x)", f"{theirs:.3g} ms", "5x")
    return abs(ours() - peer())


def entropy_rows():
    inputs = {f"{n:,} probabilities": rng.dirichlet(np.ones(n)) for n in (10, 10**4, 10**6, 10**7)}
    inputs |= {f"{n:,} counts": rng.integers(10_000, size=n) for n in (256, 10**6, 10**7)}
    inputs |= {f"{n:,} weights in a list": rng.random(n).tolist() for n in (10, 10**6)}
    gaps = [
        race(f"entropy, {name}", partial(measures.entropy, p), partial(stats.entropy, p, base=2))
        for name, p in inputs.items()
    ]
    p, q = rng.random((2, 10**5))
    gaps.append(abs(measures.kl_divergence(p, q) - stats.entropy(p, q, base=2)))
    gaps.append(abs(measures.differential_entropy(p) - stats.differential_entropy(p, base=2)))
    row("largest difference from scipy", f"{max(gaps):.1e}", target="1e-9")


def mutual_information_rows():
    gaps = []
    for size, values, kind, spell in [
        (100, 4, "integers", np.asarray),
        (10**4, 16, "integers", np.asarray),
        (10**6, 16, "integers", np.asarray),
        (10**6, 1000, "integers", np.asarray),
        (10**6, 10**5, "integers", np.asarray),
        (10**6, 100, "strings", lambda x: x.astype("U4")),
        (10**6, 100, "integers in lists", lambda x: x.tolist()),
        (10**6, 100, "strings in lists", lambda x: x.astype("U4").tolist()),
    ]:
        x, noise = rng.integers(values, size=(2, size))
        pair = spell(x), spell((x + noise // 2) % values)
        ours = partial(measures.mutual_information, *pair, "nats")
        name = f"mutual information, {size:,} {kind} of {values:,} values"
        gaps.append(race(name, ours, partial(mutual_info_score, *pair)))
    row("largest difference from scikit-learn", f"{max(gaps):.1e}", target="1e-9")


def distribution_rows():
    if ROCKYOU.exists():
        groups = np.loadtxt(ROCKYOU, int).tolist()
        accounts = sum(count * n for count, n in groups)
        d = Distribution.from_groups((Fraction(count, accounts), n) for count, n in groups)
        bits = [*map(d.success_bits, (1, 10, 100)), *map(d.partial_guesswork_bits, (0.25, 0.5))]
        found = " ".join(f"{figure:.4f}" for figure in (*bits, d.shannon_bits))
        row("RockYou: λ1, λ10, λ100, G0.25, G0.5, Shannon", found, BONNEAU, "four decimals")
    for name, build in {
        "biased 4096-bit key": partial(Distribution.biased_bits, 4096, 0.6),
        "biased 1,000,000-bit pad": partial(Distribution.biased_bits, 10**6, 0.5005887),
        "32 uneven bytes": partial(Distribution.iid, rng.random(256), 32),
        "Zipf law over 10^9 values": partial(Distribution.zipf, 10**9, 0.8),
    }.items():
        seconds = best_seconds(lambda build=build: build().explain())
        row(f"build and explain: {name}", f"{seconds:.3f} s", target="about 1 s")


def file_rows(folder):
    path = folder / "data.bin"
    block = rng.bytes(5 * 10**6) + rng.integers(32, 96, 5 * 10**6, np.uint8).tobytes()
    for name, blocks in (("100 MB", 10), ("1 GB", 100)):
        with path.open("wb") as file:
            file.writelines([block] * blocks)
        ours = process_cost([KEYAUDIT, "entropy", path], 2)
        figure, peer = f"{ours.seconds:.2f} s, {ours.megabytes:.0f} MB", "ent is not installed"
        if shutil.which("ent"):
            seconds = process_cost(["ent", path], 2).seconds
            figure, peer = f"{figure} ({seconds / ours.seconds:.1f}x)", f"ent: {seconds:.2f} s"
        row(f"keyaudit entropy, {name} file", figure, peer, "2x at 1 GB, flat memory")


def gain_rows(folder):
    path = folder / "table.csv"
    for size in (1000, 10**6):
        host, hour, team = (rng.integers(values, size=size) for values in (8, 24, 300))
        weak = rng.random(size) < 0.2 + 0.1 * (host == 0)
        columns = [np.arange(size), host, hour, team, rng.normal(size=size).round(4), weak]
        lines = map("u{},web{},{},t{},{},{}\n".format, *(column.tolist() for column in columns))
        path.write_text("user,host,hour,team,delay,weak\n" + "".join(lines))
        cost = process_cost([KEYAUDIT, "gain", path, "--target", "weak", "--tree"])
        peer = process_cost([*peer_command("scikit_learn"), path])
        row(
            f"keyaudit gain --tree, {size:,} rows",
            f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB ({peer.seconds / cost.seconds:.1f}x)",
            f"csv and scikit-learn: {peer.seconds:.2f} s, {peer.megabytes:.0f} MB",
            "2x",
        )


if __name__ == "__main__":
    header("Measures")
    entropy_rows()
    mutual_information_rows()
    distribution_rows()
    with tempfile.TemporaryDirectory() as scratch:
        file_rows(Path(scratch))
        gain_rows(Path(scratch))
