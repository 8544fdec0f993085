"""The real libpwquality, as the peer of the policy benchmark and the oracle of its tests."""

import ctypes
import os
import random
import string
from pathlib import Path


class Pwquality:
    """Raises OSError where the library is not installed."""

    def __init__(self, config: Path) -> None:
        self._library = library = ctypes.CDLL("libpwquality.so.1")
        pointer, text = ctypes.c_void_p, ctypes.c_char_p
        library.pwquality_default_settings.restype = pointer
        library.pwquality_read_config.argtypes = [pointer, text, pointer]
        library.pwquality_check.argtypes = [pointer, text, text, text, pointer]
        self._settings = library.pwquality_default_settings()
        self._check = library.pwquality_check
        library.pwquality_read_config(self._settings, os.fsencode(config), None)

    def accepts(self, password: str, user: bytes | None = None) -> bool:
        return self._check(self._settings, password.encode(), None, user, None) >= 0


def random_config(rng: random.Random) -> str:
    """Settings in and out of range, spelt in each way that the library reads, and bad lines."""
    choices = {
        "minlen": range(-1, 17),
        "minclass": range(-1, 6),
        **dict.fromkeys(("dcredit", "ucredit", "lcredit", "ocredit"), (-2, -1, 0, 1, 1, 2, 9)),
        **dict.fromkeys(("maxrepeat", "maxsequence", "maxclassrepeat"), range(-1, 7)),
        "badwords": ("Acme", "abc dcba", "ÉtéX  1234"),
        "difok": range(9),
        "usercheck": (0, 1),
        "usersubstr": range(7),
    }
    lines = [
        rng.choice(("{} = {}", "{}={}", " {} {} # why", "{}\t=\t{}\r")).format(
            key.upper() if rng.random() < 0.1 else key, rng.choice(choices[key])
        )
        for key in rng.choices(list(choices), k=rng.randrange(8))
    ]
    if rng.random() < 0.1:
        bad = rng.choice(("remember = 5", 'minlen = "14"', "minlen = 14;", "minlen == 14"))
        lines.insert(rng.randrange(len(lines) + 1), bad)
    return "\n".join(["dictcheck = 0", *lines])


def random_password(rng: random.Random) -> str:
    """Pieces chosen to sit near every limit."""
    classes = (string.ascii_lowercase, string.ascii_uppercase, string.digits, " !#/:@[`{~é密")
    pieces = []
    for _ in range(rng.randrange(11)):
        start, size, kind = rng.randrange(40, 120), rng.randint(2, 5), rng.random()
        if kind < 0.8:
            pieces += rng.choices(rng.choice(classes), k=rng.randint(1, 3))
        elif kind < 0.96:
            step = rng.choice((-1, 0, 1))
            pieces += [chr(start + step * i) for i in range(size)]
        else:
            pieces.append(rng.choice(("ACME", "emca", "Étéx", "étéx", "Marian", "nair", "ari")))
    password = "".join(pieces)
    return password[:5] + password[:5][::-1].swapcase() if rng.random() < 0.03 else password
