"""How fast each way of storing passwords can be guessed."""

from dataclasses import dataclass

from keyaudit.policy.spec import Spec

FAST = 1e7  # Guesses a second from which a hash gives little protection.


@dataclass(frozen=True, slots=True)
class Hash:
    """`rate` is a round figure for one high-end graphics card, at `rounds` if those scale it."""

    rate: float
    rounds: int | None = None
    salted: bool = True
    memory_hard: bool = False


HASHES = {
    "ntlm": Hash(3e11, salted=False),
    "md5": Hash(2e11, salted=False),
    "sha1": Hash(5e10, salted=False),
    "sha256": Hash(2e10, salted=False),
    "sha512": Hash(7e9, salted=False),
    "descrypt": Hash(6e9),
    "md5crypt": Hash(6e7),
    "sha256crypt": Hash(3e6, 5000),
    "sha512crypt": Hash(2e6, 5000),
    "pbkdf2": Hash(2e4, 1_000_000),
    "pbkdf2-sha256": Hash(1.5e4, 600_000),
    "pbkdf2-sha512": Hash(1.5e4, 210_000),
    "bcrypt": Hash(6e3),
    "scrypt": Hash(7e3, memory_hard=True),
    "yescrypt": Hash(2e3, memory_hard=True),
    "argon2": Hash(2e3, memory_hard=True),
}


def stored_hash(spec: Spec) -> tuple[str, Hash] | None:
    """The policy's own hash, if it names one that is known, at the policy's rounds."""
    name = str(spec.settings["hash"].value).lower() if "hash" in spec.settings else ""
    found = HASHES.get(name)
    if found is None:
        return None
    if found.rounds and (rounds := spec.number("hash_rounds")):
        found = Hash(found.rate * found.rounds / rounds, int(rounds))
    return name, found
