"""Seeded draws from the model that a policy accepts, and how many passwords each stands for.

There are n draws from the model, whose chance of a password is p, and, where few of those pass, m
from a model bent towards the policy, with chance q. A draw then stands for 1 / (n p + m q)
passwords (Veach's balance heuristic).
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from keyaudit.estimator.population import Floats, Population
from keyaudit.policy.characters import SYMBOLS
from keyaudit.policy.model import Policy

ROUND = 10_000
MOST_ROUNDS = 8
WANTED = 4000
ENOUGH = 2000  # With fewer plain draws than this, the bent model is drawn from too.
FEWEST_A_ROUND = 2  # With fewer, more plain draws add next to nothing.
FIRST_LEANING_ROUND = 2500
MOST_LEANING_DRAWS = 120_000
SYMBOL_BOOST = 5


@dataclass(frozen=True, eq=False)
class Draws:
    passwords: list[str] = field(repr=False)
    chance_bits: Floats  # -log2 of the model's chance.
    stands_for_bits: Floats


@cache
def people() -> Population:
    return Population.of_people()


@cache
def plain_round(number: int) -> list[str]:
    """Every policy is tried on the same draws, so that their differences are not luck."""
    return people().draw(ROUND, number)


def draw_accepted(policy: Policy, leave_out: Collection[str]) -> Draws:
    def passing(drawn: list[str]) -> list[str]:
        return [password for password in filter(policy.accepts, drawn) if password not in leave_out]

    passwords: list[str] = []
    rounds = 0
    while rounds < MOST_ROUNDS and len(passwords) < WANTED:
        passwords += passing(plain_round(rounds))
        rounds += 1
        if len(passwords) < FEWEST_A_ROUND * rounds:
            break
    plain_bits = math.log2(rounds * ROUND)
    if len(passwords) >= ENOUGH:
        chance_bits = people().bits(passwords)
        return Draws(passwords, chance_bits, chance_bits - plain_bits)

    needs_symbols = not policy.space.can_do_without(SYMBOLS)
    leaning = Population.leaning(policy.min_length, SYMBOL_BOOST if needs_symbols else 1)
    wanted, count = len(passwords) + ENOUGH, 0
    while count < MOST_LEANING_DRAWS and len(passwords) < wanted:
        size = min(max(count // 2, FIRST_LEANING_ROUND), MOST_LEANING_DRAWS - count)
        passwords += passing(leaning.draw(size, seed=MOST_ROUNDS + count))
        count += size
    chance_bits = people().bits(passwords)
    expected = np.logaddexp2(plain_bits - chance_bits, math.log2(count) - leaning.bits(passwords))
    return Draws(passwords, chance_bits, -expected)
