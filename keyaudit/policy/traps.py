"""The findings about a policy itself. Only a failed clause of a named standard is an error."""

from keyaudit.findings import Rule, Severity

CREDITS = Rule(
    id="credits-shorten-minimum",
    severity=Severity.WARNING,
    why="A positive credit counts a character twice, so the stated minimum is not a length.",
    fix="Set each credit to 0, or to a negative number to require that class.",
)
OVERRIDDEN = Rule(
    id="setting-overridden",
    severity=Severity.WARNING,
    why="Whoever reads this line takes it for the policy, and another one wins.",
    fix="Keep one of the two.",
)
IGNORED = Rule(
    id="setting-ignored",
    severity=Severity.WARNING,
    why="The setting looks like protection and gives none.",
    fix="Correct it, move it to where it is read, or delete it.",
)
MISLEADING = Rule(
    id="setting-misleads",
    severity=Severity.NOTE,
    why="The system does something other than what the line seems to say.",
    fix="Write the value that is in effect.",
)
READ_STOPS = Rule(
    id="config-read-stops",
    severity=Severity.WARNING,
    why="libpwquality stops at a line that it cannot read, and PAM carries on without the rest.",
    fix="Correct or delete the line, and save the file as plain UTF-8.",
)
NOT_ENFORCED = Rule(
    id="rules-not-enforced",
    severity=Severity.WARNING,
    why="A rule that only warns, or never runs, stops no password.",
    fix="Turn enforcement on, then try to set a weak password as an ordinary user.",
)
NOT_MODELLED = Rule(
    id="rule-not-modelled",
    severity=Severity.WARNING,
    why="keyaudit leaves this rule out, so the real system may answer differently.",
    fix="Check it by hand, or give the file or literal value that it depends on.",
)
ASSUMED = Rule(
    id="default-assumed",
    severity=Severity.NOTE,
    why="The input does not settle this, and the figures rest on the assumption.",
    fix="Confirm it on the system, or give the files that settle it.",
)
ROOT_EXEMPT = Rule(
    id="root-exempt",
    severity=Severity.NOTE,
    why="The most valuable account is outside the rule.",
    fix="Extend the rule to it, or protect that account in another way.",
)
UNSATISFIABLE = Rule(
    id="unsatisfiable-policy",
    severity=Severity.WARNING,
    why="Nobody can set a password, so the policy will be bypassed or turned off.",
    fix="Raise the maximum length, widen the alphabet or require fewer characters.",
)
BLANK_ALLOWED = Rule(
    id="blank-password-allowed",
    severity=Severity.WARNING,
    why="An account with a blank password takes no guesses at all.",
    fix="Set a minimum length, and remove nullok from PAM.",
)
NO_LOCKOUT = Rule(
    id="no-lockout",
    severity=Severity.WARNING,
    why="Online guessing is then limited only by how fast the server answers.",
    fix="Lock or slow an account after about ten failures.",
)
WEAK_STORAGE = Rule(
    id="weak-password-storage",
    severity=Severity.WARNING,
    why="Whoever copies the password store reads it, or guesses at billions a second.",
    fix="Store passwords with argon2, yescrypt or bcrypt.",
)
ADMITS_WEAK = Rule(
    id="admits-weak-passwords",
    severity=Severity.WARNING,
    why="Rules on length and classes describe the key space, and not what people pick from it.",
    fix="Refuse common passwords, or set a floor on estimated guesses.",
)
CLAUSE_FAILED = Rule(
    id="standard-clause-failed",
    severity=Severity.ERROR,
    why="The effective policy does not meet a standard that it is held to.",
    fix="Change the setting, or record an exception to the clause.",
)
