"""The ways to audit generated keys."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from keyaudit.findings import KeyauditError, Location
from keyaudit.keys.live.child import place_of
from keyaudit.keys.live.collect import Key, collect
from keyaudit.keys.live.command import command_runs
from keyaudit.keys.live.function import SAMPLING_SHARE, Importer, Run, forked_replay
from keyaudit.keys.live.stored import holds_secret
from keyaudit.keys.live.verdict import Proof, judge
from keyaudit.keys.outcome import Outcome
from keyaudit.keys.report import DEFAULT_MIN_BITS, KeyReport, build_report, check_min_bits
from keyaudit.keys.samples.audit import audit_samples
from keyaudit.keys.samples.bounds import bound_family
from keyaudit.keys.samples.reader import Selection
from keyaudit.keys.samples.sample import sample_of

DEFAULT_COUNT = 10_000
DEFAULT_TIMEOUT = 30.0
COMPARED_KEYS = 50
LONG_RUN = 1000


def audit_keys(keys: Iterable[str | bytes], min_bits: float = DEFAULT_MIN_BITS) -> KeyReport:
    """Bound the bits of a sample of keys, given in the order in which they were made."""
    check_min_bits(min_bits)
    sample = sample_of([keys] if isinstance(keys, str | bytes) else keys)
    return build_report("A sample of keys", [audit_samples([sample], min_bits)], min_bits)


def audit_generator(
    function: Callable[[], object],
    min_bits: float = DEFAULT_MIN_BITS,
    *,
    count: int = DEFAULT_COUNT,
    timeout: float = DEFAULT_TIMEOUT,
) -> KeyReport:
    """Call a function for a sample of keys, then replay it in a copy of this process."""
    _check_limits(min_bits, count, timeout)
    if not callable(function):
        raise KeyauditError("audit_generator takes a function. For its keys, use audit_keys.")
    place = Location(*place_of(function), getattr(function, "__qualname__", "the generator"))
    keys = collect(function, count, timeout * SAMPLING_SHARE)
    found = forked_replay(function, timeout * SAMPLING_SHARE)
    proof = Proof(found, 0 if found.reproduced and not holds_secret(function) else None)
    if not proof.settles(min_bits) and (target := _import_name(function)):
        # Only a fresh process shows where the function's state comes from.
        with suppress(KeyauditError):
            importer = Importer(target, list(map(str, sys.path)), timeout)
            proof = _proof(importer, importer.runs(1), min_bits)
    return _watched_report([keys], proof, min_bits, place)


def audit_call(
    target: str,
    min_bits: float = DEFAULT_MIN_BITS,
    *,
    count: int = DEFAULT_COUNT,
    timeout: float = DEFAULT_TIMEOUT,
) -> KeyReport:
    """Import `MODULE:FUNCTION` in two child processes, and sample and replay it in both."""
    _check_limits(min_bits, count, timeout)
    module, _, name = target.partition(":")
    if not module or not all(part.isidentifier() for part in name.split(".")):
        raise KeyauditError("name the generator as MODULE:FUNCTION, such as app.tokens:new_key.")
    importer = Importer(target, [str(Path.cwd())], timeout)
    runs = importer.runs(count)
    proof = _proof(importer, runs, min_bits)
    return _watched_report([run.keys for run in runs], proof, min_bits, runs[0].place)


def audit_command(
    command: str,
    min_bits: float = DEFAULT_MIN_BITS,
    *,
    count: int = DEFAULT_COUNT,
    timeout: float = DEFAULT_TIMEOUT,
    column: str | None = None,
    record_size: int | None = None,
) -> KeyReport:
    """Run a shell command that prints keys several times, and compare the runs."""
    _check_limits(min_bits, count, timeout)
    runs = command_runs(command, count, timeout, Selection(column, record_size))
    return build_report("Keys from a command", [_audit_runs(runs, min_bits, None)], min_bits)


def predict_next_key(keys: Iterable[str]) -> str | None:
    """The key that a weak generator will make next, or None if the sample does not give it away.

    The answer is a live secret, so no report holds it.
    """
    return bound_family(sample_of(keys).keys, 0).next_key


def _check_limits(min_bits: float, count: int, timeout: float) -> None:
    check_min_bits(min_bits)
    if count < 1 or not 0 < timeout <= 86_400:
        raise KeyauditError("the count must be 1 or more, and the time limit at most a day.")


def _import_name(function: object) -> str | None:
    module, name = getattr(function, "__module__", None), getattr(function, "__qualname__", "")
    found = module != "__main__" and getattr(sys.modules.get(module or ""), name, None) is function
    return f"{module}:{name}" if found else None


def _proof(importer: Importer, runs: list[Run], min_bits: float) -> Proof:
    proof = Proof(runs[0].replay, None)
    return proof if proof.settles(min_bits) else Proof(proof.replay, importer.startup_bits(runs))


def _audit_runs(runs: Sequence[Sequence[Key]], min_bits: float, place: Location | None) -> Outcome:
    """Recurrences need an unbroken run, so the runs before a long one add only a few keys."""
    several = len(runs) > 1
    each = [sample_of(run, place, several * number) for number, run in enumerate(runs, 1)]
    kept = COMPARED_KEYS if len(runs[-1]) >= LONG_RUN else LONG_RUN
    joined = sample_of(chain(*(run[:kept] for run in runs[:-1]), runs[-1]), place)
    outcome = audit_samples([joined], min_bits, each)
    return replace(outcome, result={**outcome.result, "runs": len(runs)})


def _watched_report(
    runs: Sequence[Sequence[Key]], proof: Proof, min_bits: float, place: Location
) -> KeyReport:
    sampled = _audit_runs(runs, min_bits, place)
    if proof.settles(min_bits):
        sampled = replace(sampled, blind_spots=())
    outcomes = [sampled, judge(proof, min_bits, place)]
    return build_report(f"Keys from {place.name}", outcomes, min_bits)
