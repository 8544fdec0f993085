"""JSON Web Keys (RFC 7517), alone, in a set or inside another document."""

import base64
from collections.abc import Iterator
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec

from keyaudit.keys.keyfiles.binary import Entry
from keyaudit.keys.keyfiles.strength import BY_NAME, PublicKey, describe_key, rsa_key

CURVES = {
    "P-192": ec.SECP192R1(),
    "P-224": ec.SECP224R1(),
    "P-256": ec.SECP256R1(),
    "P-384": ec.SECP384R1(),
    "P-521": ec.SECP521R1(),
    "secp256k1": ec.SECP256K1(),
}
RAW_SIZES = {"Ed25519": 32, "X25519": 32, "Ed448": 57, "X448": 56}


def web_keys(document: object) -> Iterator[dict[str, Any]]:
    """Each object that is a key, or that stands in a set where a key should."""
    stack = [(document, False)]
    while stack:
        value, in_set = stack.pop()
        if isinstance(value, dict) and (in_set or "kty" in value):
            yield value
        elif isinstance(value, dict):
            stack += [(item, name == "keys") for name, item in reversed(value.items())]
        elif isinstance(value, list):
            stack += [(item, in_set) for item in reversed(value)]


def member(key: dict[str, Any], name: str) -> bytes:
    text = str.rstrip(key[name], "=")
    return base64.b64decode(text + "=" * (-len(text) % 4), b"-_", validate=True)


def web_key(key: dict[str, Any]) -> list[Entry]:
    def number(name: str) -> int:
        return int.from_bytes(member(key, name))

    if key["kty"] == "RSA":
        public = rsa_key(number("n"), number("e"))
    elif key["kty"] == "EC":
        point = ec.EllipticCurvePublicNumbers(number("x"), number("y"), CURVES[key["crv"]])
        public = describe_key(point.public_key())
    elif key["kty"] == "OKP" and len(member(key, "x")) == RAW_SIZES[key["crv"]]:
        public = PublicKey(key["crv"], BY_NAME[key["crv"]], member(key, "x"))
    else:
        raise ValueError
    return [("private key" if "d" in key else "public key", public)]
