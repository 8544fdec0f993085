"""Passwords inside a URL, a connection string or a line of options."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

URL = re.compile(r"(jdbc:)?[a-z][a-z0-9+.-]{0,30}://", re.IGNORECASE)
NEXT_URL = re.compile(r"[,;](?=[a-z+]{1,30}://)")
HOST = r"([\w.-]{0,256})"
# Each gives a user, a password and a host. People leave @ and / in a URL's password unescaped.
LOGINS = (
    re.compile(
        rf"(?<=://)([^:/\s]{{0,256}}):(?![0-9]{{1,5}}[/?])((?:(?!\?\w+=)\S){{1,1024}})@{HOST}"
    ),
    # Go's MySQL driver, and Oracle's.
    re.compile(rf"^([\w.-]{{1,256}}):(\S+)@(?:tcp|unix)\({HOST}"),
    re.compile(rf"^jdbc:oracle:\w+:([\w$#]{{1,256}})/(\S{{1,1024}})@/?/?{HOST}"),
    # A proxy, without its scheme.
    re.compile(rf"^([\w.-]{{1,256}}):(?!//)(\S{{1,1024}})@{HOST}:[0-9]{{2,5}}(?:/|$)"),
)
USER_AND_PASSWORD = re.compile(r"([\w.@-]{1,64}):(?!//)(\S+)|(neo4j)/(\S+)")
NAME = (
    r"(?:-D[\w.]{0,80}|--)?(?:password|passwd|pwd|secret|client_secret"
    r"|(?:access_|auth_?)?token|api[_-]?key|(?:account|sharedaccess)key)"
)
QUOTED = r"""'([^']{0,1024})'|"([^"]{0,1024})\""""
BRACED = r"\{([^{}]{0,1024})\}"
QUERY_PARAMETER = re.compile(rf"[?&;]{NAME}=(?:{BRACED}|([^&;\s]+))", re.IGNORECASE)
# Semicolons part the settings of ADO.NET and ODBC, whose values may hold spaces.
LISTED_PARAMETER = re.compile(rf"(?:^|;) ?{NAME} ?= ?(?:{QUOTED}|{BRACED}|([^;]+))", re.IGNORECASE)
SPACED_PARAMETER = re.compile(rf"(?:^|[ ,]){NAME}=(?:{QUOTED}|(\S+?)(?=,\w+=|\s|$))", re.IGNORECASE)


def embedded_passwords(value: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each password, with the user and the host that stand beside it."""
    value = value.strip()
    if "\n" in value:
        return
    for part in NEXT_URL.split(value):
        if match := next(filter(None, (login.search(part) for login in LOGINS)), None):
            yield unquote(match[2]), tuple(filter(None, (unquote(match[1]), match[3])))
    if URL.match(value):
        yield from ((unquote("".join(forms)), ()) for forms in QUERY_PARAMETER.findall(value))
    elif "=" in value:
        listed = LISTED_PARAMETER.findall(value) if ";" in value else []
        yield from (("".join(forms), ()) for forms in listed or SPACED_PARAMETER.findall(value))


def split_login(value: str) -> list[str]:
    """Both halves of `user:password`, which HTTP and Docker put in base64, or neither."""
    with suppress(ValueError):
        value = base64.b64decode(value.removeprefix("Basic "), validate=True).decode()
    match = USER_AND_PASSWORD.fullmatch(value)
    return list(filter(None, match.groups())) if match else []
