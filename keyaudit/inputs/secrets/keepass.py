"""The XML exports of the KeePass family, and the database that holds the same XML."""

import base64
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from keyaudit.extras import needs_extra
from keyaudit.findings import KeyauditError
from keyaudit.inputs.secrets.records import (
    TRASH,
    Entry,
    Source,
    UnrecognisedError,
    encrypted,
    login,
)

REFERENCE_BY_ID = re.compile(r"\{REF:P@I:([0-9A-F]{32})\}", re.IGNORECASE)


def read_xml(text: str, source: Source) -> Iterator[Entry]:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(text.lstrip())
    except ParseError as error:
        line = error.position[0]
        raise KeyauditError(
            f"{source.path} is truncated or is not valid XML (line {line})."
        ) from None
    except DefusedXmlException:
        raise KeyauditError(f"{source.path} declares XML entities, which no export has.") from None
    if root.tag in ("database", "pwlist"):
        source.read_as = "KeePass 1 XML"
        return _old_entries(root, source)
    if root.tag != "KeePassFile":
        raise UnrecognisedError(source.path, "XML of no known export")
    if any(value.get("Protected", "").lower() == "true" for value in root.iter("Value")):
        raise encrypted(source.path)
    source.read_as = "KeePass XML"
    return _entries(root, source)


def read_kdbx(
    data: bytes, source: Source, ask: Callable[[str], str | None], key_file: Path | None
) -> Iterator[Entry]:
    try:
        from pykeepass import PyKeePass
        from pykeepass.exceptions import CredentialsError
    except ImportError:
        raise KeyauditError(
            f"{source.path} is a KeePass database. Reading it {needs_extra('kdbx')}"
        ) from None
    password = ask(source.path)
    if password is None and key_file is None:
        raise KeyauditError(f"{source.path} is a KeePass database, and needs its master password.")
    if key_file and not key_file.is_file():
        raise KeyauditError(f"the key file {key_file} does not exist.")
    try:
        database = PyKeePass(
            io.BytesIO(data), (password or None) if key_file else password, key_file
        )
    except CredentialsError:
        raise KeyauditError(f"{source.path}: wrong master password or key file.") from None
    except Exception:  # Its parsers raise many types, and some quote what they read.
        raise KeyauditError(f"{source.path} is truncated or damaged.") from None
    source.read_as = "KeePass database"
    return _entries(database.tree.getroot(), source)


def _entries(root: Element, source: Source) -> Iterator[Entry]:
    bin_id = root.findtext("Meta/RecycleBinUUID")
    bins = [group for group in root.iter("Group") if bin_id and group.findtext("UUID") == bin_id]
    trashed = {group for top in bins[:1] for group in top.iter("Group")}
    # An entry's old versions are `Entry` elements too, but no group holds them directly.
    entries = [(group, entry) for group in root.iter("Group") for entry in group.findall("Entry")]
    by_id = {entry.findtext("UUID"): entry for _, entry in entries}
    for number, (group, entry) in enumerate(entries, 1):
        password, title, user, url = _fields(entry, "Password", "Title", "UserName", "URL")
        if match := REFERENCE_BY_ID.fullmatch(password):
            target = by_id.get(base64.b64encode(bytes.fromhex(match[1])).decode())
            password = password if target is None else _fields(target, "Password")[0]
        if group in trashed:
            source.skip(TRASH)
        else:
            yield login(password, title, user, url, number=number)


def _old_entries(root: Element, source: Source) -> Iterator[Entry]:
    """KeePassX nests entries in groups, and KeePass 1 names the group in each.

    Both keep deleted entries and old versions in a group called Backup.
    """
    backups = [group for group in root.findall("group") if group.findtext("title") == "Backup"]
    trashed = {entry for group in backups for entry in group.iter("entry")}
    for number, entry in enumerate([*root.iter("entry"), *root.iter("pwentry")], 1):
        if entry in trashed or entry.findtext("group") == "Backup":
            source.skip(TRASH)
        else:
            tags = ("password", "title", "username", "url")
            password, title, user, url = (entry.findtext(tag, "") for tag in tags)
            yield login(password, title, user, url, number=number)


def _fields(entry: Element, *keys: str) -> list[str]:
    values = {field.findtext("Key"): field.findtext("Value") for field in entry.findall("String")}
    return [values.get(key) or "" for key in keys]
