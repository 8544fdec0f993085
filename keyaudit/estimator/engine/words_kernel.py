# cython: infer_types=True, annotation_typing=False
"""Finds the tokens that come from lists and character models, plain or disguised."""

from array import array
from collections.abc import Mapping
from typing import Any

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import integers
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

COST_BITS: int = codes.COST_BITS
MAX_RUN: int = codes.MAX_RUN
BLOCK_BITS: int = 7
LEET: int = codes.Trick.LEET.value
REVERSED: int = codes.Trick.REVERSED.value
JOINED: int = codes.Trick.JOINED.value
CONTEXT: int = codes.Trick.CONTEXT.value
SPACE: int = ord(" ")

_ENTRY_CHANCES = array("d", [2 ** (-cost / codes.COST_STEPS) for cost in range(1 << COST_BITS)])
_RUN_CHANCES = array("d", [2 ** (-cost / codes.RUN_STEPS) for cost in range(255)] + [0])
_GAPS = bytes(chr(code) in " -_.,'!?:;+/*" for code in range(128))


class Trie:
    """Words by their UTF-8 bytes, in breadth-first order. Node 0 is the root.

    The file holds each node's number of children and entries, which compress well. Their running
    totals are kept here as 16-bit offsets from a base for each block of nodes.
    """

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self.labels = arrays["trie_labels"]
        self.entries = arrays["trie_entries"]
        self.scales = arrays["list_scales"]
        self.chances = _ENTRY_CHANCES
        nodes = len(self.labels)
        self.links = integers(nodes + 1, "I")
        self.bases = integers(2 * (nodes >> BLOCK_BITS) + 2)
        self._link(arrays["trie_child_counts"], arrays["trie_entry_counts"])
        self.roots = array("i", [-1]) * 256
        for node in range(1, self.first_child(1)):
            self.roots[self.labels[node]] = node

    def _link(self, children: Any, entries: Any) -> None:
        child = 1
        entry = 0
        for block in range((len(children) >> BLOCK_BITS) + 1):
            self.bases[2 * block] = child
            self.bases[2 * block + 1] = entry
            link = 0
            last = min((block + 1) << BLOCK_BITS, len(children))
            for node in range(block << BLOCK_BITS, last):
                self.links[node] = link
                link += children[node] + (entries[node] << 16)
            self.links[last] = link
            child += link & 0xFFFF
            entry += link >> 16

    def first_child(self, node: int) -> int:
        return self.bases[2 * (node >> BLOCK_BITS)] + (self.links[node] & 0xFFFF)

    def first_entry(self, node: int) -> int:
        return self.bases[2 * (node >> BLOCK_BITS) + 1] + (self.links[node] >> 16)

    def step(self, node: int, label: int) -> int:
        if node <= 0:
            return self.roots[label] if node == 0 else -1
        low = self.first_child(node)
        count = self.first_child(node + 1) - low
        if count == 0:
            return -1
        while count > 1:
            half = count >> 1
            low += half if self.labels[low + half] <= label else 0
            count -= half
        return low if self.labels[low] == label else -1

    def child(self, node: int, code: int) -> int:
        """The node that one character leads to, or -1."""
        if code < 0x80:
            return self.step(node, code)
        if code < 0x800:
            node = self.step(node, 0xC0 | code >> 6)
        elif code < 0x10000:
            node = self.step(self.step(node, 0xE0 | code >> 12), 0x80 | code >> 6 & 0x3F)
        else:
            node = self.step(self.step(node, 0xF0 | code >> 18), 0x80 | code >> 12 & 0x3F)
            node = self.step(node, 0x80 | code >> 6 & 0x3F)
        return self.step(node, 0x80 | code & 0x3F)


