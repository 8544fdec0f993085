import datetime
import hashlib
import hmac
import itertools
import os
import random
import secrets
import ssl
import sys
import threading
import time
import traceback
import uuid
from functools import partial
from os import urandom

import numpy as np
import pytest

from keyaudit import KeyauditError, audit_generator

needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="closures are replayed by fork")


def sha(value):
    return hashlib.sha256(str(value).encode()).hexdigest()


def rules(report):
    return [finding.rule for finding in report.findings]


PRIVATE, NUMPY, COUNTER = random.Random(), np.random.default_rng(), itertools.count()
SECRET = os.urandom(32)
CASES = {
    "choice": (lambda: "".join(random.choices("abcdefgh", k=60)), "predictable-source", 0),
    "private": (lambda: sha(PRIVATE.random()), "predictable-source", 0),
    "numpy": (lambda: NUMPY.bytes(32), "predictable-source", 0),
    "clock": (lambda: sha(("salt", time.perf_counter_ns())), "predictable-source", 0),
    "datetime": (lambda: sha((datetime.datetime.now(), urandom(5))), "predictable-source", 40),
    "seed": (lambda: sha(urandom(6)), "small-seed", 48),
    "mostly unused": (lambda: sha(os.urandom(32)[:7]), "small-seed", 56),
    "rejection": (lambda: sha([secrets.randbelow(62) for _ in range(16)]), "small-seed", 96),
    "partial": (partial(os.urandom, 16), None, 128),
    "secrets": (lambda: secrets.token_urlsafe(16), None, 128),
    "uuid": (uuid.uuid4, None, 122),
    "harmless mix": (lambda: sha((time.time(), random.random(), urandom(16))), None, 128),
    "openssl": (lambda: ssl.RAND_bytes(16), "replay-inconclusive", 128),
    "counter": (lambda: sha((SECRET, next(COUNTER))), "replay-inconclusive", 256),
    "keyed": (
        lambda: hmac.digest(SECRET, b"%d" % time.perf_counter_ns(), "md5"),
        "replay-inconclusive",
        128,
    ),
}


@needs_fork
@pytest.mark.parametrize("name", CASES)
def test_the_replay_names_the_source_and_counts_its_bits(name):
    function, rule, bits = CASES[name]
    report = audit_generator(function, count=30)
    assert (rules(report), report.bits) == ([rule] if rule else [], bits)


def test_stand_ins_reach_no_other_thread_and_do_not_outlive_the_call():
    originals = os.urandom, time.time, datetime.datetime, random._urandom, random.Random.seed
    state, seen, stop = random.getstate(), [], threading.Event()

    def watch():
        while not stop.wait(0.001):
            seen.append(
                (os.urandom, time.time, datetime.datetime, random._urandom, random.Random.seed)
            )

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        audit_generator(lambda: sha((datetime.datetime.now(), urandom(16))), count=30)
    finally:
        stop.set()
        watcher.join()
    assert set(seen) == {originals}
    assert (os.urandom, random.getstate()) == (originals[0], state)


def test_an_exception_is_named_but_not_quoted_or_chained():
    def broken():
        raise RuntimeError("MARK" + "ER")

    with pytest.raises(
        KeyauditError, match=r"raised RuntimeError at test_generators\.py:"
    ) as error:
        audit_generator(broken)
    assert error.value.__context__ is None
    assert "MARKER" not in "".join(traceback.format_exception(error.value))


MODULE = """
import hashlib, itertools, os, random, time
from datetime import datetime
COUNTER, STRONG, WEAK, UNUSED = itertools.count(), os.urandom(32), os.urandom(4), os.urandom(64)
def keyed(key): return hashlib.sha256(key + b"%d" % next(COUNTER)).hexdigest()
def strong(): return keyed(STRONG)
def weak(): return keyed(WEAK)
def constant(): return keyed(b"in the source")
def dated(): return keyed(str(datetime.now()).encode())
def noisy():
    print("MARKER")
    raise ValueError("MARKER")
def hangs(): time.sleep(60)
def nothing(): pass
"""


@pytest.fixture
def call(cli, tmp_path):
    (tmp_path / "made.py").write_text(MODULE)
    return lambda name, *more: cli("keys", "--call", name, "--count", 20, "-f", "json", *more)


@pytest.mark.parametrize(
    ("name", "found", "bits"),
    [
        ("strong", [], 256),
        ("weak", ["small-seed"], 32),
        ("constant", ["fixed-seed", "small-seed"], 0),
        ("dated", ["predictable-source"], 0),
    ],
)
def test_call_counts_what_is_drawn_at_import_only_if_it_matters(call, name, found, bits):
    outcome = call(f"made:{name}")
    assert (outcome.rules, outcome.json["result"]["bits"]) == (found, bits)
    assert {finding["path"] for finding in outcome.json["findings"]} <= {"made.py"}


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("made:noisy", "raised ValueError at made.py:"),
        ("made:nothing", "returned NoneType"),
        ("made:absent", "no function named absent"),
        ("absent:f", "no module absent"),
        ("made", "MODULE:FUNCTION"),
    ],
)
def test_a_bad_function_exits_2_with_the_cause(call, target, cause):
    outcome = call(target)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
    assert "MARKER" not in outcome.err


def test_a_hanging_function_is_stopped(call):
    assert "did not finish" in call("made:hangs", "--timeout", 0.5).err


@pytest.fixture
def run(cli, tmp_path):
    def script(code, *more):
        (tmp_path / "made.py").write_text("import os, random, sys, time\n" + code)
        command = f'"{sys.executable}" -S made.py'
        return cli("keys", "--run", command, "--count", 6, "-f", "json", *more)

    return script


def test_run_repeats_a_command_that_prints_one_key(run):
    outcome = run("print(os.urandom(16).hex())")
    assert (outcome.code, outcome.json["result"]["bits"]) == (0, 128)
    assert outcome.json["result"]["runs"] >= 3


def test_run_compares_runs(run):
    assert run("random.seed(7); print(random.randbytes(16).hex())").rules == ["fixed-seed"]


def test_run_reads_endless_raw_records_and_long_json(run):
    endless = run("while True: sys.stdout.buffer.write(os.urandom(9999))", "--record-size", 16)
    assert (endless.code, endless.json["result"]["bits"]) == (0, 128)
    listed = run(
        "import json; print(json.dumps([os.urandom(16).hex() for _ in range(500)], indent=1))"
    )
    assert (listed.code, listed.json["result"]["keys"]) == (0, 18)


def test_run_stops_a_command_that_prints_without_end(run):
    assert run("while True: print(os.urandom(16).hex())").json["result"]["keys"] == 18


@pytest.mark.parametrize(
    ("code", "timeout", "cause"),
    [
        ("print('MARKER'); sys.exit('MARKER')", 30, "exit code 1"),
        ("pass", 30, "holds no keys"),
        ("print('MARKER', flush=True); time.sleep(60)", 0.3, "did not finish"),
    ],
)
def test_a_bad_command_exits_2_with_the_cause(run, code, timeout, cause):
    outcome = run(code, "--timeout", timeout)
    assert (outcome.code, outcome.out) == (2, "")
    assert cause in outcome.err
    assert "MARKER" not in outcome.err


def test_a_function_that_needs_arguments_is_told_so():
    with pytest.raises(KeyauditError, match="without arguments"):
        audit_generator(lambda user: user)
