"""Passwords out of the model: drawn at random, or read from its lists."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator.engine.packing_kernel import MAX_COST
from keyaudit.estimator.engine.sample_kernel import Sampler, Speller, index_blocks, rank_entries
from keyaudit.estimator.model import Model, shipped_model
from keyaudit.estimator.rating import batches
from keyaudit.findings import KeyauditError


@dataclass(frozen=True, slots=True)
class Sample:
    """Independent draws from the model, and -log2 of the chance of drawing each."""

    passwords: list[str] = field(repr=False)
    bits: NDArray[np.float64] = field(repr=False)


def draw(count: int, seed: int = 0) -> list[str]:
    """Passwords as the model believes that people choose them. The same seed repeats."""
    if count < 0:
        raise KeyauditError("a sample cannot have a negative size.")
    return shipped_source().draw(count, seed)


def sample(count: int, seed: int = 0) -> Sample:
    """`draw`, with each password's chance."""
    passwords = draw(count, seed)
    return Sample(passwords, model_bits(passwords))


def model_bits(passwords: Iterable[str]) -> NDArray[np.float64]:
    """-log2 of each password's chance under the normalised model. It is not a guess number."""
    model = shipped_model()
    return np.concatenate([model.rate_all(batch, guessing=False) for batch in batches(passwords)])


def common_passwords(count: int) -> list[str]:
    """The commonest leaked passwords, in order."""
    return shipped_source().words("leaked", count)


def leak_rank(password: str) -> int | None:
    """The password's place in `common_passwords`, from 1, or None if it is not there."""
    model = shipped_model()
    index = model.find(password, model.file.list_id("leaked"))
    return None if index is None else shipped_source().leak_rank(index)


def diceware_words() -> list[str]:
    """The EFF's long list of 7,776 words."""
    return sorted(shipped_source().words("eff long"))


class Source:
    """The model's lexicon indexed by word list, which drawing needs and rating does not."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._entries = model.file["trie_entries"]
        self._ranked = cache(lambda name: rank_entries(self._entries, model.file.list_id(name)))

    def draw(self, count: int, seed: int) -> list[str]:
        return self.drawer(self._model)(count, seed)

    def drawer(self, altered: Model) -> Callable[[int, int], list[str]]:
        """`draw`, for a model that `Model.altered` made of this source's."""
        file = altered.file
        shares = np.asarray(file["strategy_share"])[np.asarray(file["state_strategy"])]
        arc_totals = _running_totals(np.array(file["arc_chance"]), file["state_first_arc"])
        tables = self._tables | {
            "start_totals": np.cumsum(shares * np.asarray(file["state_start"])).data,
            "arc_totals": arc_totals.data,
        }
        return lambda count, seed: Sampler(file, self._speller, tables, seed).draw(count)

    def words(self, name: str, count: int | None = None) -> list[str]:
        """A list's words, the likeliest first."""
        ranked, _ = self._ranked(name)
        return list(map(self._speller.spell, ranked[:count]))

    def leak_rank(self, index: int) -> int:
        ranked, starts = self._ranked("leaked")
        cost = self._entries[index] & MAX_COST
        return bisect_left(ranked, index, starts[cost], starts[cost + 1]) + 1

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._model.lexicon)

    @cached_property
    def _tables(self) -> dict[str, Any]:
        file = self._model.file
        lists = len(file.names["lists"])
        list_run = np.full(lists, -1, np.intc)
        list_run[file["run_list"]] = range(len(file["run_list"]))
        return {
            **index_blocks(self._model.lexicon, lists),
            "capital_of": {code: big for code, big in enumerate(file["upper"]) if code != big},
            "list_run": list_run.data,
            "casing_totals": np.reshape(file["state_casing"], (-1, 4)).cumsum(axis=1).ravel().data,
        }


def _running_totals(values: NDArray[np.float64], firsts: Any) -> NDArray[np.float64]:
    """Cumulative sums in place, starting afresh at each of `firsts`."""
    for part in np.split(values, firsts[1:-1]):
        np.cumsum(part, out=part)
    return values


@cache
def shipped_source() -> Source:
    return Source(shipped_model())
