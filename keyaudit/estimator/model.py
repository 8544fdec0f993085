"""The loaded guess model, which every thread shares."""

import copy
import os
import threading
import time
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from keyaudit.estimator.engine.codes import COST_BITS, COST_STEPS
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.engine.packing_kernel import MAX_COST, entry
from keyaudit.estimator.engine.score_kernel import Scorer
from keyaudit.estimator.engine.words_kernel import Trie
from keyaudit.findings import KeyauditError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Model:
    def __init__(self, file: ModelFile, year: int) -> None:
        self.file = file
        self.lexicon = Trie(file)
        for name in ("trie_labels", "trie_child_counts", "trie_entry_counts"):
            file.release(name)
        self._local = threading.local()
        self._weigh_recent_years(year)

    def scorer(self, context: Trie | None = None) -> Scorer:
        """This thread's scorer, set to the given context words."""
        try:
            scorer: Scorer = self._local.scorer
        except AttributeError:
            scorer = self._local.scorer = Scorer(self.file, self.lexicon)
        scorer.set_context(context)
        return scorer

    def rate_all(
        self, secrets: Sequence[str], guessing: bool, context: Trie | None = None
    ) -> "NDArray[np.float64]":
        """Guess bits, or else -log2 of each secret's chance. Releases the GIL."""
        import numpy as np

        text = np.frombuffer("".join(secrets).encode("utf-32-le", "surrogatepass"), np.intc)
        lengths = np.fromiter(map(len, secrets), np.intc, len(secrets))
        starts = np.cumsum(lengths, dtype=np.intc) - lengths
        # Secrets of one length take the same branches, which the processor then foresees.
        order = np.argsort(lengths.astype(np.uint16), kind="stable")
        rated = np.empty(len(secrets))
        scorer = self.scorer(context)
        scorer.rate_batch(text.data, starts[order].data, lengths[order].data, rated.data, guessing)
        bits = np.empty_like(rated)
        bits[order] = rated
        return bits

    def find(self, word: str, word_list: int) -> int | None:
        """The index of a word's entry in one list."""
        node = 0
        for character in word:
            node = self.lexicon.child(node, ord(character))
        if node > 0:
            for index in range(self.lexicon.first_entry(node), self.lexicon.first_entry(node + 1)):
                if self.file["trie_entries"][index] >> COST_BITS == word_list:
                    return index
        return None

    def altered(self, arrays: Mapping[str, Any]) -> "Model":
        """The same words under a grammar with some of its arrays replaced."""
        other = copy.copy(self)
        other.file = ModelFile({**self.file, **arrays}, self.file.names)
        other._local = threading.local()
        return other

    def _weigh_recent_years(self, this_year: int) -> None:
        """People append the year in which they choose a password, so the file names no year."""
        recent = self.file.list_id("recent year")
        total = 0.0
        for year in range(2000, 2100):
            age = this_year - year
            bits = min(0.5 * age, 2 + 0.15 * age) if age >= 0 else -2.0 * age
            for word, extra in ((str(year), 0), (str(year)[2:], 1.5)):
                packed = entry(recent, bits + extra)
                self.file["trie_entries"][self.find(word, recent)] = packed
                total += 2 ** (-(packed & MAX_COST) / COST_STEPS)
        self.file["list_scales"][recent] = 1 / total


_loading = threading.Lock()
_loaded: Model | None = None


def shipped_model() -> Model:
    global _loaded
    if _loaded is None:
        with _loading:
            if _loaded is None:
                _loaded = Model(ModelFile.open(model_path()), time.localtime().tm_year)
    return _loaded


def model_path() -> str:
    package = find_spec("keyaudit.wordlists")
    if package is None or package.origin is None:
        raise KeyauditError("the guess model's package is missing. Reinstall keyaudit.")
    return os.path.join(os.path.dirname(package.origin), "model.bin")  # noqa: PTH118, PTH120
