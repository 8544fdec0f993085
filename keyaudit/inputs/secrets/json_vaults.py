"""JSON exports: Bitwarden, 1Password, Proton Pass, Dashlane, and any records with a password."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from keyaudit.findings import KeyauditError
from keyaudit.inputs.secrets import columns
from keyaudit.inputs.secrets.records import (
    TRASH,
    Entry,
    OpaqueError,
    Source,
    UnrecognisedError,
    encrypted,
    login,
)

PASSWORD_KEY = re.compile(r'"(password|folders|vaults)"\s*:', re.IGNORECASE)
PROTON_TRASH = ("2", "2.0")


class Item(NamedTuple):
    password: Any
    title: Any
    user: Any
    url: Any
    trashed: bool = False


def read_json(text: str, source: Source) -> Iterator[Entry]:
    source.read_as, items = _recognise(_parse(text, source.path), source.path)
    for number, item in zip(count(1), items):
        if item.trashed:
            source.skip(TRASH)
        elif item.password is not None and not isinstance(item.password, str):
            source.reject(0, f"has a password that is not text, in entry {number}")
        else:
            password, title, user, url = (v if isinstance(v, str) else "" for v in item[:4])
            yield login(password, title, user, url, number=number)


def _parse(text: str, path: str) -> Any:
    """Numbers stay as they were written, because they may be passwords."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
    try:
        try:
            return decoder.decode(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            # One object a line, which 1Password's .1pif parts with lines of asterisks.
            lines = (line for line in text.split("\n") if line.strip() and line[:3] != "***")
            return list(map(decoder.decode, lines))
    except json.JSONDecodeError as error:
        problem = f"truncated, or not valid JSON (line {error.lineno})"
        if PASSWORD_KEY.search(text):
            raise KeyauditError(f"{path} is {problem}.") from None
        raise OpaqueError(path, problem) from None  # Such as settings with comments.
    except RecursionError:
        raise KeyauditError(f"{path} is nested too deeply.") from None


def _recognise(document: Any, path: str) -> tuple[str, Iterator[Item]]:
    keys = document.keys() if isinstance(document, dict) else set()
    if _at(document, "encrypted") in (True, "true") or "encKeyValidation_DO_NOT_EDIT" in keys:
        raise encrypted(path)
    if any(_at(item, "encryptedPassword") for item in _each(document, "logins")):
        raise KeyauditError(f"{path} is Firefox's encrypted store. Export its passwords as CSV.")
    if isinstance(document, list) and any(_at(item, "login", "password") for item in document):
        return "Bitwarden JSON", map(_bitwarden, document)  # As `bw list items` prints it.
    items = _each(document, "items")
    if "items" in keys and (
        keys & {"folders", "collections", "encrypted"} or any(_at(i, "login") for i in items)
    ):
        if any(_at(item, "fields") and _at(item, "template_type") for item in items):
            return "Enpass JSON", map(_enpass, items)
        return "Bitwarden JSON", map(_bitwarden, items)
    if vaults := [vault for a in _each(document, "accounts") for vault in _each(a, "vaults")]:
        return "1Password export", (_onepassword(i) for v in vaults for i in _each(v, "items"))
    if isinstance(by_id := _at(document, "vaults"), dict):
        return "Proton Pass JSON", (_proton(i) for v in by_id.values() for i in _each(v, "items"))
    if isinstance(document, list) and any(_at(item, "secureContents") for item in document):
        return "1Password 1PIF", map(_onepassword_1pif, document)
    if "AUTHENTIFIANT" in keys:
        return "Dashlane JSON", map(_record, _each(document, "AUTHENTIFIANT"))
    for records in [document, *(document[key] for key in keys)]:
        if isinstance(records, list) and any(isinstance(_record(r).password, str) for r in records):
            return "JSON records", map(_record, records)
    raise UnrecognisedError(path, "JSON of no known export")


def _bitwarden(item: Any) -> Item:
    details = _at(item, "login")
    url = next((_at(uri, "uri") for uri in _each(details, "uris")), None)
    trashed = bool(_at(item, "deletedDate"))
    return Item(_at(details, "password"), _at(item, "name"), _at(details, "username"), url, trashed)


def _onepassword(item: Any) -> Item:
    item = _at(item, "item") or item  # Early exports wrap each item.
    details, overview = _at(item, "details"), _at(item, "overview")
    fields = _values(_each(details, "loginFields"), "designation")
    others = _values([f for s in _each(details, "sections") for f in _each(s, "fields")], "id")
    password = fields.get("password") or _at(details, "password")
    return Item(
        password or _at(others, "password", "concealed"),
        _at(overview, "title"),
        fields.get("username") or _at(others, "username", "string"),
        _at(overview, "url"),
        _at(item, "trashed") is True or _at(item, "state") in ("trashed", "deleted"),
    )


def _onepassword_1pif(item: Any) -> Item:
    contents = _at(item, "secureContents")
    fields = _values(_each(contents, "fields"), "designation")
    return Item(
        fields.get("password") or _at(contents, "password"),
        _at(item, "title"),
        fields.get("username") or _at(contents, "username"),
        _at(item, "location"),
        _at(item, "trashed") is True,
    )


def _proton(item: Any) -> Item:
    content = _at(item, "data", "content")
    return Item(
        _at(content, "password"),
        _at(item, "data", "metadata", "name"),
        _at(content, "itemUsername") or _at(content, "itemEmail") or _at(content, "username"),
        next(iter(_each(content, "urls")), None),
        _at(item, "state") in PROTON_TRASH,
    )


def _enpass(item: Any) -> Item:
    fields = _values(_each(item, "fields"), "type")
    user = fields.get("username") or fields.get("email")
    trashed = _at(item, "trashed") == "1"
    return Item(fields.get("password"), _at(item, "title"), user, fields.get("url"), trashed)


def _record(item: Any) -> Item:
    """An object whose keys are like a table's columns."""
    cells = {key.casefold(): v for key, v in item.items()} if isinstance(item, dict) else {}
    password, title, user, url = (
        next((cells[name] for name in names if cells.get(name)), None)
        for names in (columns.PASSWORD, columns.TITLE, columns.USER, columns.URL)
    )
    return Item(password, title, user, url)


def _values(fields: list[Any], key: str) -> dict[str, Any]:
    """The first filled value for each kind of field."""
    return {str(_at(f, key)): value for f in reversed(fields) if (value := _at(f, "value"))}


def _at(node: Any, *keys: str) -> Any:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _each(node: Any, key: str) -> list[Any]:
    value = _at(node, key)
    return value if isinstance(value, list) else []
