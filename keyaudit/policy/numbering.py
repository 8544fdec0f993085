"""Numbers the passwords of one length that meet a policy's quotas, with no gaps.

Each character leaves smaller quotas for the rest of the password, and `KeySpace` counts the ways
to meet those. The counts say which first character a number falls under, and so on to the end.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from keyaudit.policy.characters import listed
from keyaudit.policy.constraints import Alphabet, Constraint, Quota
from keyaudit.policy.keyspace import KeySpace

Quotas = tuple[Quota, ...]
# Characters that leave the same quotas, the ways to go on from any one of them, and what follows.
Branch = tuple[str, int, int]


class Numbering:
    def __init__(self, constraints: Sequence[Constraint], alphabet: Iterable[str]) -> None:
        self._characters = "".join(sorted(alphabet))
        self._alphabet = Alphabet(listed(self._characters))
        # Quotas are slow to hash, so each set of them is known by its place in this list.
        self._quotas: list[Quotas] = []
        self._spaces: list[KeySpace] = []
        self._state = cache(self._add_state)
        self._branches = cache(self._find_branches)
        self._state(tuple(c for c in constraints if isinstance(c, Quota)))

    def count(self, length: int) -> int:
        return self._spaces[0].count(length)

    def spell(self, length: int, number: int) -> str:
        """The password with this number, from 0 up to `count(length)`."""
        password, state = [], 0
        for left in reversed(range(length)):
            for characters, ways, following in self._branches(state, left):
                if number < len(characters) * ways:
                    index, number = divmod(number, ways)
                    password.append(characters[index])
                    state = following
                    break
                number -= len(characters) * ways
        return "".join(password)

    def _add_state(self, quotas: Quotas) -> int:
        self._quotas.append(quotas)
        self._spaces.append(KeySpace((*quotas, self._alphabet)))
        return len(self._quotas) - 1

    def _find_branches(self, state: int, left: int) -> list[Branch]:
        quotas = self._quotas[state]
        kinds = [kind for quota in quotas for kind, _ in quota.caps]
        alike: dict[tuple[bool, ...], str] = defaultdict(str)
        for character in self._characters:
            alike[tuple(character in kind for kind in kinds)] += character
        states = {group: self._state(_after(group[0], quotas)) for group in alike.values()}
        return [(group, self._spaces[to].count(left), to) for group, to in states.items()]


def _after(character: str, quotas: Quotas) -> Quotas:
    """What the rest of a password must still meet."""
    unmet = []
    for quota in quotas:
        points = quota.counts_length + sum(character in kind for kind, cap in quota.caps if cap)
        caps = ((kind, cap - (character in kind)) for kind, cap in quota.caps)
        if points < quota.need:
            open_caps = tuple((kind, cap) for kind, cap in caps if cap > 0)
            unmet.append(Quota(quota.need - points, quota.counts_length, open_caps))
    return tuple(unmet)
