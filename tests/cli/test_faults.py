"""Faults of the surroundings, met by the real process."""

import os
import re
import signal
import subprocess
import sys
import time

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell and signals")

KEYAUDIT = [sys.executable, "-m", "keyaudit"]
# One for each way in which output is written.
WRITERS = ["--help", "generate --count 9", "learn 1 -f html", "entropy --key-bits 8"]


def shell(line, folder, **options):
    command = ["sh", "-c", f'exec "$@" {line}', "sh", *KEYAUDIT]
    options = {"stdout": subprocess.PIPE, **options}
    return subprocess.run(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("line", WRITERS)
def test_a_closed_pipe_is_quiet_and_is_no_finding(line, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    ran = shell(line, tmp_path, stdout=writer)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("generate >/dev/full", "keyaudit: No space left on device.\n"),
        ("entropy --key-bits 8 >/dev/full 2>/dev/full", ""),
    ],
)
def test_a_full_disk_could_not_run(line, message, tmp_path):
    ran = shell(line, tmp_path)
    assert (ran.returncode, ran.stderr) == (2, message)


def test_a_report_that_does_not_fit_leaves_the_old_one(tmp_path):
    import resource

    (tmp_path / "report").write_text("old")
    ran = shell(
        "entropy --key-bits 8 -f html -o report",
        tmp_path,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (ran.returncode, ran.stderr) == (2, "keyaudit: cannot write report: File too large.\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_log_behind_standard_output_is_added_to(tmp_path):
    (tmp_path / "log").write_text("old\n")
    shell("entropy --key-bits 8 -f json -o /dev/stdout >>log", tmp_path)
    assert (tmp_path / "log").read_text().startswith("old\n{")


def test_closed_input_is_empty_input(tmp_path):
    ran = shell("check <&-", tmp_path)
    assert ran.returncode == 2
    assert "standard input is empty" in ran.stderr


def test_closed_outputs_leave_the_verdict(tmp_path):
    assert shell("check hello >&- 2>&-", tmp_path).returncode == 1


@pytest.mark.parametrize(
    ("name", "generator"),
    [
        ("SIGINT", ["--run", "echo $$ >>pids; exec sleep 600"]),
        ("SIGTERM", ["--call", "slow:key"]),
    ],
)
def test_a_signal_stops_the_generators_too(name, generator, tmp_path):
    (tmp_path / "slow.py").write_text(
        "import os, time\nprint(os.getpid(), file=open('pids', 'a'), flush=True)\ntime.sleep(600)"
    )
    pids = tmp_path / "pids"
    pids.touch()
    process = subprocess.Popen(
        [*KEYAUDIT, "keys", *generator, "--timeout", "600", "-o", "report"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not pids.read_text() and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.Signals[name])
    assert process.communicate(timeout=60)[1] == b""
    assert process.returncode == 128 + signal.Signals[name]
    assert not (tmp_path / "report").exists()
    for pid in pids.read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


@pytest.mark.parametrize("text", ["tool = 3", "a = " + "[" * 5000, "a = " + "9" * 5000], ids=len)
def test_a_broken_project_file_is_named(cli, tmp_path, text):
    (tmp_path / "pyproject.toml").write_text(text)
    assert "pyproject.toml: cannot read" in cli("entropy", "--key-bits", 8).err


def test_a_missing_extra_names_its_packages_and_this_python(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    command = cli("learn", "--serve").err.partition("Install it with: ")[2]
    assert sys.executable in command
    assert re.findall(r"(\w+)>=", command) == ["starlette", "uvicorn"]


@pytest.mark.parametrize(
    ("line", "head", "row", "count"),
    [
        ("keys - --record-size 1", b"", b"a", 20_000_001),
        ("keys -", b"", b"a\n", 41_000_000),
        ("gain - --target y", b"a," * 999 + b"y\n", b"1,2\n", 100_001),
    ],
    ids=["records", "lines", "cells"],
)
def test_too_many_rows_are_refused(cli, line, head, row, count):
    assert "more than the limit" in cli(*line.split(), stdin=head + row * count).err
