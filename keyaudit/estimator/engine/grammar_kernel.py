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
        self.readers = model["list_readers"]
        self.state_list = model["state_list"]
        self.state_strategy = model["state_strategy"]
        self.state_start = model["state_start"]
        self.state_case: Sequence[float] = model["state_case"]
        self.state_mixed: Sequence[float] = model["state_mixed"]
        self.state_stop = model["state_stop"]
        self.state_go = model["state_go"]
        self.first_arc = model["state_first_arc"]
        self.first_extra_arc = model["state_first_extra_arc"]
        self.arcs_from = model["state_arcs_from"]
        self.arcs_to = model["state_arcs_to"]
        self.arc_target = model["arc_target"]
        self.arc_chance = model["arc_chance"]
        self.shares = model["strategy_share"]
        self.states = len(self.state_list)
        self.entering = doubles(self.states * (codes.MAX_LENGTH + 1))
        self.ended = doubles(self.states)
        self.active = integers(self.states + 1)  # The states that `ended` has a chance for.
        self.actives = 0
        self.lifts = integers(codes.MAX_LENGTH + 1)
        self.totals = doubles(len(self.shares))
        for state in range(self.states):
            self.entering[state] = self.state_start[state]

    def parse(self) -> None:
        """Leave the secret's chance under each strategy in `totals`."""
        length = self.lattice.length
        self.lifted = False
        for at in range(1, length):
            self.lifts[at] = self.lifts[at - 1]
            if self.lattice.left[at]:
                self._gather(at)
                self._spread(at)
        self._gather(length)
        for strategy in range(len(self.totals)):
            self.totals[strategy] = 0.0
        stops = min(length, STOP_LENGTHS) * self.states
        for index in range(self.actives):
            state = self.active[index]
            self.ended[state] *= self.state_stop[stops + state]
            self.totals[self.state_strategy[state]] += self.ended[state]

    def _gather(self, end: int) -> None:
        """Set `ended` to the chance of the text up to `end`, by the state that finished it."""
        for index in range(self.actives):
            self.ended[self.active[index]] = 0.0
        lift = self._least_lift(end) if self.lifted else 0
        actives = 0
        edge = self.lattice.last_edge[end]
        while edge >= 0:
            start = self.lattice.edge_start[edge]
            scale = ldexp(1.0, lift - self.lifts[start]) if self.lifted else 1.0
            row = start * self.states
            cases = self.lattice.edge_case[edge] * self.states
            mixed = self.lattice.edge_mixed[edge]
            tokens_end = self.lattice.edge_first_token[edge + 1]
            for token in range(self.lattice.edge_first_token[edge], tokens_end):
                readers = self.lattice.token_readers[token]
                drawn = self.lattice.token_chance[token] * scale
                readers_end = self.lattice.first_reader[readers + 1]
                for reader in range(self.lattice.first_reader[readers], readers_end):
                    state = self.readers[reader]
                    casing = self.state_case[cases + state] + self.state_mixed[state] * mixed
                    before = self.ended[state]
                    after = before + self.entering[row + state] * drawn * casing
                    self.ended[state] = after
                    self.active[actives] = state
                    actives += (after > 0) - (before > 0)
            edge = self.lattice.edge_previous[edge]
        self.actives = actives
        self.lifts[end] = lift

    def _least_lift(self, end: int) -> int:
        lift = 1 << 30
        edge = self.lattice.last_edge[end]
        while edge >= 0:
            lift = min(lift, self.lifts[self.lattice.edge_start[edge]])
            edge = self.lattice.edge_previous[edge]
        return lift if lift < 1 << 30 else self.lifts[end - 1]

    def _spread(self, at: int) -> None:
        row = at * self.states
        for state in range(self.states):
            self.entering[row + state] = 0.0
        goes = min(at, STOP_LENGTHS) * self.states
        code = self.lattice.folded[at]
        # Only some arcs lead to tokens that can begin with a letter, or with a digit.
        ahead = self.states * (1 if 97 <= code <= 122 else 2 if 48 <= code <= 57 else 0)
        total = 0.0
        for index in range(self.actives):
            state = self.active[index]
            ended = self.ended[state]
            total += ended
            going = ended * self.state_go[goes + state]
            for arc in range(self.arcs_from[ahead + state], self.arcs_to[ahead + state]):
                self.entering[row + self.arc_target[arc]] += going * self.arc_chance[arc]
            if self.lattice.patterned:
                for arc in range(self.first_extra_arc[state], self.first_arc[state + 1]):
                    self.entering[row + self.arc_target[arc]] += ended * self.arc_chance[arc]
        if 0 < total < TINY:
            self.lifts[at] += LIFT
            self.lifted = True
            for state in range(self.states):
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

    def _chance(self, edge: int, state: int) -> float:
        """The chance that a state draws an edge's text, capitals and all."""
        token = self.lattice.holds(edge, self.state_list[state])
        if token < 0:
            return 0.0
        casing = self.state_case[self.lattice.edge_case[edge] * self.states + state]
        casing += self.state_mixed[state] * self.lattice.edge_mixed[edge]
        return self.lattice.token_chance[token] * casing

    def _best_edge(self, end: int, state: int) -> int:
        best = -INFINITY
        chosen = -1
        edge = self.lattice.last_edge[end]
        while edge >= 0:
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
                    going = 1.0 * self.lattice.patterned if extra else self.state_go[goes + state]
                    if self.ended[state] * going * self.arc_chance[arc] > best:
                        best = self.ended[state] * going * self.arc_chance[arc]
                        chosen = state
        return chosen
