"""How many guesses does this secret really take?"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

# Public name -> its module. Each loads on first use, so a command pays only for what it runs.
_HOMES = {
    "Distribution": "measures",
    "Estimate": "estimator",
    "Finding": "findings",
    "GuessCurve": "measures",
    "KeyauditError": "findings",
    "Policy": "policy",
    "Report": "findings",
    "Severity": "findings",
    "assess_source": "noise",
    "audit_generator": "keys",
    "audit_keys": "keys",
    "audit_paths": "audit",
    "estimate": "estimator",
    "generate_secret": "generate",
    "guess_bits": "estimator",
    "measures": "measures",
}

if TYPE_CHECKING:
    from keyaudit import measures as measures
    from keyaudit.audit import audit_paths as audit_paths
    from keyaudit.estimator import Estimate as Estimate
    from keyaudit.estimator import estimate as estimate
    from keyaudit.estimator import guess_bits as guess_bits
    from keyaudit.findings import Finding as Finding
    from keyaudit.findings import KeyauditError as KeyauditError
    from keyaudit.findings import Report as Report
    from keyaudit.findings import Severity as Severity
    from keyaudit.generate import generate_secret as generate_secret
    from keyaudit.keys import audit_generator as audit_generator
    from keyaudit.keys import audit_keys as audit_keys
    from keyaudit.measures import Distribution as Distribution
    from keyaudit.measures import GuessCurve as GuessCurve
    from keyaudit.noise import assess_source as assess_source
    from keyaudit.policy import Policy as Policy
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'keyaudit' has no attribute {name!r}")
        module = import_module(f"keyaudit.{_HOMES[name]}")
        value = globals()[name] = module if name == _HOMES[name] else getattr(module, name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
