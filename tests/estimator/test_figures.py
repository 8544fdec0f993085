import math
import random
import string
import threading
import unicodedata
import uuid
from base64 import b32encode, b64encode
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy

from keyaudit import KeyauditError, estimate, guess_bits
from keyaudit.estimator import MAX_LENGTH
from keyaudit.estimator.sampling import diceware_words, draw

ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=40)
BASE62 = string.ascii_letters + string.digits


def test_hello():
    hello = estimate("hello")
    assert hello.naive_bits == 40
    assert hello.charset_bits == pytest.approx(23.502199, abs=1e-6)
    assert hello.shannon_bits == pytest.approx(5 * 1.921928, abs=1e-5)
    assert hello.guess_bits < 10


@given(st.text(string.printable, min_size=1))
def test_shannon_bits_agree_with_scipy(secret):
    expected = len(secret) * entropy(list(Counter(secret).values()), base=2)
    assert estimate(secret).shannon_bits == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("secret", "pool"), [("a1", 36), ("aA", 52), ("aA1!", 95), ("да", 33)])
def test_charset_bits_count_the_classes_in_use(secret, pool):
    assert estimate(secret).charset_bits == pytest.approx(len(secret) * math.log2(pool))


@pytest.mark.parametrize("length", [12, 20, 32, 200])
@pytest.mark.parametrize(
    "alphabet",
    [
        string.digits,
        "0123456789abcdef",
        string.ascii_lowercase,
        BASE62,
        BASE62 + string.punctuation,
    ],
)
def test_random_strings_are_rated_at_their_size(alphabet, length):
    rng = random.Random(length)
    secrets = ["".join(rng.choices(alphabet, k=length)) for _ in range(200)]
    assert np.abs(guess_bits(secrets) - length * math.log2(len(alphabet))).mean() <= 1


@pytest.mark.parametrize(
    ("encode", "bits"),
    [
        (lambda key: key.hex(), 128),
        (lambda key: key.hex() + "\n", 128),
        (lambda key: "0x" + key.hex(), 128),
        (lambda key: key.hex(":"), 128),
        (lambda key: b64encode(key).decode(), 128),
        (lambda key: b32encode(key).decode(), 128),
        (lambda key: str(uuid.UUID(bytes=key, version=4)), 122),
    ],
)
def test_a_keys_dressing_adds_nothing(encode, bits):
    rng = random.Random(0)
    rated = guess_bits(encode(rng.randbytes(16)) for _ in range(50))
    assert np.median(rated) == pytest.approx(bits)


@pytest.mark.parametrize("separator", ["", " ", "-", "_", ".", "+", ", ", "7"])
@pytest.mark.parametrize("casing", [str.lower, str.title])
def test_diceware_phrases_are_rated_at_their_size(separator, casing):
    rng, words = random.Random(0), diceware_words()
    for count in (4, 6, 8):
        phrases = [separator.join(map(casing, rng.choices(words, k=count))) for _ in range(40)]
        assert np.abs(guess_bits(phrases) - count * math.log2(7776)).mean() <= 1


@given(st.lists(ANY_TEXT, max_size=6))
def test_bulk_and_single_figures_are_the_same(secrets):
    assert guess_bits(secrets).tolist() == [estimate(s).guess_bits for s in secrets]


def test_a_figure_does_not_depend_on_what_was_rated_before():
    secrets = [*draw(3000, seed=1), "abcdefgh" * 9, "x" * 300, "0", "0x41", "AKIA1234EXAMPLE"]
    assert guess_bits(secrets).tolist() == guess_bits(secrets[::-1]).tolist()[::-1]


@given(ANY_TEXT | st.text("aA1!|0 .é\0", max_size=30))
def test_any_text_gets_an_answer_whose_parts_cover_it(secret):
    rated = estimate(secret)
    assert 0 <= rated.guess_bits <= rated.charset_bits + 3
    edges = [0, *(part.end for part in rated.parts)]
    assert [part.start for part in rated.parts] == edges[:-1]
    assert edges[-1] == len(unicodedata.normalize("NFC", secret))
    assert rated.explain()


@pytest.mark.parametrize("secret", ["Glückwunsch123", "cumpleaños", "한국어1"])
def test_composed_and_decomposed_forms_agree(secret):
    assert estimate(unicodedata.normalize("NFD", secret)) == estimate(secret)


def test_long_secrets_keep_their_structure():
    block = "".join(random.Random(0).choices(BASE62, k=500))
    assert estimate(block).guess_bits == pytest.approx(500 * math.log2(62))
    assert estimate(block * 20).guess_bits < 2 * estimate(block).guess_bits
    assert estimate("password" * (MAX_LENGTH // 8)).guess_bits < 40


@pytest.mark.parametrize("rate", [estimate, lambda secret: guess_bits(["a", secret])])
def test_refuses_past_the_limit_without_quoting(rate):
    with pytest.raises(KeyauditError, match=r"^a secret may have at most 10,000 characters\.$"):
        rate("q" * (MAX_LENGTH + 1))


def test_one_string_is_not_taken_for_a_list():
    with pytest.raises(TypeError):
        guess_bits("password")


def test_threads_do_not_share_scratch_or_context():
    secrets = [f"{p}zorblax" for p in draw(2000, seed=2)]
    contexts = [(), ("zorblax",)] * 3
    expected = [guess_bits(secrets, context).tolist() for context in contexts[:2]] * 3
    found = [None] * len(contexts)

    def work(index):
        found[index] = guess_bits(secrets, contexts[index]).tolist()

    threads = [threading.Thread(target=work, args=[index]) for index in range(len(contexts))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == expected
    assert expected[0] != expected[1]
