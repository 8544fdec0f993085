"""Password managers' CSV exports, and any other table with a password column."""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import HEAD_BYTES
from keyaudit.inputs.secrets.columns import BINS, PASSWORD, TITLE, URL, USER
from keyaudit.inputs.secrets.records import ADDRESS, TRASH, Entry, OpaqueError, Source, login
from keyaudit.inputs.tables import TOP_ROWS, Row, Table, parse_table, read_rows

PASSWORD_LAST = re.compile(
    r"(?!(has|is|no|old|previous|save|show|use)[ _-]?password)([a-z]+[ _-]?)?password[ :*]*",
    re.IGNORECASE,
)
RULE = re.compile(r"[+:= ]*--[-+:= ]*")
DASHLANE_ROW = re.compile(r'"[^"]*","([^"\s]*)"(?:,"(?:[^"]|"")*+"){3}\r?')
KEEPASS_1 = "KeePass 1 CSV"
KEEPASS_ESCAPE = re.compile(r'\\([\\"])')
LASTPASS = "LastPass CSV"
UNESCAPED = re.compile(r"[<>]|&(?!(amp|lt|gt);)")
# Columns that only this manager's export has together. The first that fits names the table.
MANAGERS = {
    "Bitwarden CSV": "loginpassword",
    KEEPASS_1: "account,loginname,website",
    "KeePassXC CSV": "group,title,username,url",
    "1Password CSV": "otpauth,favorite,archived",
    "1Password 7 CSV": "ainfo,autosubmit",
    "Safari CSV": "title,url,username,notes,otpauth",
    LASTPASS: "extra,grouping,fav",
    "Firefox CSV": "httprealm,formactionorigin",
    "Dashlane CSV": "username2,username3",
    "Proton Pass CSV": "createtime,modifytime,totp",
    "NordPass CSV": "cardholdername,cardnumber",
    "Chrome CSV": "name,url,username",
}


def no_password_column(path: str) -> OpaqueError:
    advice = "Give its name or number with --column, or use --as plain for whole lines."
    return OpaqueError(path, "a table without a password column", advice)


def has_password_column(head: str, path: str) -> bool:
    """Whether the start of a file is a table. A list's line may hold a comma and "password"."""
    rows: list[Row] = []
    with suppress(KeyauditError):  # A quoted cell may run past the head.
        rows.extend(row for _, row in islice(read_rows(head, path, PASSWORD), TOP_ROWS))
    for start, row in enumerate(rows):
        header = Table(path, row, (), ())
        if ADDRESS.fullmatch(row[0]):
            continue  # An account, whose password may be "password".
        if len(row) > 1 and (column := _password_column(header)) is not None:
            if body := rows[start + 1 :]:
                return 2 * sum(len(cells) > max(1, column) for cells in body) > len(body)
            return "=" not in row[0] and header.find(*USER, *TITLE, *URL) is not None
    return False


def is_old_dashlane(text: str) -> bool:
    """Those exports have no header: title, URL, user, password and note, each in quotes."""
    lines = text[:HEAD_BYTES].lstrip().split("\n")
    rows = [line for line in lines if line.startswith('"')]
    logins = [match for row in rows if (match := DASHLANE_ROW.fullmatch(row))]
    sites = sum("." in match[1] and "@" not in match[1] for match in logins)
    return 2 * sites > len(rows) and not has_password_column(lines[0], "")


def read_table(content: bytes | str, source: Source, column: str | None) -> Iterator[Entry]:
    """`column` is the password column's name or, in a table with no header, its number."""
    if column and column.isdecimal():
        yield from _read_headless(content, source, int(column))
        return
    if not column and isinstance(content, str) and is_old_dashlane(content):
        yield from _read_old_dashlane(content, source)
        return
    names = (column, *PASSWORD) if column else PASSWORD
    table = _parse(content, source.path, names)
    position = table.find(column) if column else None
    if position is None and (position := _password_column(table)) is None:
        raise no_password_column(source.path)
    chosen = table.header[position].casefold()
    namesakes = [index for index, name in enumerate(table.header) if name.casefold() == chosen]
    source.read_as = _manager(table)
    if isinstance(content, str):
        _check_last_row(content, source, names)
    fields = [_columns(table, names) for names in (TITLE, USER, URL)]
    group = table.find("group") if source.read_as == "KeePassXC CSV" else None
    # LastPass's browser extension writes `&amp;` for `&`, and then no password has a bare one.
    escaped = source.read_as == LASTPASS and not any(
        UNESCAPED.search(row[position]) for row in table.rows
    )
    for line, row in zip(table.lines, table.rows, strict=True):
        title, user, url = (next((row[c] for c in each if row[c]), "") for each in fields)
        if group is not None and BINS.intersection(row[group].casefold().split("/")[:2]):
            source.skip(TRASH)
        elif url == "chrome://FirefoxAccounts":
            source.skip("sync keys")
        else:
            for password in dict.fromkeys(row[c] for c in namesakes if row[c]) or [""]:
                yield login(
                    html.unescape(password) if escaped else password, title, user, url, line
                )


def _parse(content: bytes | str, path: str, names: Sequence[str]) -> Table:
    if isinstance(content, str) and re.search(r'^"Account","Login Name",', content[:999], re.M):
        content = KEEPASS_ESCAPE.sub(lambda match: match[1].replace('"', '""'), content)
    table = parse_table(content, path, names)
    if table.rows and RULE.fullmatch("".join(table.rows[0])):
        # Markdown and database shells draw a rule below the header, and pad each cell.
        rows = [tuple(map(str.strip, row)) for row in table.rows[1:]]
        return replace(table, rows=rows, lines=table.lines[1:])
    return table


def _check_last_row(text: str, source: Source, names: Sequence[str]) -> None:
    """A file that stops in the middle of a row has lost the rows after it."""
    if text.endswith(("\n", "\r")) or source.read_as == KEEPASS_1:
        return
    *above, (line, last) = read_rows(text, source.path, names)
    widths = [len(row) for _, row in above[-3:]]
    optional = source.read_as == "Chrome CSV" and max(widths, default=0) == 5  # Its notes.
    if widths and len(last) < min(min(widths), 4 if optional else len(last) + 1):
        source.problems.append(f"{source.path}:{line} stops in the middle: the file is truncated.")


def _read_headless(content: bytes | str, source: Source, number: int) -> Iterator[Entry]:
    source.read_as = f"table, column {number}"
    for line, row in read_rows(content, source.path):
        if 0 < number <= len(row):
            yield Entry(row[number - 1], line)
        else:
            source.reject(line, f"has no column {number}")


def _read_old_dashlane(text: str, source: Source) -> Iterator[Entry]:
    source.read_as = "Dashlane CSV"
    for line, row in read_rows(text, source.path):
        if len(row) in (5, 6):  # The sixth is a second user name.
            yield login(row[-2], row[0], row[2], row[1], line)
        else:
            source.skip("not a login")


def _password_column(table: Table) -> int | None:
    if (position := table.find(*PASSWORD)) is not None:
        return position
    close = [i for i, name in enumerate(table.header) if PASSWORD_LAST.fullmatch(name.strip())]
    return close[0] if len(close) == 1 else None


def _columns(table: Table, names: Sequence[str]) -> list[int]:
    return [position for name in names if (position := table.find(name)) is not None]


def _manager(table: Table) -> str:
    names = {re.sub("[ _-]", "", name.casefold()) for name in table.header}
    fitting = (label for label, marks in MANAGERS.items() if names.issuperset(marks.split(",")))
    return next(fitting, "table")
