"""The replay test: call a function under repeatable sources, and change one at a time.

If the same sources give the same key, then nothing else feeds it, and the bits from the system
that sway the key are all that an attacker lacks.
"""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from keyaudit.keys.live.sources import CLOCK, PROCESS_ID, Script, Sources
from keyaudit.keys.live.statistical import statistical_generators

TAPES = 4  # A bit may sway the key only for some values of the others.
TRIED_TAPES = 256
ENOUGH_BITS = 512
SWAY_SECONDS = 2.0
LATER_NS = 400 * 86_400 * 10**9 + 12_345_678_901_234
_monotonic = [time.monotonic]  # In a list, where the stand-ins do not replace it.


@dataclass(frozen=True, slots=True)
class Replay:
    reproduced: bool = False  # Within one process.
    drawn_bits: int = 0
    swaying_bits: int | None = None
    sources: tuple[str, ...] = ()  # Other than the system's randomness.
    startup_draws: tuple[int, ...] = ()  # Where each ended, in bytes, if start-up was scripted.
    digest: str = field(default="", repr=False)  # Of the first replayed key, for other processes.


def replay(function: Callable[[], object], sources: Sources, seed: bytes, now_ns: int) -> Replay:
    sources.install()
    function = sources.reach_into(function)
    generators = statistical_generators()
    state_seed = int.from_bytes(seed[:16])

    def trial(script: Script, reseed: int = state_seed) -> str:
        for generator in generators:
            generator.reseed(reseed)
        sources.script = script
        try:
            return hashlib.sha256(ascii(function()).encode()).hexdigest()
        finally:
            sources.script = None

    base = Script(seed, now_ns)
    digest = trial(base)
    after = [generator.state() for generator in generators]
    for generator in generators:
        generator.reseed(state_seed)
    generators = [g for g, state in zip(generators, after, strict=True) if g.state() != state]
    names = {generator.name for generator in generators}
    touched = (*sorted(names), *sorted(base.touched))
    found = Replay(drawn_bits=8 * base.drawn, sources=touched, digest=digest)
    if any(trial(Script(seed, now_ns)) != digest for _ in range(2)):
        return found
    changes = {
        CLOCK: trial(Script(seed, now_ns + LATER_NS)),
        PROCESS_ID: trial(Script(seed, now_ns, process_id=31_337)),
        **dict.fromkeys(names, trial(Script(seed, now_ns), state_seed + 1)),
    }
    swaying = tuple(name for name in found.sources if changes[name] != digest)
    bits = _swaying_bits(trial, seed, now_ns)
    return replace(found, reproduced=True, swaying_bits=bits, sources=swaying)


def _swaying_bits(trial: Callable[[Script], str], seed: bytes, now_ns: int) -> int | None:
    """How many of the bits drawn change the key when flipped. None if there is no time to tell."""
    deadline = _monotonic[0]() + SWAY_SECONDS
    halfway = deadline - SWAY_SECONDS / 2
    swaying: set[int] = set()
    # Rejection sampling wastes draws on most tapes. Any tape gives a bound, so take the shortest.
    tried: list[tuple[int, bytes, str]] = []
    while len(tried) < TAPES or (len(tried) < TRIED_TAPES and _monotonic[0]() < halfway):
        script = Script(seed + bytes([len(tried)]), now_ns)
        digest = trial(script)
        tried.append((script.drawn, script.seed, digest))
    for drawn, tape, digest in sorted(tried)[:TAPES]:
        for bit in range(8 * drawn):
            if len(swaying) >= ENOUGH_BITS or _monotonic[0]() > deadline:
                return None
            if bit not in swaying and trial(Script(tape, now_ns, flipped_bit=bit)) != digest:
                swaying.add(bit)
    return len(swaying)
