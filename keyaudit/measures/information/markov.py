"""Markov chains given by their transition weights, a row for each state."""

from collections.abc import Iterable

import numpy as np

from keyaudit.findings import KeyauditError
from keyaudit.measures.information.shannon import shannon_bits
from keyaudit.measures.logspace import Floats
from keyaudit.measures.units import Base, in_base
from keyaudit.measures.weights import Weights, as_probabilities


def stationary_distribution(transitions: Iterable[Weights]) -> Floats:
    """The share of time that the chain spends in each state, in the long run."""
    matrix = _matrix(transitions)
    states = len(matrix)
    equations = np.vstack((matrix.T - np.eye(states), np.ones(states)))
    shares, _, rank, _ = np.linalg.lstsq(equations, np.append(np.zeros(states), 1))
    if rank < states:
        raise KeyauditError("the chain has separate parts, so its long run depends on its start.")
    return as_probabilities(shares.clip(min=0))


def markov_entropy_rate(transitions: Iterable[Weights], base: Base = 2) -> float:
    """The exact entropy of each step, in the long run."""
    matrix = _matrix(transitions)
    steps = [shannon_bits(row) for row in matrix]
    return in_base(float(stationary_distribution(matrix) @ steps), base)


def _matrix(transitions: Iterable[Weights]) -> Floats:
    rows = [as_probabilities(row, "transition weights") for row in transitions]
    if {len(row) for row in rows} != {len(rows)}:
        raise KeyauditError("a transition matrix must be square, and not empty.")
    return np.array(rows)
