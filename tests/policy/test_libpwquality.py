"""Agreement with the real library."""

import random
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from zxcvbn.frequency_lists import FREQUENCY_LISTS

from keyaudit import Policy
from keyaudit.policy import cracklib
from keyaudit.policy.review import Review, Scope

peer = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "benchmarks/libpwquality.py"))


@pytest.fixture
def both(tmp_path):
    def load(text):
        path = tmp_path / "pwquality.conf"
        path.write_bytes(text.encode())
        try:
            return Policy.load(path), peer.Pwquality(path)
        except OSError:
            pytest.skip("needs libpwquality")

    return load


def test_accepts_agrees_on_100_000_pairs(both):
    rng = random.Random(1)
    passwords = [peer.random_password(rng) for _ in range(20_000)]
    accepted = 0
    for _ in range(1000):
        config = peer.random_config(rng)
        ours, theirs = both(config)
        for password in rng.sample(passwords, 100):
            context = ["Mariana"] * rng.randrange(2)
            verdict = theirs.accepts(password, b"Mariana" if context else None)
            assert ours.accepts(password, context) == verdict, (config, password, context)
            assert not verdict or len(password.encode()) >= ours.min_length
            accepted += verdict
    assert 25_000 < accepted < 75_000


@pytest.mark.parametrize(
    ("drop_in", "main", "shortest"),
    [
        ("minlen = 14", "", 14),
        ("minlen = 14", "minlen = 10", 10),
        ("minlen = 9\nremember = 5", "minlen = 14", 9),
    ],
)
def test_drop_ins(both, tmp_path, drop_in, main, shortest):
    (tmp_path / "pwquality.conf.d").mkdir()
    (tmp_path / "pwquality.conf.d/10.conf").write_text(f"dictcheck = 0\n{drop_in}\n")
    ours, theirs = both(main)
    password = "kq7zmwXp4vRj9b"
    assert ours.min_length == shortest
    assert theirs.accepts(password[:shortest])
    assert not theirs.accepts(password[: shortest - 1])


def test_cracklib_agrees_when_given_the_same_words(both, monkeypatch):
    lists = [path for path in Path("/usr/share/dict").glob("*") if path.is_file()]
    ours, theirs = both("minlen = 6")
    if not lists or not theirs.accepts("kq7zmwXp4v"):
        pytest.skip("needs cracklib's dictionary")
    words = {
        "".join(c for c in word if c.isalnum() and c.isascii())
        for path in lists
        for word in path.read_text("utf-8").lower().split()
    }
    monkeypatch.setattr(cracklib, "_dictionary", lambda: frozenset(words))
    rng = random.Random(2)
    leet = str.maketrans("oeas", "034$")
    disguises = (str, str.title, "{}1!".format, "{}2024".format, "-".join, lambda w: w[::-1])
    passwords = [
        rng.choice((*disguises, lambda w: w.translate(leet)))(word)
        for word in rng.sample(list(filter(str.isalpha, FREQUENCY_LISTS["passwords"])), 500)
    ]
    assert [p for p in passwords if ours.accepts(p) != theirs.accepts(p)] == []


@pytest.mark.parametrize("config", ["minlen = 8", "minlen = 10\nucredit = 1", "minclass = 3"])
def test_the_passwords_that_a_report_names_pass_the_real_dictionary_too(both, config):
    ours, theirs = both(config)
    if not theirs.accepts("kq7zmwXp#4"):
        pytest.skip("needs cracklib's dictionary")
    named = [example.password for example in Review(ours, Scope()).likeliest]
    assert list(filter(theirs.accepts, named)) == named != []
