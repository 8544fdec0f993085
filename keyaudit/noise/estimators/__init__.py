"""The ten estimators of SP 800-90B section 6.3, as NIST's tool computes them.

Each bounds the chance of guessing a symbol, and gives None if the data is too short for it.
"""

from collections.abc import Callable, Sequence

from keyaudit.noise.estimators import frequencies, predictors, repeats
from keyaudit.noise.estimators.bounds import Bound
from keyaudit.noise.parallel import thread_pool
from keyaudit.noise.sequence import Symbols

Estimates = dict[str, Bound]
Estimator = Callable[[Symbols], Bound | None]

BINARY_ONLY: dict[str, Estimator] = {
    "collision": frequencies.collision,
    "markov": frequencies.markov,
    "compression": frequencies.compression,
}
PREDICTORS: dict[str, Estimator] = {
    "multi_mcw": predictors.multi_mcw,
    "lag": predictors.lag,
    "multi_mmc": predictors.multi_mmc,
    "lz78y": predictors.lz78y,
}


def estimate_all(sequences: Sequence[Symbols]) -> list[Estimates]:
    """For each sequence, the bound by every estimator that applies to it."""
    with thread_pool() as pool:
        # The slowest jobs go first, so that the threads finish together.
        tuples = [pool.submit(repeats.t_tuple_and_lrs, symbols) for symbols in sequences]
        others = [
            {name: pool.submit(run, symbols) for name, run in _estimators_for(symbols).items()}
            for symbols in sequences
        ]
        return [
            estimate_iid(symbols)
            | pair.result()
            | {name: bound for name, job in jobs.items() if (bound := job.result())}
            for symbols, pair, jobs in zip(sequences, tuples, others, strict=True)
        ]


def estimate_iid(symbols: Symbols) -> Estimates:
    """The one estimator that independent, identically distributed samples need."""
    return {"most_common_value": frequencies.most_common_value(symbols)}


def _estimators_for(symbols: Symbols) -> dict[str, Estimator]:
    if symbols.alphabet == 1:
        return {}
    return BINARY_ONLY | PREDICTORS if symbols.alphabet == 2 else PREDICTORS
