# cython: infer_types=True, annotation_typing=False
"""Finds the tokens that come from word lists, plain or disguised."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import integers, lookup_table
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.leet_kernel import LeetSwaps
from keyaudit.estimator.engine.model_file import ModelFile

COST_BITS: int = codes.COST_BITS
LEET: int = codes.Trick.LEET.value
REVERSED: int = codes.Trick.REVERSED.value
JOINED: int = codes.Trick.JOINED.value
CONTEXT: int = codes.Trick.CONTEXT.value
FOUND_LIMIT: int = 128 * codes.MAX_LENGTH
WARM_BATCH: int = codes.WARM_BATCH
SPACE: int = ord(" ")

_ENTRY_CHANCES = array("d", [2 ** (-cost / codes.COST_STEPS) for cost in range(1 << COST_BITS)])
_WORD_LISTS = ("short stem", "stem", "long stem", "english", "foreign", "given name", "surname")
_GAPS = bytes(chr(code) in " -_.,'!?:;+/*" for code in range(128))


class Trie:
    """Words by their UTF-8 bytes, in breadth-first order. Node 0 is the root.

    The file holds each node's label and its numbers of children and of entries, which compress
    well. In memory a node is one 32-bit record, so that a step touches one cache line: 8 bits of
    label, then 13 and 11 bits for where its children and entries start, from the bases of its block
    of 32 nodes. Those sizes are literals below, which compile to much faster code.
    """

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self.entries = arrays["trie_entries"]
        self.scales: Sequence[float] = arrays["list_scales"]
        self.chances = _ENTRY_CHANCES
        nodes = len(arrays["trie_labels"])
        self.nodes = lookup_table(nodes + 1)
        self.bases = array("i", [0, 0]) * ((nodes >> 5) + 1)
        self._link(arrays["trie_labels"], arrays["trie_child_counts"], arrays["trie_entry_counts"])
        # The root and its children are the widest nodes, so they get a table instead of a search.
        self.wide = self.first_child(1) if nodes > 10_000 else 1
        self.shortcuts = array("i", [-1]) * (256 * self.wide)
        for parent in range(self.wide):
            for node in range(self.first_child(parent), self.first_child(parent + 1)):
                self.shortcuts[parent << 8 | self.label(node)] = node

    def _link(self, labels: Any, children: Any, entries: Any) -> None:
        child = 1
        entry = 0
        for block in range((len(labels) >> 5) + 1):
            self.bases[2 * block] = child
            self.bases[2 * block + 1] = entry
            offsets = 0
            last = min((block + 1) << 5, len(labels))
            for node in range(block << 5, last):
                self.nodes[node] = offsets << 8 | labels[node]
                offsets += children[node] + (entries[node] << 13)
            self.nodes[last] = offsets << 8
            child += offsets & 0x1FFF
            entry += offsets >> 13

    def label(self, node: int) -> int:
        return self.nodes[node] & 0xFF

    def first_child(self, node: int) -> int:
        return self.bases[2 * (node >> 5)] + (self.nodes[node] >> 8 & 0x1FFF)

    def first_entry(self, node: int) -> int:
        return self.bases[2 * (node >> 5) + 1] + (self.nodes[node] >> 21)

    def chance(self, entry: int) -> float:
        return self.chances[entry & 511] * self.scales[entry >> 9]

    def step(self, node: int, label: int) -> int:
        if node < self.wide:
            return self.shortcuts[node << 8 | label] if node >= 0 else -1
        low = self.first_child(node)
        count = self.first_child(node + 1) - low
        if count == 0:
            return -1
        while count > 1:
            half = count >> 1
            low += half * (self.label(low + half) <= label)
            count -= half
        return low | -(self.label(low) != label)  # No branch waits for the memory.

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
        self.symbol_list = model.list_id("symbol")
        self.found_start = integers(FOUND_LIMIT + codes.MAX_LENGTH)
        self.found_end = integers(FOUND_LIMIT + codes.MAX_LENGTH)
        self.found_node = integers(FOUND_LIMIT + codes.MAX_LENGTH)
        self.found_child = integers(FOUND_LIMIT + codes.MAX_LENGTH)
        self.found_plain = integers(FOUND_LIMIT + codes.MAX_LENGTH)
        self.word_lists = bytes(name in _WORD_LISTS for name in model.names["lists"])
        self.splits = integers(codes.MAX_LENGTH + 1)
        self.inside = integers(codes.MAX_LENGTH + 1)
        self.forks = integers(codes.MAX_LENGTH + 1)
        self.budgets = integers(codes.MAX_LENGTH)
        self.lists_in_reach = model["lists_in_reach"]
        self.initials_list = model.list_id("initials")
        self.leaked_list = model.list_id("leaked")
        self.gaps = _GAPS
        self.swaps = LeetSwaps(model, lattice)

    def warm(self, text: Any, starts: Any, lengths: Any, first: int) -> None:
        """Walk the next secrets of a batch side by side, so that their cache misses overlap."""
        count = min(WARM_BATCH, len(lengths) - first)
        for secret in range(count):
            self.found_node[secret] = 0
        fetched = 0
        for depth in range(min(10, lengths[first] + 1)):
            for secret in range(count):
                node = self.found_node[secret]
                if node >= 0:
                    fetched ^= self.lexicon.entries[self.lexicon.first_entry(node)]
                    at = starts[first + secret] + depth
                    code = text[at] & 0x7F | 32 if depth < lengths[first + secret] else 0
                    self.found_node[secret] = self.lexicon.step(node, code)
        self.fetched = fetched

    def spot_context(self) -> None:
        """Set `has_context` if a context word occurs. Words that do not change no figure.

        This spoils the lattice, so prepare it again.
        """
        self.has_context = True
        self._ready()
        self._search(self.context, CONTEXT)
        self.has_context = self.lattice.edges > 0

    def match_leaked(self) -> bool:
        """Add the whole secret alone, if it is a leaked password of small letters and digits.

        Its count in the leaks is better evidence than its parts. That is not so with capitals and
        symbols, which policies have made far commoner since, or with context words.
        """
        node = 0
        for at in range(self.lattice.length):
            code = self.lattice.text[at]
            if self.has_context or not (97 <= code <= 122 or 48 <= code <= 57):
                return False
            node = self.lexicon.step(node, code)
            if node < 0:
                return False
        for index in range(self.lexicon.first_entry(node), self.lexicon.first_entry(node + 1)):
            entry = self.lexicon.entries[index]
            if entry >> COST_BITS == self.leaked_list:
                self.lattice.select(0, self.lattice.length, 0)
                self.lattice.add(self.leaked_list, self.lexicon.chance(entry), 0)
                return True
        return False

    def match(self) -> None:
        self._ready()
        for at in range(self.lattice.length):
            if not (self.lattice.guessing and 32 <= self.lattice.text[at] < 127):
                self._any_character(at)
        if self.lattice.capitals[self.lattice.length]:
            self._verbatim()
        self._search(self.lexicon, 0)
        if self.has_context:
            self._search(self.context, CONTEXT)

    def _ready(self) -> None:
        # Lists are numbered by the Reach that first needs them, and a node's entries are in order.
        self.entry_limit = self.lists_in_reach[self.lattice.reach] << COST_BITS
        self._find_splits()
        if self.lattice.guessing:
            self._find_forks()

    def _any_character(self, at: int) -> None:
        """Gives every string a chance above zero. A guesser stays within one script."""
        code = self.lattice.text[at]
        chance = 1.0 / 0x110000
        if self.lattice.guessing:
            near = code < 256 or (at > 0 and code >> 8 == self.lattice.text[at - 1] >> 8)
            chance = 1.0 / 128 if near else 1.0 / 4096
        self.lattice.select_uncased(at, at + 1)
        self.lattice.add(self.any_list, chance, 0)
        if self.lattice.guessing and code in (9, 10, 13):
            self.lattice.add(self.symbol_list, 1.0 / 8, 0)  # Tabs and line ends come by accident.

    def _verbatim(self) -> None:
        """Entries with capitals of their own, such as leaked passwords. They come first."""
        node = 0
        for at in range(self.lattice.length):
            node = self.lexicon.child(node, self.lattice.text[at])
            if node < 0:
                return
            if self.lattice.capitals[at + 1]:
                self.lattice.select_uncased(0, at + 1)
                self._emit(self.lexicon, node, 1.0, 0, -1)

    def _find_splits(self) -> None:
        """Mark where tokens may meet. A guesser does not cut up a short number or a listed word.

        Nor does it look for initials `inside` a run of letters. Such readings would add little to
        the chance, and take most of the time.
        """
        length = self.lattice.length
        for at in range(length + 1):
            self.splits[at] = True
            self.inside[at] = (
                self.lattice.guessing
                and 0 < at < length
                and self.lattice.letters[at + 1] == self.lattice.letters[at - 1] + 2
            )
        start = 0
        while start < length and self.lattice.guessing and not self.has_context:
            end = start
            node = 0
            while end < length and 97 <= self.lattice.folded[end] <= 122:
                node = self.lexicon.step(node, self.lattice.folded[end])
                end += 1
            if end > start:
                plain = self.lattice.capitals[end] == self.lattice.capitals[start + 1]
                whole = end - start >= 4 and node > 0 and plain and self._is_word(node)
            else:
                while end < length and 48 <= self.lattice.text[end] <= 57:
                    end += 1
                whole = end - start <= 4 and (end == length or not self.lattice.is_letter(end))
            for at in range(start + 1, end if whole else 0):
                self.splits[at] = False
            start = max(end, start + 1)

    def _is_word(self, node: int) -> bool:
        chance = 0.0
        for index in range(self.lexicon.first_entry(node), self.lexicon.first_entry(node + 1)):
            entry = self.lexicon.entries[index]
            chance += self.lexicon.chance(entry) * self.word_lists[entry >> COST_BITS]
        return chance > 0

    def _find_forks(self) -> None:
        """Mark where a walk may leave the text as it is typed."""
        length = self.lattice.length
        # Where the ending starts: digits, and symbols too after a word. It is seldom leetspeak.
        self.tail = length
        while self.tail and (
            48 <= self.lattice.text[self.tail - 1] <= 57
            or (self.lattice.letters[length] >= 5 and not self.lattice.is_letter(self.tail - 1))
        ):
            self.tail -= 1
        self.swaps.find(self.tail)
        for at in range(length):
            swappable = self.swaps.first[at] < self.swaps.first[at + 1]
            self.forks[at] = self.lattice.wordy | (swappable & (at < self.tail + 2))
        self.forks[length] = False

    def _search(self, trie: Trie, tricks: int) -> None:
        length = self.lattice.length
        self._forwards(trie, tricks)
        self.direction = -1
        for at in range(3, length if self.lattice.guessing else 0):
            ends_word = at + 1 == length or not self.lattice.is_letter(at + 1)
            # A listed word is not read backwards, unless an ending stands before it: 321yeknom.
            if (
                ends_word
                and (self.splits[at] or (at + 1 == length and not self.lattice.is_letter(0)))
                and (self.lattice.is_letter(at) or at + 1 == self.tail == length)
            ):
                self.origin = at
                self.budgets[at] = 48 if at < self.tail else 0
                self._follow(trie, 0, at, 1.0 / 32, tricks | REVERSED, 0)

    def _forwards(self, trie: Trie, tricks: int) -> None:
        """Walk from every start side by side, so that the cache misses overlap."""
        length = self.lattice.length
        found = 0
        for at in range(length):
            self.found_start[found] = self.found_end[found] = at
            self.found_node[found] = 0
            self.found_plain[found] = True
            found += self.splits[at]
            # The budget of detours keeps the time linear, whatever the input.
            disguised = self.lattice.guessing and at < self.tail
            self.budgets[at] = (400 if at == 0 else 16) if disguised else 0
        starts = found
        first = 0
        while first < found < FOUND_LIMIT:
            last = found
            for walk in range(first, last):
                self.found_child[walk] = self._onward(trie, walk)
            for walk in range(first, last):
                at = self.found_end[walk]
                if self.found_child[walk] >= 0:
                    self.found_start[found] = self.found_start[walk]
                    self.found_end[found] = at + 1
                    self.found_node[found] = self.found_child[walk]
                    spells = self._spells(self.lattice.folded[at])
                    self.found_plain[found] = self.found_plain[walk] & spells
                    found += 1
            first = last
        fetched = 0
        for walk in range(starts, found):  # Only to start every load before any is needed.
            fetched ^= trie.entries[trie.first_entry(self.found_node[walk])]
        self.fetched = fetched
        for walk in range(starts, found):
            node = self.found_node[walk]
            end = self.found_end[walk]
            start = self.found_start[walk]
            if self.splits[end] & (trie.first_entry(node) < trie.first_entry(node + 1)):
                self.lattice.select(start, end, 0)
                buried = self.inside[start] & self.inside[end]
                self._emit(trie, node, 1.0, tricks, self.initials_list if buried else -1)
        self.direction = 1
        for walk in range(found if self.lattice.guessing else 0):
            at = self.found_end[walk]
            if self.found_plain[walk] & self.forks[at]:
                self.origin = self.found_start[walk]
                self._detours(trie, self.found_node[walk], at, 1.0, tricks, 0)

    def _onward(self, trie: Trie, walk: int) -> int:
        at = self.found_end[walk]
        if at == self.lattice.length:
            return -1
        code = self.lattice.folded[at]
        node = self.found_node[walk]
        if code == SPACE and node and self.found_plain[walk] and self.lattice.guessing:
            return -1  # `_gap` crosses the spaces in a phrase.
        return trie.step(node, code) if code < 128 else trie.child(node, code)

    def _spells(self, code: int) -> bool:
        return (code >= 128) | ((code >= 97) & (code <= 122)) | (code == 39)

    def _follow(
        self, trie: Trie, node: int, at: int, chance: float, tricks: int, capitals: int
    ) -> None:
        """Walk on alone from `node`, reading at `at`."""
        plain = True
        while node >= 0:
            size = (at - self.origin) * self.direction
            long_enough = size >= (4 if tricks & (LEET | REVERSED) else 1)
            if long_enough and trie.first_entry(node) < trie.first_entry(node + 1):
                if self.direction > 0:
                    self.lattice.select(self.origin, at, capitals)
                else:
                    begins_word = self.lattice.is_capital(self.origin)
                    self.lattice.select(at + 1, self.origin + 1, capitals + begins_word)
                self._emit(trie, node, chance, tricks, -1)
            if not 0 <= at < self.lattice.length:
                return
            if plain and (self.forks[at] or tricks & LEET):
                self._detours(trie, node, at, chance, tricks, capitals)
            code = self.lattice.folded[at]
            if not self._spells(code):
                if code == SPACE or tricks & (LEET | REVERSED) == LEET:
                    return
                plain = False
            node = trie.child(node, code)
            at += self.direction

    def _detours(
        self, trie: Trie, node: int, at: int, chance: float, tricks: int, capitals: int
    ) -> None:
        ends_first_word = self.origin == 0 and 4 <= at < self.tail + 2
        if self.swaps.first[at] < self.swaps.first[at + 1] and (
            at < self.tail or ends_first_word or tricks & LEET
        ):
            self._leet(trie, node, at, chance, tricks, capitals)
        if node and self.lattice.wordy:
            first = trie.first_child(node)
            if first < trie.first_child(node + 1) and trie.label(first) == SPACE:
                self._gap(trie, first, at, chance, tricks, capitals)

    def _leet(
        self, trie: Trie, node: int, at: int, chance: float, tricks: int, capitals: int
    ) -> None:
        """Try each letter that the characters at `at` may stand for."""
        if not tricks & LEET:
            chance *= 0.25
        for swap in range(self.swaps.first[at], self.swaps.first[at + 1]):
            child = trie.step(node, self.swaps.letter[swap])
            size = self.swaps.size[swap]
            if child >= 0 and self.budgets[self.origin] > 0 and (self.direction > 0 or size == 1):
                self.budgets[self.origin] -= 1
                swapped = chance * self.swaps.chance[swap]
                after = at + size * self.direction
                self._follow(trie, child, after, swapped, tricks | LEET, capitals)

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
        if not 0 <= after < self.lattice.length or self.budgets[self.origin] <= 0:
            return
        if after != at + self.direction or self.lattice.folded[at] != SPACE:
            chance *= 0.9 if tricks & JOINED else 0.5
            tricks |= JOINED
        self.budgets[self.origin] -= 1
        capitals += self.lattice.is_capital(after)
        self._follow(trie, node, after, chance, tricks, capitals)

    def _emit(self, trie: Trie, node: int, chance: float, tricks: int, unwanted: int) -> None:
        """`Lattice.offer` for each entry but of one list. A call each would cost 10% overall."""
        tokens = self.lattice.tokens
        profile = self.lattice.readers
        for index in range(trie.first_entry(node), trie.first_entry(node + 1)):
            entry = trie.entries[index]
            if entry >= self.entry_limit:
                break
            readers = profile + (entry >> 9)
            self.lattice.token_readers[tokens] = readers
            self.lattice.token_chance[tokens] = chance * trie.chance(entry)
            read = self.lattice.first_reader[readers] != self.lattice.first_reader[readers + 1]
            tokens += read & (entry >> 9 != unwanted)
        self.lattice.tokens = tokens
        self.lattice.close(tricks)
