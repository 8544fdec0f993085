"""An audit's figures for programs."""

from itertools import islice

from keyaudit.audit.figures import Figures
from keyaudit.audit.rating import LUMPED_BITS
from keyaudit.audit.shortlist import Hit
from keyaudit.inputs.secrets.reader import Reader
from keyaudit.inputs.secrets.records import Source

MOST_PASSED_OVER = 1000


def result(figures: Figures, reader: Reader) -> dict[str, object]:
    population, distribution = figures.population, figures.distribution
    policy = {
        "name": figures.policy,
        "compliant": population.compliant,
        "compliant_but_guessable": population.compliant_guessable,
    }
    passed_over = islice(reader.walk.passed_over.items(), MOST_PASSED_OVER)
    return {
        "secrets": figures.secrets,
        "distinct": figures.distinct,
        "exact": figures.exact,
        "min_bits": population.min_bits,
        "guessable": population.guessable,
        "reused": figures.reused,
        "similar": figures.similar,
        "breached": figures.breached,
        "policy": None if figures.policy is None else policy,
        "grades": {grade.value: count for grade, count in population.by_grade.items()},
        "histogram": [{"from_bits": a, "to_bits": b, "secrets": n} for a, b, n in figures.bands],
        "attack_curve": [{"bits": bits, "share": round(s, 6)} for bits, s in figures.fallen],
        "shannon_bits": distribution.shannon_bits,
        "min_entropy_bits": distribution.min_entropy_bits,
        "success_bits": {str(n): distribution.success_bits(n) for n in (1, 10, 100)},
        "partial_guesswork_bits": {
            str(chance): distribution.partial_guesswork_bits(chance) for chance in (0.25, 0.5)
        },
        "lengths": [{"length": length, "secrets": n} for length, n in figures.lengths],
        "shapes": [{"shape": shape, "secrets": n} for shape, n in figures.shapes],
        "weakest": [_entry(hit, figures.show) for hit in figures.weakest],
        "files": [_file(source) for source in reader.sources],
        "files_passed_over": len(reader.walk.passed_over),
        "passed_over": [{"path": path, "reason": reason} for path, reason in passed_over],
    }


def _entry(hit: Hit, show: bool) -> dict[str, object]:
    if show:
        return {"location": str(hit.location), "bits": round(hit.bits, 1), "secret": hit.secret}
    bits = int(hit.bits) if hit.bits >= LUMPED_BITS else None
    return {"location": str(hit.location), "bits": bits}


def _file(source: Source) -> dict[str, object]:
    return {
        "path": source.path,
        "format": source.format,
        "read_as": source.read_as or None,
        "secrets": source.secrets,
        "skipped": dict(source.skipped),
        "unsplit": source.unsplit,
        "complete": not source.problems,
    }
