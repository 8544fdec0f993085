"""Keys in DER and in SSH's wire format."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from cryptography import x509
from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import pkcs7, pkcs12

from keyaudit.keys.keyfiles.rare_curves import rare_curve_key
from keyaudit.keys.keyfiles.strength import PublicKey, describe_key, dh_group, dsa_key, rsa_key

Entry = tuple[str, PublicKey]  # What holds the key, and the key.

# What damaged or unusual input raises. The messages may quote it, so they are never shown.
UNREADABLE = (
    ValueError,
    TypeError,
    LookupError,
    NotImplementedError,
    UnsupportedAlgorithm,
    InternalError,
    x509.InvalidVersion,
)
RSA_ALGORITHM = bytes.fromhex("06092a864886f70d010101")
OPENSSH_MAGIC = b"openssh-key-v1\0"


def _private(der: bytes) -> Any:
    return serialization.load_der_private_key(der, None, unsafe_skip_rsa_key_validation=True)


def _pkcs12(der: bytes) -> list[Any]:
    key, certificate, others = pkcs12.load_key_and_certificates(der, None)
    return [holder for holder in (certificate or key, *others) if holder]


LOADERS: dict[str, Callable[[bytes], object]] = {
    "public key": serialization.load_der_public_key,
    "certificate": lambda der: x509.load_der_x509_certificate(_element(der)[0]).public_key(),
    "request": lambda der: x509.load_der_x509_csr(der).public_key(),
    "private key": lambda der: _private(der).public_key(),
}


def der_keys(der: bytes) -> list[Entry]:
    for kind, load in LOADERS.items():
        with suppress(*UNREADABLE):
            try:
                return [(kind, describe_key(load(der)))]
            except UnsupportedAlgorithm:
                return [(kind, rare_curve_key(der))]
    for load_bundle in (pkcs7.load_der_pkcs7_certificates, _pkcs12):
        with suppress(*UNREADABLE):
            if holders := load_bundle(der):
                return [("certificate", describe_key(holder.public_key())) for holder in holders]
    return [("public key", _invalid_rsa(der))]


def der_group(der: bytes) -> list[Entry]:
    return [("parameters", dh_group(serialization.load_der_parameters(der).parameter_numbers()))]


def _invalid_rsa(der: bytes) -> PublicKey:
    """An exponent of 1, or an even one, is a finding, but the library refuses to load it."""
    _, numbers, after = _element(der)
    if RSA_ALGORITHM in der:
        bit_string = der.partition(RSA_ALGORITHM)[2].removeprefix(b"\5\0")
        numbers = _element(_element(bit_string)[1][1:])[1]
    _, modulus, rest = _element(numbers)
    _, exponent, rest = _element(rest)
    value = int.from_bytes(exponent)
    if after or rest or numbers[0] != 2 or (value > 1 and value % 2):
        raise ValueError
    return rsa_key(int.from_bytes(modulus), value)


def _element(der: bytes) -> tuple[bytes, bytes, bytes]:
    """The first ASN.1 element whole, its content, and what follows it."""
    start = 2 + max(0, der[1] - 0x80)
    stop = start + (int.from_bytes(der[2:start]) if start > 2 else der[1])
    if stop > len(der):
        raise ValueError
    return der[:stop], der[start:stop], der[stop:]


def ssh_key(blob: bytes) -> list[Entry]:
    strings = _ssh_strings(blob)
    name = next(strings, b"")
    if name == b"ssh-rsa":
        exponent, modulus = map(int.from_bytes, strings)
        return [("public key", rsa_key(modulus, exponent))]
    if name == b"ssh-dss":  # The library refuses these.
        modulus, order, _, value = map(int.from_bytes, strings)
        return [("public key", dsa_key(value, modulus, order))]
    loaded = serialization.load_ssh_public_identity(name + b" " + base64.b64encode(blob))
    if isinstance(loaded, serialization.SSHCertificate):
        return [("certificate", describe_key(loaded.public_key()))]
    return [("public key", describe_key(loaded))]


def openssh_private_key(data: bytes) -> list[Entry]:
    """The public half is in the clear, so no passphrase is needed."""
    rest = data.removeprefix(OPENSSH_MAGIC)
    for _ in ("cipher", "key derivation", "its options"):
        rest = rest[4 + int.from_bytes(rest[:4]) :]
    size = int.from_bytes(rest[4:8])
    private = rest[8 + size :]
    if not data.startswith(OPENSSH_MAGIC) or len(private) < 4 + int.from_bytes(private[:4]):
        raise ValueError
    return [("private key", key) for _, key in ssh_key(rest[8 : 8 + size])]


def _ssh_strings(data: bytes) -> Iterator[bytes]:
    while data:
        stop = 4 + int.from_bytes(data[:4])
        if stop > len(data):
            raise ValueError
        yield data[4:stop]
        data = data[stop:]
