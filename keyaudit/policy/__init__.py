"""Password policies: what one really enforces, and how soon its users get guessed."""

from keyaudit.policy.checker import Check
from keyaudit.policy.model import Policy

__all__ = ["Check", "Policy"]
