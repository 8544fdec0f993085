"""Decodes the body of keys into the numbers or bytes that it spells.

Each decoding loses nothing, so a bound on the decoded keys holds for the originals. A wrong guess
at the order of the digits only hides patterns.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from keyaudit.keys.formats.alphabets import BASE36, BASE64, values_in
from keyaudit.keys.formats.characters import character_layout
from keyaudit.keys.formats.layout import Bytes, Field, Layout, Reading

MAX_NUMBER_DIGITS = 512  # Conversion is quadratic, and no program writes longer keys as numbers.
FEWEST_KEYS = 8


def readings(layout: Layout, luck: float) -> Iterator[Reading]:
    alphabet = layout.alphabet
    if not alphabet:
        return
    if alphabet.name == "hex":
        if _is_text(layout.octets):
            inner = character_layout(_rows(layout.octets), luck)
            yield Reading(inner, lambda key: layout.spell_octets(key.encode()))
    elif alphabet.packs_bytes:
        yield from _unpacked(layout, alphabet.orders[0], luck)
    else:
        if alphabet.size > BASE36.size:  # Base64 of text lacks some symbols.
            yield from _unpacked(layout, BASE64.orders[0], luck)
        if len(layout.codes) >= FEWEST_KEYS and len(layout.body) <= MAX_NUMBER_DIGITS:
            orders = (order for order in alphabet.orders if _is_number(layout, order))
            yield from (_as_numbers(layout, order, luck) for order in orders)


def _is_text(octets: Bytes) -> bool:
    """Random bytes are all printable with a chance of 0.37 each."""
    return octets.size >= 16 and bool(((octets >= 32) & (octets < 127)).all())


def _rows(octets: Bytes) -> list[bytes]:
    return [row.tobytes() for row in octets]


def _hex_layout(octets: Bytes, luck: float) -> Layout:
    return character_layout([row.hex().encode() for row in _rows(octets)], luck)


def _unpacked(layout: Layout, order: str, luck: float) -> Iterator[Reading]:
    width = len(order).bit_length() - 1
    values = values_in(order, layout.codes[:, layout.body])
    bits = np.unpackbits(values[:, :, None], axis=2)[:, :, 8 - width :].reshape(len(values), -1)
    whole = bits.shape[1] // 8 * 8
    if not bits[:, whole:].any():
        bits = bits[:, :whole]
    octets = np.packbits(bits, axis=1)

    def encode(data: bytes) -> str:
        size = width * len(layout.body)
        value = int.from_bytes(data.ljust(size, b"\0")) >> 7 * size
        return layout.spell(_digits(value, order, len(layout.body)))

    if _is_text(octets):
        yield Reading(character_layout(_rows(octets), luck), lambda key: encode(key.encode()))
    elif octets.size and layout.alphabet and layout.alphabet.packs_bytes:
        yield Reading(_hex_layout(octets, luck), lambda key: encode(bytes.fromhex(key)))


def _is_number(layout: Layout, order: str) -> bool:
    """Whether the body is worth reading as numbers, and not as symbols drawn one by one."""
    if len(order) <= 10 or len(order).bit_count() == 1:
        return len(order) > 1
    # A number below a power of two starts with one of the lowest digits.
    first = values_in(order, layout.codes[:, layout.body[0]])
    return int(first.max()) < min(len(order) - 1, 2 * len(np.unique(first)) + 4)


def _numbers(layout: Layout, order: str) -> Iterator[Field]:
    """Fields, cut into equal parts where each part starts as the first does: with a low digit."""
    for part in layout.body_fields:
        highest = values_in(order, layout.codes[:, part.start : part.stop]).max(axis=0)
        sizes = range(3, len(highest) // 2 + 1) if highest[0] < len(order) - 1 else ()
        equal = (s for s in sizes if len(highest) % s == 0 and (highest[::s] == highest[0]).all())
        edges = range(part.start, part.stop + 1, next(equal, len(highest)))
        yield from (Field(start, stop, part.alphabet) for start, stop in pairwise(edges))


def _as_numbers(layout: Layout, order: str, luck: float) -> Reading:
    """Each field as one number, in as many whole bytes as its largest value needs."""
    blocks, parts = [], list(_numbers(layout, order))
    for part in parts:
        digits = values_in(order, layout.codes[:, part.start : part.stop]).astype(np.int64)
        numbers = np.zeros(len(digits), object)
        for start in range(0, digits.shape[1], 7):  # Seven digits of any base fit a machine word.
            group = digits[:, start : start + 7]
            value = group @ len(order) ** np.arange(group.shape[1])[::-1]
            numbers = numbers * len(order) ** group.shape[1] + value.astype(object)
        size = max(1, -(-numbers.max().bit_length() // 8))
        data = b"".join([number.to_bytes(size) for number in numbers])
        blocks.append(np.frombuffer(data, np.uint8).reshape(-1, size))
    sizes = [block.shape[1] for block in blocks]
    return Reading(
        _hex_layout(np.hstack(blocks), luck), partial(_encode, layout, order, parts, sizes)
    )


def _encode(layout: Layout, order: str, parts: list[Field], sizes: list[int], key: str) -> str:
    body = ""
    for part, size in zip(parts, sizes, strict=True):
        digits = _digits(int(key[: 2 * size], 16), order, part.stop - part.start)
        if not layout.codes[:, part.start].all():  # Such keys drop their leading zeros.
            digits = digits.lstrip(order[0]).rjust(len(digits), "\0")
        body, key = body + digits, key[2 * size :]
    return layout.spell(body)


def _digits(value: int, order: str, width: int) -> str:
    digits = []
    for _ in range(width):
        value, digit = divmod(value, len(order))
        digits.append(order[digit])
    return "".join(reversed(digits))
