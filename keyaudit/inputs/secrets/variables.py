"""Which values in a configuration file are secrets, judged by name and by shape.

The word lists are model-written.
"""
# ruff: noqa: SIM905

import re
from collections.abc import Iterator
from urllib.parse import unquote

from keyaudit.inputs.secrets.records import Entry, Source

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
SECRET_WORD = re.compile(
    r"\w*(password|passwd|passphrase|secret|token|apikey|authkey|secretkey|accesskey|credential)s?"
    r"|(db|admin|root|user|smtp|mail|master|require|ssh|store|key)?(pass|pwd|pw)"
    r"|passcode|psk|pepper|salt|pin|pat|auth|masterauth|keys?"
)
# After the secret word, these say that the value is about a secret and not the secret itself.
ABOUT = frozenset(
    "algo algorithm alg age arn attempts audience backend bits class cmd command cookie cost "
    "count days digest dir directory disabled domain driver duration email enable enabled encoder "
    "encryption endpoint env exp expiration expire expires expiry field file fingerprint format "
    "hash hasher header hint host hours id ids interval issuer iterations label len length "
    "lifetime limit location login manager max method min minutes mode name namespace param path "
    "pattern policy port prefix prompt provider ref regex region required reset rotation rounds "
    "scheme scope scopes seconds server service size source strategy store suffix template time "
    "timeout ttl type uri url user username validity version".split()
)
SWITCH = frozenset("allow disable enable has hide is max min no require show skip use".split())
PUBLIC_KEY = frozenset(
    "cache foreign group hash hot i idempotency lookup object partition primary pub public "
    "publishable queue range routing row shard site sort translation".split()
)
# In a Kubernetes Secret every value is a secret, unless its name ends in one of these.
PUBLIC = ABOUT | frozenset(
    "account address bucket ca cert certificate crt database db dbname hostname hosts project pub "
    "schema sslmode tenant".split()
)
SETTING = re.compile(r"true|false|yes|no|on|off|null|none|nil|enabled|disabled", re.IGNORECASE)
PATH = re.compile(
    r"(\.{0,2}|~)/[a-z0-9._-]+(/[\w.-]+)+|\.{1,2}/[\w.-]+|[\w./-]+\.(pem|key|json|p12)"
)
URL = re.compile(r"(jdbc:)?[a-z][a-z0-9+.-]{0,30}://", re.IGNORECASE)
USER_INFO = re.compile(r"(?<=://)([^:/@\s]{0,256}):(?![0-9]{1,5}[/?])(\S{1,1024})@([\w.-]{0,256})")
GO_DSN = re.compile(r"^([\w.-]{1,256}):(\S+)@(?:tcp|unix)\(([\w.-]{0,256})")
PARAMETER = re.compile(
    r"(?:^|(?<=[?&; ]))(?:-D[\w.]{0,80}|--)?"
    r"(?:password|passwd|pwd|secret|client_secret|(?:access_|auth_?)?token|api_?key|accountkey)"
    r"=([^&;\s]+)",
    re.IGNORECASE,
)
ISSUED_TOKEN = re.compile(
    r"(gh[pousr]_|github_pat_|glpat-|xox[abps]-|[sr]k_(live|test)_|sk-|npm_|hf_)[\w-]{16,}"
)
HASH = re.compile(r"(\$\$?(2[abxy]|[156y]|apr1|argon2(id|i|d)|scrypt)\$|pbkdf2[_:])\S{16,}")
CIPHERTEXT = re.compile(r"ENC[\[(]|encrypted:|vault:v[0-9]+:|\$ANSIBLE_VAULT")
POINTER = re.compile(r"\$\(.*\)|\$?\{\{.*\}\}|%\w+%|(op|vault|sm|ssm|ref\+\w+)://.*|arn:aws.*")
UNKNOWN = "\0\0"  # Stands for a reference, whose value is somewhere else.


def judge(
    source: Source, name: str, value: str, line: int, secret: bool = False, label: str = ""
) -> Iterator[Entry]:
    """The secrets in one variable. With `secret`, only its name or shape can say otherwise."""
    label = label or name
    if embedded := list(_embedded(value)):
        for password, context in embedded:
            if UNKNOWN in password:
                source.skip("reference")
            else:
                yield Entry(password, line, label, context)
    elif reason := _why_not(name, value, secret):
        source.skip(reason)
    else:
        yield Entry(value, line, label)


def names_secret(name: str) -> bool:
    words = _words(name)
    found = [index for index, word in enumerate(words) if SECRET_WORD.fullmatch(word)]
    if not found or words in (["pwd"], ["oldpwd"]):
        return False
    word, before, after = words[found[-1]], words[: found[-1]], words[found[-1] + 1 :]
    if ABOUT.intersection(after[-1:]) or (before and before[0] in SWITCH and word != "pass"):
        return False
    if word in ("key", "keys"):
        return len(found) > 1 or not PUBLIC_KEY.intersection(before[-2:])
    return not (after and word in ("auth", "pin", "pat", "pass") and len(found) == 1)


def _embedded(value: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Passwords inside a URL, a connection string or a command line."""
    if "\n" in value.strip():
        return
    for part in re.split(r"[,;](?=[a-z+]{1,30}://)", value):
        if match := USER_INFO.search(part) or GO_DSN.match(part):
            context = (word for word in (unquote(match[1]), match[3]) if UNKNOWN not in word)
            yield unquote(match[2]), tuple(filter(None, context))
    if URL.match(value) or value.count("=") > 1 or " " in value or value.startswith("-"):
        for match in PARAMETER.finditer(value):
            yield unquote(match[1]) if URL.match(value) else match[1], ()


def _why_not(name: str, value: str, secret: bool) -> str | None:
    named = names_secret(name) or (secret and not PUBLIC.intersection(_words(name)[-1:]))
    if not value:
        return "empty"
    if not (named or ISSUED_TOKEN.fullmatch(value)):
        return "not a secret"
    if UNKNOWN in value or POINTER.fullmatch(value):
        return "reference"
    if "-----BEGIN " in value:
        return "key file, for keyaudit keys"
    if HASH.fullmatch(value) or CIPHERTEXT.match(value):
        return "hashed or encrypted"
    if SETTING.fullmatch(value) or PATH.fullmatch(value) or URL.match(value):
        return "not a secret"
    if value in ("0", "1") and "pass" not in name.lower():
        return "not a secret"
    return None


def _words(name: str) -> list[str]:
    return [word.lower() for word in WORD.findall(name)]
