"""Passwords inside a URL, a connection string or a line of options."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

URL = re.compile(r"(jdbc:)?[a-z][a-z0-9+.-]{0,30}://", re.IGNORECASE)
NEXT_URL = re.compile(r"[,;](?=[a-z+]{1,30}://)")
# Each gives a user, a password and a host: a URL, Go's MySQL driver, and Oracle's.
LOGINS = (
    re.compile(r"(?<=://)([^:/@\s]{0,256}):(?![0-9]{1,5}[/?])(\S{1,1024})@([\w.-]{0,256})"),
    re.compile(r"^([\w.-]{1,256}):(\S+)@(?:tcp|unix)\(([\w.-]{0,256})"),
    re.compile(r"^jdbc:oracle:\w+:([\w$#]{1,256})/(\S{1,1024})@/?/?([\w.-]{0,256})"),
)
NAME = (
    r"(?:-D[\w.]{0,80}|--)?(?:password|passwd|pwd|secret|client_secret"
    r"|(?:access_|auth_?)?token|api_?key|(?:account|sharedaccess)key)"
)
QUOTED = r"""'([^']{0,1024})'|"([^"]{0,1024})\""""
QUERY_PARAMETER = re.compile(rf"[?&;]{NAME}=([^&;\s]+)", re.IGNORECASE)
# Semicolons part the settings of ADO.NET and ODBC, whose values may hold spaces.
LISTED_PARAMETER = re.compile(rf"(?:^|;) ?{NAME} ?= ?(?:{QUOTED}|([^;]+))", re.IGNORECASE)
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
        yield from ((unquote(password), ()) for password in QUERY_PARAMETER.findall(value))
    elif "=" in value:
        parameter = LISTED_PARAMETER if ";" in value else SPACED_PARAMETER
        yield from (("".join(forms), ()) for forms in parameter.findall(value))
