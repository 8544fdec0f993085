import hashlib
import math
import random
import string
import time
import uuid
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta

from keyaudit import KeyauditError, audit_keys
from keyaudit.estimator.sampling import diceware_words
from keyaudit.keys import predict_next_key
from keyaudit.keys.confidence import lowest_rate
from keyaudit.keys.detectors.gf2 import shortest_recurrence
from keyaudit.keys.formats.word_lists import listed_words
from keyaudit.render import render


def rules(report):
    return {finding.rule for finding in report.findings}


@pytest.mark.parametrize(
    ("name", "bits"),
    [
        ("hex_112", 112),
        ("base64_padded", 128),
        ("base58", 128),
        ("decimal", 128),
        ("uuid4", 122),
        ("nanoid", 126),
        ("github_style", 30 * math.log2(62)),
        ("time_prefixed", 128),
        ("diceware", 10 * math.log2(7776)),
        ("base58check", 160),
        ("hex_in_base64", 128),
        ("licence_key", 25 * math.log2(30)),
        ("bar_decimal", 112),
        ("bar_time_hex", 112),
        ("bar_crc", 112),
        ("mixed_formats", 128),
        ("url_escaped", 128),
        ("bytes_literal", 128),
        ("sign_extended", 128),
        ("emoji", 120),
        ("thrice_encoded", 112),
        ("dealt", math.log2(math.perm(62, 24))),
        ("wallet_key", 160),
    ],
)
def test_a_sound_sample_gets_its_true_bits(tokens, name, bits):
    report = audit_keys(tokens(name, 500))
    assert report.findings == ()
    assert report.bits == pytest.approx(bits, abs=0.02)


@pytest.mark.parametrize(("name", "bits"), [("joined_base36", 126), ("joined_decimals", 128)])
def test_unpadded_numbers_that_are_joined_do_not_seem_biased(tokens, name, bits):
    report = audit_keys(tokens(name, 5000))
    assert report.findings == ()
    assert report.bits == pytest.approx(bits, rel=0.1)


@pytest.mark.parametrize("count", [10, 30, 100])
@pytest.mark.parametrize("ends", [["alice", "bob", "christopher", "dee"], range(30)])
def test_random_letters_between_words_are_not_taken_for_one_of_them(count, ends):
    draw = random.Random(0)
    letters = ("".join(draw.choices(string.ascii_lowercase, k=24)) for _ in range(count))
    assert audit_keys(f"live-{middle}-{draw.choice(ends)}" for middle in letters).findings == ()


def test_the_common_starts_of_encoded_text_are_no_labels(tokens):
    report = audit_keys(tokens("thrice_encoded", 100, 1012))
    assert (report.findings, report.bits) == ((), 112)


@pytest.mark.parametrize("count", [1, 2, 10])
@pytest.mark.parametrize(
    "name", ["hex_112", "bar_base62", "bar_base64", "uuid4", "lower_groups", "diceware", "password"]
)
def test_few_sound_keys_raise_no_alarm(tokens, name, count):
    assert [seed for seed in range(5) if not audit_keys(tokens(name, count, seed)).passed] == []


