"""What is known of a policy, as the ranges that the clauses of standards test."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from keyaudit.findings import Location
from keyaudit.policy.characters import (
    DIGITS,
    FOUR_CLASSES,
    LETTERS,
    LOWER,
    NON_LETTERS,
    PRINTABLE,
    SYMBOLS,
    UPPER,
    CharClass,
)
from keyaudit.policy.constraints import Alphabet, Constraint, MaxLength, MaxRun, Quota, Run
from keyaudit.policy.describe import describe_setting
from keyaudit.policy.hashes import FAST, HASHES, Hash, stored_hash
from keyaudit.policy.keyspace import KeySpace
from keyaudit.policy.model import Policy
from keyaudit.policy.spec import Spec, Topic
from keyaudit.policy.violations import BANNED_WORD, BLOCKLISTED, CONTEXT_WORD, MISSING_CLASS

_FORCED = {
    "lower": LOWER,
    "upper": UPPER,
    "digit": DIGITS,
    "symbol": SYMBOLS,
    "letter": LETTERS,
    "non_letter": NON_LETTERS,
}
_RUNS = {"max_repeat": Run.REPEAT, "max_sequence": Run.SEQUENCE, "max_class_repeat": Run.CLASS}
_BEYOND_LATIN = "密"
_OFF_IS_NO_LIMIT = ("lockout_threshold", "max_age_days")
_LOCKOUT_DETAILS = (
    "lockout_seconds",
    "lockout_max_seconds",
    "lockout_window_seconds",
    "locks_root",
)
_CHECKER_DETAILS = ("enforcing", "enforce_for_root", "difok", "retry")
_SETTINGS_OF: dict[Topic, tuple[str, ...]] = {
    "lockout": ("lockout_threshold", *_LOCKOUT_DETAILS),
    "composition": _CHECKER_DETAILS,
    "history": ("history",),
}


@dataclass(frozen=True, slots=True)
class Fact:
    """A value somewhere from `low` to `high`. Yes is 1, no is 0, and no limit is infinity."""

    low: float
    high: float
    seen: str
    source: Location | None = None


Facts = dict[str, Fact]


def facts_of(policy: Policy) -> Facts:
    """A fact that is absent is unknown."""
    spec = policy.spec
    found = (*_lengths(policy), *_composition(policy), *_lists(spec), *_settings(spec))
    return dict((*found, *_idle_settings(spec), *_storage(spec)))


def _of_rules(
    spec: Spec,
    topic: Topic,
    value: float,
    seen: str,
    rules: Sequence[Constraint] = (),
    is_limit: bool = False,
) -> Fact:
    """Unseen rules could make the value stricter, and doubt about enforcement could undo it."""
    laxest, strictest = (math.inf, 0) if is_limit else (0, math.inf)
    doubted = topic in spec.doubtful
    ends = (laxest if doubted else value, strictest if topic in spec.unknown else value)
    if ends[0] != ends[1]:
        seen += ", if enforced" if doubted else " in this input"
    return Fact(min(ends), max(ends), seen, rules[0].source if rules else None)


def _lengths(policy: Policy) -> Iterator[tuple[str, Fact]]:
    spec, shortest, longest = policy.spec, policy.min_length, policy.space.max_length
    quotas = [c for c in (*spec.constraints, *spec.advisory) if isinstance(c, Quota)]
    minimums = sorted((q for q in quotas if q.counts_length), key=lambda q: -q.need + len(q.caps))
    seen = f"shortest {shortest}" if shortest else "no minimum length"
    if minimums and minimums[0].need > shortest:
        seen += f" (stated {minimums[0].need})"
    yield "min_length", _of_rules(spec, "length", shortest, seen, minimums)
    limits = [c for c in spec.constraints if isinstance(c, MaxLength)]
    value = math.inf if longest is None else longest
    seen = "no maximum length" if longest is None else f"longest {longest}"
    yield "max_length", _of_rules(spec, "length", value, seen, limits, is_limit=True)


def _composition(policy: Policy) -> Iterator[tuple[str, Fact]]:
    spec = policy.spec
    mixes = [c for c in spec.constraints if c.rule is MISSING_CLASS]
    runs = [c for c in spec.constraints if isinstance(c, MaxRun)]
    count = len(mixes) + len(runs)
    seen = f"rules on classes or runs: {count or 'none'}"
    yield "composition_rules", _of_rules(spec, "composition", count, seen, mixes + runs)
    for name, kind in _FORCED.items():
        forced = not policy.space.can_do_without(kind)
        seen = f"{kind.name} {'required' if forced else 'optional'}"
        yield f"needs_{name}", _of_rules(spec, "composition", forced, seen, mixes)
    usable = list(_usable_alphabets(policy.space))
    classes = min((size for size, _ in usable), default=0)
    yield "classes", _of_rules(spec, "composition", classes, f"{classes} of 4 classes", mixes)
    bits = policy.min_length * math.log2(min((len(a) for _, a in usable), default=1))
    topic: Topic = "length" if "length" in spec.unknown else "composition"
    yield "nominal_bits", _of_rules(spec, topic, bits, f"{bits:.1f} bits by length and classes")
    for name, run in _RUNS.items():
        limits = sorted((c for c in runs if c.kind is run), key=lambda c: c.length)
        longest = limits[0].length if limits else math.inf
        seen = f"{name.replace('_', ' ')} {longest if limits else 'off'}"
        yield name, _of_rules(spec, "composition", longest, seen, limits, is_limit=True)
    alphabets = [c for c in spec.constraints if isinstance(c, Alphabet)]
    bars_unicode = any(_BEYOND_LATIN not in c.allowed for c in alphabets)
    narrowed = policy.space.alphabet != PRINTABLE or bars_unicode
    seen = "limited alphabet" if narrowed else "any character"
    yield "limits_alphabet", _of_rules(spec, "composition", narrowed, seen, alphabets)


def _usable_alphabets(space: KeySpace) -> Iterator[tuple[int, frozenset[str]]]:
    """Each choice of classes from which a password can be made: their number and characters."""
    for size in range(1, len(FOUR_CLASSES) + 1):
        for kinds in combinations(FOUR_CLASSES, size):
            alphabet = space.alphabet & frozenset().union(*(kind.printable for kind in kinds))
            if alphabet and space.can_use_only(CharClass("", alphabet)):
                yield size, alphabet


def _lists(spec: Spec) -> Iterator[tuple[str, Fact]]:
    lists = [c for c in spec.constraints if c.rule is BLOCKLISTED]
    checked = bool(lists or spec.min_bits)
    seen = "a blocklist" if lists else "a guess floor" if checked else "no blocklist"
    yield "blocklist", _of_rules(spec, "blocklist", checked, seen, lists)
    words = [c for c in spec.constraints if c.rule in (BANNED_WORD, CONTEXT_WORD)] + lists
    seen = "some words are refused" if words else "no words are refused"
    yield "word_rules", _of_rules(spec, "blocklist", bool(words), seen, words)


def _settings(spec: Spec) -> Iterator[tuple[str, Fact]]:
    wait_grows = "lockout_max_seconds" in spec.settings
    longest_wait = "lockout_max_seconds" if wait_grows else "lockout_seconds"
    doubted = {key for topic in spec.doubtful for key in _SETTINGS_OF.get(topic, ())}
    for key, setting in spec.settings.items():
        if not isinstance(value := setting.value, str):
            off = math.inf if key in _OFF_IS_NO_LIMIT else 0
            ends = (value or off, off if key in doubted else value or off)
            seen = ": ".join(describe_setting(key, setting))
            seen += ", if enforced" if ends[0] != ends[1] else ""
            may_be_more = key == "history" and key in spec.unknown
            fact = Fact(min(ends), math.inf if may_be_more else max(ends), seen, setting.source)
            yield key, fact
            if key == longest_wait:
                yield "longest_wait", fact


def _idle_settings(spec: Spec) -> Iterator[tuple[str, Fact]]:
    """The details of a lockout or a checker that is off count for nothing."""
    if spec.number("lockout_threshold") == 0:
        off = Fact(0, 0, "lockout: off", spec.settings["lockout_threshold"].source)
        yield from ((key, off) for key in (*_LOCKOUT_DETAILS, "longest_wait"))
    if spec.number("enforcing") == 0:
        yield "difok", Fact(0, 0, "rules enforced: no", spec.settings["enforcing"].source)
    elif spec.platform == "linux" and not ("enforcing" in spec.settings or spec.unknown):
        yield from ((key, Fact(0, 0, "pam_pwquality is not loaded")) for key in _CHECKER_DETAILS)


def _storage(spec: Spec) -> Iterator[tuple[str, Fact]]:
    if spec.number("reversible"):
        no = Fact(0, 0, "reversible storage", spec.settings["reversible"].source)
        yield from ((name, no) for name in ("slow_hash", "salted_hash", "memory_hard_hash"))
    elif stored := stored_hash(spec):
        name, found = stored
        for key, value in (
            ("slow_hash", found.rate < FAST),
            ("salted_hash", found.salted),
            ("memory_hard_hash", found.memory_hard),
            ("approved_hash", _is_approved(name, found)),
            ("sha512crypt", name == "sha512crypt"),
            ("truncates", name == "descrypt"),
        ):
            yield key, Fact(value, value, f"hash: {name}", spec.settings["hash"].source)


def _is_approved(name: str, stored: Hash) -> bool:
    """One of the hashes that OWASP names, and at no fewer rounds than are usual for it."""
    is_named = name in ("argon2", "scrypt", "bcrypt") or name.startswith("pbkdf2")
    return is_named and stored.rate <= HASHES[name].rate
