"""Finds every key in a file. Whatever looks like a key but cannot be read is recorded too."""

import base64
import json
import re
import warnings
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from keyaudit.findings import Location
from keyaudit.keys.keyfiles import binary
from keyaudit.keys.keyfiles.jwk import member, web_key, web_keys
from keyaudit.keys.keyfiles.recognise import JWK, SSH_TYPE, is_der, named_as_key_file, text_of
from keyaudit.keys.keyfiles.strength import PublicKey
from keyaudit.keys.samples.sample import Sample, sample_of

BOUNDARY = re.compile(r"----[- ]?(BEGIN|END) ([A-Z\d][A-Z\d .]{0,60}?)[- ]?----")
HEADER_LINE = re.compile(r"^[^\S\n]*[\w-]+: (?:.*\\\n)*.*$", re.MULTILINE)
# Line ends as JSON writes them, and what else surrounds a block inside code or a message.
WRAPPING = re.compile(r"""\\[rn]|^[^\S\n]*[>#]+|["']\s*\+\s*["']|[\s"',\\]""", re.MULTILINE)
SSH_LINE = re.compile(rf"(?<![\w-])({SSH_TYPE})[ \t]+(AAAA[^\s\"',]*)")
SSH_REMNANT = re.compile(rf"AAAA[\w+/]{{20}}|^\s*{SSH_TYPE}(\s|$)")
PUTTY = re.compile(r"^Public-Lines: \d+\n([\w+/=\n]+)\n", re.MULTILINE)
BLOCK_READERS = {
    "OPENSSH PRIVATE KEY": binary.openssh_private_key,
    "SSH2 PUBLIC KEY": binary.ssh_key,
    "DH PARAMETERS": binary.der_group,
    "X9.42 DH PARAMETERS": binary.der_group,
}
KEYLESS_BLOCKS = ("EC PARAMETERS", "DSA PARAMETERS", "X509 CRL", "PGP SIGNATURE")
ENCRYPTED = (
    "the private key is encrypted, public half and all. Audit that with "
    "`openssl pkey -pubout -in FILE | keyaudit keys`, and skip this file with --exclude"
)
DAMAGED = "is damaged, encrypted, or of a kind that keyaudit does not know"


@dataclass(frozen=True, slots=True)
class FoundKey:
    place: Location
    kind: str
    key: PublicKey


@dataclass(slots=True)
class Contents:
    keys: list[FoundKey] = field(default_factory=list)
    symmetric: list[Sample] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.keys) + len(self.symmetric) + len(self.unreadable)

    def add(self, place: Location, what: str, load: Callable[[], list[binary.Entry]]) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):  # Old algorithms are the subject here.
                self.keys += [FoundKey(place, kind, key) for kind, key in load()]
        except binary.UNREADABLE:
            self.unreadable.append(f"{place}: {what} {DAMAGED}.")


def read_key_file(data: bytes, source: str, contents: Contents) -> None:
    before = contents.size
    text = "" if is_der(data) else text_of(data).replace("\r\n", "\n").replace("\r", "\n")
    line_of = partial(bisect_left, [-1, *(end.start() for end in re.finditer("\n", text))])

    def place(offset: int) -> Location:
        return Location(source, line_of(offset))

    _blocks(text, place, contents)
    if contents.size == before or SSH_LINE.search(text):
        _ssh_lines(text, source, contents, strict=contents.size == before)
    if re.search(JWK, text):
        _web_keys(text, place, contents)
    if putty := PUTTY.search(text):
        contents.add(place(0), "the key", lambda: binary.ssh_key(_decoded(putty[1])))
    if not data.strip():
        contents.unreadable.append(f"{source} is empty.")
    if contents.size == before and not any(label in text for label in KEYLESS_BLOCKS):
        load = partial(_block_keys, "", text) if text else partial(binary.der_keys, data)
        contents.add(Location(source), "the file", load)


def _decoded(body: str) -> bytes:
    return base64.b64decode(WRAPPING.sub("", HEADER_LINE.sub("", body)), validate=True)


def _blocks(text: str, place: Callable[[int], Location], contents: Contents) -> None:
    marks = list(BOUNDARY.finditer(text))[::-1]
    while marks:
        mark = marks.pop()
        where, label = place(mark.start()), mark[2]
        if mark[1] == "END" or not marks or marks[-1].groups() != ("END", label):
            contents.unreadable.append(f"{where}: a PEM block lacks its first or last line.")
            continue
        body = text[mark.end() : marks.pop().start()]
        if label.startswith("ENCRYPTED") or "4,ENCRYPTED" in body:
            contents.unreadable.append(f"{where}: {ENCRYPTED}.")
        elif label not in KEYLESS_BLOCKS:
            contents.add(where, "the PEM block", partial(_block_keys, label, body))


def _block_keys(label: str, body: str) -> list[binary.Entry]:
    return BLOCK_READERS.get(label, binary.der_keys)(_decoded(body))


def _ssh_lines(text: str, source: str, contents: Contents, strict: bool) -> None:
    """In a file of SSH keys, every line that is not a comment must hold one."""
    only_keys = named_as_key_file(source) and bool(SSH_LINE.search(text))
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        place = Location(source, number)
        for match in (matches := list(SSH_LINE.finditer(line))):
            contents.add(place, "the SSH key", partial(_ssh_line_key, match[2]))
        if strict and not matches and (only_keys or ("ssh-" in text and SSH_REMNANT.search(line))):
            contents.unreadable.append(f"{place}: the SSH key {DAMAGED}.")


def _ssh_line_key(blob: str) -> list[binary.Entry]:
    return binary.ssh_key(_decoded(blob))


def _web_keys(text: str, place: Callable[[int], Location], contents: Contents) -> None:
    offsets = (match.start() for match in re.finditer(JWK, text))
    try:
        keys = list(web_keys(json.loads(text)))
    except (ValueError, RecursionError):
        contents.unreadable.append(f"{place(0).path}: the JSON Web Key is not valid JSON.")
        return
    for key in keys:
        where = place(next(offsets, 0) if "kty" in key else 0)
        symmetric = key.get("kty") == "oct"
        load = partial(_symmetric, key, where, contents) if symmetric else partial(web_key, key)
        contents.add(where, "the JSON Web Key", load)


def _symmetric(key: dict[str, object], place: Location, contents: Contents) -> list[binary.Entry]:
    """A shared secret has no public half, and is audited as a generated key."""
    contents.symmetric.append(
        Sample(sample_of([member(key, "k")]).keys, [place.line or 1], place.path)
    )
    return []
