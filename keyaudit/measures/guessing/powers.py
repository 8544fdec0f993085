"""The groups of a string whose symbols are drawn independently from one distribution."""

import math

import numpy as np

from keyaudit.measures.guessing.groups import Groups, flatten, sharpen
from keyaudit.measures.logspace import LN2, Floats, log_sum

MAX_LISTED_GROUPS = 1 << 22
BINS = 160  # The unit of resolution. A product keeps about eleven times as many groups.
LAST_BINS = 10_000  # The last product is not multiplied again, so it can keep more.
SPREADS = 5.5


def can_list(levels: int, length: int) -> bool:
    """Whether there are few enough ways to share `length` symbols among `levels` groups."""
    fewer = min(levels - 1, length)
    return fewer < 16 and math.comb(length + levels - 1, fewer) <= MAX_LISTED_GROUPS


def exact_power(symbol: Groups, length: int) -> Groups:
    """One group for each way to share out the symbols, sized by its multinomial coefficient."""
    if length == 1:
        return symbol
    if len(symbol) == 1:
        return Groups(symbol.surprisal * length, symbol.log_count * length, symbol.log_mass)
    log_factorial = np.fromiter(map(math.lgamma, range(1, length + 2)), float) / LN2
    left, surprisal, log_count = np.array([length]), np.zeros(1), log_factorial[-1:]
    finished = []
    for level in range(len(symbol)):
        if level < len(symbol) - 1:
            choices = left + 1
            taken = np.arange(choices.sum()) - np.repeat(np.cumsum(choices) - choices, choices)
            left, surprisal, log_count = (a.repeat(choices) for a in (left, surprisal, log_count))
        else:
            taken = left
        left = left - taken
        surprisal = surprisal + taken * symbol.surprisal[level]
        log_count = log_count - log_factorial[taken] + taken * symbol.log_count[level]
        done = left == 0
        finished.append((surprisal[done], log_count[done]))
        left, surprisal, log_count = left[~done], surprisal[~done], log_count[~done]
    return Groups.of(*map(np.concatenate, zip(*finished, strict=True)))


def binned_power(symbol: Groups, length: int, sharp: bool) -> Groups:
    """Square and multiply, merging near groups always in the attacker's favour or never.

    Majorization survives products, so the two results enclose the true guessing curve.
    """

    def binned(surprisal: Floats, log_mass: Floats, symbols: int) -> Groups:
        bins = LAST_BINS if symbols == length else BINS
        if len(surprisal) <= 10 * bins:
            return Groups.of(surprisal, log_mass + surprisal, log_mass)
        edges = _edges(symbol, symbols, surprisal, bins)
        groups = flatten(surprisal, log_mass, edges)
        return sharpen(groups, edges) if sharp else groups

    def product(first: Groups, second: Groups, symbols: int) -> Groups:
        surprisal = np.add.outer(first.surprisal, second.surprisal)
        log_mass = np.add.outer(first.log_mass, second.log_mass)
        if first is not second:
            return binned(surprisal.ravel(), log_mass.ravel(), symbols)
        upper = ~np.tri(len(first), k=-1, dtype=bool)  # A square has each other pair twice.
        np.fill_diagonal(log_mass, log_mass.diagonal() - 1)
        return binned(surprisal[upper], log_mass[upper] + 1, symbols)

    power = one = binned(symbol.surprisal, symbol.log_mass, 1)
    symbols = 1
    for digit in f"{length:b}"[1:]:
        symbols *= 2
        power = product(power, power, symbols)
        if digit == "1":
            symbols += 1
            power = product(power, one, symbols)
    return power


def _edges(symbol: Groups, symbols: int, surprisal: Floats, bins: int) -> Floats:
    """Close together at the first guesses, where the chance lies, and where the mean work lies."""
    low, high = surprisal.min(), surprisal.max()
    edges = [
        np.partition(surprisal, bins)[:bins],
        np.linspace(low, high, bins),
        low + (high - low) * np.geomspace(1e-6, 1, bins),
    ]
    for tilt in (0, 0.5):
        log_weight = symbol.log_mass + tilt * symbol.surprisal
        weight = np.exp2(log_weight - log_sum(log_weight))
        mean = np.average(symbol.surprisal, weights=weight)
        spread = math.sqrt(symbols * np.average((symbol.surprisal - mean) ** 2, weights=weight))
        edges.append(symbols * mean + spread * np.linspace(-SPREADS, SPREADS, 4 * bins))
    return np.unique(np.concatenate(edges).clip(low, high))
