"""RSA moduli that share a prime with another, by Bernstein's batch GCD.

A product tree gives P, the product of all moduli, and a remainder tree gives P mod n**2 for each.
Then gcd(n, (P mod n**2) / n) is what n shares with the rest.
"""

from collections.abc import Sequence

from gmpy2 import gcd, mpz


def sharing_a_prime(moduli: Sequence[int]) -> list[bool]:
    """The moduli must be distinct."""
    levels = [list(map(mpz, moduli))]
    while len(level := levels[-1]) > 1:
        products = [left * right for left, right in zip(level[0::2], level[1::2], strict=False)]
        levels.append(products + level[2 * len(products) :])
    remainders = levels[-1]
    for level in reversed(levels[:-1]):
        remainders = [remainders[index // 2] % node**2 for index, node in enumerate(level)]
    return [gcd(rest // n, n) != 1 for rest, n in zip(remainders, levels[0], strict=True)]
