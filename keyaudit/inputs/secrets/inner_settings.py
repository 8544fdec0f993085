"""Settings within one value: JSON, a whole configuration file, or a command's options.

Rated as one secret, any of them would pass as very strong and hide the password inside.
"""

import json
import re

Setting = tuple[str, str]

FILE_NAME = re.compile(r".*\.(cfg|cnf|conf|env|ini|json|properties|toml|ya?ml)")
JSON_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*"')
QUOTED = r""""((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)'"""
ASSIGNMENT = re.compile(
    r"^[ \t]*+[#;].*"  # A comment gives no name.
    r"""|(?<![\w.-])([\w.-]++)["']?\]?"""
    r"(?:[ \t]*+[:=]|(?:(?<=password)|(?<=requirepass)|(?<=masterauth))[ \t])[ \t]*+"
    rf"(?:{QUOTED}|([^\s{{\[=](?:[ \t]*+(?!(?<=[ \t])#)\S)*+))",
    re.MULTILINE,
)
SECRET_OPTION = re.compile(
    r"(?<![\w-])(--(?:[\w.-]{0,80}(?:password|secret|token)|pass|requirepass|masterauth))"
    rf"""(?:=| +(?!-))(?:{QUOTED}|([^\s"']+))"""
)


def inner_settings(name: str, value: str) -> list[Setting]:
    if JSON_OBJECT.match(value) and (settings := _in_json(value)):
        return settings
    if ("\n" in value.strip() or FILE_NAME.fullmatch(name)) and not value.startswith("-----BEGIN"):
        return _matches(ASSIGNMENT, value)
    return secret_options(value)


def secret_options(command: str) -> list[Setting]:
    return _matches(SECRET_OPTION, command)


def _matches(pattern: re.Pattern[str], text: str) -> list[Setting]:
    return [
        (name, re.sub(r'\\(["\\])', r"\1", escaped) + "".join(others))
        for name, escaped, *others in pattern.findall(text)
        if name
    ]


def _in_json(text: str) -> list[Setting]:
    settings: list[Setting] = []

    def collect(fields: dict[str, object]) -> None:
        if "password" in fields:
            fields.pop("auth", None)  # In a Docker configuration, the same password once more.
        settings.extend((name, value) for name, value in fields.items() if isinstance(value, str))

    try:
        json.loads(text, object_hook=collect, parse_int=str, parse_float=str, strict=False)
    except (ValueError, RecursionError):
        return []
    return settings
