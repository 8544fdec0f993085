"""Named policies. Those of standards are the least that the standard asks."""

import math

from keyaudit.findings import KeyauditError, Location
from keyaudit.policy.characters import PRINTABLE
from keyaudit.policy.options import Options

_NIST: Options = {
    "block_common": 100_000,
    "block_context": True,
    "lockout_threshold": 100,
    "lockout_seconds": math.inf,
    "max_age_days": 0,
}
PRESETS: dict[str, Options] = {
    # NIST SP 800-63B-4, 3.1.1.2 and 3.2.2.
    "nist": {**_NIST, "min_length": 15},
    "nist-mfa": {**_NIST, "min_length": 8},
    # OWASP ASVS 5.0, 6.2, at level 2.
    "asvs": {"min_length": 8, "block_common": 100_000, "block_context": True, "max_age_days": 0},
    # PCI DSS 4.0.1, 8.3.
    "pci": {
        "min_length": 12,
        "min_letters": 1,
        "min_digits": 1,
        "lockout_threshold": 10,
        "lockout_seconds": 1800,
        "history": 4,
        "max_age_days": 90,
    },
    # CIS Password Policy Guide, 5.1, for a password used alone.
    "cis": {
        "min_length": 14,
        "min_non_letters": 1,
        "block_common": 20,
        "lockout_threshold": 5,
        "lockout_seconds": 900,
        "history": 5,
        "max_age_days": 365,
        "min_age_days": 1,
    },
    # DISA STIG for RHEL 9.
    "stig": {
        "min_length": 15,
        "min_classes": 4,
        "max_repeat": 3,
        "max_class_repeat": 4,
        "block_common": 100_000,
        "lockout_threshold": 3,
        "lockout_seconds": math.inf,
        "lockout_window_seconds": 900,
        "max_age_days": 60,
        "min_age_days": 1,
    },
    # CNIL's first example for a password used alone.
    "cnil": {"min_length": 12, "min_classes": 4, "max_age_days": 0},
    # Microsoft Entra ID's fixed rules, and the defaults of a tenant made after 2021.
    "entra": {
        "min_length": 8,
        "max_length": 256,
        "min_classes": 3,
        "alphabet": "".join(sorted(PRINTABLE)),
        "lockout_threshold": 10,
        "lockout_seconds": 60,
        "history": 1,
        "max_age_days": 0,
    },
    # The traditional corporate policy.
    "classic": {"min_length": 8, "min_classes": 3},
}
_ALIASES = {"entra-id": "entra", "owasp": "asvs", "pci-dss": "pci"}


def find_preset(name: str) -> str | None:
    name = name.lower().replace("_", "-")
    name = _ALIASES.get(name, name)
    return name if name in PRESETS else None


def preset_options(name: str) -> tuple[Options, Location]:
    found = find_preset(name)
    if found is None:
        raise KeyauditError(f"unknown preset. Expected one of {', '.join(PRESETS)}.")
    return {**PRESETS[found], "name": found}, Location(name=f"{found} preset")
