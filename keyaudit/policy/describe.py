"""A policy's settings in plain words."""

import math

from keyaudit.policy.constraints import plural
from keyaudit.policy.spec import Setting, Spec

# Key -> (label, unit). The order is the order shown.
LABELS = {
    "lockout_threshold": ("lockout", "failures"),
    "lockout_seconds": ("locked for", "seconds"),
    "lockout_max_seconds": ("wait grows to", "seconds"),
    "lockout_window_seconds": ("failures add up over", "seconds"),
    "locks_root": ("lockout covers root", "switch"),
    "history": ("history", "passwords"),
    "difok": ("changes from the last password", "characters"),
    "max_age_days": ("expiry", "days"),
    "min_age_days": ("minimum age", "days"),
    "hash": ("hash", ""),
    "hash_rounds": ("hash cost", "rounds"),
    "reversible": ("reversible storage", "switch"),
    "enforcing": ("rules enforced", "switch"),
    "enforce_for_root": ("rules cover root", "switch"),
    "nullok": ("blank passwords may sign in", "switch"),
    "retry": ("tries at a new password", "prompts"),
    "relaxed_limits": ("minimums over 14 enabled", "switch"),
}
_SPANS = (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


def shown_settings(spec: Spec) -> dict[str, Setting]:
    """In order, and without the details of a lockout that is off."""
    is_off = spec.number("lockout_threshold") == 0
    keys = (key for key in LABELS if not (is_off and key.endswith("_seconds")))
    return {key: spec.settings[key] for key in keys if key in spec.settings}


def describe_setting(key: str, setting: Setting) -> tuple[str, str]:
    (label, unit), value = LABELS[key], setting.value
    if isinstance(value, str):
        return label, value
    if unit == "switch":
        return label, "yes" if value else "no"
    if value == math.inf:
        return label, "until an administrator acts" if key == "lockout_seconds" else "no limit"
    if not value:
        return label, "off"
    if unit in ("seconds", "days"):
        return label, describe_span(value * dict(_SPANS)[unit])
    amount = plural(value, unit)
    return label, f"after {amount}" if key == "lockout_threshold" else amount


def describe_span(seconds: float) -> str:
    """In the largest unit that is exact, or that it has ten of."""
    whole = round(seconds)
    unit, size = next((u, s) for u, s in _SPANS if whole % s == 0 or whole >= 10 * s)
    return plural(round(whole / size), unit)
