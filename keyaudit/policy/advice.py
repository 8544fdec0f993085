"""The single change to a policy that would save the most accounts.

More composition rules are never offered: the model credits them more than they earn, because real
users pad a refused password where the model's users choose afresh.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from keyaudit.policy.attacks import Attack, offline_attack, online_attack
from keyaudit.policy.constraints import Constraint, min_length
from keyaudit.policy.model import Policy
from keyaudit.policy.spec import Setting, Spec
from keyaudit.policy.survey import Survey, survey_of
from keyaudit.policy.words import CommonPasswords

LENGTH_STEP = 4
LEAST_ADVISED_LENGTH = 12
BLOCKED = 100_000
LEAST_GAIN = 0.005
_LOCKOUT = {"lockout_threshold": 10, "lockout_seconds": 1800, "lockout_window_seconds": 1800}


@dataclass(frozen=True, slots=True)
class Change:
    """Shares of accounts guessed, before and after."""

    text: str
    online: tuple[float, float]
    offline: tuple[float, float]

    @property
    def gain(self) -> float:
        return self.online[0] - self.online[1] + self.offline[0] - self.offline[1]


def rank_changes(policy: Policy, survey: Survey, online: Attack, offline: Attack) -> list[Change]:
    """The changes that help, by the accounts that each saves online and offline together."""
    before = survey.curve().success_at([online.bits, offline.bits]).tolist()

    def change(
        text: str, users: Survey = survey, on: Attack = online, off: Attack = offline
    ) -> Change:
        after = users.curve().success_at([on.bits, off.bits]).tolist()
        return Change(text, (before[0], after[0]), (before[1], after[1]))

    changes = [change(text, users) for text, users in _new_rules(policy, survey) if users.is_usable]
    changes += _new_settings(policy.spec, change)
    return sorted((c for c in changes if c.gain >= LEAST_GAIN), key=lambda c: -c.gain)


def _new_rules(policy: Policy, survey: Survey) -> Iterator[tuple[str, Survey]]:
    spec = policy.spec

    def demanding(*constraints: Constraint) -> Policy:
        return Policy.from_spec(replace(spec, constraints=constraints))

    if spec.advisory:
        enforcing = demanding(*spec.constraints, *spec.advisory)
        yield "Enforce the rules that now only warn", survey_of(enforcing)
    length = max(policy.min_length + LENGTH_STEP, LEAST_ADVISED_LENGTH)
    longer = survey.narrowed(demanding(min_length(length)).accepts)
    yield f"Raise the real minimum length to {length}", longer
    if spec.platform != "aws":  # It has no such setting.
        blocking = survey.narrowed(demanding(CommonPasswords(BLOCKED)).accepts)
        yield f"Refuse the {BLOCKED:,} commonest passwords", blocking


def _new_settings(spec: Spec, change: Callable[..., Change]) -> Iterator[Change]:
    if "lockout" in spec.doubtful:
        working = replace(spec, doubtful=frozenset())
        yield change("Make the lockout take effect", on=online_attack(working))
    elif spec.platform != "aws" and spec.number("lockout_threshold") is not None:
        locking = Spec("", "", settings={key: Setting(value) for key, value in _LOCKOUT.items()})
        text = "Lock an account for 30 minutes after 10 failures in 30 minutes"
        yield change(text, on=online_attack(locking))
    if spec.number("reversible"):
        safer = replace(spec, settings={**spec.settings, "reversible": Setting(False)})
        yield change("Turn reversible storage off", off=offline_attack(safer))
    elif "hash" in spec.settings and spec.platform != "windows":
        better = "yescrypt" if spec.platform == "linux" else "argon2"
        yield change(f"Store passwords with {better}", off=offline_attack(spec, better))
