"""A review as plain values, for JSON."""

import math

from keyaudit.findings import Location
from keyaudit.policy.constraints import Constraint
from keyaudit.policy.review import Review

LONGEST_COUNTED = 1000  # Python will not write or read integers of many thousand digits.
CURVE_POWERS = range(21)


def brief(review: Review) -> dict[str, object]:
    policy, spec = review.policy, review.policy.spec
    shortest = policy.min_length
    result = {
        "name": spec.name,
        "system": spec.system,
        "active": spec.active,
        "min_length": shortest,
        "max_length": policy.space.max_length,
        "min_bits": spec.min_bits,
        "unknown": sorted(spec.unknown | spec.doubtful),
        "rules": [
            *(_rule(constraint, True) for constraint in spec.constraints),
            *(_rule(constraint, False) for constraint in spec.advisory),
        ],
        "settings": {
            key: {"value": "forever" if s.value == math.inf else s.value, **_source(s.source)}
            for key, s in spec.settings.items()
        },
        "keyspace": {
            "length": shortest,
            "passwords": policy.keyspace(shortest) if shortest <= LONGEST_COUNTED else None,
            "bits": round(policy.space.bits(shortest), 2),
            "kind": "exact" if policy.space.exact else "upper bound",
        },
    }
    return {**result, "standards": _standards(review)} if review.scope.standards else result


def full(review: Review) -> dict[str, object]:
    return {
        **brief(review),
        "standards": _standards(review),
        "likeliest": [
            {"password": e.password, "guess_bits": round(e.guess_bits, 1)} for e in review.likeliest
        ],
        "attack": _attack(review),
        "changes": [
            {"change": c.text, "online": _shares(*c.online), "offline": _shares(*c.offline)}
            for c in review.changes
        ],
    }


def _rule(constraint: Constraint, enforced: bool) -> dict[str, object]:
    demand = {"rule": constraint.rule.id, "must": constraint.demand, "enforced": enforced}
    return {**demand, **_source(constraint.source)}


def _source(source: Location | None) -> dict[str, object]:
    source = source or Location()
    return {"source": str(source) or None, "path": source.path, "line": source.line}


def _shares(before: float, after: float) -> dict[str, float]:
    return {"before": round(before, 4), "after": round(after, 4)}


def _attack(review: Review) -> dict[str, object] | None:
    users, informed = review.users, review.curve
    if users is None or informed is None:
        return None
    blind = users.curve(informed=False)

    def at(bits: float) -> dict[str, float]:
        return {
            "share": round(float(informed.success_at(bits)), 4),
            "margin": round(users.margin(bits), 4),
            "share_ignoring_policy": round(float(blind.success_at(bits)), 4),
        }

    online, offline = (
        {"name": a.name, "basis": a.basis, "guess_bits": round(a.bits, 1), **at(a.bits)}
        for a in review.attacks
    )
    measured = review.measured
    return {
        "kind": review.basis,
        "sample": measured and {"accounts": measured.offered, "accepted": measured.accepted},
        "median_bits": round(informed.bits_for(0.5), 1),
        "online": online,
        "offline": offline,
        "curve": [{"guesses": 10**power, **at(power * math.log2(10))} for power in CURVE_POWERS],
    }


def _standards(review: Review) -> dict[str, object]:
    return {
        assessment.id: {
            "title": assessment.title,
            "named": assessment.named,
            "clauses": [
                {"id": v.clause, "asks": v.asks, "status": v.status, "seen": v.seen}
                | _source(v.source)
                for v in assessment.verdicts
            ],
        }
        for assessment in review.assessments
    }
