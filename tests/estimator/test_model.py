import math
from array import array
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from keyaudit import KeyauditError, guess_bits
from keyaudit.estimator.engine.codes import COST_BITS
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.model import Model, model_path, shipped_model
from keyaudit.estimator.parts import KIND_OF_LIST
from keyaudit.estimator.sampling import (
    Source,
    common_passwords,
    draw,
    leak_rank,
    model_bits,
    sample,
)

FILE = shipped_model().file
SAMPLED = [index for index, share in enumerate(FILE["strategy_share"]) if share]


def test_a_seed_repeats_its_sample():
    first, again = sample(500, seed=3), sample(500, seed=3)
    assert first.passwords == again.passwords != draw(500, seed=4)
    assert first.bits.tolist() == model_bits(first.passwords).tolist()
    assert np.isfinite(first.bits).all()


def alone(strategy):
    shares = [float(i == strategy) for i in range(len(FILE["strategy_share"]))]
    return shipped_model().altered({"strategy_share": array("d", shares)})


def test_common_draws_occur_as_often_as_their_chances_say():
    count = 200_000
    likely = [password for password, _ in Counter(draw(count, seed=5)).most_common(300)]
    seen = Counter(draw(count, seed=6))
    expected = count * 2 ** -model_bits(likely)
    chi_square = sum((seen[p] - e) ** 2 / e for p, e in zip(likely, expected, strict=True))
    assert chi_square < len(likely) + 5 * math.sqrt(2 * len(likely))


@pytest.mark.parametrize("strategy", SAMPLED)
def test_each_strategy_draws_with_the_chances_that_it_reports(strategy):
    """Any fixed set of passwords is hit as often as its chances add up to, rare ones included."""
    count = 60_000
    model = alone(strategy)
    source = Source(model)
    chosen = sorted(set(source.draw(count, 7)))
    bits = model.rate_all(chosen, guessing=False)
    assert np.isfinite(bits).all()
    chances = 2**-bits
    hits = sum(map(set(chosen).__contains__, source.draw(count, 8)))
    assert abs(hits - count * chances.sum()) <= 5 * math.sqrt(count * chances.sum()) + 1


def test_one_over_the_chance_counts_the_strings_of_a_small_space():
    drawn = sample(200_000, seed=9)
    pins = [len(p) == 4 and p.isascii() and p.isdigit() for p in drawn.passwords]
    assert np.sum(2 ** drawn.bits[pins]) / len(pins) == pytest.approx(10_000, rel=0.15)


@pytest.mark.parametrize("decades", [6, 8])
def test_between_n_and_100_n_strings_are_rated_within_n_guesses(decades):
    """More than N, because a dozen attacks each get their own N guesses."""
    drawn = sample(100_000, seed=10)
    within = (guess_bits(drawn.passwords) <= decades * math.log2(10)) & (drawn.bits < 45)
    assert 0 < math.log10(np.sum(2 ** drawn.bits[within]) / len(within)) - decades < 2


def test_ranks_match_the_list_of_common_passwords():
    common = common_passwords(5000)
    assert common[0] == "123456"
    assert [leak_rank(password) for password in common] == list(range(1, 5001))
    assert leak_rank("not a leaked password") is leak_rank("") is None


def test_the_present_year_is_not_in_the_file():
    def bits(year, secret):
        return Model(ModelFile.open(model_path()), year).scorer().rate(secret)[0]

    assert bits(2061, "Budget2061!") == pytest.approx(bits(2034, "Budget2034!"), abs=0.2)
    assert bits(2034, "Budget2061!") > bits(2061, "Budget2061!") + 5


def test_every_word_list_has_a_kind():
    assert set(FILE.names["lists"]) == set(KIND_OF_LIST)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[:9_000_000] + bytes([data[9_000_000] ^ 1]) + data[9_000_001:],
    ],
)
def test_a_damaged_model_is_an_error(tmp_path, damage):
    path = tmp_path / "model.bin"
    path.write_bytes(damage(Path(model_path()).read_bytes()))
    with pytest.raises(KeyauditError, match="is damaged"):
        ModelFile.open(str(path))


def test_a_missing_model_is_an_error(tmp_path):
    with pytest.raises(KeyauditError, match="cannot be read"):
        ModelFile.open(str(tmp_path / "model.bin"))


def test_every_entry_of_a_list_is_spelt_as_the_word_that_leads_to_it():
    model = shipped_model()
    source = Source(model)
    for name in ("symbol", "bip39", "russian keys", "prose ru"):
        word_list = model.file.list_id(name)
        listed = np.flatnonzero(np.asarray(model.file["trie_entries"]) >> COST_BITS == word_list)
        assert sorted(model.find(word, word_list) for word in source.words(name)) == listed.tolist()
