"""Learns the general strategy: which kind of token follows which, and when a password stops.

It reads passwords that were held out of the word lists, because the strategy's job is the
passwords that no list holds. Each round counts their likeliest readings (Viterbi training).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from keyaudit.estimator.engine.codes import STOP_LENGTHS, Case
from wordlists.builder.grammar import END, VERBATIM, Casing, State, Strategy
from wordlists.builder.leaks import NUMBER_SIZES, STEM_SIZES

WORDS = [*STEM_SIZES, "head", "tail", "english", "foreign", "rare word", "pinyin", "russian keys"]
WORDS += ["given name", "surname", "leaked base", "letters"]
NUMBERS = [*NUMBER_SIZES, "date", "digits"]
FIRST = [*WORDS, *NUMBERS, "leaked number", "symbols", "symbol", "any character", "phrase"]
LATER = [*WORDS, *NUMBERS, "recent year", "symbols", "symbol", "any character"]
# Run model -> the lists that never hold its class of character at either end.
_LETTER_LISTS = [*STEM_SIZES, "head", "tail", "english", "foreign", "rare word", "pinyin"]
_LETTER_LISTS += ["given name", "surname", "letters"]
APART = {
    "letters": {*NUMBERS, "leaked number", "recent year", "symbols", "symbol"},
    "digits": {*_LETTER_LISTS, "symbols", "symbol"},
    "symbols": {*_LETTER_LISTS, *NUMBERS, "leaked number", "recent year"},
}
# The leaks predate composition rules, so this share of each choice follows HABITS instead.
HABIT_SHARE = 0.06
HABITS = {"symbols": 10, "symbol": 30, "recent year": 15, "any character": 0.05, "phrase": 0.3}
HABIT_CASING = Casing(0.2, 0.65, 0.1, 0.05)
EXTRA = {"echo": 0.02, "walk": 0.01}

Reading = list[tuple[str, int, int]]  # Each token's state, end and Case.


@dataclass
class Counts:
    arcs: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    casings: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    visits: Counter[tuple[str, int]] = field(default_factory=Counter)
    stops: Counter[tuple[str, int]] = field(default_factory=Counter)

    def add(self, reading: Reading) -> None:
        previous = ""
        for state, end, case in reading:
            self.arcs[previous][state] += 1
            self.casings[state][_casing_name(case)] += 1
            for key in (state, _group(state), ""):
                self.visits[key, min(end, STOP_LENGTHS)] += 1
                self.stops[key, min(end, STOP_LENGTHS)] += end == reading[-1][1]
            previous = state


def _casing_name(case: int) -> str:
    fitting = [flag.name for flag in (Case.LOWER, Case.TITLE, Case.UPPER) if case & flag]
    return "none" if len(fitting) == 3 else str(fitting[0]).lower() if fitting else "mixed"


def _group(state: str) -> str:
    place, tokens = state.split(" ", 1)
    return f"{place}:{'word' if tokens in WORDS else 'number' if tokens in NUMBERS else 'other'}"


def _smoothed(seen: Mapping[str, int], prior: Mapping[str, float]) -> dict[str, float]:
    total = sum(seen.get(name, 0) for name in prior)
    trust = (1 - HABIT_SHARE) * total / (total + 10)
    return {
        name: trust * seen.get(name, 0) / max(total, 1) + (1 - trust) * weight / sum(prior.values())
        for name, weight in prior.items()
    }


def _stop_chances(counts: Counts, state: str) -> list[float]:
    chances = []
    for length in range(STOP_LENGTHS + 1):
        chance = 0.3
        for key in ("", _group(state), state):
            chance = (counts.stops[key, length] + 20 * chance) / (counts.visits[key, length] + 20)
        chances.append(min(max(chance, 1e-3), 0.96))
    return chances


def _prior(place: str, lists: Iterable[str]) -> dict[str, float]:
    return {f"{place} {name}": HABITS.get(name, 1) for name in lists}


def _may_follow(first: str, second: str) -> bool:
    """A character model covers a whole run, so its neighbours must be of another class."""
    pair = [first.split(" ", 1)[1], second.split(" ", 1)[1]]
    return all(other in APART[run] for run, other in (pair, pair[::-1]) if run in APART)


def composed(counts: Counts) -> Strategy:
    later = _prior("later", LATER)
    states = {}
    for name in [*_prior("first", FIRST), *later]:
        tokens = name.split(" ", 1)[1]
        casing = VERBATIM
        if tokens in (*WORDS, "phrase"):
            casing = Casing(**_smoothed(counts.casings[name], HABIT_CASING._asdict()))
        prior = later | ({f"later {tokens}": 60} if tokens == "any character" else {})
        prior = {other: weight for other, weight in prior.items() if _may_follow(name, other)}
        then = _smoothed(counts.arcs[name], prior)
        states[name] = State(tokens, then, casing, EXTRA, _stop_chances(counts, name))
    for name in EXTRA:
        states[name] = State(name, {**_smoothed({}, later), END: 1.5}, extra=EXTRA)
    first = _prior("first", FIRST) | {"first symbols": 1, "first symbol": 2}
    return Strategy("composed", _smoothed(counts.arcs[""], first), states)
