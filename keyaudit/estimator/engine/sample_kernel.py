# cython: infer_types=True, annotation_typing=False
"""Draws passwords from the normalised model, by the steps whose chances the parser sums."""

import random
from collections.abc import Mapping
from typing import Any

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import doubles, integers
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.engine.runs_kernel import RunModels
from keyaudit.estimator.engine.words_kernel import Trie

COST_BITS: int = codes.COST_BITS
MAX_RUN: int = codes.MAX_RUN
STOP_LENGTHS: int = codes.STOP_LENGTHS
CASINGS: int = 4  # Lower, title, upper and mixed.
BLOCK: int = 128
STRIDE_BITS: int = 3
LONGEST_WORD: int = 1024  # In bytes.


def rank_entries(entries: Any, word_list: int) -> tuple[Any, Any]:
    """A list's entries by cost and then by index, and where each cost starts among them."""
    starts = integers((1 << COST_BITS) + 1)
    for entry in range(len(entries)):
        if entries[entry] >> COST_BITS == word_list:
            starts[entries[entry] - (word_list << COST_BITS) + 1] += 1
    for cost in range(1 << COST_BITS):
        starts[cost + 1] += starts[cost]
    count = starts[1 << COST_BITS]
    ranked, seen = integers(count), integers(1 << COST_BITS)
    for entry in range(len(entries)):
        if entries[entry] >> COST_BITS == word_list:
            cost = entries[entry] - (word_list << COST_BITS)
            ranked[starts[cost] + seen[cost]] = entry
            seen[cost] += 1
    return ranked[:count], starts


def index_blocks(trie: Trie, lists: int) -> dict[str, Any]:
    """Where each block starts, and its list's running total of chances at its end.

    A block is the entries of one list that lie within BLOCK of its first, among those of all lists.
    """
    entries, chances = trie.entries, trie.chances
    firsts, ends = integers(lists + 1), integers(lists)
    for entry in range(len(entries)):
        word_list = entries[entry] >> COST_BITS
        if entry >= ends[word_list]:
            ends[word_list] = entry + BLOCK
            firsts[word_list + 1] += 1
    for word_list in range(lists):
        firsts[word_list + 1] += firsts[word_list]
    starts, totals = integers(firsts[lists]), doubles(firsts[lists])
    ends, seen, sums = integers(lists), integers(lists), doubles(lists)
    for entry in range(len(entries)):
        word_list = entries[entry] >> COST_BITS
        if entry >= ends[word_list]:
            ends[word_list] = entry + BLOCK
            starts[firsts[word_list] + seen[word_list]] = entry
            seen[word_list] += 1
        sums[word_list] += chances[entries[entry] - (word_list << COST_BITS)]
        totals[firsts[word_list] + seen[word_list] - 1] = sums[word_list]
    return {"list_first_block": firsts, "block_starts": starts, "block_totals": totals}


class Speller:
    """Reads an entry's word, from its last node up to the root.

    The trie points only downwards. Its nodes, children and entries are all in one order, so the
    owner of every few children and entries is kept, and the others are a short walk on from there.
    """

    def __init__(self, trie: Trie) -> None:
        self.trie = trie
        self._mark_owners(len(self.trie.nodes) - 1, len(self.trie.entries))

    def _mark_owners(self, nodes: int, entries: int) -> None:
        self.parents = integers((nodes >> STRIDE_BITS) + 1)
        self.owners = integers((entries >> STRIDE_BITS) + 1)
        node = 0
        for mark in range(((nodes - 1) >> STRIDE_BITS) + 1):
            node = self._parent(mark << STRIDE_BITS, node)
            self.parents[mark] = node
        node = 0
        for mark in range(((entries - 1) >> STRIDE_BITS) + 1):
            node = self._owner(mark << STRIDE_BITS, node)
            self.owners[mark] = node

    def spell(self, entry: int) -> str:
        node = self._owner(entry, self.owners[entry >> STRIDE_BITS])
        spelling = bytearray(LONGEST_WORD)
        at = LONGEST_WORD
        while node:
            at -= 1
            spelling[at] = self.trie.label(node)
            node = self._parent(node, self.parents[node >> STRIDE_BITS])
        return spelling[at:].decode()

    def _parent(self, child: int, node: int) -> int:
        while self.trie.first_child(node + 1) <= child:
            node += 1
        return node

    def _owner(self, entry: int, node: int) -> int:
        while self.trie.first_entry(node + 1) <= entry:
            node += 1
        return node


