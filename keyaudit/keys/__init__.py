"""Generated keys: samples, the commands and functions that make them, and key files."""

from keyaudit.keys.api import (
    audit_call,
    audit_command,
    audit_generator,
    audit_keys,
    predict_next_key,
)
from keyaudit.keys.paths import audit_key_paths
from keyaudit.keys.report import DEFAULT_MIN_BITS, KeyReport

__all__ = [
    "DEFAULT_MIN_BITS",
    "KeyReport",
    "audit_call",
    "audit_command",
    "audit_generator",
    "audit_key_paths",
    "audit_keys",
    "predict_next_key",
]
