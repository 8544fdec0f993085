"""Decodes the body of keys into the numbers or bytes that it spells.

Each decoding loses nothing, so a bound on the decoded keys holds for the originals. A wrong guess
at the order of the digits only hides patterns.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from keyaudit.keys.formats.alphabets import BASE36, BASE64, digits_of, is_text, values_in
from keyaudit.keys.formats.characters import character_layout
from keyaudit.keys.formats.layout import Bytes, Field, Layout, Reading

MAX_NUMBER_DIGITS = 512  # Conversion is quadratic, and no program writes longer keys as numbers.
FEWEST_KEYS = 8


def readings(layout: Layout, luck: float) -> Iterator[Reading]:
    alphabet = layout.alphabet
    if not alphabet:
        return
    if alphabet.name == "hex":
        if is_text(layout.octets.tobytes()):
            inner = character_layout(layout.octets, luck)
            yield Reading(inner, lambda key: layout.spell_octets(key.encode()), is_text=True)
    elif alphabet.packs_bytes:
        yield from _unpacked(layout, alphabet.orders[0], luck)
    else:
        if alphabet.size > BASE36.size:  # Base64 of text lacks some symbols.
            yield from _unpacked(layout, BASE64.orders[0], luck)
        if len(layout.codes) >= FEWEST_KEYS and len(layout.body) <= MAX_NUMBER_DIGITS:
            orders = (order for order in alphabet.orders if _is_number(layout, order))
            yield from (_as_numbers(layout, order, luck) for order in orders)


def _hex_layout(octets: Bytes, luck: float) -> Layout:
    digits = np.frombuffer(octets.tobytes().hex().encode(), np.uint8)
    return character_layout(digits.reshape(len(octets), -1), luck)


def _unpacked(layout: Layout, order: str, luck: float) -> Iterator[Reading]:
    width = len(order).bit_length() - 1
    values = values_in(order, layout.codes[:, layout.body])
    bits = np.unpackbits(values.ravel()).reshape(-1, 8)[:, 8 - width :].reshape(len(values), -1)
    whole = bits.shape[1] // 8 * 8
    if not bits[:, whole:].any():
        bits = bits[:, :whole]
    octets = np.packbits(bits, axis=1)

    def encode(data: bytes) -> str:
        size = width * len(layout.body)
        value = int.from_bytes(data) << size >> 8 * len(data)  # Its top `size` bits.
        return layout.spell(digits_of(value, order, len(layout.body)))

    if is_text(octets.tobytes()):
        text = character_layout(octets, luck)
        yield Reading(text, lambda key: encode(key.encode()), is_text=True)
    elif octets.size and layout.alphabet and layout.alphabet.packs_bytes:
        yield Reading(_hex_layout(octets, luck), lambda key: encode(bytes.fromhex(key)))


def _is_number(layout: Layout, order: str) -> bool:
    """Whether the body is worth reading as numbers, and not as symbols drawn one by one."""
    if len(order) <= 10 or len(order).bit_count() == 1:
        return len(order) > 1
    # A number below a power of two starts with one of the lowest digits, or with one of a few
    # neighbours if its first byte is a version.
    first = np.unique(values_in(order, layout.codes[:, layout.body[0]]))
    low = int(first[-1]) < min(len(order) - 1, 2 * len(first) + 4)
    return low or int(first[-1] - first[0]) <= 1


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
        digits = digits_of(int(key[: 2 * size], 16), order, part.stop - part.start)
        if not layout.codes[:, part.start].all():  # Such keys drop their leading zeros.
            digits = digits.lstrip(order[0]).rjust(len(digits), "\0")
        body, key = body + digits, key[2 * size :]
    return layout.spell(body)
