"""Judges the keys of key files: their strength, known flaws, and what they share."""

from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

import badkeys.checks
import gmpy2

from keyaudit.blocks import Block, Cell, Heading, Paragraph, Table
from keyaudit.findings import Finding, Rule, Severity
from keyaudit.keys.keyfiles.reader import Contents, FoundKey
from keyaudit.keys.keyfiles.shared_primes import sharing_a_prime
from keyaudit.keys.keyfiles.strength import PublicKey
from keyaudit.keys.outcome import Outcome

WEAK_KEY_SIZE = Rule(
    id="weak-key-size",
    severity=Severity.ERROR,
    why="The best known attack on a key of this kind and size costs less than the minimum.",
    fix="Replace it with an Ed25519, P-256 or RSA-3072 key, or a larger one for over 128 bits.",
)
BROKEN_KEY = Rule(
    id="broken-key",
    severity=Severity.ERROR,
    why="The private key can be computed from the public key, or is not needed at all.",
    fix="Revoke the key, and make a new one with a current version of OpenSSL or ssh-keygen.",
)
SHARED_PRIME = Rule(
    id="shared-prime",
    severity=Severity.ERROR,
    why="One gcd of the two public keys factors both. Their generator had too little randomness.",
    fix="Revoke both keys. Make new ones only after the system's generator has been seeded.",
)
DUPLICATE_KEY = Rule(
    id="duplicate-key",
    severity=Severity.WARNING,
    why="Holders of one key can act as each other. It may have been copied with a disk image.",
    fix="Give each user and each machine a key of its own.",
)

# badkeys' checks, less the blocklist, which needs a download. Its results hold private factors,
# so only their names are kept.
FLAWS = {
    "fermat": "its primes are so close that Fermat's method factors it",
    "roca": "it has the ROCA fingerprint (CVE-2017-15361)",
    "rsainvalid": "its exponent or modulus is not valid for RSA",
    "rsapoly": "its modulus has a pattern of zeros that lets it be factored",
    "sharedprimes": "it has a publicly known prime",
    "smalld": "its private exponent is small enough for Wiener's attack",
    "smallfactors": "its modulus has a small factor",
    "dsasparse": "its private value is sparse",
}
CHECKS = [name for name in FLAWS if name in badkeys.checks.allchecks]
MAX_ROWS = 20


def audit_key_files(contents: Contents, min_bits: float) -> Outcome:
    distinct = {(found.key.identity, found.key.rsa): found.key for found in contents.keys}
    flaws = {name: list(_flaws(key)) for name, key in distinct.items()}
    moduli = list({key.rsa[0] for key in distinct.values() if key.rsa})
    shared = {n for n, shares in zip(moduli, sharing_a_prime(moduli), strict=True) if shares}
    findings: list[Finding] = []
    rated: list[tuple[FoundKey, int]] = []
    for found in contents.keys:
        key, place = found.key, found.place
        own = [
            BROKEN_KEY.finding(f"{key.algorithm}: {flaw}", place)
            for flaw in flaws[key.identity, key.rsa]
        ]
        if key.identity in shared:
            message = f"{key.algorithm} shares a prime with another key of this audit"
            own.append(SHARED_PRIME.finding(message, place))
        rated.append((found, 0 if own else key.bits))
        if key.bits < min_bits:
            own.append(WEAK_KEY_SIZE.finding(f"{key.algorithm} gives {key.bits} bits", place))
        findings += own
    findings += _duplicates(contents.keys)
    entries = [
        {"location": str(f.place), "kind": f.kind, "algorithm": f.key.algorithm, "bits": bits}
        for f, bits in rated
    ]
    blind_spots = (
        "A key file does not show how its key was drawn. Lists of leaked keys, such as Debian's "
        "of 2008, were not consulted.",
    )
    return Outcome(
        min((bits for _, bits in rated), default=float("inf")),
        len(rated),
        tuple(findings),
        tuple(_blocks(rated, min_bits)) if rated else (),
        {"key_files": entries},
        tuple(contents.unreadable),
        blind_spots if rated else (),
    )


def _duplicates(keys: list[FoundKey]) -> Iterator[Finding]:
    """A key beside its own public half is no copy, and nor is a certificate in a chain."""
    first: dict[tuple[str, object], FoundKey] = {}
    chains = set()
    for found in keys:
        original = first.setdefault((found.kind, found.key.identity), found)
        chained = False
        if found.kind == "certificate":
            folders = {PurePath(each.place.path or "").parent for each in (original, found)}
            chained = found.place.path in chains or len(folders) == 1
            chains.add(found.place.path)
        if original is not found and not chained:
            yield DUPLICATE_KEY.finding(f"the same key as {original.place}", found.place)


def _flaws(key: PublicKey) -> Iterator[str]:
    if key.dsa:
        yield from map(FLAWS.__getitem__, badkeys.checks.checkdsa(*key.dsa, checks=CHECKS))
    if key.rsa:
        modulus, exponent = key.rsa
        if exponent < 3 or exponent % 2 == 0:
            yield FLAWS["rsainvalid"]
        elif gmpy2.is_power(modulus) or gmpy2.is_prime(modulus, 1):
            yield "its modulus is a prime or a power, and not a product of two primes"
        else:
            yield from map(FLAWS.__getitem__, badkeys.checks.checkrsa(*key.rsa, checks=CHECKS))


def _blocks(rated: list[tuple[FoundKey, int]], min_bits: float) -> Iterator[Block]:
    yield Heading("Key files")
    rows = tuple(
        (
            str(f.place),
            f.kind,
            f.key.algorithm,
            Cell(str(bits), "bad" if bits < min_bits else "good"),
        )
        for f, bits in sorted(rated, key=lambda pair: pair[1])[:MAX_ROWS]
    )
    yield Table(("place", "holds", "algorithm", "bits"), rows, numeric=(3,))
    if len(rated) > MAX_ROWS:
        counts = Counter(found.key.algorithm for found, _ in rated).most_common()
        totals = ", ".join(f"{count:,} {algorithm}" for algorithm, count in counts)
        yield Paragraph(f"These are the {MAX_ROWS} weakest of {totals}.", "muted")
