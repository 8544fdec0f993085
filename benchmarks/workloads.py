"""Inputs for interfaces.py. Each writes a file of some size from a seed, and none is tuned to."""

import base64
import csv
import hashlib
import json
import random
import string
from pathlib import Path

import numpy as np
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from keyaudit.estimator.sampling import sample

BASE62 = string.ascii_letters + string.digits


def chosen_passwords(count: int, seed: int) -> list[str]:
    drawn = sample(count + count // 4 + 10, seed).passwords
    return [password for password in drawn if password.strip() and password.isprintable()][:count]


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("\n".join(lines) + "\n", "utf-8")


def secret(path: Path, length: int, seed: int) -> None:
    write_lines(path, ["".join(chosen_passwords(length, seed))[:length]])


def password_list(path: Path, count: int, seed: int) -> None:
    write_lines(path, chosen_passwords(count, seed))


def bitwarden_export(path: Path, count: int, seed: int) -> None:
    draw = random.Random(seed)
    items = []
    for number, chosen in enumerate(chosen_passwords(count, seed)):
        site = "".join(draw.choices(string.ascii_lowercase, k=9))
        login = {
            "username": f"member{number}",
            "password": draw.choice([chosen, "".join(draw.choices(BASE62, k=16))]),
            "uris": [{"uri": f"https://{site}.example/"}],
        }
        items.append({"type": 1, "name": site, "login": login})
    path.write_text(json.dumps({"encrypted": False, "items": items}, indent=2), "utf-8")


def dotenv(path: Path, count: int, seed: int) -> None:
    names = ("SERVICE_{}_PASSWORD", "SERVICE_{}_REGION")
    values = (password.replace("'", "").rstrip("\\") for password in chosen_passwords(count, seed))
    write_lines(path, [f"{names[n % 2].format(n)}='{value}'" for n, value in enumerate(values)])


def sound_tokens(path: Path, count: int, seed: int) -> None:
    digests = (hashlib.sha256(b"%d %d" % (seed, n)).digest() for n in range(count))
    write_lines(path, [f"svc_{base64.b32encode(digest[:20]).decode()}" for digest in digests])


def authorized_keys(path: Path, count: int, seed: int) -> None:
    """Keys are new on each run, since cryptography takes no seed."""
    makers = [
        lambda: rsa.generate_private_key(65537, 2048),
        lambda: ec.generate_private_key(ec.SECP256R1()),
        *[ed25519.Ed25519PrivateKey.generate] * 3,
    ]
    form = serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
    keys = (makers[n % len(makers)]().public_key() for n in range(count))
    write_lines(path, [key.public_bytes(*form).decode() for key in keys])


def pwquality(path: Path, length: int, seed: int) -> None:
    draw = random.Random(seed)
    settings = {"minlen": length, "minclass": min(4, length // 4), "maxrepeat": draw.randint(2, 4)}
    write_lines(path, [f"{name} = {value}" for name, value in settings.items()])


def skewed_bytes(path: Path, size: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    path.write_bytes(rng.integers(256, size=(2, size), dtype=np.uint8).min(axis=0).tobytes())


def counts(path: Path, rows: int, seed: int) -> None:
    uses = np.random.default_rng(seed).zipf(1.8, rows).clip(max=10**9)
    write_lines(path, ["value,count", *map("v{},{}".format, range(rows), uses.tolist())])


def table(path: Path, rows: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    region, client, age = (rng.integers(values, size=rows) for values in (12, 40, 70))
    reset = rng.random(rows) < 0.1 + 0.3 * (age > 50)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["region", "client", "age", "minutes", "reset"])
        regions, clients = np.char.add("r", region.astype(str)), client.astype(str)
        minutes = rng.exponential(9, rows).round(1)
        writer.writerows(zip(regions, np.char.add("c", clients), age, minutes, reset, strict=True))


def noise(path: Path, samples: int, seed: int) -> None:
    """Six bits of a drifting voltage."""
    rng = np.random.default_rng(seed)
    level = 32 + 6 * np.sin(np.arange(samples) / 900) + rng.normal(0, 7, samples)
    path.write_bytes(level.clip(0, 63).astype(np.uint8).tobytes())
