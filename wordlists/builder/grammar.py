"""Strategies as state machines, and their layout as the parser's arrays."""

from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from keyaudit.estimator.engine.codes import STOP_LENGTHS, Case

END = "end"
LIKE_FIRST_CHANCE = 0.4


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


def _case_chance(casing: Casing, case: int) -> float:
    flags = (Case.LOWER, Case.TITLE, Case.UPPER)
    chance = sum(weight for flag, weight in zip(flags, casing, strict=False) if case & flag)
    follows = case & Case.LIKE_FIRST and casing != VERBATIM
    return max(chance, LIKE_FIRST_CHANCE) if follows else chance


def _scaled(weights: Mapping[str, float], counted: bool) -> dict[str, float]:
    total = 1 if counted else sum(weights.values())
    return {name: weight / total for name, weight in weights.items()}


def grammar_tables(strategies: Sequence[Strategy], list_ids: dict[str, int]) -> dict[str, Any]:
    # States that draw from one list lie together, so that an edge meets them in one loop.
    rows = sorted(
        (list_ids[state.tokens], owner, name)
        for owner, strategy in enumerate(strategies)
        for name, state in strategy.states.items()
    )
    ids = {(owner, name): index for index, (_, owner, name) in enumerate(rows)}
    starts, stops, goes, casings = [], [], [], []
    first_arc, first_extra_arc = [0], []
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
        onward = _scaled({to: w for to, w in state.then.items() if to != END}, counted)
        arcs += sorted((ids[owner, to], chance) for to, chance in onward.items())
        first_extra_arc.append(len(arcs))
        arcs += sorted((ids[owner, to], chance) for to, chance in state.extra.items())
        first_arc.append(len(arcs))
    lengths = range(STOP_LENGTHS + 1)
    reached = {rows[target][0] for target, _ in arcs}
    left = {row[0] for index, row in enumerate(rows) if first_arc[index] < first_arc[index + 1]}
    used = {row[0] for row in rows}
    lists = range(len(list_ids))
    return {
        "state_list": array("i", [row[0] for row in rows]),
        "state_strategy": array("i", [row[1] for row in rows]),
        "state_start": array("d", starts),
        "state_stop": array("d", [stop[length] for length in lengths for stop in stops]),
        "state_go": array("d", [go[length] for length in lengths for go in goes]),
        "state_casing": array("d", [weight for casing in casings for weight in casing]),
        "state_case": array("d", [_case_chance(c, case) for case in range(16) for c in casings]),
        "state_mixed": array("d", [casing.mixed for casing in casings]),
        "state_first_arc": array("i", first_arc),
        "state_first_extra_arc": array("i", first_extra_arc),
        "arc_target": array("i", [target for target, _ in arcs]),
        "arc_chance": array("d", [chance for _, chance in arcs]),
        "list_first_state": array(
            "i", [sum(r[0] < n for r in rows) for n in range(len(lists) + 1)]
        ),
        "list_first_only": bytes(n not in reached for n in lists),
        "list_last_only": bytes(n in used and n not in left for n in lists),
        "strategy_share": array("d", [strategy.share for strategy in strategies]),
        "strategy_handicap": array("d", [strategy.handicap for strategy in strategies] + [0]),
    }
