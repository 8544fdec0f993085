"""Tells a key file from a list of generated keys, without the optional libraries."""

import re
from pathlib import PurePath

from keyaudit.findings import KeyauditError
from keyaudit.inputs.text import decode

SSH_TYPE = r"(?:sk-)?(?:ssh-(?:rsa|dss|ed25519|ed448)|ecdsa-sha2-\w+)[\w@.-]*"
ARMOUR = r"(?:----[- ]?(?:BEGIN|END) [A-Z\d]|^PuTTY-User-Key-File)"
JWK = r'"kty"\s*:'
MARKS = re.compile(rf"{ARMOUR}|(?<![\w-]){SSH_TYPE}[ \t]+AAAA|{JWK}", re.MULTILINE)
HINTS = ("----", "ssh-", "ecdsa-", "kty", "PuTTY")  # Far quicker to rule out than the pattern.
NAME = re.compile(
    r".*\.(pem|der|crt|cer|csr|pub|jwks?|p7[bc]|p12|pfx|ppk)|authorized_keys2?|known_hosts"
    r"|id_(rsa|dsa|ecdsa|ed25519)",
    re.IGNORECASE,
)


def named_as_key_file(path: str) -> bool:
    return bool(NAME.fullmatch(PurePath(path).name))


def is_der(data: bytes) -> bool:
    """An ASN.1 sequence that starts as keys and certificates do, and is not text such as "000"."""
    if not re.search(rb"[\1-\6]", data[:16]):
        return False
    extra = data[1] - 0x80 if len(data) > 1 and data[1] > 0x80 else 0
    return (
        data[:1] == b"\x30"
        and extra <= 3
        and data[2 + extra : 3 + extra] in (b"\x30", b"\2", b"\6")
    )


def text_of(data: bytes) -> str:
    try:
        return decode(data)
    except KeyauditError:
        return ""


def starts_as_key(head: bytes, suffix: str) -> bool:
    """Whether a file found in a folder is a key file, and not code or prose that quotes one."""
    if suffix in (".key", ".json"):
        return holds_keys(head)
    return bool(MARKS.match(head.decode("latin-1").lstrip()))


def holds_keys(data: bytes) -> bool:
    if is_der(data):
        return True
    text = text_of(data)
    return any(hint in text for hint in HINTS) and bool(MARKS.search(text))
