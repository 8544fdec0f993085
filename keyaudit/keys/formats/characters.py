"""Works out the format of a family of keys: labels, separators, alphabets and UUID fields.

`luck` is the smallest chance that is put down to luck. With few keys a smaller one gives a wider
reading, such as base62 for keys that only happen to lack the four letters that base58 omits.
"""

import math
import re
import time
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from operator import eq

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import Floats, largest_alphabet
from keyaudit.keys.formats.alphabets import (
    BASE36,
    COMMON,
    CROCKFORD,
    STANDARD,
    Alphabet,
    alphabet_of,
    narrowed,
    values_in,
)
from keyaudit.keys.formats.layout import PAD, Bytes, Columns, Field, Layout

Mask = NDArray[np.bool_]

ALPHANUMERIC = np.array([chr(code).isalnum() or code > 127 for code in range(256)])
LABEL = re.compile(rb"(?:[a-z]{2,}[_:.-]|[A-Z]{2,}[_:.-]){1,3}|0x(?=[0-9a-fA-F]{16,}$)")
UUID = re.compile(rb"[\da-f]{8}-[\da-f]{4}-([1-8])[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}", re.I)
ULID = re.compile(rf"01[{CROCKFORD.orders[0]}]{{24}}".encode())
UUID_VERSION, UUID_VARIANT = 14, 19
UUID_TIME_END = {b"1": 18, b"6": 18, b"7": 13}
SECONDS_FROM_1582 = 12_219_292_800
ULID_TIME_END = 10
LABEL_LUCK = 1e-5
LONG_STRETCH = 16
PLAUSIBLE_ROWS = 200  # Enough to rule out luck, for checks that take a key at a time.


def character_layout(keys: Sequence[bytes], luck: float) -> Layout:
    codes = _aligned(keys)
    seen = np.array([np.bincount(column, minlength=256) > 0 for column in codes.T])
    constant = seen.sum(axis=1) == 1
    uuid = _uuid_start(codes)
    fixed = _fixed_columns(codes, constant, luck)
    if uuid is not None:
        fixed[:] = constant
        fixed[uuid : uuid + 36] = codes[0, uuid : uuid + 36] == ord("-")
    fields = _fields(codes, seen, fixed, constant, luck)
    ceiling, used = np.zeros(codes.shape[1]), np.zeros(codes.shape[1])
    for part in fields:
        size, columns = part.alphabet.size, slice(part.start, part.stop)
        counts = np.minimum(seen[columns].sum(axis=1), size).tolist()
        sizes = {n: largest_alphabet(n, len(codes), size, luck / len(used)) for n in set(counts)}
        ceiling[columns], used[columns] = math.log2(size), np.log2([sizes[n] for n in counts])
        ceiling[part.stop - 1] -= _spare_bits(codes, part, luck)
    ceiling[used == 0] = 0
    description = _describe(codes, fields, ceiling)
    parts: dict[str, Columns] = {}
    if uuid is not None:
        description, parts = _read_uuid(codes, uuid, ceiling)
    elif all(ULID.fullmatch(row.tobytes()) for row in codes[:PLAUSIBLE_ROWS]):
        description, parts = "ULID", {"time": np.arange(ULID_TIME_END)}
        ceiling[:] = np.minimum(ceiling, 5)
    return Layout(codes, ceiling, np.minimum(used, ceiling), description, fields, parts)


def _aligned(keys: Sequence[bytes]) -> Bytes:
    """Keys of varying length, with each field between separators padded on the left."""
    longest = max(map(len, keys))
    if min(map(len, keys)) < longest:
        head = sum(takewhile(bool, map(eq, min(keys), max(keys))))  # What all keys start with.
        marks = bytes(
            code
            for code in set(keys[0][head:])
            if not ALPHANUMERIC[code] and len({key.count(code, head) for key in keys}) == 1
        )
        split = re.compile(b"([" + re.escape(marks) + b"])").split if marks else lambda key: [key]
        columns = list(zip(*(split(key[head:]) for key in keys), strict=True))
        if sum(max(map(len, column)) for column in columns) > 2 * longest:
            columns = [tuple(key[head:] for key in keys)]
        heads = np.tile(np.frombuffer(keys[0][:head], np.uint8), (len(keys), 1))
        return np.hstack([heads, *map(_padded, columns)])
    return _padded(keys)


