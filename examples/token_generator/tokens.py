"""Two API key generators whose keys look alike."""

import random
import secrets
import string

ALPHABET = string.ascii_letters + string.digits


def old_api_key():
    """Weak: the Mersenne Twister behind `random` can be solved from its output."""
    return "demo_" + "".join(random.choice(ALPHABET) for _ in range(24))


def new_api_key():
    return "demo_" + "".join(secrets.choice(ALPHABET) for _ in range(24))


if __name__ == "__main__":
    for _ in range(10_000):
        print(new_api_key())
