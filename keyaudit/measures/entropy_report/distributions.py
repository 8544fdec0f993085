"""The sections that every report has: the entropies side by side, and the work of guessing."""

import math
from collections.abc import Iterator

from keyaudit.blocks import Bar, Bars, Bullets, Heading, LineChart, Table, Verdict
from keyaudit.measures.entropy_report.section import Section, amount
from keyaudit.measures.guessing.curve import guess_chart
from keyaudit.measures.guessing.distribution import Distribution
from keyaudit.measures.guessing.explanation import describe_guesses, explain, overstatement
from keyaudit.measures.units import Base, in_base

MISLEADS_FROM = 0.5  # Bits.
ZOOM_FROM = 256  # Past this many bits, a chart from one guess up would show only a cliff.


def entropies(d: Distribution, unit: Base, per: str = "") -> Section:
    """`per` names what is drawn, such as a byte, where that is not the whole secret."""
    figures = {
        "shannon_bits": d.shannon_bits,
        "min_entropy_bits": d.min_entropy_bits,
        "collision_bits": d.collision_bits,
        "hartley_bits": d.hartley_bits,
        "shannon_nats": in_base(d.shannon_bits, "nats"),
        "shannon_bans": in_base(d.shannon_bits, "bans"),
    }
    heading = Heading(f"Entropy, in {unit} a {per}" if per else f"Entropy, in {unit}")
    return Section(figures, (_verdict(d, per), heading, _entropy_bars(d, unit)))


def guessing(d: Distribution, per: str = "") -> Section:
    figures = {
        "guesswork_bits": d.guesswork_bits,
        "median_guess_bits": math.log2(d.guesses_for(0.5)),
        "massey_bits": d.massey_bits,
        "arikan_bits": d.arikan_bits,
        "success_bits": {str(n): d.success_bits(n) for n in (1, 10, 100)},
        "partial_guesswork_bits": {str(p): d.partial_guesswork_bits(p) for p in (0.25, 0.5)},
        "exact": d.exact,
        "error": {"chance": d.error.chance, "guesswork_bits": d.error.guesswork_bits},
        "explanation": d.explain(),
    }
    body = (
        Heading(f"Guessing one {per}" if per else "Guessing"),
        _guessing_table(d),
        _curves(d),
        Heading("What it means"),
        Bullets(tuple(explain(d))),
    )
    return Section(figures, body)


def _verdict(d: Distribution, per: str) -> Verdict:
    gap = overstatement(d)
    text = (
        f"{d.shannon_bits:,.2f} bits of Shannon entropy{f' a {per}' if per else ''}, and "
        f"{d.min_entropy_bits:,.2f} of min-entropy."
    )
    if gap >= MISLEADS_FROM:
        return Verdict("UNEVEN", f"{text} Shannon overstates the work by {gap:,.2f} bits.", "warn")
    if d.hartley_bits == 0:
        return Verdict("CONSTANT", text, "bad")
    if d.shannon_bits - d.min_entropy_bits >= MISLEADS_FROM:
        return Verdict("UNEVEN", f"{text} The first guesses do best.", "warn")
    even = d.hartley_bits - d.min_entropy_bits < MISLEADS_FROM
    return Verdict("EVEN" if even else "UNEVEN", text, "plain")


def _entropy_bars(d: Distribution, unit: Base) -> Bars:
    rows = (
        ("Hartley", d.hartley_bits, "counts the possible values"),
        ("Shannon", d.shannon_bits, "the average surprise"),
        ("collision", d.collision_bits, "how rarely two draws match"),
        ("min-entropy", d.min_entropy_bits, "the best single guess"),
    )
    return Bars(tuple(Bar(name, bits, amount(bits, unit), note) for name, bits, note in rows))


def _guessing_table(d: Distribution) -> Table:
    def rows() -> Iterator[tuple[str, ...]]:
        for chance in (0.01, 0.25, 0.5, 0.99):
            guesses = describe_guesses(math.log2(d.guesses_for(chance)))
            yield f"{chance:.0%} chance", guesses, f"{d.work_factor_bits(chance):,.2f} bits"
        mean = describe_guesses(d.guesswork_bits, whole=False)
        yield "on average", mean, f"{d.partial_guesswork_bits(1):,.2f} bits"

    effort = "takes (exact)" if d.exact else "takes (at least)"
    return Table(("success", effort, "like a uniform key of"), tuple(rows()), (1, 2))


def _curves(d: Distribution) -> LineChart:
    uniform = Distribution.uniform(d.shannon_bits)
    curves = {
        "this distribution": d.curve,
        f"a uniform key of the same Shannon entropy, {d.shannon_bits:,.2f} bits": uniform.curve,
    }
    rise = min(curve.bits_for(1e-3) for curve in curves.values())
    reach = max(curve.level_bits for curve in curves.values())
    start = max(0.0, rise - 0.25 * (reach - rise))
    return guess_chart(curves, min_bits=start if start > ZOOM_FROM else 0)
