# cython: infer_types=True, annotation_typing=False
"""Draws passwords from the normalised model, by the steps whose chances the parser sums."""

from collections.abc import Callable, Mapping
from typing import Any

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import doubles, integers
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.engine.runs_kernel import RunModels

COST_BITS: int = codes.COST_BITS
MAX_RUN: int = codes.MAX_RUN
STOP_LENGTHS: int = codes.STOP_LENGTHS
CASINGS: int = 4  # Lower, title, upper and mixed.


def owners(counts: Any, total: int) -> Any:
    """The node that each of `total` entries or children belongs to. The root is its own child."""
    found = integers(total)
    for node in range(len(counts) - 1, 0, -1):
        for _ in range(counts[node]):
            total -= 1
            found[total] = node
    return found


def index_words(entries: Any, counts: Any, lists: int, chances: Any) -> dict[str, Any]:
    """Each word's node and its list's running total of chances, one list after another."""
    firsts = integers(lists + 1)
    for entry in range(len(entries)):
        firsts[(entries[entry] >> COST_BITS) + 1] += 1
    for word_list in range(lists):
        firsts[word_list + 1] += firsts[word_list]
    nodes, totals = integers(len(entries)), doubles(len(entries))
    seen, sums = integers(lists), doubles(lists)
    entry = 0
    for node in range(len(counts)):
        for _ in range(counts[node]):
            word_list = entries[entry] >> COST_BITS
            sums[word_list] += chances[entries[entry] - (word_list << COST_BITS)]
            nodes[firsts[word_list] + seen[word_list]] = node
            totals[firsts[word_list] + seen[word_list]] = sums[word_list]
            seen[word_list] += 1
            entry += 1
    return {"list_first_word": firsts, "word_nodes": nodes, "word_totals": totals}


class Speller:
    """Reads a word from its last node up to the root."""

    def __init__(self, model: ModelFile, parents: Any) -> None:
        self.labels = model["trie_labels"]
        self.parents = parents
        self.spelling = integers(1024, "B")

    def spell(self, node: int) -> str:
        at = len(self.spelling)
        while node:
            at -= 1
            self.spelling[at] = self.labels[node]
            node = self.parents[node]
        return bytes([self.spelling[index] for index in range(at, len(self.spelling))]).decode()


class Sampler:
    """`tables` holds running totals of each choice's chances; see sampling.py."""

    def __init__(
        self, model: ModelFile, tables: Mapping[str, Any], uniform: Callable[[], float]
    ) -> None:
        self.uniform = uniform
        self.state_list = model["state_list"]
        self.state_stop = model["state_stop"]
        self.first_arc = model["state_first_arc"]
        self.first_extra_arc = model["state_first_extra_arc"]
        self.arc_target = model["arc_target"]
        self.runs = RunModels(model)
        self.any_list = model.list_id("any character")
        self.states = len(self.state_list)
        self.capital_of = {
            code: capital for code, capital in enumerate(model["upper"]) if code != capital
        }
        self.speller = Speller(model, tables["parents"])
        self.word_nodes = tables["word_nodes"]
        self.word_totals = tables["word_totals"]
        self.list_first_word = tables["list_first_word"]
        self.list_run = tables["list_run"]
        self.arc_totals = tables["arc_totals"]
        self.casing_totals = tables["casing_totals"]

    def draw(self, count: int, start_totals: Any) -> list[str]:
        return [self._password(self._pick(start_totals, 0, self.states)) for _ in range(count)]

    def _pick(self, totals: Any, low: int, high: int) -> int:
        """One index from `low` up to `high`, whose running totals start afresh at `low`."""
        target = float(self.uniform()) * totals[high - 1]
        high -= 1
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
        first = self.list_first_word[word_list]
        word = self._pick(self.word_totals, first, self.list_first_word[word_list + 1])
        return self.speller.spell(self.word_nodes[word])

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