def _padded(parts: Sequence[bytes]) -> Bytes:
    width = max(map(len, parts))
    joined = b"".join([part.rjust(width, bytes([PAD])) for part in parts])
    return np.frombuffer(joined, np.uint8).reshape(len(parts), width)


def _fixed_columns(codes: Bytes, constant: Mask, luck: float) -> Mask:
    """Labels, separators and padding: constant text that is no digit of any field."""
    first = codes[0].tobytes()
    marks = constant & ~ALPHANUMERIC[codes[0]]
    fixed = np.zeros_like(constant)
    if label := LABEL.match(first):
        letters = sum(map(ALPHANUMERIC.__getitem__, label[0]))
        by_luck = (26 / 64) ** letters * (2 / 64) ** (label.end() - letters)
        groups = set(map(len, re.split(rb"[_:.-]", first)[:-1]))
        in_groups = groups == {len(first) - first.rfind(first[label.end() - 1]) - 1}
        body = first[label.end() :]
        plain = (
            len(body) >= LONG_STRETCH and body.isalnum() and body in (body.lower(), body.upper())
        )
        alone = (plain or by_luck < max(luck, LABEL_LUCK)) and not in_groups and len(body) >= 8
        if constant[: label.end()].all() and (len(codes) > 1 or alone):
            fixed[: label.end()] = label.end() < len(first) - 1
    fixed[len(first.rstrip(b"=")) :] = marks[len(first.rstrip(b"=")) :]
    rest = codes[0, ~fixed].tobytes()
    one_case = rest in (rest.lower(), rest.upper())
    grouped = one_case and set(codes[0, marks & ~fixed].tobytes()) <= set(b"-_.: {}")
    if grouped or len(first) * 64.0 ** (1 - len(codes)) < luck:
        fixed |= marks
    return fixed


def _fields(
    codes: Bytes, seen: Mask, fixed: Mask, constant: Mask, luck: float
) -> tuple[Field, ...]:
    # A lone key's every column is constant, and any of them may vary in the next key.
    varying = ~fixed & (~constant if len(codes) > 1 else True)
    padded = bool(fixed[-1] and codes[0, -1] == ord("="))

    def alphabet(columns: Mask) -> Alphabet:
        symbols, draws = _symbols(seen[columns]), int(np.count_nonzero(codes[:, columns]))
        standard = alphabet_of(symbols, draws, luck, padded)
        # A program's own alphabet shows at every position. Encoded text differs at each.
        expected = len(symbols) * -math.expm1(-len(codes) / len(symbols))
        if draws and np.median(seen[columns].sum(axis=1)) >= 0.8 * expected:
            return narrowed(standard, symbols, draws, luck)
        return standard

    shared = alphabet(varying)
    fields = []
    for start, stop in _runs(~fixed):
        own = np.zeros_like(fixed)
        own[start:stop] = varying[start:stop]
        chosen = alphabet(own) if own.any() else shared
        symbols = _symbols(seen[start:stop])
        # A short group of hex may be all digits, by luck or because it is part of a clock.
        if shared.name == "hex" and shared.holds(symbols) and stop - start <= 8:
            chosen = shared
        elif not own.any() and (len(codes) > 2 or not shared.holds(symbols)):
            continue
        elif chosen.size > shared.size or chosen.name.endswith("-symbol"):
            chosen = shared if shared.holds(symbols) else chosen
        if chosen.size > BASE36.size and not chosen.name.endswith("-symbol"):
            wider = alphabet_of(symbols, len(codes) * (stop - start), luck)
            chosen = wider if chosen.size < wider.size <= 64 and len(codes) > 2 else chosen
        foreign = [not chosen.holds({code}) and code != PAD for code in codes[0, start:stop]]
        digits = np.zeros_like(fixed)
        digits[start:stop] = np.logical_not(foreign) | varying[start:stop]
        runs = [(a, b) for a, b in _runs(digits) if varying[a:b].any() or b - a == stop - start]
        fields += [part for a, b in runs for part in _parted(Field(a, b, chosen), seen)]
    return tuple(fields)


