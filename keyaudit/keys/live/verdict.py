"""What a replay proves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from keyaudit.blocks import Facts, Heading
from keyaudit.findings import Location, Rule, Severity
from keyaudit.keys.live.replay import Replay
from keyaudit.keys.outcome import Outcome

PREDICTABLE_SOURCE = Rule(
    id="predictable-source",
    severity=Severity.ERROR,
    why="The clock can be guessed, and a statistical generator can be solved from its other "
    "output. Hashing either adds nothing.",
    fix="Use the secrets module: secrets.token_urlsafe(), or secrets.choice() for random.choice().",
)
SMALL_SEED = Rule(
    id="small-seed",
    severity=Severity.ERROR,
    why="A key has no more bits than were drawn for it, however far they are stretched.",
    fix="Draw at least 16 bytes with secrets.token_bytes(), and use all of them.",
)
REPLAY_INCONCLUSIVE = Rule(
    id="replay-inconclusive",
    severity=Severity.WARNING,
    why="Something that the replay does not control feeds the key, such as C code, a counter or a "
    "stored secret. It may be sound, but only the sample was checked.",
    fix="Read where the randomness comes from. If it is a secure generator, ignore this rule.",
)


@dataclass(frozen=True, slots=True)
class Proof:
    replay: Replay
    startup_bits: int | None  # Secure bits from before the call. None if its state is unexplained.

    @property
    def call_bits(self) -> int:
        swaying = self.replay.swaying_bits
        return self.replay.drawn_bits if swaying is None else swaying

    def settles(self, min_bits: float) -> bool:
        """Whether every input is known, or those that are known are enough."""
        enough = self.replay.reproduced and self.call_bits >= min_bits
        return enough or self.startup_bits is not None


def judge(proof: Proof, min_bits: float, place: Location) -> Outcome:
    replay = proof.replay
    bits = math.inf if proof.startup_bits is None else proof.call_bits + proof.startup_bits
    findings = []
    if bits < min_bits:
        secure = f"only {bits} secure bits" if bits else "no secure randomness"
        if replay.sources:
            message = f"each key comes from {' and '.join(replay.sources)}, with {secure}"
            findings.append(PREDICTABLE_SOURCE.finding(message, place))
        else:
            findings.append(SMALL_SEED.finding(f"each key is made from {secure}", place))
    elif not proof.settles(min_bits):
        message = "the same randomness and clock gave a different key"
        if replay.reproduced:
            message = "the key may also rest on a value that was made before the call"
        if not replay.digest:
            message = "the function could not be replayed"
        findings.append(REPLAY_INCONCLUSIVE.finding(message, place))
    result = {
        "conclusive": proof.settles(min_bits),
        "bits_drawn": replay.drawn_bits,
        "bits_used": replay.swaying_bits,
        "startup_bits": proof.startup_bits,
        "other_sources": replay.sources,
    }
    blocks = (Heading("Replay"), Facts(tuple(_facts(proof))))
    return Outcome(bits, findings=tuple(findings), blocks=blocks, result={"replay": result})


def _facts(proof: Proof) -> Iterator[tuple[str, str]]:
    replay = proof.replay
    yield "reproduced", "yes" if replay.reproduced or proof.startup_bits is not None else "no"
    used = f", of which {proof.call_bits:,} sway the key" * (proof.call_bits < replay.drawn_bits)
    yield "secure bits drawn", f"{replay.drawn_bits:,} in a call{used}"
    if proof.startup_bits:
        yield "and at start-up", f"{proof.startup_bits:,}"
    yield "other inputs", ", ".join(replay.sources) or "none seen"
