"""What the estimator says about one secret."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from keyaudit.estimator.engine.codes import Shortcut
from keyaudit.estimator.grades import Grade
from keyaudit.estimator.model import shipped_model
from keyaudit.estimator.parts import Part, parts_of, undisguised

# The winning attack, what it found, the secret's length, and the variant that it was found in.
Reading = tuple[int, Any, int, tuple[str, Sequence[int]] | None]

_SHORTCUTS: dict[int, tuple[str, str]] = {
    Shortcut.RANDOM: ("random", "characters"),
    Shortcut.ENCODED: ("encoded", "encoded text"),
    Shortcut.DIGEST: ("digest", "password digest"),
    Shortcut.EXAMPLE: ("documentation", "documentation key"),
}
_KNOWN_KINDS = {
    "vendor default": "default",
    "documentation key": "documentation",
    "placeholder": "placeholder",
    "well-known phrase": "phrase",
    "famous number": "constant",
}


@dataclass(frozen=True, repr=False)
class Estimate:
    """Four figures for a secret, in bits. Only `guess_bits` says how strong it is.

    It holds no text of the secret.
    """

    naive_bits: float
    charset_bits: float
    shannon_bits: float
    guess_bits: float
    _reading: Reading

    def __repr__(self) -> str:
        figures = ("naive_bits", "charset_bits", "shannon_bits", "guess_bits")
        return f"Estimate({', '.join(f'{name}={getattr(self, name):.1f}' for name in figures)})"

    @property
    def grade(self) -> Grade:
        return Grade.of(self.guess_bits)

    @property
    def length(self) -> int:
        """Characters, in composed form."""
        return self._reading[2]

    @property
    def patterned(self) -> bool:
        """Whether some attack does better than trying every string of the secret's alphabet."""
        return self._reading[0] != Shortcut.RANDOM

    @property
    def kind(self) -> str:
        """The attack that finds the secret first, such as "leaked"; docs/check.md lists them."""
        attack, found = self._reading[:2]
        if attack in _SHORTCUTS:
            return _SHORTCUTS[attack][0]
        file = shipped_model().file
        name = file.names["strategies"][file["state_strategy"][found[0][0]]]
        return _KNOWN_KINDS[self.parts[0].kind] if name == "known" else name

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """How that attack reads the secret, from left to right."""
        attack, found, length, variant = self._reading
        if attack not in _SHORTCUTS:
            parts = parts_of(found, shipped_model().file)
        else:
            prefix = found if attack == Shortcut.RANDOM else 0
            size = len(variant[1]) - 1 if variant else length
            body = Part(_SHORTCUTS[attack][1], prefix, size, self.guess_bits)
            parts = (Part("key prefix", 0, prefix, 0.0), body)[not prefix :] if length else ()
        return undisguised(parts, variant[1], variant[0]) if variant else parts

    def explain(self) -> str:
        """Why the entropy figures mislead for this secret, by how much, and what would fix it."""
        from keyaudit.estimator.explanation import explain

        return str(explain(self))
