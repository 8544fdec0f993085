"""A Django password validator: a keyaudit policy, and a floor on estimated guesses."""

import os
from collections.abc import Iterable

from django.core.exceptions import ImproperlyConfigured, ValidationError

from keyaudit.estimator import MAX_LENGTH
from keyaudit.findings import Finding, KeyauditError, Severity
from keyaudit.policy import Policy
from keyaudit.policy.violations import COMPLIANT_BUT_GUESSABLE, GUESSABLE

USER_ATTRIBUTES = ("username", "first_name", "last_name", "email")
_ADVICE = "Try five random words, or let a password manager make one."


class PasswordValidator:
    """For AUTH_PASSWORD_VALIDATORS. No message holds the password, a piece of it or its score.

    `policy` is a Policy, a preset's name or a path. `context` is words that an attacker would try
    on this site, and the user's own attributes are added to them.
    """

    def __init__(
        self,
        policy: Policy | str | os.PathLike[str] | None = None,
        min_bits: float | None = None,
        context: Iterable[str] = (),
        user_attributes: Iterable[str] = USER_ATTRIBUTES,
    ) -> None:
        try:
            if not isinstance(policy, Policy):
                policy = Policy() if policy is None else Policy.resolve(policy)
            self.policy = policy if min_bits is None else policy.with_floor(min_bits)
        except KeyauditError as error:
            raise ImproperlyConfigured(f"keyaudit: {error}") from None
        self.context = (context,) if isinstance(context, str) else tuple(context)
        self.user_attributes = tuple(user_attributes)

    def validate(self, password: str, user: object = None) -> None:
        if len(password) > MAX_LENGTH:
            message = f"This password must have at most {MAX_LENGTH:,} characters."
            raise ValidationError(message, code="too-long")
        names = (getattr(user, "USERNAME_FIELD", "username"), *self.user_attributes)
        values = (getattr(user, name, None) for name in dict.fromkeys(names))
        personal = [value[:MAX_LENGTH] for value in values if value and isinstance(value, str)]
        findings = self.policy.check(password, (*self.context, *personal)).findings
        if errors := [_error(f) for f in findings if f.severity is Severity.ERROR]:
            raise ValidationError(errors)

    def get_help_text(self) -> str:
        demands = [constraint.demand for constraint in self.policy.spec.constraints]
        return f"Your password must {'; '.join([*demands, 'be hard to guess'])}. {_ADVICE}"


def _error(finding: Finding) -> ValidationError:
    if finding.rule in (GUESSABLE.id, COMPLIANT_BUT_GUESSABLE.id):
        return ValidationError(f"This password is too easy to guess. {_ADVICE}", code=finding.rule)
    return ValidationError(f"This password {finding.message}.", code=finding.rule)
