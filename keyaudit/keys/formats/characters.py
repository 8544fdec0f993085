"""Works out the format of a family of keys: labels, separators, alphabets and UUID fields.

`luck` is the smallest chance that is put down to luck. With few keys a smaller one gives a wider
reading, such as base62 for keys that only happen to lack the four letters that base58 omits.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from keyaudit.keys.confidence import Floats, largest_alphabet
from keyaudit.keys.formats import identifiers
from keyaudit.keys.formats.alphabets import (
    ALPHANUMERIC,
    BASE36,
    COMMON,
    STANDARD,
    Alphabet,
    alphabet_of,
    narrowed,
    values_in,
)
from keyaudit.keys.formats.layout import PAD, Bytes, Field, Layout

Mask = NDArray[np.bool_]

LABEL = re.compile(rb"(?:[a-z]{2,}[_:.-]|[A-Z]{2,}[_:.-]){1,3}|0x(?=[0-9a-fA-F]{16,}$)")
LABEL_LUCK = 1e-5
LONG_STRETCH = 16


def character_layout(codes: Bytes, luck: float) -> Layout:
    """`codes` has a row for each key, as `alignment.aligned` makes them."""
    seen = np.array([np.bincount(column, minlength=256) > 0 for column in codes.T])
    constant = seen.sum(axis=1) == 1
    fixed = _fixed_columns(codes, constant, luck)
    if (uuid := identifiers.uuid_start(codes)) is not None:
        inside = slice(uuid, uuid + identifiers.UUID_LENGTH)
        fixed = constant.copy()
        fixed[inside] = codes[0, inside] == ord("-")
    fields = _fields(codes, seen, fixed, constant, luck)
    ceiling, used = _column_bits(codes, seen, fields, luck)
    description, clock = _describe(codes, fields, ceiling), range(0)
    if uuid is not None:
        description, ceiling, clock = identifiers.read_uuids(codes, uuid, ceiling)
    elif identifiers.are_ulids(codes):
        description, ceiling = "ULID", np.minimum(ceiling, 5)
        clock = range(identifiers.ULID_TIME_END)
    return Layout(codes, ceiling, np.minimum(used, ceiling), description, fields, clock)


def _column_bits(
    codes: Bytes, seen: Mask, fields: Sequence[Field], luck: float
) -> tuple[Floats, Floats]:
    """The bits that each column's alphabet allows, and those of the symbols that it takes."""
    ceiling, used = np.zeros(codes.shape[1]), np.zeros(codes.shape[1])
    for part in fields:
        size, columns = part.alphabet.size, slice(part.start, part.stop)
        counts = np.minimum(seen[columns].sum(axis=1), size).tolist()
        sizes = {n: largest_alphabet(n, len(codes), size, luck / len(used)) for n in set(counts)}
        ceiling[columns], used[columns] = math.log2(size), np.log2([sizes[n] for n in counts])
        ceiling[part.stop - 1] -= _spare_bits(codes, part, luck)
    ceiling[used == 0] = 0
    return ceiling, used


def _label_length(codes: Bytes, constant: Mask, luck: float) -> int:
    """The length of a prefix such as "sk_live_", or 0."""
    first = codes[0].tobytes()
    label = LABEL.match(first)
    if not label or not constant[: label.end()].all() or label.end() >= len(first) - 1:
        return 0
    if len(codes) > 1:
        return label.end()
    # A lone key's start may be random and only look like a label, or be its first group.
    body, separator = first[label.end() :], label[0][-1:]
    letters = int(ALPHANUMERIC[list(label[0])].sum())
    by_luck = (26 / 64) ** letters * (2 / 64) ** (label.end() - letters)
    group_sizes = set(map(len, re.split(rb"[_:.-]", first)[:-1]))
    in_groups = group_sizes == {len(first.rpartition(separator)[2])}
    plain = len(body) >= LONG_STRETCH and body.isalnum() and body in (body.lower(), body.upper())
    is_label = (plain or by_luck < max(luck, LABEL_LUCK)) and not in_groups and len(body) >= 8
    return label.end() if is_label else 0


def _fixed_columns(codes: Bytes, constant: Mask, luck: float) -> Mask:
    """Labels, separators and padding: constant text that is no digit of any field."""
    first = codes[0].tobytes()
    marks = constant & ~ALPHANUMERIC[codes[0]]
    fixed = np.arange(len(first)) < _label_length(codes, constant, luck)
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
        elif chosen.size > shared.size or not chosen.standard:
            chosen = shared if shared.holds(symbols) else chosen
        if chosen.size > BASE36.size and chosen.standard:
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