def _parted(whole: Field, seen: Mask) -> list[Field]:
    """A long stretch that uses all of a narrower alphabet, as hex after a base36 clock does."""
    counts = seen[whole.start : whole.stop].sum(axis=1)
    for alphabet in (a for a in STANDARD if whole.alphabet.name in COMMON and a.size in counts):
        wanted = np.isin(np.arange(256), list(alphabet.orders[0].encode("latin-1")))
        for start, stop in _runs((seen[whole.start : whole.stop] == wanted).all(axis=1)):
            if stop - start >= LONG_STRETCH and alphabet.size < whole.alphabet.size:
                edges = (whole.start, whole.start + start, whole.start + stop, whole.stop)
                kinds = (whole.alphabet, alphabet, whole.alphabet)
                parts = map(Field, edges, edges[1:], kinds)
                return [part for part in parts if part.start < part.stop]
    return [whole]


def _symbols(seen: Mask) -> set[int]:
    return set(np.flatnonzero(seen.any(axis=0)).tolist()) - {PAD} or {ord("0")}


def _runs(mask: Mask) -> Iterator[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return zip(edges[0::2], edges[1::2], strict=True)


def _spare_bits(codes: Bytes, part: Field, luck: float) -> int:
    """The zero bits that fill the last character of base64 or base32."""
    if not part.alphabet.packs_bytes:
        return 0
    width = part.alphabet.size.bit_length() - 1
    spare = (part.stop - part.start) * width % 8
    last = values_in(part.alphabet.orders[0], codes[:, part.stop - 1])
    padded = codes[0, part.stop : part.stop + 1].tobytes() == b"="
    sure = padded or 2.0 ** -(spare * len(codes)) < luck
    return spare if spare < width and sure and not (last % 2**spare).any() else 0


def _uuid_start(codes: Bytes) -> int | None:
    """Where a UUID stands, in keys that hold nothing else but constant text."""
    first = UUID.search(codes[0].tobytes())
    if not first:
        return None
    around = np.delete(codes, np.s_[first.start() : first.end()], axis=1)
    if (around != around[0]).any() or (len(codes) == 1 and around.size > 12):
        return None
    rows = (UUID.match(row.tobytes(), first.start()) for row in codes[:PLAUSIBLE_ROWS])
    return first.start() if all(row and row[1] == first[1] for row in rows) else None


def _read_uuid(codes: Bytes, start: int, ceiling: Floats) -> tuple[str, dict[str, Columns]]:
    version = codes[0, start + UUID_VERSION].tobytes()
    ceiling[:] = np.minimum(ceiling, 4)
    ceiling[start + UUID_VERSION] = 0
    ceiling[start + UUID_VARIANT] = min(2, ceiling[start + UUID_VARIANT])
    parts = {}
    # Random digits written as a UUID can show such a version by luck, but seldom a recent date.
    if version in UUID_TIME_END and (len(codes) > 3 or _is_recent(codes[0, start:].tobytes())):
        parts["time"] = start + np.arange(UUID_TIME_END[version])
    return f"UUID version {version.decode()}", parts


def _is_recent(uuid: bytes) -> bool:
    low, middle, high = uuid.split(b"-")[:3]
    if high.startswith(b"7"):
        seconds = int(low + middle, 16) / 1e3
    else:
        digits = high[1:] + middle + low if high.startswith(b"1") else low + middle + high[1:]
        seconds = int(digits, 16) / 1e7 - SECONDS_FROM_1582
    return 0 < seconds < time.time() + 86_400


def _describe(codes: Bytes, fields: Sequence[Field], ceiling: Floats) -> str:
    named = sorted((f.alphabet.name, int((ceiling[f.start : f.stop] > 0).sum())) for f in fields)
    counts = [
        f"{total} {name}"
        for name, group in groupby(named, key=lambda pair: pair[0])
        if (total := sum(count for _, count in group))
    ]
    if constant := int((ceiling == 0).sum()):
        counts.append(f"{constant} constant")
    return f"{'up to ' if (codes == PAD).any() else ''}{' and '.join(counts)} characters"
