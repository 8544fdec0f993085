"""Without a C compiler the kernels run as plain Python, and must give the same figures."""

import base64
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import keyaudit.wordlists
import pytest

import keyaudit
from keyaudit.estimator import COMPILED

pytestmark = pytest.mark.skipif(not COMPILED, reason="there is nothing compiled to compare with")

SECRETS = [
    *("", "password", "Summer2027!", "P@ssw0rd123", "drowssap", "qwertyasdf", "abcabcabcabc"),
    *("correct horse battery staple", "iloveyou14021990", "acme-Jo2019", "пароль", "密码🔑123"),
    *("5f4dcc3b5aa765d61d8327deb882cf99", "0b9e3c1a-7f52-4d86-a1e4-93c7d05f28b6", "13579"),
    base64.b64encode(b"letmein please").decode(),
    base64.b64encode(random.Random(0).randbytes(24)).decode(),
]
ESTIMATES = f"""
from keyaudit import estimate, guess_bits
from keyaudit.estimator.sampling import common_passwords, model_bits, sample
drawn = sample(20, 1)
secrets = {SECRETS!a} + drawn.passwords
print(ascii([drawn.passwords, drawn.bits.tolist(), common_passwords(20)]))
print(guess_bits(secrets, ["acme"]).tolist(), model_bits(secrets).tolist())
print(ascii([estimate(secret).explain() for secret in secrets]))
"""


@pytest.fixture(scope="module")
def uncompiled(tmp_path_factory):
    """A folder with the package's sources alone, which `python -m` finds first."""
    folder = tmp_path_factory.mktemp("uncompiled")
    built = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(keyaudit.__file__).parent, folder / "keyaudit", ignore=built)
    model = Path(keyaudit.wordlists.__file__).parent
    shutil.copytree(model, folder / "keyaudit/wordlists", dirs_exist_ok=True)
    yield folder
    shutil.rmtree(folder)


def python(folder, *arguments):
    ran = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True)
    assert ran.stderr == b""
    return ran.stdout


def test_the_version_says_which_runs(uncompiled, cli):
    assert b"(interpreted)" in python(uncompiled, "-m", "keyaudit", "--version")
    assert "(compiled)" in cli("--version").out


def test_estimates_are_the_same(uncompiled, tmp_path):
    assert python(uncompiled, "-c", ESTIMATES) == python(tmp_path, "-c", ESTIMATES)


@pytest.mark.parametrize(
    "line",
    [
        "audit {list} --policy pci",
        "entropy {noise}",
        "gain {table} --target y",
        "source {noise} --bits 2 --iid",
    ],
)
def test_reports_are_the_same(uncompiled, cli, tmp_path, line):
    draw = random.Random(0)
    files = {name: tmp_path / name for name in ("list", "noise", "table")}
    files["list"].write_text("\n".join(SECRETS * 2), "utf-8")
    files["noise"].write_bytes(bytes(draw.choices(range(4), k=4000)))
    rows = (f"{draw.randrange(9)},{draw.random()},{draw.choice('ab')}\n" for _ in range(200))
    files["table"].write_text("a,b,y\n" + "".join(rows))
    arguments = [*(word.format(**files) for word in line.split()), "--format", "json"]
    assert json.loads(python(uncompiled, "-m", "keyaudit", *arguments)) == cli(*arguments).json
