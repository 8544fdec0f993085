"""One secret -> an Estimate: the simple figures, the guess model and the explanation."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from keyaudit.estimator.grades import Grade
from keyaudit.findings import KeyauditError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

COMPILED = False
MAX_LENGTH = 10_000


@dataclass(frozen=True, slots=True)
class Estimate:
    naive_bits: float
    charset_bits: float
    shannon_bits: float
    guess_bits: float

    @property
    def grade(self) -> Grade:
        return Grade.of(self.guess_bits)


def estimate(secret: str, context: Iterable[str] = ()) -> Estimate:
    """Rate a secret. The guess count is zxcvbn's."""
    from zxcvbn import zxcvbn

    if len(secret) > MAX_LENGTH:
        raise KeyauditError(f"a secret may have at most {MAX_LENGTH:,} characters.")
    length = len(secret)
    classes = {26 * c.islower() + 26j * c.isupper() + 10 * c.isdigit() or 33 for c in secret}
    chunks = [secret[i : i + 64] for i in range(0, length, 64)]
    return Estimate(
        8.0 * len(secret.encode("utf-8", "surrogatepass")),
        length * math.log2(sum(map(abs, classes)) or 1),
        sum(n * math.log2(length / n) for n in Counter(secret).values()),
        sum(zxcvbn(c, list(context))["guesses_log10"] for c in chunks) * math.log2(10),
    )


def guess_bits(passwords: Iterable[str], context: Iterable[str] = ()) -> "NDArray[np.float64]":
    import numpy as np

    words = list(context)
    return np.array([estimate(password, words).guess_bits for password in passwords])