class WordMatcher:
    def __init__(self, model: ModelFile, lattice: Lattice, lexicon: Trie) -> None:
        self.lattice = lattice
        self.lexicon = lexicon
        self.context = lexicon
        self.has_context = False
        self.any_list = model.list_id("any character")
        self.gaps = _GAPS
        self.run_chances = _RUN_CHANCES
        self.run_kind = model["run_kind"]
        self.run_symbol = model["run_symbol"]
        self.run_list = model["run_list"]
        self.run_base = model["run_base"]
        self.run_contexts = model["run_contexts"]
        self.run_first_context = model["run_first_context"]
        self.run_first_cost = model["run_first_cost"]
        self.run_costs = model["run_costs"]
        self.run_scales = model["run_scales"]
        self.leet_first = model["leet_first"]
        self.leet_start = model["leet_start"]
        self.leet_text = model["leet_text"]
        self.leet_letter = model["leet_letter"]
        self.leet_chance = model["leet_chance"]

    def match(self) -> None:
        for start in range(self.lattice.length):
            self._any_character(start)
            self._runs(start)
        if self.lattice.capitals[self.lattice.length]:
            self._verbatim()
        self._search(self.lexicon, 0)
        if self.has_context:
            self._search(self.context, CONTEXT)

    def _any_character(self, at: int) -> None:
        """Gives every string a chance above zero. A guesser stays within one script."""
        code = self.lattice.text[at]
        chance = 1.0 / 0x110000
        if self.lattice.guessing and not 32 <= code < 127:
            near = code < 256 or (at > 0 and code >> 8 == self.lattice.text[at - 1] >> 8)
            chance = 1.0 / 128 if near else 1.0 / 4096
        self.lattice.select_uncased(at, at + 1)
        self.lattice.add(self.any_list, chance, 0)

    def _runs(self, start: int) -> None:
        """Letters, digits or symbols that no list holds, by an n-gram model of their class."""
        code = self.lattice.folded[start]
        if code >= 128 or self.run_symbol[code] == 0:
            return
        kind = self.run_kind[code]
        base = self.run_base[kind]
        contexts = self.run_contexts[kind]
        costs = self.run_first_cost[kind]
        scales = self.run_first_context[kind]
        context = 0
        chance = 1.0
        for at in range(start, min(self.lattice.length, start + MAX_RUN)):
            code = self.lattice.folded[at]
            if code >= 128 or self.run_symbol[code] == 0 or self.run_kind[code] != kind:
                return
            cell = context * base + self.run_symbol[code]
            chance *= self.run_chances[self.run_costs[costs + cell]]
            chance *= self.run_scales[scales + context]
            context = cell % contexts
            closing = 1.0
            if at + 1 - start < MAX_RUN:
                closing = self.run_chances[self.run_costs[costs + context * base]]
                closing *= self.run_scales[scales + context]
            self.lattice.select(start, at + 1, 0)
            self.lattice.add(self.run_list[kind], chance * closing, 0)

    def _verbatim(self) -> None:
        """Entries with capitals of their own, such as leaked passwords. They come first."""
        node = 0
        for at in range(self.lattice.length):
            node = self.lexicon.child(node, self.lattice.text[at])
            if node < 0:
                return
            if self.lattice.capitals[at + 1]:
                self.lattice.select_uncased(0, at + 1)
                self._emit(self.lexicon, node, 1.0, 0)

    def _search(self, trie: Trie, tricks: int) -> None:
        length = self.lattice.length
        digits = 0
        for at in range(length):
            digits += 48 <= self.lattice.text[at] <= 57
        disguised = self.lattice.guessing and digits < length
        for at in range(length):
            self.origin = at
            self.direction = 1
            # The budget of detours keeps the time linear, whatever the input.
            self.budget = (400 if at == 0 else 24) if disguised else 0
            self._follow(trie, 0, at, 1.0, tricks, 0, True)
            word_ends = at + 1 == length or (
                self.lattice.is_letter(at) and not self.lattice.is_letter(at + 1)
            )
            if self.lattice.guessing and word_ends and at >= 3:
                self.direction = -1
                self.budget = 48 if disguised else 0
                self._follow(trie, 0, at, 1.0 / 32, tricks | REVERSED, 0, True)

    def _follow(
        self, trie: Trie, node: int, at: int, chance: float, tricks: int, capitals: int, plain: bool
    ) -> None:
        """Walk on from `node`, reading at `at`. `plain` says that only letters led here."""
        while True:
            size = (at - self.origin) * self.direction
            long_enough = size >= (4 if tricks & (LEET | REVERSED) else 1)
            if long_enough and trie.first_entry(node) < trie.first_entry(node + 1):
                if self.direction > 0:
                    self.lattice.select(self.origin, at, capitals)
                else:
                    begins_word = self.lattice.is_capital(self.origin)
                    self.lattice.select(at + 1, self.origin + 1, capitals + begins_word)
                self._emit(trie, node, chance, tricks)
            if not 0 <= at < self.lattice.length:
                return
            code = self.lattice.folded[at]
            letter = code >= 128 or 97 <= code <= 122
            if plain and self.budget > 0:
                if code < 128 and self.leet_first[code] < self.leet_first[code + 1]:
                    self._leet(trie, node, at, chance, tricks, capitals)
                first = trie.first_child(node)
                if node and first < trie.first_child(node + 1) and trie.labels[first] == SPACE:
                    self._gap(trie, first, at, chance, tricks, capitals)
                    if code == SPACE:
                        return
            if not letter and code != 39:
                if tricks & LEET:
                    return
                plain = False
            node = trie.child(node, code)
            if node < 0:
                return
            at += self.direction

    def _leet(
        self, trie: Trie, node: int, at: int, chance: float, tricks: int, capitals: int
    ) -> None:
        """Try each letter that the characters at `at` may stand for."""
        code = self.lattice.folded[at]
        if not tricks & LEET:
            chance *= 0.25
        for swap in range(self.leet_first[code], self.leet_first[code + 1]):
            after = at
            spelled = self.leet_start[swap]
            while (
                spelled < self.leet_start[swap + 1]
                and 0 <= after < self.lattice.length
                and self.lattice.folded[after] == self.leet_text[spelled]
            ):
                spelled += 1
                after += self.direction
            if spelled == self.leet_start[swap + 1] and self.budget > 0:
                child = trie.step(node, self.leet_letter[swap])
                if child >= 0:
                    self.budget -= 1
                    swapped = chance * self.leet_chance[swap]
                    self._follow(trie, child, after, swapped, tricks | LEET, capitals, True)

    def _gap(
        self, trie: Trie, node: int, at: int, chance: float, tricks: int, capitals: int
    ) -> None:
        """Cross a space in a phrase, which may be typed as any separator or as none."""
        after = at
        while 0 <= after < self.lattice.length and abs(after - at) < 4:
            code = self.lattice.folded[after]
            if code >= 128 or not self.gaps[code]:
                break
            after += self.direction
        if not 0 <= after < self.lattice.length:
            return
        if after != at + self.direction or self.lattice.folded[at] != SPACE:
            chance *= 0.9 if tricks & JOINED else 0.5
            tricks |= JOINED
        self.budget -= 1
        capitals += self.lattice.is_capital(after)
        self._follow(trie, node, after, chance, tricks, capitals, True)

    def _emit(self, trie: Trie, node: int, chance: float, tricks: int) -> None:
        for index in range(trie.first_entry(node), trie.first_entry(node + 1)):
            entry = trie.entries[index]
            word_list = entry >> COST_BITS
            listed = trie.chances[entry & ((1 << COST_BITS) - 1)] * trie.scales[word_list]
            self.lattice.add(word_list, chance * listed, tricks)
