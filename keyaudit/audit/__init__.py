"""Many human secrets at once: strength, reuse, breaches and population figures."""

from keyaudit.audit.run import audit_paths

__all__ = ["audit_paths"]
