"""References to other variables. They are never looked up in the auditor's own environment."""

import re
from collections.abc import Iterator

from keyaudit.inputs.secrets.records import Entry, Source
from keyaudit.inputs.secrets.variable_names import names_secret
from keyaudit.inputs.secrets.variables import UNKNOWN, judge

BRACED = (
    r"\$\{(?P<name>[A-Za-z_][\w.]*)(?::?[-=](?P<default>(?:[^{}]|\{[^{}]*\})*+)|:?[?+][^{}]*)?\}"
)
COMPOSE = re.compile(rf"\$\$|{BRACED}|\$[A-Za-z_]\w*")
# Dialects of .env differ on a bare `$`, so it is a reference only before what looks like a name.
BARE_NAME = r"[A-Z][A-Z0-9]*[A-Z][0-9]?|[A-Z]+(?:_[A-Z0-9]+)+|[a-z]+(?:_[a-z]+)+"
DOTENV = re.compile(rf"{BRACED}|(?<![\w$])\$(?:{BARE_NAME})(?=$|[:@/])")


def judge_expanded(
    source: Source, name: str, value: str, line: int, dialect: re.Pattern[str], label: str = ""
) -> Iterator[Entry]:
    """Judge a value as it is when no other variable is set, so that defaults count."""
    whole = dialect.fullmatch(value)
    secret = bool(whole and whole["name"] and names_secret(whole["name"]))
    return judge(source, name, _expand(value, dialect), line, secret, label)


def _expand(value: str, dialect: re.Pattern[str]) -> str:
    def replace(match: re.Match[str]) -> str:
        if match[0] == "$$":
            return "$"
        return _expand(match["default"], dialect) if match["default"] else UNKNOWN

    return dialect.sub(replace, value)
