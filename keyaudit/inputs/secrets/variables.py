"""Which values in a configuration file are secrets, judged by name and by shape."""

import re
from collections.abc import Iterator

from keyaudit.inputs.limits import MAX_VALUE_CHARACTERS
from keyaudit.inputs.secrets.connection_strings import URL, embedded_passwords, split_login
from keyaudit.inputs.secrets.inner_settings import inner_settings
from keyaudit.inputs.secrets.records import ADDRESS, HASHED, Entry, Source
from keyaudit.inputs.secrets.variable_names import (
    names_login,
    names_password,
    names_public,
    names_secret,
)

SWITCH = re.compile(r"true|false|yes|no|on|off|null|none|nil|enabled|disabled", re.IGNORECASE)
# A small number, a duration, a way to sign in, or the public half of an AWS key.
SETTING = re.compile(
    r"[0-9]{1,2}|[0-9]{1,6} ?(ms|[smhdwy])|[yn]|basic|bearer|cram-md5|include|jwt|ldap|login"
    r"|oauth2?|oidc|plain|same-origin|client_secret_(basic|post)|A[KS]IA[A-Z0-9]{16}(?<!EXAMPLE)",
    re.IGNORECASE,
)
PATH = re.compile(
    r"(\.{0,2}|~)/[a-z0-9._-]+(/[\w.-]+)+|\.{1,2}/[\w.-]+|[A-Z]:\\.+|([\w.-]+/)*id_(rsa|ed25519)"
    r"|[\w./-]+\.(crt|jks|json|key|p8|p12|pem|pfx)"
)
# A URL, or the public half of an SSH key.
PUBLIC = re.compile(rf"(?i:{URL.pattern})|(\S+ )?(ssh-|ecdsa-sha2-)[\w-]+ AAAA")
# What says how to send or decode a key is no part of it.
LABEL = re.compile(r"\A(Bearer |base64:)(?=[\w+/=.~-]+\Z)")
ISSUED_TOKEN = re.compile(
    r"(gh[pousr]_|github_pat_|glpat-|xox[abps]-|[sr]k_(live|test)_|sk-|npm_|hf_)[\w-]{16,}"
)
TOKEN_AS_USER = re.compile(rf"(?<=://){ISSUED_TOKEN.pattern}(?=@)")
CIPHERTEXT = re.compile(r"ENC[\[(]|encrypted:|vault:v[0-9]+:|\{cipher\}|\$ANSIBLE_VAULT")
POINTER = re.compile(
    # What a shell, a template or a deployment tool fills in.
    r"\$\(.*\)|\$\{.*\}|\$?\{\{.*\}\}|%\w+%|%env\(.*\)%|<%=.*%>|#\{.*\}#?"
    # Places in secret managers.
    r"|(op|vault|sm|ssm|ref\+\w+)://.*|arn:aws.*|@Microsoft\.KeyVault\(.*|<path:.*>|vault:.*#.*"
    r"|projects/[^/]+/secrets/.*"
)
UNKNOWN = "\0\0"  # Stands for a reference, whose value is somewhere else.


def judge(
    source: Source, name: str, value: str, line: int, secret: bool = False, label: str = ""
) -> Iterator[Entry]:
    """The secrets in one variable. With `secret`, only its name or shape can say otherwise."""
    label = label or name
    if settings := inner_settings(name, value):
        for inner_name, inner_value in settings:
            yield from _judge_value(source, inner_name, inner_value, line, False, label)
    else:
        yield from _judge_value(source, name, value, line, secret, label)


def _judge_value(
    source: Source, name: str, value: str, line: int, secret: bool, label: str
) -> Iterator[Entry]:
    if len(value) > MAX_VALUE_CHARACTERS:
        if names_password(name):
            source.reject(line, f"has a secret of over {MAX_VALUE_CHARACTERS:,} characters")
        else:
            source.skip("a whole file")
    elif embedded := list(embedded_passwords(value)):
        for password, context in embedded:
            if _is_reference(password):
                source.skip("reference")
            else:
                yield Entry(password, line, label, tuple(c for c in context if UNKNOWN not in c))
    elif token := TOKEN_AS_USER.search(value):
        yield Entry(token[0], line, label)
    elif reason := _why_not(name, value, secret):
        source.skip(reason)
    elif names_login(name) and (login := split_login(value)):
        user, password = login
        yield Entry(password, line, label, (user,))
    else:
        yield Entry(LABEL.sub("", value), line, label)


def _why_not(name: str, value: str, secret: bool) -> str | None:
    if not value:
        return "empty"
    named = names_secret(name) or (secret and not (names_public(name) or ADDRESS.fullmatch(value)))
    if not (named or ISSUED_TOKEN.fullmatch(value)):
        return "not a secret"
    if CIPHERTEXT.match(value):
        return HASHED
    if _is_reference(value):
        return "reference"
    if "-----BEGIN " in value:
        return "key file, for keyaudit keys"
    if SWITCH.fullmatch(value) or PATH.fullmatch(value) or PUBLIC.match(value):
        return "not a secret"
    if SETTING.fullmatch(value) and not names_password(name):
        return "not a secret"
    return None


def _is_reference(value: str) -> bool:
    return UNKNOWN in value or bool(POINTER.fullmatch(value))
