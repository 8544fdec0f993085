"""How many guesses at one account an attacker gets, online and offline."""

import math
from dataclasses import dataclass

from keyaudit.estimator.grades import ATTACKERS, Attacker, describe_count
from keyaudit.findings import KeyauditError
from keyaudit.policy.hashes import HASHES, stored_hash
from keyaudit.policy.spec import Spec

DAY = 86_400
ONLINE_DAYS = 30
ASSUMED_HASH = "bcrypt"
_RATES = {attacker.name: attacker.guesses_per_second for attacker in ATTACKERS}
_UNTHROTTLED, _THROTTLED = _RATES["online"], _RATES["online-throttled"]


@dataclass(frozen=True, slots=True)
class Attack:
    name: str
    bits: float  # log2 of the guesses made at each account.
    basis: str


def online_attack(spec: Spec) -> Attack:
    guesses, basis = _online_guesses(spec, ONLINE_DAYS * DAY)
    guesses = min(guesses, _UNTHROTTLED * ONLINE_DAYS * DAY)
    return Attack(f"online, {ONLINE_DAYS} days", math.log2(max(guesses, 1)), basis)


def _online_guesses(spec: Spec, seconds: float) -> tuple[float, str]:
    """The better of waiting out each lock and staying just under the threshold."""
    threshold, locked = spec.number("lockout_threshold"), spec.number("lockout_seconds")
    if threshold == 0 or locked == 0:
        return math.inf, f"no lockout; {_UNTHROTTLED:g} guesses a second assumed"
    if "lockout" in spec.doubtful:
        return math.inf, f"lockout in doubt; {_UNTHROTTLED:g} guesses a second assumed"
    if threshold is None or locked is None:
        return _THROTTLED * seconds, f"lockout unknown; {_THROTTLED * 3600:g} an hour assumed"
    if longest := spec.number("lockout_max_seconds"):  # The count is not reset by a lock's end.
        waiting = threshold + seconds / longest
    else:
        waiting = threshold * (1 + seconds // locked)
    staying = (threshold - 1) * (1 + seconds // (spec.number("lockout_window_seconds") or math.inf))
    if staying > waiting:
        return staying, "staying under the lockout threshold"
    return waiting, "until the account locks" if locked == math.inf else "waiting out each lockout"


def offline_attack(spec: Spec, hash: str | None = None, rate: float | None = None) -> Attack:
    """A day on one graphics card, under the chosen rate or hash, or else the policy's own."""
    name = "offline, 1 day"
    if rate is not None:
        basis = "the given rate"
    elif hash is not None:
        if hash.lower() not in HASHES:
            raise KeyauditError(f"unknown hash. --hash takes {', '.join(HASHES)}.")
        basis, rate = hash.lower(), HASHES[hash.lower()].rate
    elif spec.number("reversible"):
        return Attack(name, math.inf, "stored reversibly, so nothing to guess")
    elif stored := stored_hash(spec):
        basis, rate = stored[0], stored[1].rate
    else:
        basis, rate = f"{ASSUMED_HASH} assumed", HASHES[ASSUMED_HASH].rate
    rate_bits = math.log2(Attacker(name, rate).guesses_per_second)
    basis += f", {describe_count(rate_bits)} a second"
    return Attack(name, max(rate_bits + math.log2(DAY), 0), basis)
