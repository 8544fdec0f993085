import hashlib
import math
import random
import time
import uuid
from base64 import b64encode

import pytest
import weak_kinds
from zxcvbn.frequency_lists import FREQUENCY_LISTS

from keyaudit import estimate, guess_bits

YEAR = time.localtime().tm_year


@pytest.mark.parametrize(
    ("secret", "kind", "part", "most_bits"),
    [
        ("123456", "leaked", "leaked password", 1),
        ("xmhdipc", "default", "vendor default", 16),
        ("REPLACE_WITH_YOUR_TOKEN", "placeholder", "placeholder", 36),
        ("sk_test_" + "x" * 24, "pattern", "repeat", 25),
        ("dGhlIHNhbXBsZSBub25jZQ==", "documentation", "documentation key", 14),
        ("AKIA7QWERTZ12EXAMPLE", "documentation", "documentation key", 20),
        (f"Finance{YEAR}!", "corporate", "recent year", 24),
        ("Fußgängerzone1", "dictionary", "non-English word", 34),
        ("shengrikuaile1314", "composed", "pinyin", 32),
        ("Ghtpbltyn2019", "dictionary", "Russian on Latin keys", 30),
        ("Maria.Garcia92", "name", "name", 36),
        ("2wsx3edc$RFV%TGB", "pattern", "keyboard walk", 28),
        ("qqqqwwwweeeerrrrtttt", "pattern", "keyboard walk", 26),
        ("m1n2o3p4q5r6", "pattern", "sequence", 26),
        ("AqBwCeDrEtFy", "pattern", "sequence", 30),
        ("purple+purple+purple", "pattern", "repeat", 28),
        ("Falcon8Falcon9Falcon10Falcon11", "pattern", "repeat", 28),
        ("qwe234rty567uio890", "pattern", "sequence", 22),
        ("&é\"'(azertQSDFG", "pattern", "keyboard walk", 28),
        ("Monday, June 3, 1985", "date", "date", 36),
        ("1988年10月5日", "date", "date", 28),
        ("PHI=1.618033988749", "constant", "famous number", 26),
        ("321yeknom", "leaked", "leaked password", 20),
        ("9991yeknom", "composed", "leaked password", 32),
        ("wir gehen heute nach hause", "sentence", "non-English word", 60),
        ("woaixiaobao1314", "composed", "pinyin", 32),
        ("AAECAwQFBgcICQoLDA0ODw==", "encoded", "encoded text", 12),
        ("00112233445566778899aabbccddeeff0011223344556677", "encoded", "encoded text", 12),
        ("FEDCBA9876543210FEDCBA9876543210", "encoded", "encoded text", 18),
        ("c0c1c2c3c4c5c6c7c8c9cacbcccdcecf", "encoded", "encoded text", 18),
        ("base64:" + b64encode(b"changeme" * 4).decode(), "encoded", "encoded text", 28),
        ("Basic " + b64encode(b"admin:admin").decode(), "encoded", "encoded text", 28),
        (b64encode("password".encode("utf-16-le")).decode(), "encoded", "encoded text", 8),
        (b"password".hex(":"), "encoded", "encoded text", 8),
        ("\\x" + b"letmein".hex("x").replace("x", "\\x"), "encoded", "encoded text", 12),
        ("0x" + b"letmein".hex(), "encoded", "encoded text", 12),
        ("sha256:" + hashlib.sha256(b"admin").hexdigest(), "digest", "password digest", 20),
        ("sk_live_" + hashlib.md5(b"test").hexdigest(), "digest", "password digest", 20),
        (str(uuid.UUID(hashlib.md5(b"test").hexdigest())), "digest", "password digest", 16),
        (
            "base64:" + b64encode(random.Random(0).randbytes(32)).decode(),
            "random",
            "key prefix",
            256,
        ),
        ("ghp_your_token_here", "placeholder", "key prefix", 32),
        ("sk_live_password123", "placeholder", "key prefix", 32),
        ("my dog Rufus has 3 legs", "sentence", "name", 82),
        ("FebMarAprMay", "phrase", "well-known phrase", 24),
        ("(415) 555-2671", "random", "characters", 42),
        ("+44 20 7946 0358", "random", "characters", 48),
        ("July 4th, 1976", "date", "date", 32),
        ("1.6180339887498948482", "constant", "famous number", 20),
        ("DontCountYourChickensBeforeTheyHatch", "phrase", "well-known phrase", 20),
        ("We went to the beach last summer", "sentence", "word pair", 62),
        ("velvet-canal-pickle-unmasked", "composed", "word", 68),
        ("linda_jones@hotmail.com", "address", "web address", 34),
        (b"football1".hex(), "encoded", "encoded text", 14),
        (b64encode(b64encode(b"Dragon123\n")).decode(), "encoded", "encoded text", 24),
        (hashlib.sha256(b"monkey\n").hexdigest().upper(), "digest", "password digest", 12),
        (b64encode(hashlib.sha1(b"shadow").digest()).decode(), "digest", "password digest", 12),
    ],
)
def test_finds_each_kind_of_weakness(secret, kind, part, most_bits):
    rated = estimate(secret)
    assert rated.guess_bits <= most_bits
    assert rated.kind == kind
    assert part in [found.kind for found in rated.parts]


