"""The findings that checking one password can give."""

from keyaudit.findings import Rule, Severity

_STRONGER = "Use five or more random words, or let a password manager generate it."

TOO_SHORT = Rule(
    id="too-short",
    severity=Severity.ERROR,
    why="Short passwords are few enough to try them all.",
    fix="Make it longer, with words or characters chosen at random.",
)
TOO_LONG = Rule(
    id="too-long",
    severity=Severity.ERROR,
    why="The system refuses a password this long, however strong it is.",
    fix="Shorten it, and choose its characters at random to make up for that.",
)
MISSING_CLASS = Rule(
    id="missing-class",
    severity=Severity.ERROR,
    why="The policy demands certain kinds of character.",
    fix="Add the missing kind. At the start or the end it adds little strength.",
)
FORBIDDEN_CHARACTER = Rule(
    id="forbidden-character",
    severity=Severity.ERROR,
    why="The system takes only the characters that it lists.",
    fix="Replace the character with one that is allowed.",
)
CHARACTER_RUN = Rule(
    id="character-run",
    severity=Severity.ERROR,
    why="A run adds length and hardly any guesses.",
    fix="Break up the run.",
)
BLOCKLISTED = Rule(
    id="blocklisted",
    severity=Severity.ERROR,
    why="Attackers try listed passwords and dictionary words first.",
    fix=f"Choose another password, not a variant of this one. {_STRONGER}",
)
BANNED_WORD = Rule(
    id="banned-word",
    severity=Severity.ERROR,
    why="An attacker who targets this organisation starts from the same words.",
    fix="Leave the word out.",
)
CONTEXT_WORD = Rule(
    id="context-word",
    severity=Severity.ERROR,
    why="An attacker knows the account's name, its owner and the service.",
    fix="Use nothing that can be tied to the account.",
)
FORBIDDEN_PATTERN = Rule(
    id="forbidden-pattern",
    severity=Severity.ERROR,
    why="The system refuses passwords of this form.",
    fix=_STRONGER,
)
GUESSABLE = Rule(
    id="guessable",
    severity=Severity.ERROR,
    why="An attacker tries likely passwords first, and reaches this one within the guess floor.",
    fix=_STRONGER,
)
COMPLIANT_BUT_GUESSABLE = Rule(
    id="compliant-but-guessable",
    severity=Severity.ERROR,
    why="People meet composition rules in the same few ways, and attackers try those first.",
    fix=_STRONGER,
)