@pytest.mark.parametrize(
    ("name", "count", "rule", "least", "most"),
    [
        ("short_hex", 1, "short-key", 64, 64),
        ("short_base62", 1, "short-key", 107, 107.2),
        ("short_words", 1000, "short-key", 77.5, 77.6),
        ("double_encoded", 100, "short-key", 72, 72),
        ("short_same_length", 200, "short-key", 96, 96),
        ("short_crc", 10, "checksum", 96, 96),
        ("uuid7", 1, "clock-field", 74, 74),
        ("ulid", 1, "clock-field", 80, 80),
        ("time_decimal", 300, "clock-field", 104, 104),
        ("time_base64", 300, "clock-field", 96, 96),
        ("debian_pid", 1000, "repeated-keys", 15, 19),
        ("half_fixed", 500, "repeated-keys", 1, 1.5),
        ("stuck_bits", 500, "biased-symbols", 96, 96),
        ("heavy_bias", 2000, "biased-symbols", 79.7, 100),
        ("short_varying", 1000, "biased-symbols", 0, 90),
        ("markov", 3000, "dependent-positions", 72, 100),
        ("xor_of_halves", 400, "dependent-positions", 96, 96),
        ("half_from_pool", 3000, "shared-parts", 80, 86),
        ("prime_stride", 500, "sequential-keys", 0, 30),
        ("lcg48_top_bytes", 2000, "congruential-generator", 0, 0),
        ("minstd_scaled62", 500, "congruential-generator", 0, 0),
        ("glibc_rand", 500, "congruential-generator", 0, 0),
        ("xorshift_plus_hex", 500, "linear-generator", 0, 0),
        ("node_scaled62", 1000, "linear-generator", 0, 0),
        ("twister_top_bytes", 1300, "linear-generator", 0, 0),
        ("splitmix_hex", 5, "linear-generator", 0, 0),
        ("xoroshiro_starstar_hex", 200, "linear-generator", 0, 0),
        ("time_and_twister", 1000, "linear-generator", 0, 0),
        ("lcg32_padded", 100, "congruential-generator", 0, 0),
        ("modulo_bias", 10_000, "biased-symbols", 107.8, 110.5),
        ("uuid5_counter", 8000, "hashed-value", 0, 0),
        ("md5_rand", 40_000, "hashed-value", 0, 0),
        ("digest_tail", 1000, "hashed-value", 0, 0),
        ("digest_odd_digits", 1000, "hashed-value", 0, 0),
        ("digest_cut_base64", 1000, "hashed-value", 0, 0),
        ("java_reseeded", 4, "congruential-generator", 48, 48),
        ("node_jumbled", 500, "linear-generator", 0, 0),
        ("node_fractions", 9000, "linear-generator", 0, 0),
        ("node_slices", 9000, "linear-generator", 0, 0),
        ("node_clock_fractions", 9000, "linear-generator", 0, 20),
        ("node_cut_hex", 9000, "linear-generator", 80, 96),
        ("twister_base85", 2000, "linear-generator", 0, 0),
        ("short_dealt", 50, "dependent-positions", 108.68, 108.69),
        ("shuffled_hex", 50, "dependent-positions", 101.6, 101.7),
        ("short_labelled_words", 2000, "short-key", 78, 82),
        ("dotnet_ticks", 300, "clock-field", 96, 96),
        ("web_token_secret", 1, "guessable-signing-key", 0, 0),
    ],
)
def test_names_and_sizes_each_kind_of_flaw(tokens, name, count, rule, least, most):
    report = audit_keys(tokens(name, count))
    assert rule in rules(report)
    assert least <= report.bits <= most


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("base62_counter", 500),
        ("counter_stride", 30),
        ("lcg32_base32", 30),
        ("java_random", 2),
        ("msvc_rand", 2),
        ("glibc_rand", 100),
        ("mt_getrandbits", 200),
        ("twister_base64", 200),
        ("xorshift64_decimals", 300),
        ("lfsr64", 300),
        ("v8_hex", 700),
        ("md5_counter", 100),
        ("hash_chain", 5),
    ],
)
def test_predicts_an_unseen_key_but_keeps_it_out_of_reports(tokens, name, count):
    *seen, unseen = tokens(name, count + 1)
    assert predict_next_key(seen) == unseen
    report = audit_keys(seen)
    assert not report.passed
    shown = repr(report) + "".join(render(report, form) for form in ("text", "json", "sarif"))
    assert not any(key[-8:] in shown or key[:8] in shown for key in (*seen, unseen))


def test_predicts_nothing_for_sound_keys(tokens):
    assert predict_next_key(tokens("hex_128", 300)) is None


@pytest.mark.parametrize(("count", "name"), [(1, "md5"), (10, "sha256"), (150, "sha1")])
def test_finds_hashes_of_the_shells_random(count, name):
    numbers = random.Random(0).sample(range(2**15), count)
    keys = [hashlib.new(name, b"%d\n" % number).hexdigest() + "  -" for number in numbers]
    assert "hashed-value" in rules(audit_keys(keys))


def test_finds_hashed_seconds_of_today():
    keys = [hashlib.sha1(b"%d" % (time.time() - 2 * i)).hexdigest() for i in range(500)]
    assert rules(audit_keys(keys)) == {"hashed-value"}


@pytest.mark.parametrize(
    "spell",
    [
        lambda ticks: repr(ticks / 10**6),
        lambda ticks: f"{ticks // 10**6:08x}{ticks % 10**6:05x}",
        lambda ticks: str(datetime.fromtimestamp(ticks / 10**6)),
    ],
)
def test_finds_hashes_of_a_fine_clock_that_has_just_run(monkeypatch, spell):
    now = 1_750_000_000
    monkeypatch.setattr(time, "time", lambda: now)
    texts = [spell(now * 10**6 - 20_000 + 3 * i) for i in range(3000)]
    keys = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert rules(audit_keys(keys)) == {"hashed-value"}


def test_random_bytes_after_a_guessable_digest_still_count(tokens):
    assert audit_keys(tokens("hash_then_random", 5000)).bits == 120


def test_base64_of_text_of_varying_length_is_read_as_the_text(tokens):
    assert audit_keys(tokens("varying_text", 1000)).bits == pytest.approx(129.6, abs=2.5)


def test_a_format_that_mixes_letters_and_digits_is_no_recurrence(tokens):
    pattern = "aa0a000aa0a0a00aaa00a0aa00a0a"
    keys = [
        "".join(
            chr(ord(kind) + byte % (26 if kind == "a" else 10))
            for kind, byte in zip(pattern, bytes.fromhex(key), strict=False)
        )
        for key in tokens("hmac_counter", 500)
    ]
    assert audit_keys(keys).passed


