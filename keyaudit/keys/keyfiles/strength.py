"""A public key reduced to what the audit needs, with its strength by NIST SP 800-57 Part 1."""

import math
from dataclasses import dataclass, field

from cryptography.hazmat.primitives.asymmetric import dh, dsa, ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

BY_MODULUS = {15360: 256, 7680: 192, 3072: 128, 2048: 112, 1024: 80}
BY_GROUP_ORDER = {512: 256, 384: 192, 256: 128, 224: 112, 160: 80}
BY_NAME = {
    "Ed25519": 128,
    "X25519": 128,
    "Ed448": 224,
    "X448": 224,
    "MLDSA44": 128,
    "MLDSA65": 192,
    "MLDSA87": 256,
    "MLKEM512": 128,
    "MLKEM768": 192,
    "MLKEM1024": 256,
}
MAX_MODULUS_BITS = 16_384  # OpenSSL's limit.


@dataclass(frozen=True, slots=True)
class PublicKey:
    algorithm: str
    bits: int
    identity: object = field(repr=False)  # Equal for equal keys.
    rsa: tuple[int, int] | None = field(default=None, repr=False)  # Modulus and exponent.
    dsa: tuple[int, int] | None = field(default=None, repr=False)  # Public value and modulus.


def rsa_key(modulus: int, exponent: int) -> PublicKey:
    size = modulus.bit_length()
    if not 16 < size <= MAX_MODULUS_BITS or exponent.bit_length() > MAX_MODULUS_BITS:
        raise ValueError
    return PublicKey(f"RSA-{size}", _modulus_strength(size), modulus, rsa=(modulus, exponent))


def dsa_key(value: int, modulus: int, order: int) -> PublicKey:
    size = modulus.bit_length()
    if not 16 < size <= MAX_MODULUS_BITS or not 0 < value < modulus:
        raise ValueError
    bits = min(_modulus_strength(size), _order_strength(order.bit_length()))
    return PublicKey(f"DSA-{size}", bits, value, dsa=(value, modulus))


def curve_key(name: str, size: int, identity: bytes) -> PublicKey:
    return PublicKey(f"EC {name}", _order_strength(size), identity)


def dh_group(parameters: "dh.DHParameterNumbers", identity: object = None) -> PublicKey:
    size = parameters.p.bit_length()
    bits = min(
        _modulus_strength(size), _order_strength((parameters.q or parameters.p).bit_length())
    )
    return PublicKey(f"DH-{size}", bits, identity or object())


def describe_key(key: object) -> PublicKey:
    """Raises ValueError for an algorithm of unknown strength."""
    if isinstance(key, rsa.RSAPublicKey):
        return rsa_key(key.public_numbers().n, key.public_numbers().e)
    if isinstance(key, dh.DHPublicKey):
        return dh_group(key.parameters().parameter_numbers(), key.public_numbers().y)
    if isinstance(key, dsa.DSAPublicKey):
        group = key.parameters().parameter_numbers()
        return dsa_key(key.public_numbers().y, group.p, group.q)
    if isinstance(key, ec.EllipticCurvePublicKey):
        point = key.public_bytes(Encoding.X962, PublicFormat.CompressedPoint)
        return curve_key(key.curve.name, key.curve.key_size, point)
    name = type(key).__name__.removesuffix("PublicKey")
    if name not in BY_NAME or not hasattr(key, "public_bytes_raw"):
        raise ValueError
    return PublicKey(name, BY_NAME[name], key.public_bytes_raw())


def _modulus_strength(size: int) -> int:
    # Below the table, the cost of the number field sieve, as FIPS 140 guidance computes it.
    nats = size * math.log(2)
    sieve = (1.923 * nats ** (1 / 3) * math.log(nats) ** (2 / 3) - 4.69) / math.log(2)
    return next((bits for least, bits in BY_MODULUS.items() if size >= least), int(sieve))


def _order_strength(size: int) -> int:
    return next((bits for least, bits in BY_GROUP_ORDER.items() if size >= least), size // 2)
