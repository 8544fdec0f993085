"""Strategies as state machines, and their layout as the parser's arrays."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, product
from typing import Any, NamedTuple

from keyaudit.estimator.engine.codes import STOP_LENGTHS, Case, Reach

END = "end"
LIKE_FIRST_CHANCE = 0.7


class Casing(NamedTuple):
    lower: float
    title: float
    upper: float
    mixed: float


VERBATIM = Casing(1, 0, 0, 0)


@dataclass(frozen=True)
class State:
    """Draws one token from a word list. `then` weighs the next states and END.

    `extra` arcs are outside the normalised model: they count in a guess number only.
    """

    tokens: str
    then: Mapping[str, float]
    casing: Casing = VERBATIM
    extra: Mapping[str, float] = field(default_factory=dict)
    stop_by_length: Sequence[float] | None = None


@dataclass(frozen=True)
class Strategy:
    """One attack. `share` is its weight in the model; `handicap` is the bits it runs behind.

    A counted strategy has exact weights instead of chances: 1 over its total is its guess number.
    """

    name: str
    start: Mapping[str, float]
    states: Mapping[str, State]
    share: float = 0
    handicap: float = 0
    counted: bool = False
    reach: Reach = Reach.ALWAYS


def _case_chance(casing: Casing, case: int, counted: bool) -> float:
    flags = (Case.LOWER, Case.TITLE, Case.UPPER)
    fitting = [weight for flag, weight in zip(flags, casing, strict=False) if case & flag]
    chance = max(fitting, default=0) if counted else sum(fitting)
    if case & Case.LIKE_FIRST and casing != VERBATIM:
        return max(chance, 1 if counted else LIKE_FIRST_CHANCE)
    return chance


def _scaled(weights: Mapping[str, float], counted: bool) -> dict[str, float]:
    total = 1 if counted else sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def grammar_tables(
    strategies: Sequence[Strategy], list_ids: dict[str, int], openings: Mapping[str, int]
) -> dict[str, Any]:
    """`openings` has -1 for a list whose tokens never begin with a digit, 1 if never a letter."""
    rows = [
        (list_ids[state.tokens], owner, name)
        for owner, strategy in enumerate(strategies)
        for name, state in strategy.states.items()
    ]
    ids = {(owner, name): index for index, (_, owner, name) in enumerate(rows)}
    starts, stops, goes, casings, cases = [], [], [], [], []
    first_arc, first_extra_arc = [0], []
    spans = []  # The arcs to follow before any character, before a letter and before a digit.
    arcs: list[tuple[int, float]] = []
    for _, owner, name in rows:
        strategy = strategies[owner]
        state, counted = strategy.states[name], strategy.counted
        starts.append(_scaled(strategy.start, counted).get(name, 0))
        stop = state.stop_by_length or [_scaled(state.then, counted).get(END, 0)] * (
            STOP_LENGTHS + 1
        )
        stops.append(stop)
        goes.append([1 if counted else 1 - chance for chance in stop])
        casings.append(Casing(*_scaled(state.casing._asdict(), counted).values()))
        cases.append([_case_chance(casings[-1], case, counted) for case in range(16)])
        onward = _scaled({to: w for to, w in state.then.items() if to != END and w}, counted)
        ordered = sorted(
            (openings[strategy.states[to].tokens], ids[owner, to], to) for to in onward
        )
        kinds = [opening for opening, _, _ in ordered]
        first, last = len(arcs), len(arcs) + len(ordered)
        spans.append(
            [(first, last), (first, last - kinds.count(1)), (first + kinds.count(-1), last)]
        )
        arcs += [(target, onward[to]) for _, target, to in ordered]
        first_extra_arc.append(len(arcs))
        arcs += sorted((ids[owner, to], chance) for to, chance in state.extra.items())
        first_arc.append(len(arcs))
    lengths = range(STOP_LENGTHS + 1)
    reached = {target for target, _ in arcs}
    readers = [
        [
            state
            for state, (tokens, owner, _) in enumerate(rows)
            if tokens == word_list
            and strategies[owner].reach <= reach
            and (starts[state] if first else state in reached)
            and (max(stops[state]) if last else first_arc[state] < first_arc[state + 1])
        ]
        for reach, first, last in product(Reach, (False, True), (False, True))
        for word_list in range(len(list_ids))
    ]
    return {
        "state_list": array("i", [row[0] for row in rows]),
        "state_strategy": array("i", [row[1] for row in rows]),
        "state_start": array("d", starts),
        "state_stop": array("d", [stop[length] for length in lengths for stop in stops]),
        "state_go": array("d", [go[length] for length in lengths for go in goes]),
        "state_casing": array("d", [weight for casing in casings for weight in casing]),
        "state_case": array("d", [chances[case] for case in range(16) for chances in cases]),
        "state_mixed": array("d", [casing.mixed for casing in casings]),
        "state_first_arc": array("i", first_arc),
        "state_first_extra_arc": array("i", first_extra_arc),
        "state_arcs_from": array("i", [span[ahead][0] for ahead in range(3) for span in spans]),
        "state_arcs_to": array("i", [span[ahead][1] for ahead in range(3) for span in spans]),
        "arc_target": array("i", [target for target, _ in arcs]),
        "arc_chance": array("d", [chance for _, chance in arcs]),
        "list_readers": array("i", [state for states in readers for state in states]),
        "list_first_reader": array("i", accumulate(map(len, readers), initial=0)),
        "strategy_share": array("d", [strategy.share for strategy in strategies]),
        "strategy_handicap": array("d", [strategy.handicap for strategy in strategies] + [0]),
    }
