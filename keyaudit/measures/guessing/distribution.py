"""How hard it is to guess a secret whose distribution the attacker knows."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Self

import numpy as np

from keyaudit.findings import KeyauditError
from keyaudit.measures.guessing import models
from keyaudit.measures.guessing.curve import GuessCurve
from keyaudit.measures.guessing.explanation import explain
from keyaudit.measures.logspace import (
    LN2,
    log_difference,
    log_of,
    log_sum,
    logs_of,
    nearest_integer,
)
from keyaudit.measures.weights import (
    Weights,
    as_numbers,
    check_chance,
    check_sum,
    checked_weights,
    tally,
    whole_number,
)

MAX_BITS = 10**9  # A count of guesses is returned as an int, which has that many bits.


@dataclass(frozen=True, slots=True)
class ErrorBounds:
    """How far approximate guessing figures can be from the truth."""

    chance: float  # The most by which any chance of success is too high. None is too low.
    guesswork_bits: tuple[float, float]  # The true figure lies in this range.


class Distribution:
    """A secret's possible values and their probabilities. Build one with a class method.

    The attacker tries values from the likeliest down. Nothing is enumerated, so the number of
    values can be astronomical.
    """

    def __init__(self, model: models.Model) -> None:
        self._model = model
        if self.hartley_bits > MAX_BITS:
            raise KeyauditError(f"a distribution can span at most {MAX_BITS:,} bits.")

    @classmethod
    def from_counts(cls, counts: Weights, outcomes: Weights | None = None) -> Self:
        """Outcomes in proportion to these counts or probabilities, or to a mapping's values.

        `outcomes` says how many outcomes have each count, where that is not one.
        """
        checked, _ = checked_weights(counts, "counts")
        repeats = None if outcomes is None else as_numbers(outcomes, "numbers of outcomes")
        weights, sizes = tally(checked, repeats)
        if (sizes % 1).any():
            raise KeyauditError("a number of outcomes must be a whole number.")
        if not sizes[weights > 0].any():
            raise KeyauditError("counts cannot all be zero.")
        return cls(models.listed(logs_of(weights), logs_of(sizes)))

    @classmethod
    def from_groups(cls, groups: Iterable[tuple[float | Fraction, int]]) -> Self:
        """For each (p, n), n outcomes of probability p each."""
        logarithms = []
        for probability, outcomes in groups:
            check_chance(probability, "a group's probability")
            size = whole_number(outcomes, "a group's size")
            logarithms.append((log_of(probability), log_of(size)))
        if not logarithms:
            raise KeyauditError("there are no groups: the input is empty.")
        log_probability, log_count = np.array(logarithms).T
        total = log_sum(log_probability + log_count)
        check_sum(math.exp2(total) if total < 1024 else math.inf, "the groups' probabilities")
        return cls(models.listed(log_probability, log_count))

    @classmethod
    def uniform(cls, bits: float) -> Self:
        """2**bits equally likely outcomes."""
        if not 0 <= bits <= MAX_BITS:
            raise KeyauditError(f"a key's bits cannot be negative, NaN or over {MAX_BITS:,}.")
        return cls(models.listed(np.zeros(1), np.array([bits], np.float64)))

    @classmethod
    def biased_bits(cls, n: int, p: float | Fraction) -> Self:
        """A key of n independent bits, each 1 with probability p."""
        check_chance(p, "a bit's probability")
        return cls.iid([p, 1 - p], n)

    @classmethod
    def iid(cls, p: "Weights | Distribution", length: int) -> Self:
        """A string of independent symbols, each drawn by the weights or the distribution p."""
        symbol = p if isinstance(p, Distribution) else cls.from_counts(p)
        symbols = whole_number(length, "the length")
        return cls(models.Repeated(symbol._model, symbols)) if symbols else cls.uniform(0)

    @classmethod
    def zipf(cls, n: int, s: float) -> Self:
        """n outcomes, the k-th in proportion to k**-s."""
        outcomes = whole_number(n, "the number of outcomes", 1)
        if not 0 <= s < math.inf:
            raise KeyauditError("a Zipf exponent cannot be negative, NaN or infinite.")
        return cls(models.zipf(outcomes, float(s))) if s else cls.uniform(math.log2(outcomes))

    @classmethod
    def mixture(cls, parts: Iterable[tuple[float | Fraction, "Distribution"]]) -> Self:
        """One of several distributions that share no outcome, picked by weight."""
        pairs = list(parts)
        checked_weights([weight for weight, _ in pairs])
        log_weights = np.array([log_of(weight) for weight, _ in pairs if weight])
        used = tuple(part._model for weight, part in pairs if weight)
        return cls(models.Mixture(log_weights - log_sum(log_weights), used))

    def __repr__(self) -> str:
        return (
            f"<Distribution: Shannon entropy {self.shannon_bits:.6g} bits, "
            f"min-entropy {self.min_entropy_bits:.6g} bits>"
        )

    def renyi_bits(self, order: float) -> float:
        """Rényi entropy: Hartley at order 0, Shannon at 1, collision at 2, min- at infinity."""
        if not order >= 0:
            raise KeyauditError("the order of a Rényi entropy cannot be negative or NaN.")
        return max(0.0, self._model.renyi_bits(order))

    @property
    def hartley_bits(self) -> float:
        """log2 of the number of possible outcomes."""
        return self.renyi_bits(0)

    @property
    def shannon_bits(self) -> float:
        return self.renyi_bits(1)

    @property
    def collision_bits(self) -> float:
        """-log2 of the chance that two draws are equal."""
        return self.renyi_bits(2)

    @property
    def min_entropy_bits(self) -> float:
        """-log2 of the chance that the first guess is right."""
        return self.renyi_bits(math.inf)

    @property
    def curve(self) -> GuessCurve:
        return self._model.sharp.curve

    @cached_property
    def guesswork_bits(self) -> float:
        """log2 of the expected number of guesses."""
        bits = self._model.sharp.guesswork_bits()
        return bits if self.exact else max(bits, self.arikan_bits[0])

    def success(self, guesses: float) -> float:
        """The chance of success within this many guesses."""
        return self.curve.success(guesses)

    def guesses_for(self, chance: float) -> int:
        """The fewest guesses that succeed with this chance."""
        if chance == 1:  # Certainty needs even the outcomes whose whole mass rounds to nothing.
            return nearest_integer(self.hartley_bits)
        return self.curve.guesses_for(chance)

    def success_bits(self, guesses: float) -> float:
        """Bonneau's λ̃: the size of the uniform key that these guesses break as often."""
        made = whole_number(guesses, "the number of guesses", 1)
        return min(math.log2(made), self.hartley_bits) - self.curve.log_success(made)

    def work_factor_bits(self, chance: float) -> float:
        """Bonneau's μ̃: the size of the uniform key that takes as many guesses for this chance."""
        return self.success_bits(self.guesses_for(chance) or 1)

    def partial_guesswork_bits(self, chance: float) -> float:
        """Bonneau's G̃: the same, by the mean work of an attacker who stops at this chance."""
        guesses = self.guesses_for(chance) or 1
        reached = self.curve.log_success(guesses)
        mean = self._model.sharp.guesswork_bits(math.log2(guesses))
        return float(log_difference(1 + mean - reached, 0)) - math.log2(2 - math.exp2(reached))

    @property
    def massey_bits(self) -> float:
        """Massey's lower bound on `guesswork_bits`. Under 2 bits of entropy it says nothing."""
        return float(np.logaddexp2(self.shannon_bits - 2, 0)) if self.shannon_bits >= 2 else 0.0

    @property
    def arikan_bits(self) -> tuple[float, float]:
        """Arikan's lower and upper bounds on `guesswork_bits`, from Rényi entropy of order 1/2."""
        upper = self.renyi_bits(0.5)
        return max(0.0, upper - math.log2(1 + self.hartley_bits * LN2)), upper

    @property
    def exact(self) -> bool:
        """False when there were too many different probabilities to list. See `error`."""
        return self._model.exact

    @cached_property
    def error(self) -> ErrorBounds:
        """Approximations never overstate the attacker's work. This bounds the understatement."""
        if self.exact:
            return ErrorBounds(0.0, (self.guesswork_bits, self.guesswork_bits))
        flat = self._model.flat
        gap = np.exp2(self.curve.log_chances) - flat.curve.success_at(self.curve.log_guesses)
        most = max(self.guesswork_bits, min(flat.guesswork_bits(), self.arikan_bits[1]))
        return ErrorBounds(max(0.0, float(gap.max())), (self.guesswork_bits, most))

    def explain(self) -> str:
        """How far Shannon entropy misleads for this distribution, and why."""
        return "\n".join(explain(self))
