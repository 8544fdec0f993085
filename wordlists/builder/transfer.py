"""Measures how well one site's leak predicts another's users: TRANSFER in policy/survey.py.

Run it with `python -m wordlists.builder.transfer`.
"""

from collections.abc import Iterator
from heapq import nlargest

from keyaudit.policy.survey import LONG_PASSWORD
from wordlists.builder import leaks, sources


def transfers() -> Iterator[float]:
    """The accounts of one leak on another leak's list, over those on its own list of that size.

    Short passwords come first, and then long ones.
    """
    counts = leaks.counted_leak()
    foreign = sources.read_lines("rockyou", "data/75.txt")
    own = nlargest(len(foreign), counts, key=counts.__getitem__)
    for long in (False, True):
        found, best = (
            sum(counts.get(p, 0) for p in listed if (len(p) >= LONG_PASSWORD) == long)
            for listed in (foreign, own)
        )
        yield found / best


if __name__ == "__main__":
    print(*(f"{ratio:.2f}" for ratio in transfers()))
