"""One secret -> an Estimate: the simple figures, the guess model and the explanation.

Passwords out of the model come from `keyaudit.estimator.sampling`, which needs numpy.
"""

from keyaudit.estimator.engine.codes import MAX_LENGTH
from keyaudit.estimator.engine.score_kernel import COMPILED
from keyaudit.estimator.grades import ATTACKERS, Attacker, Grade
from keyaudit.estimator.parts import Part
from keyaudit.estimator.rating import estimate, guess_bits
from keyaudit.estimator.result import Estimate

__all__ = [
    "ATTACKERS",
    "COMPILED",
    "MAX_LENGTH",
    "Attacker",
    "Estimate",
    "Grade",
    "Part",
    "estimate",
    "guess_bits",
]
