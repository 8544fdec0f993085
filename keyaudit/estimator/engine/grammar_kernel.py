# cython: infer_types=True, annotation_typing=False
"""Sums the chance of every way to read a lattice under the grammar: the forward algorithm.

A state draws one token from its word list, cases it, and then stops or follows an arc. Each
strategy has its own states, so one pass gives the secret's chance under all of them.
"""

from collections.abc import Sequence

import cython

from keyaudit.estimator.engine import codes
from keyaudit.estimator.engine.buffers import doubles, integers
from keyaudit.estimator.engine.lattice_kernel import Lattice
from keyaudit.estimator.engine.model_file import ModelFile

if not cython.compiled:
    from math import ldexp, log2

STOP_LENGTHS: int = codes.STOP_LENGTHS
# Chances at a position are multiplied by 2**LIFT whenever they near underflow.
LIFT: int = 256
TINY: float = 2.0**-256
INFINITY: float = float("inf")


class Parser:
    def __init__(self, model: ModelFile, lattice: Lattice) -> None:
        self.lattice = lattice
        self.list_first_state = model["list_first_state"]
        self.state_list = model["state_list"]
        self.state_strategy = model["state_strategy"]
        self.state_start = model["state_start"]
        self.state_case: Sequence[float] = model["state_case"]
        self.state_mixed: Sequence[float] = model["state_mixed"]
        self.state_stop = model["state_stop"]
        self.state_go = model["state_go"]
        self.first_arc = model["state_first_arc"]
        self.first_extra_arc = model["state_first_extra_arc"]
        self.arc_target = model["arc_target"]
        self.arc_chance = model["arc_chance"]
        self.shares = model["strategy_share"]
        self.states = len(self.state_list)
        self.entering = doubles(self.states * (codes.MAX_LENGTH + 1))
        self.ended = doubles(self.states)
        self.lifts = integers(codes.MAX_LENGTH + 1)
        self.totals = doubles(len(self.shares))
        for state in range(self.states):
            self.entering[state] = self.state_start[state]

    def parse(self) -> None:
        """Leave the secret's chance under each strategy in `totals`."""
        length = self.lattice.length
        for at in range(1, length):
            self._gather(at)
            self._spread(at)
        self._gather(length)
        for strategy in range(len(self.totals)):
            self.totals[strategy] = 0.0
        stops = min(length, STOP_LENGTHS) * self.states
        for state in range(self.states):
            self.ended[state] *= self.state_stop[stops + state]
            self.totals[self.state_strategy[state]] += self.ended[state]

    def _chance(self, edge: int, state: int) -> float:
        """The chance that a state draws an edge's token and cases it so."""
        casing = self.state_case[self.lattice.edge_case[edge] * self.states + state]
        casing += self.state_mixed[state] * self.lattice.edge_mixed[edge]
        return self.lattice.edge_chance[edge] * casing

    def _gather(self, end: int) -> None:
        """Set `ended` to the chance of the text up to `end`, by the state that finished it."""
        states = self.states
        for state in range(states):
            self.ended[state] = 0.0
        lift = -1
        edge = self.lattice.last_edge[end]
        while edge >= 0:
            start = self.lattice.edge_start[edge]
            word_list = self.lattice.edge_list[edge]
            for state in range(
                self.list_first_state[word_list], self.list_first_state[word_list + 1]
            ):
                chance = self.entering[start * states + state] * self._chance(edge, state)
                if self.lifts[start] != lift and chance > 0:
                    if lift < 0:
                        lift = self.lifts[start]
                    elif lift < self.lifts[start]:
                        chance = ldexp(chance, lift - self.lifts[start])
                    else:
                        for other in range(states):
                            self.ended[other] = ldexp(self.ended[other], self.lifts[start] - lift)
                        lift = self.lifts[start]
                self.ended[state] += chance
            edge = self.lattice.edge_previous[edge]
        self.lifts[end] = max(lift, 0)

    def _spread(self, at: int) -> None:
        states = self.states
        row = at * states
        for state in range(states):
            self.entering[row + state] = 0.0
        goes = min(at, STOP_LENGTHS) * states
        total = 0.0
        for state in range(states):
            ended = self.ended[state]
            if ended == 0:
                continue
            total += ended
            going = ended * self.state_go[goes + state]
            extras = self.first_extra_arc[state]
            for arc in range(self.first_arc[state], extras):
                self.entering[row + self.arc_target[arc]] += going * self.arc_chance[arc]
            if self.lattice.guessing:
                for arc in range(extras, self.first_arc[state + 1]):
                    self.entering[row + self.arc_target[arc]] += ended * self.arc_chance[arc]
        if 0 < total < TINY:
            self.lifts[at] += LIFT
            for state in range(states):
                self.entering[row + state] /= TINY

    def bits(self, chance: float) -> float:
        """-log2 of one of `totals`, or of a sum of them."""
        return self.lifts[self.lattice.length] - log2(chance) if chance > 0 else INFINITY

    def mixture(self) -> float:
        """The secret's chance under the whole model, on the scale of `totals`."""
        chance = 0.0
        for strategy in range(len(self.totals)):
            chance += self.shares[strategy] * self.totals[strategy]
        return chance

    def trace(self, strategy: int) -> list[codes.Token]:
        """The likeliest reading under a strategy, just after `parse`, from the end backwards.

        The strategy after the last stands for the whole model.
        """
        best = 0.0
        state = -1
        for last in range(self.states):
            owner = self.state_strategy[last]
            share = (
                self.shares[owner] if strategy == len(self.shares) else 1.0 * (owner == strategy)
            )
            if self.ended[last] * share > best:
                best = self.ended[last] * share
                state = last
        tokens: list[codes.Token] = []
        end = self.lattice.length
        while state >= 0:
            edge = self._best_edge(end, state)
            start = self.lattice.edge_start[edge]
            case = self.lattice.edge_case[edge]
            bits = -log2(self._chance(edge, state))
            tokens.append((state, start, end, case, self.lattice.edge_tricks[edge], bits))
            state = self._best_source(start, state) if start else -1
            end = start
        tokens.reverse()
        return tokens

    def _best_edge(self, end: int, state: int) -> int:
        best = -INFINITY
        chosen = -1
        edge = self.lattice.last_edge[end]
        while edge >= 0:
            if self.lattice.edge_list[edge] == self.state_list[state]:
                start = self.lattice.edge_start[edge]
                chance = self.entering[start * self.states + state] * self._chance(edge, state)
                if chance > 0 and log2(chance) - self.lifts[start] > best:
                    best = log2(chance) - self.lifts[start]
                    chosen = edge
            edge = self.lattice.edge_previous[edge]
        return chosen

    def _best_source(self, at: int, target: int) -> int:
        lift = self.lifts[at]
        self._gather(at)
        self.lifts[at] = lift
        goes = min(at, STOP_LENGTHS) * self.states
        best = 0.0
        chosen = -1
        for state in range(self.states):
            if self.ended[state] == 0 or self.state_strategy[state] != self.state_strategy[target]:
                continue
            for arc in range(self.first_arc[state], self.first_arc[state + 1]):
                if self.arc_target[arc] == target:
                    extra = arc >= self.first_extra_arc[state]
                    going = 1.0 * self.lattice.guessing if extra else self.state_go[goes + state]
                    if self.ended[state] * going * self.arc_chance[arc] > best:
                        best = self.ended[state] * going * self.arc_chance[arc]
                        chosen = state
        return chosen
