"""`keyaudit source` beside NIST's own code: agreement, speed and growth.

The peer is `sp800-90b` from PyPI, which wraps NIST's C++. It needs g++, libbz2-dev and
libdivsufsort-dev:

    pip install pybind11 wheel && pip install --no-build-isolation sp800-90b

Without it, agreement is still checked against the values in noise_expected.json.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from harness import KEYAUDIT, header, peer_command, process_cost, row
from noise_sources import SAMPLES, SOURCES, generate

from keyaudit import assess_source

HAS_PEER = find_spec("sp800_90b") is not None
RACED = ("uniform_1bit", "biased_1bit", "ring_1bit", "biased_4bit", "uniform_8bit")


def timed(job, repeat=1):
    """The result, and the least wall-clock and CPU seconds."""
    costs = []
    for _ in range(repeat):
        wall, cpu = time.perf_counter(), time.process_time()
        result = job()
        costs.append((time.perf_counter() - wall, time.process_time() - cpu))
    return result, *map(min, zip(*costs, strict=True))


@contextmanager
def silenced():
    """NIST's code prints from C++."""
    saved = os.dup(sys.stdout.fileno())
    with Path(os.devnull).open("w") as sink:
        os.dup2(sink.fileno(), sys.stdout.fileno())
        try:
            yield
        finally:
            os.dup2(saved, sys.stdout.fileno())
            os.close(saved)


def agreement():
    expected = json.loads(Path(__file__).with_name("noise_expected.json").read_text("utf-8"))
    errors = []
    for name, nist in expected["sources"].items():
        for view, ours in assess_source(generate(name), SOURCES[name].width).estimators.items():
            errors += [abs(ours[key] - nist[view][key]) for key in ours.keys() | nist[view].keys()]
    row(f"largest error in {len(errors)} estimates", f"{max(errors):.1e}", "", "under 1e-9")


def race(label, ours, theirs, target, repeat):
    """Time both, and require the same answer."""
    answer, wall, cpu = timed(ours, repeat)
    if not HAS_PEER:
        row(label, f"{wall:.3f} s", "not installed", target)
        return
    with silenced():
        reference, peer_wall, peer_cpu = timed(theirs, repeat if wall < 0.1 else 1)
    if abs(answer - reference) > 1e-9:
        sys.exit(f"{label}: {answer} differs from NIST's {reference}")
    ratios = f"{peer_wall / wall:.1f}x, or {peer_cpu / cpu:.1f}x by CPU time"
    row(label, f"{wall:.3f} s ({ratios})", f"{peer_wall:.2f} s", target)


def peer(data, bits):
    import sp800_90b

    return sp800_90b.Data(data, bits)


def non_iid_speed(name):
    data, bits = generate(name), SOURCES[name].width
    race(
        f"non-IID, {name}",
        lambda: assess_source(data, bits).min_entropy,
        lambda: peer(data, bits).h_initial(),
        "3x" if bits == 1 else "10x",
        repeat=3,
    )


def iid_speed(name):
    """The shuffles needed are a matter of luck and NIST's code takes no seed, so runs are added."""
    bits = SOURCES[name].width
    captures = [generate(name, seed=seed) for seed in range(2)]
    race(
        f"IID tests, two captures of {name}",
        lambda: sum(assess_source(data, bits, iid=True).track == "iid" for data in captures),
        lambda: sum(peer(data, bits).iid_tests() for data in captures),
        "2x",
        repeat=1,
    )


def command_speed(folder):
    """Single bits are so quick to assess that start-up is most of the command's time."""
    path = folder / "bits.bin"
    path.write_bytes(generate("uniform_1bit"))
    ours = process_cost([KEYAUDIT, "source", path, "--bits", "1"], 3).seconds
    figure, theirs = f"{ours:.2f} s", "not installed"
    if HAS_PEER:
        seconds = process_cost([*peer_command("nist"), path], 3).seconds
        figure, theirs = f"{figure} ({seconds / ours:.1f}x)", f"{seconds:.2f} s"
    row("the whole command, uniform_1bit", figure, theirs, "3x")


def growth(folder):
    """The whole command, start-up included."""
    makers = {
        "constant": lambda n: bytes(n),
        "constant but for one sample": lambda n: bytes(n // 2) + b"\5\1" + bytes(n // 2 - 2),
        "periodic": lambda n: np.resize(np.frombuffer(generate("biased_4bit", 97), np.uint8), n),
        "noisy": lambda n: generate("biased_4bit", n),
    }
    path = folder / "samples.bin"
    for kind, make in makers.items():
        costs = []
        for size in (SAMPLES, 10 * SAMPLES):
            path.write_bytes(make(size))
            costs.append(process_cost([KEYAUDIT, "source", path, "--bits", "4"]))
        small, large = costs
        row(
            f"command on 1M and 10M 4-bit samples, {kind}",
            f"{small.seconds:.2f} to {large.seconds:.2f} s ({large.seconds / small.seconds:.1f}x), "
            f"{small.megabytes:.0f} to {large.megabytes:.0f} MB "
            f"({large.megabytes / small.megabytes:.1f}x)",
            target="about 10x at most",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--all", action="store_true", help="race every source, and IID on three")
    everything = parser.parse_args().all
    header(f"Noise sources, {SAMPLES:,} samples")
    agreement()
    for name in SOURCES if everything else RACED:
        non_iid_speed(name)
    for name in ("biased_4bit", "uniform_1bit", "uniform_8bit")[: 3 if everything else 1]:
        iid_speed(name)
    with tempfile.TemporaryDirectory() as folder:
        command_speed(Path(folder))
        growth(Path(folder))


if __name__ == "__main__":
    main()
