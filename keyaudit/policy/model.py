"""The one Policy that every format, preset and set of options becomes."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self, Unpack

from keyaudit.estimator import MAX_LENGTH, estimate
from keyaudit.estimator.context import context_words
from keyaudit.estimator.grades import OFFLINE_BITS
from keyaudit.findings import Finding, KeyauditError, Severity, passes
from keyaudit.policy.checker import Check, find_violations, floor_finding
from keyaudit.policy.constraints import Shape, screen
from keyaudit.policy.keyspace import KeySpace
from keyaudit.policy.options import Options, build_spec
from keyaudit.policy.presets import PRESETS, find_preset, preset_options
from keyaudit.policy.spec import Spec
from keyaudit.policy.traps import NOT_MODELLED

PathLike = str | os.PathLike[str]
_PATH_LIKE = re.compile(
    r".*\.(?:toml|conf|json|ya?ml|csv|tf|inf|cfg|txt|py|defs)|.*[/\\]pam\.d[/\\].*"
)


class Policy:
    """A password policy: the rules of some system, and a floor on guesses.

    >>> Policy(min_length=8, min_classes=3).accepts("Password1")
    True
    >>> Policy(min_length=8, min_classes=3).check("Password1").passed
    False
    """

    def __init__(self, **options: Unpack[Options]) -> None:
        self._adopt(build_spec(options))

    def _adopt(self, spec: Spec) -> None:
        self._spec = spec
        self._allows_shape = screen(spec.constraints).allows
        self._other_tests = [c.allows for c in spec.constraints if not isinstance(c, Shape)]

    @classmethod
    def from_spec(cls, spec: Spec) -> Self:
        policy = cls.__new__(cls)
        policy._adopt(spec)
        return policy

    @classmethod
    def preset(cls, name: str) -> Self:
        options, source = preset_options(name)
        return cls.from_spec(build_spec(options, lambda key: source))

    @classmethod
    def load_all(cls, path: PathLike) -> list[Self]:
        """Every policy in a file, or in a folder such as a copy of /etc."""
        from keyaudit.policy.formats import read_specs

        return [cls.from_spec(spec) for spec in read_specs(Path(path))]

    @classmethod
    def load(cls, path: PathLike, name: str | None = None) -> Self:
        """The policy in a file of any known format. `name` picks one of several."""
        from keyaudit.policy.formats import pick_spec, read_specs

        return cls.from_spec(pick_spec(read_specs(Path(path)), name, Path(path)))

    @classmethod
    def resolve(cls, name_or_path: PathLike) -> Self:
        """A preset's name, a path, or `PATH#NAME` for one policy of several."""
        found = _find(name_or_path)
        return cls.preset(found) if isinstance(found, str) else cls.load(*found)

    @classmethod
    def resolve_all(cls, name_or_path: PathLike, name: str | None = None) -> list[Self]:
        """As `resolve`, but a file gives all its policies unless one is named."""
        found = _find(name_or_path)
        if isinstance(found, str):
            return [cls.preset(found)]
        path, name = found[0], found[1] or name
        return cls.load_all(path) if name is None else [cls.load(path, name)]

    @property
    def spec(self) -> Spec:
        """Each constraint and setting, with where it came from."""
        return self._spec

    @property
    def name(self) -> str:
        return self._spec.name

    @property
    def min_bits(self) -> float:
        """The guess floor, as log2 of a number of guesses."""
        return OFFLINE_BITS if self._spec.min_bits is None else self._spec.min_bits

    def with_floor(self, bits: float) -> Self:
        return self.from_spec(replace(self._spec, min_bits=build_spec({"min_bits": bits}).min_bits))

    def check(self, password: str, context: Iterable[str] = (), show: bool = False) -> Check:
        """Apply the rules and the guess floor. Findings quote the password only with `show`."""
        words = context_words(context)
        rating = estimate(password, words)
        findings = self.violations(password, words, show)
        if rating.guess_bits < self.min_bits:
            compliant = bool(self._spec.constraints) and passes(findings)
            findings += (floor_finding(rating.guess_bits, self.min_bits, compliant),)
        untested = (f for f in self._spec.findings if f.rule == NOT_MODELLED.id)
        return Check((*findings, *(replace(f, severity=Severity.NOTE) for f in untested)), rating)

    def violations(
        self, password: str, context: Iterable[str] = (), show: bool = False
    ) -> tuple[Finding, ...]:
        """The rules that a password breaks. One that the system does not enforce is a warning."""
        spec = self._spec
        units, words = spec.units.split(password), self._in_units(context)
        return (
            *find_violations(spec.constraints, units, words, show),
            *find_violations(spec.advisory, units, words, show, enforced=False),
        )

    def accepts(self, password: str, context: Iterable[str] = ()) -> bool:
        """Whether the policy's own system would take the password. The floor plays no part."""
        if not password.isascii():
            password = self._spec.units.split(password)
        if not self._allows_shape(password):
            return False
        words = self._in_units(context) if context else ()
        for allows in self._other_tests:  # noqa: SIM110 (a generator would triple the time)
            if not allows(password, words):
                return False
        return True

    @cached_property
    def space(self) -> KeySpace:
        return KeySpace(self._spec.constraints)

    @property
    def min_length(self) -> int:
        """The shortest printable ASCII password that can pass; 0 if no length is refused."""
        return self.space.min_length

    def keyspace(self, length: int) -> int:
        """How many printable ASCII passwords of this length pass.

        It is exact if `space.exact`, and otherwise an upper bound.
        """
        if not 0 <= length <= MAX_LENGTH:
            raise KeyauditError(f"a length should be from 0 to {MAX_LENGTH:,}.")
        return self.space.count(length)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Policy) and self._spec == other._spec

    def __reduce__(self) -> tuple[object, tuple[Spec]]:
        return self.from_spec, (self._spec,)

    def __hash__(self) -> int:
        return hash(self._spec)

    def __repr__(self) -> str:
        return f"<Policy {self.name!r}: {len(self._spec.constraints)} rules>"

    def _in_units(self, context: Iterable[str]) -> Sequence[str]:
        return [self._spec.units.split(word) for word in context_words(context)]


def _find(name_or_path: PathLike) -> str | tuple[str, str | None]:
    """A preset's name, or else a path and perhaps the name of a policy in it."""
    text = os.fspath(name_or_path)
    if find_preset(text) and isinstance(name_or_path, str):
        return text
    if text == "-" or os.path.lexists(text):
        return text, None
    path, _, name = text.rpartition("#")
    if os.path.lexists(path):
        return path, name
    # Only a plain path is repeated: other text may be a password typed in the wrong place.
    what = text if _PATH_LIKE.fullmatch(text) else "the policy"
    raise KeyauditError(f"{what} is neither a file nor a preset ({', '.join(PRESETS)}).")