@pytest.mark.parametrize("name", ["uuid7", "ulid", "mongo_objectid", "php_uniqid"])
def test_an_identifier_is_blamed_on_its_clock_and_counter(tokens, name):
    found = rules(audit_keys(tokens(name, 1000)))
    assert found & {"clock-field", "sequential-keys"}
    assert not found & {"short-key", "congruential-generator", "linear-generator"}


@pytest.mark.parametrize(
    ("name", "size"), [("eff long", 7776), ("eff short", 1296), ("bip39", 2048)]
)
def test_ten_phrases_from_a_published_list_get_its_size(name, size):
    words, chooser = listed_words(name), random.Random(0)
    phrases = [" ".join(chooser.choices(words, k=12)) for _ in range(10)]
    assert audit_keys(phrases).bits == pytest.approx(12 * math.log2(size), abs=0.02)


@pytest.mark.parametrize("name", ["hex_112", "bar_base64", "bar_decimal"])
@pytest.mark.parametrize("order", [None, str.lower])
def test_sorting_sound_keys_is_no_flaw(tokens, name, order):
    assert audit_keys(sorted(tokens(name, 600), key=order)).bits == pytest.approx(112, abs=0.5)


def test_repeats_are_judged_against_the_minimum(tokens):
    codes = [f"{int(key, 16) % 10**6:06d}" for key in tokens("hex_128", 3000)]
    assert len(set(codes)) < len(codes)
    assert audit_keys(codes, min_bits=19).passed


@pytest.mark.parametrize("count", [50, 20_000])
def test_one_patterned_key_is_found_by_its_place(tokens, count):
    keys = tokens("base62", count)
    keys[41] = "abcdefghijklmnopqrstuv"
    [finding] = audit_keys(keys).findings
    assert (finding.rule, finding.location.name) == ("guessable-key", "key 42")


@pytest.mark.parametrize(
    ("key", "bits"),
    [
        ("sk_live_8c187b5a5b0ee76d03f9a214", 96),
        ("0x8bbf628e03645f52109681c7", 96),
        (bytes(range(32)), 16),
        ("unlatch-gravity-sprout-dizzy-cubical-mango-retiree-oxford", 103.39),
    ],
)
def test_one_key_is_bounded_by_what_its_format_shows(key, bits):
    report = audit_keys([key])
    assert (report.passed, report.bits) == (False, bits)


@pytest.mark.parametrize("extra", ["", "7", "-42"])
def test_hyphenated_words_and_a_wandering_number_raise_no_alarm(tokens, extra):
    words = diceware_words()
    phrases = []
    for key in tokens("hmac_counter", 2000):
        chosen = [words[int(key[i : i + 6], 16) % len(words)] for i in range(0, 54, 6)]
        chosen[int(key[-4:], 16) % 9] += extra
        phrases.append("-".join(chosen))
    assert any("t-shirt" in phrase or "yo-yo" in phrase for phrase in phrases)
    assert audit_keys(phrases).bits == pytest.approx(9 * math.log2(7776), abs=3.5)


def test_uuid_versions_are_judged_apart(tokens):
    report = audit_keys(tokens("uuid4", 20) + tokens("uuid7", 20))
    assert [family["bits"] for family in report.result["formats"]] == [74, 122]


def test_short_keys_are_not_also_called_patterned(tokens):
    report = audit_keys(key[:8] for key in tokens("hex_128", 2000))
    assert (rules(report), report.bits) == ({"short-key"}, 32)


def test_raw_and_encoded_bytes(tokens):
    keys = tokens("hex_128", 50)
    assert audit_keys(map(bytes.fromhex, keys)).bits == 128
    assert audit_keys(key.encode() + b"\r\n" for key in keys).bits == 128
    assert audit_keys(bytes.fromhex(key)[:12] for key in keys).bits == 96


@pytest.mark.parametrize("keys", [[], ["", " "], [uuid.UUID(int=1)], ["x" * 10_001]])
def test_unusable_samples_raise(keys):
    with pytest.raises(KeyauditError):
        audit_keys(keys)


@settings(max_examples=120)
@given(st.lists(st.text("01aZ-_=. é\0", min_size=1, max_size=9).filter(str.strip), min_size=1))
def test_any_short_keys_fail_without_a_crash(keys):
    assert not audit_keys(keys, min_bits=160).passed


@pytest.mark.parametrize(("hits", "trials"), [(1, 10**9), (30, 100), (700, 10_000), (50, 50)])
def test_confidence_limit_is_just_below_clopper_pearson(hits, trials):
    exact = beta.ppf(1e-7, hits, trials - hits + 1)
    assert exact / 3 < lowest_rate(hits, trials) <= exact * (1 + 1e-6)


def test_berlekamp_massey_recovers_known_taps():
    bits = [random.Random(i).getrandbits(1) for i in range(89)]
    while len(bits) < 300:
        bits.append(bits[-38] ^ bits[-89])
    assert shortest_recurrence(np.array(bits, np.uint8)) == (89, 1 | 1 << 38 | 1 << 89)