class Sampler:
    """`tables` holds running totals of each choice's chances; see sampling.py."""

    def __init__(
        self, model: ModelFile, speller: Speller, tables: Mapping[str, Any], seed: int
    ) -> None:
        self.uniform = random.Random(seed).random
        self.state_list = model["state_list"]
        self.state_stop = model["state_stop"]
        self.first_arc = model["state_first_arc"]
        self.first_extra_arc = model["state_first_extra_arc"]
        self.arc_target = model["arc_target"]
        self.runs = RunModels(model)
        self.any_list = model.list_id("any character")
        self.states = len(self.state_list)
        self.speller = speller
        self.trie = self.speller.trie
        self.capital_of = tables["capital_of"]
        self.list_first_block = tables["list_first_block"]
        self.block_starts = tables["block_starts"]
        self.block_totals = tables["block_totals"]
        self.start_totals = tables["start_totals"]
        self.list_run = tables["list_run"]
        self.arc_totals = tables["arc_totals"]
        self.casing_totals = tables["casing_totals"]

    def draw(self, count: int) -> list[str]:
        return [self._password(self._pick(self.start_totals, 0, self.states)) for _ in range(count)]

    def _pick(self, totals: Any, low: int, high: int) -> int:
        """One index from `low` up to `high`, whose running totals start afresh at `low`."""
        return self._first_over(float(self.uniform()) * totals[high - 1], totals, low, high - 1)

    def _first_over(self, target: float, totals: Any, low: int, high: int) -> int:
        while low < high:
            middle = (low + high) >> 1
            if totals[middle] > target:
                high = middle
            else:
                low = middle + 1
        return low

    def _password(self, state: int) -> str:
        password = ""
        while True:
            password += self._cased(self._token(self.state_list[state]), state)
            stop = self.state_stop[min(len(password), STOP_LENGTHS) * self.states + state]
            if float(self.uniform()) < stop:
                return password
            arc = self._pick(self.arc_totals, self.first_arc[state], self.first_extra_arc[state])
            state = self.arc_target[arc]

    def _token(self, word_list: int) -> str:
        if word_list == self.any_list:
            return chr(int(self.uniform() * 0x110000))
        if self.list_run[word_list] >= 0:
            return self._run(self.list_run[word_list])
        return self.speller.spell(self._entry(word_list))

    def _entry(self, word_list: int) -> int:
        """Picks a block by its total, and adds up the chances in it to pick the entry."""
        first, last = self.list_first_block[word_list], self.list_first_block[word_list + 1] - 1
        target = float(self.uniform()) * self.block_totals[last]
        block = self._first_over(target, self.block_totals, first, last)
        total = self.block_totals[block - 1] if block > first else 0.0
        entries, chances = self.trie.entries, self.trie.chances
        low, high = word_list << COST_BITS, (word_list + 1) << COST_BITS
        for entry in range(self.block_starts[block], len(entries)):
            if low <= entries[entry] < high:
                total += chances[entries[entry] - low]
                if total > target:
                    return entry
        return len(entries) - 1  # Never: the block's total is over the target.

    def _run(self, kind: int) -> str:
        history = 0
        run = ""
        while len(run) < MAX_RUN:
            target = float(self.uniform())
            symbol = 0
            while symbol < self.runs.bases[kind] - 1:
                target -= self.runs.chance(kind, history, symbol)
                if target < 0:
                    break
                symbol += 1
            if symbol == 0:
                break
            run += chr(self.runs.characters[kind * 128 + symbol])
            history = self.runs.remember(history, symbol)
        return run

    def _cased(self, token: str, state: int) -> str:
        casing = self._pick(self.casing_totals, state * CASINGS, (state + 1) * CASINGS) % CASINGS
        if casing == 0:
            return token
        if casing == 2:
            return token.translate(self.capital_of)
        if casing == 3:
            return "".join(
                [c.translate(self.capital_of) if self.uniform() < 0.5 else c for c in token]
            )
        for at in range(len(token)):
            if ord(token[at]) in self.capital_of:
                return token[:at] + token[at].translate(self.capital_of) + token[at + 1 :]
        return token
