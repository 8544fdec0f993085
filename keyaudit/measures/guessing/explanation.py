"""Why Shannon entropy and the real work of guessing differ, in words."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from keyaudit.measures.guessing.distribution import Distribution

UNIFORM_WITHIN = 1e-9
NOTABLE_BITS = 2.0


def describe_guesses(bits: float, whole: bool = True) -> str:
    if bits >= 20:
        return f"2^{bits:.1f} guesses"
    count = f"{math.exp2(bits):,.0f}" if whole or bits > 6 else f"{math.exp2(bits):.3g}"
    return "1 guess" if count == "1" else f"{count} guesses"


def describe_chance(log_chance: float) -> str:
    if log_chance < -13:
        return f"1 in 2^{-log_chance:.1f}"
    percent = 100 * math.exp2(log_chance)
    return "over 99.9%" if 99.9 < percent < 100 else f"{percent:.3g}%"


def overstatement(distribution: "Distribution", chance: float = 0.5) -> float:
    """Bits by which Shannon entropy exceeds the strength against an attacker with this aim."""
    return distribution.shannon_bits - distribution.work_factor_bits(chance)


def explain(distribution: "Distribution") -> Iterator[str]:
    if distribution.hartley_bits == 0:
        yield "There is one possible value, so the entropy is 0 and the first guess is right."
    elif distribution.hartley_bits - distribution.min_entropy_bits < UNIFORM_WITHIN:
        yield (
            f"Every value is equally likely, so Shannon entropy ({distribution.shannon_bits:,.2f} "
            "bits) does not mislead: all the entropies agree, and an even chance takes "
            f"{_even_chance(distribution)}."
        )
    else:
        yield _median(distribution)
        yield _first_guess(distribution)
        yield _mean(distribution)
    if not distribution.exact:
        low, high = distribution.error.guesswork_bits
        yield (
            "The guess counts are approximate, and err in the attacker's favour: a chance of "
            f"success is too high by at most {distribution.error.chance:.2g}, and the mean count "
            f"is too low by at most {high - low:.2g} bits."
        )


def _even_chance(distribution: "Distribution") -> str:
    return describe_guesses(math.log2(distribution.guesses_for(0.5)))


def _median(distribution: "Distribution") -> str:
    shannon, gap = distribution.shannon_bits, overstatement(distribution)
    if abs(gap) < 0.005:
        verdict = "is close to the strength against that attack"
    else:
        way = "overstates" if gap > 0 else "understates"
        verdict = f"{way} the strength against that attack by {abs(gap):,.2f} bits"
    return (
        f"An even chance of success takes {_even_chance(distribution)}, as for a uniform key of "
        f"{shannon - gap:,.2f} bits. Shannon entropy ({shannon:,.2f} bits) {verdict}."
    )


def _first_guess(distribution: "Distribution") -> str:
    shannon, least = distribution.shannon_bits, distribution.min_entropy_bits
    return (
        "Shannon entropy averages over all values, but an attacker tries the likeliest first. "
        f"The first guess has a chance of {describe_chance(-least)}, against "
        f"{describe_chance(-shannon)} for a uniform key of the same entropy: min-entropy is "
        f"{shannon - least:,.2f} bits lower."
    )


def _mean(distribution: "Distribution") -> str:
    mean = distribution.guesswork_bits
    count = describe_guesses(mean, whole=False)
    if mean - math.log2(distribution.guesses_for(0.5)) < NOTABLE_BITS:
        return f"The average attack takes {count}."
    sooner = describe_chance(float(distribution.curve.log_success_at(mean)))
    return (
        f"The average attack takes {count}, which is no comfort: rare, hard values inflate it, "
        f"and {sooner} of attacks end sooner."
    )
