"""New secrets of known entropy.

Each kind numbers all its secrets of one size, and `secrets.randbelow` picks a number, so every
secret is equally likely and the entropy is log2 of their count. Under a policy, only passwords
that meet its length and class rules are numbered, and a draw that another rule refuses is thrown
away. That stays uniform, but the share thrown away has to be measured.
"""

import math
import random
import secrets
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice
from typing import TYPE_CHECKING, Literal, get_args

from keyaudit.findings import KeyauditError

if TYPE_CHECKING:
    from keyaudit.policy import Policy

Kind = Literal["passphrase", "password", "key"]

DEFAULT_BITS = 128
MAX_BITS = 4096
MOST_TRIALS = 10_000
ENOUGH_ACCEPTED = 400
FEWEST_ACCEPTED = 20
MOST_SIZES_TRIED = 8
STANDARD_ERRORS = 4


@dataclass(frozen=True, slots=True)
class Recipe:
    """A way to make secrets that are all equally likely. It holds no secret."""

    description: str
    bits: float
    exact: bool  # If not, `bits` is a lower bound, measured on trial draws.
    choices: int = field(repr=False)
    spell: Callable[[int], str] = field(repr=False)
    accepts: Callable[[str], bool] = field(default=bool, repr=False)

    def draw(self) -> str:
        while not self.accepts(secret := self.spell(secrets.randbelow(self.choices))):
            pass
        return secret

    def __str__(self) -> str:
        bits = f"{math.floor(self.bits * 10) / 10:g} bits of entropy"
        return f"{bits} ({'exact' if self.exact else 'lower bound'}): {self.description}"


def recipe(
    kind: Kind | None = None, bits: float = DEFAULT_BITS, policy: "Policy | None" = None
) -> Recipe:
    """The shortest secrets of at least `bits`: passphrases, or passwords if there is a policy."""
    kind = kind or ("passphrase" if policy is None else "password")
    if kind not in get_args(Kind):
        raise KeyauditError(f"unknown kind. Expected one of {', '.join(get_args(Kind))}.")
    if not 1 <= bits <= MAX_BITS:
        raise KeyauditError(f"the bits should be from 1 to {MAX_BITS:,}.")
    if policy is None:
        return next(_at_least(kind, bits))
    bits = max(bits, policy.spec.min_bits or 0)
    sizes = _compliant_passwords(policy, bits) if kind == "password" else _at_least(kind, bits)
    most = 0.0
    for each in islice(sizes, MOST_SIZES_TRIED):
        if kind != "password" or not policy.space.exact or policy.spec.min_bits:
            each = _filtered(each, partial(_passes, policy))
        if each.bits >= bits:
            return each
        most = max(most, each.bits)
    if kind == "password" and (reach := math.floor(most)) >= max(policy.spec.min_bits or 0, 1):
        raise KeyauditError(
            f"the policy's passwords hold at most {reach} bits, under the {bits:g} asked for. "
            f"Pass --bits {reach} for the strongest that it takes."
        )
    hint = "" if kind == "password" else " Try --kind password."
    raise KeyauditError(f"the policy refuses nearly every random {kind} of {bits:g} bits.{hint}")


def generate_secret(
    kind: Kind | None = None, bits: float = DEFAULT_BITS, policy: "Policy | None" = None
) -> str:
    """One new secret. For its entropy, or for many, use `recipe`."""
    return recipe(kind, bits, policy).draw()


def _exact(description: str, choices: int, spell: Callable[[int], str]) -> Recipe:
    return Recipe(description, math.log2(choices), True, choices, spell)


def _spell(symbols: Sequence[str], length: int, joint: str, number: int) -> str:
    chosen = []
    for _ in range(length):
        number, index = divmod(number, len(symbols))
        chosen.append(symbols[index])
    return joint.join(chosen)


def _strings(symbols: Sequence[str], what: str, joint: str = "", step: int = 1) -> Iterator[Recipe]:
    for length in count(step, step):
        spell = partial(_spell, symbols, length, joint)
        yield _exact(f"{length} {what}", len(symbols) ** length, spell)


def _passphrases() -> Iterator[Recipe]:
    from keyaudit.estimator.sampling import diceware_words

    words = [word for word in diceware_words() if "-" not in word]  # "t-shirt" reads as two.
    return _strings(words, f"words from a list of {len(words):,}", "-")


_SIZES: dict[Kind, Callable[[], Iterator[Recipe]]] = {
    "passphrase": _passphrases,
    "password": partial(_strings, string.ascii_letters + string.digits, "letters and digits"),
    "key": partial(_strings, "0123456789abcdef", "hexadecimal digits", step=2),
}


def _at_least(kind: Kind, bits: float) -> Iterator[Recipe]:
    return (each for each in _SIZES[kind]() if each.bits >= bits)


def _compliant_passwords(policy: "Policy", bits: float) -> Iterator[Recipe]:
    """Each length that holds these bits, or else the longest that there is."""
    from keyaudit.estimator import MAX_LENGTH
    from keyaudit.policy.numbering import Numbering

    # Forms and shells trim a space at either end.
    numbering = Numbering(policy.spec.constraints, policy.space.alphabet - {" "})
    longest = min(policy.space.max_length or MAX_LENGTH, MAX_LENGTH)
    last = None
    for length in range(policy.min_length, longest + 1):
        if (choices := numbering.count(length)) > 1:
            description = f"{length} characters that the policy accepts"
            last = _exact(description, choices, partial(numbering.spell, length))
            if last.bits >= bits:
                yield last
    if last is None:
        raise KeyauditError("the policy leaves no choice of printable ASCII passwords.")
    if last.bits < bits:
        yield last


def _passes(policy: "Policy", secret: str) -> bool:
    return policy.check(secret).passed if policy.spec.min_bits else policy.accepts(secret)


def _filtered(unfiltered: Recipe, accepts: Callable[[str], bool]) -> Recipe:
    """The same draws, less those refused. It has no bits if too few pass to measure."""
    trials = random.Random(0)  # These are thrown away, and a seed keeps the figure steady.
    tried = accepted = 0
    while tried < MOST_TRIALS and accepted < ENOUGH_ACCEPTED:
        tried += 1
        accepted += accepts(unfiltered.spell(trials.randrange(unfiltered.choices)))
    bits = 0.0
    if accepted >= FEWEST_ACCEPTED:
        bits = unfiltered.bits + math.log2(_least_share(accepted, tried))
    return replace(unfiltered, bits=bits, exact=False, accepts=accepts)


def _least_share(accepted: int, tried: int) -> float:
    """The low end of Wilson's score interval."""
    z = STANDARD_ERRORS
    spread = z * math.sqrt(accepted * (tried - accepted) / tried + z * z / 4)
    return (accepted + z * z / 2 - spread) / (tried + z * z)