@pytest.mark.parametrize(
    ("secret", "disguise", "most_bits"),
    [
        ("Butterfly", "capitalised", 8),
        ("BUTTERFLY", "all capitals", 8),
        ("|3u773rf|_y", "leetspeak", 18),
        ("ylfrettuB", "reversed", 14),
        ("ⓑⓤⓣⓣⓔⓡⓕⓛⓨ", "look-alike characters", 5),
        ("buttеrflу", "look-alike characters", 11),
        ("игееукадн", "Russian layout", 3),
    ],
)
def test_a_disguise_adds_few_bits(secret, disguise, most_bits):
    rated = estimate(secret)
    assert 0 < rated.guess_bits - estimate("butterfly").guess_bits <= most_bits
    listed = rated.kind == "leaked" and secret.isalpha() and secret.isascii()
    assert disguise in rated.parts[0].disguises or listed


@pytest.mark.parametrize(
    "secret", ["Zorblax123", "z0rbl@x!", "xalbroz99", "qvintell.zorblax", f"Qvintell{YEAR}!"]
)
def test_context_words_are_guessed_early(secret):
    rated = estimate(secret, ["qvintell@zorblax.example"])
    assert "context word" in [part.kind for part in rated.parts]
    assert rated.guess_bits < min(26, estimate(secret).guess_bits - 10)


def test_a_line_end_or_a_little_padding_rescues_nothing():
    assert estimate("password\n").guess_bits < 18
    assert estimate(f"Summer{YEAR}!<b").guess_bits < 40


def test_word_year_symbol_is_within_easy_reach():
    rng = random.Random(0)
    words = [word for word in FREQUENCY_LISTS["english_wikipedia"][:5000] if word.isalpha()]
    secrets = [
        f"{rng.choice(words).title()}{YEAR - rng.randrange(6)}{rng.choice('!@#$*')}"
        for _ in range(1000)
    ]
    assert (guess_bits(secrets) > math.log2(1e8)).mean() <= 0.1


def test_weak_cases_stay_near_their_bounds(shared):
    lines = shared("cases/weak_passwords.tsv").read_text("utf-8").splitlines()[2:]
    rows = [line.split("\t") for line in lines]
    over = [
        kind for kind, secret, bound, _ in rows if estimate(secret).guess_bits > float(bound) + 10
    ]
    assert len(over) <= len(rows) / 10


def test_context_that_does_not_occur_changes_nothing():
    secrets = [*FREQUENCY_LISTS["passwords"][:3000:10], "Summer2019!", "correct horse 42"]
    assert (guess_bits(secrets, ["qvintell", "zorblax"]) == guess_bits(secrets)).all()


@pytest.mark.parametrize("name", weak_kinds.KINDS)
def test_a_typical_password_of_each_simple_attack_is_near_its_size(name):
    bound, make = weak_kinds.KINDS[name]
    rng = random.Random(5)
    assert (guess_bits(make(rng) for _ in range(100)) > bound + 10).mean() <= 0.3
