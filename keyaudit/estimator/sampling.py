"""Passwords out of the model: drawn at random, or read from its lists."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.estimator.engine.codes import COST_BITS, COST_STEPS
from keyaudit.estimator.engine.packing_kernel import MAX_COST
from keyaudit.estimator.engine.sample_kernel import Sampler, Speller, index_words, owners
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
        self.file = model.file
        self.entries = np.asarray(self.file["trie_entries"])

    def draw(self, count: int, seed: int, altered: Model | None = None) -> list[str]:
        """From this source's model, or from one that `Model.altered` made of it."""
        file = altered.file if altered else self.file
        shares = np.asarray(file["strategy_share"])[np.asarray(file["state_strategy"])]
        starts = np.cumsum(shares * np.asarray(file["state_start"]))
        arc_totals = _running_totals(np.array(file["arc_chance"]), file["state_first_arc"])
        tables = self._tables | {"arc_totals": arc_totals.data}
        return Sampler(file, tables, random.Random(seed).random).draw(count, starts.data)

    def words(self, name: str, count: int | None = None) -> list[str]:
        """A list's words, the likeliest first."""
        listed = self._listed(name)
        ranked = listed[np.argsort(self.entries[listed], kind="stable")[:count]]
        nodes = np.asarray(owners(self.file["trie_entry_counts"], len(self.entries)))[ranked]
        return list(map(Speller(self.file, self._parents).spell, nodes.tolist()))

    def leak_rank(self, index: int) -> int:
        return int(self._leak_keys.searchsorted(int(self.entries[index]) << 32 | index)) + 1

    @cached_property
    def _leak_keys(self) -> NDArray[np.int64]:
        leaked = self._listed("leaked")
        return np.sort(self.entries[leaked].astype(np.int64) << 32 | leaked)

    def _listed(self, name: str) -> NDArray[np.intp]:
        return np.flatnonzero(self.entries >> COST_BITS == self.file.list_id(name))

    @cached_property
    def _parents(self) -> Any:
        return owners(self.file["trie_child_counts"], len(self.file["trie_labels"]))

    @cached_property
    def _tables(self) -> dict[str, Any]:
        file, lists = self.file, len(self.file.names["lists"])
        chances = np.exp2(np.arange(MAX_COST + 1) / -COST_STEPS)
        list_run = np.full(lists, -1, np.intc)
        list_run[file["run_list"]] = range(len(file["run_list"]))
        return {
            **index_words(file["trie_entries"], file["trie_entry_counts"], lists, chances.data),
            "parents": self._parents,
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
