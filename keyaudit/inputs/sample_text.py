"""Noise samples that were written out as text, and how to tell that from bytes."""

import io
import re
import string
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.inputs.tables import parse_in_parts, read_rows

MAX_TITLE_LINES = 20
PRINTABLE = string.printable.encode()
NUMBER_BYTES = (string.hexdigits + string.whitespace + "x,;.").encode()
NOT_ASCII = bytes(range(128, 256))
# What digits, hex, Base64 and lists of numbers are spelled with.
ENCODING_ALPHABETS = (
    (string.ascii_letters + string.digits + "+/=-_").encode(),
    (string.hexdigits + "xX.,;:-+[]{}()\"'\\").encode(),
)
SEPARATORS = str.maketrans("\r\t,;|[]{}\"'", "\n" + " " * 10)
NUMBER = r"0x[0-9a-f]+|nan|-?inf(?:inity)?|[-+]?[0-9]++(?:\.[0-9]*)?(?:e[-+]?[0-9]+)?"
NUMBERS_LINE = re.compile(rf"(?: *(?:{NUMBER})(?![^ ]))++ *", re.IGNORECASE)


def is_text(data: bytes, bits: int) -> bool:
    """Samples may all be printable by chance, so text also needs spacing or a known alphabet."""
    if not data.strip(data[:1]):
        return bits == 1 and data[:1] in (b"0", b"1")
    fewer, more = sorted(half.count(0) / len(half) for half in (data[:4096:2], data[1:4096:2]))
    if fewer < 0.1 and more > 0.9:
        data = data.replace(b"\0", b"")  # UTF-16, or else padded samples, which stay unprintable.
        data = data.removeprefix(b"\xff\xfe").removeprefix(b"\xfe\xff")
    others = data.translate(None, PRINTABLE)
    if not others:
        spaced = data.split(maxsplit=1) != [data]
        encoded = any(not data.translate(None, letters) for letters in ENCODING_ALPHABETS)
        return bool(data.strip()) and (spaced or encoded)
    if not others.translate(None, NOT_ASCII) and _is_prose(data, len(others)):
        return True
    # A capture from a serial port may hold a few stray bytes among its lines of numbers.
    strays = len(data.translate(None, NUMBER_BYTES))
    return len(others) < 0.1 * len(data) and strays < 0.1 * len(data) and _has_numbered_lines(data)


def _is_prose(data: bytes, not_ascii: int) -> bool:
    return "\ufffd" not in data.decode(errors="replace") or (
        b"\n" in data and not_ascii < len(data) / 4
    )


def _has_numbered_lines(data: bytes) -> bool:
    return (
        data.count(b"\n") > 0.01 * len(data)
        and len(data.translate(None, b" \t\r\n")) > len(data) / 4
    )


def column_text(data: bytes, column: str, source: str) -> str:
    """One column of a table, with each cell still on its own line, so that errors can name it."""
    text, last = io.StringIO(), 1
    for line, cell in _column_cells(data, column, source):
        text.write("\n" * (line - last) + cell)
        last = line
    if not text.tell():
        raise KeyauditError(f"{source} has no samples in column {column}.")
    return text.getvalue()


def _column_cells(data: bytes, column: str, source: str) -> Iterator[tuple[int, str]]:
    if not column.isdecimal():
        for part in parse_in_parts(data, source, [column]):
            yield from zip(part.lines, part.column(column), strict=True)
        return
    for line, row in read_rows(data, source):
        cells = row if len(row) > 1 else row[0].split()  # Logs line up their columns with spaces.
        if 1 <= int(column) <= len(cells):
            yield line, cells[int(column) - 1]


def parse_text(text: str, bits: int, layout: str, source: str) -> NDArray[Any]:
    """Decimal, `0x` or binary numbers, or bare hexadecimal if that is the layout."""
    text = unicodedata.normalize("NFKC", text)
    body = text.translate(SEPARATORS).strip(" \n\x1a")
    try:
        if layout == "hex":
            return _from_hex(body)
        body = _without_title(body)
        digits = body.replace(" ", "").replace("\n", "")
        is_binary = not digits.strip("01")
        if bits == 1 and is_binary and re.search(r"\d\d", body):
            return _from_digits(digits)
        if layout == "auto" and "\n" in body and re.search(r"\S +\S", body):
            raise KeyauditError(
                f"{source} has several numbers on a line, which may be columns. Pick one with "
                "--column, or pass --layout numbers to read them all in order."
            )
        if is_binary and re.fullmatch(rf"(?:[01]{{{bits}}}(?:\s+|$))++", body):
            return join_bits(_from_digits(digits), bits)
        if body[:2] in ("0x", "0X"):
            return _from_hex(body)
        if re.match(r"\d{12}", body):
            raise ValueError
        return np.loadtxt(io.StringIO(body.replace(" ", "\n")), comments=None)
    except KeyauditError:
        raise
    except ValueError:
        raise KeyauditError(_describe_bad_text(text, layout, source)) from None


def join_bits(
    stream: NDArray[np.uint8], bits: int, highest_first: bool = True
) -> NDArray[np.uint8]:
    """Samples from their bits in sequence."""
    rows = stream[: len(stream) // bits * bits].reshape(-1, bits)
    weights = (1 << np.arange(bits)).astype(np.uint8)
    return rows @ (weights[::-1] if highest_first else weights)


def _without_title(body: str) -> str:
    """Drop the lines above the first one that holds only numbers."""
    start = 0
    for _ in range(MAX_TITLE_LINES * 2):  # A CRLF counts twice.
        end = body.find("\n", start) + 1
        if NUMBERS_LINE.fullmatch(body, start, end - 1 if end else len(body)):
            return body[start:].lstrip()
        if not end:
            break
        start = end
    raise ValueError


def _from_digits(digits: str) -> NDArray[np.uint8]:
    return np.frombuffer(digits.encode(), np.uint8) - np.uint8(ord("0"))


def _from_hex(body: str) -> NDArray[Any]:
    """Two digits a sample, or one where it stands alone."""
    digits = re.sub(r"\b0[xX]", "", body.replace(":", " "))
    return np.frombuffer(bytes.fromhex(re.sub(r"\b(?=\w\b)", "0", digits)), np.uint8)


def _describe_bad_text(text: str, layout: str, source: str) -> str:
    if layout == "hex":
        return f"{source} is not hexadecimal, with two digits a sample."
    if not text.strip("01 \r\n"):
        return f"{source} is text made of 0s and 1s. Pass --bits 1 if each is a sample."
    lines = enumerate((line.translate(SEPARATORS).strip() for line in io.StringIO(text, None)), 1)
    if any(NUMBERS_LINE.fullmatch(line) for _, line in islice(lines, MAX_TITLE_LINES)):
        for number, line in lines:
            if line and not NUMBERS_LINE.fullmatch(line):
                return (
                    f"{source}: line {number} is not a decimal number. Remove it, or pass "
                    "--layout hex if the file is hexadecimal."
                )
    return (
        f"{source} is text, but not one column or list of numbers. Pass --column for a table, "
        "--layout hex for hexadecimal, or --layout raw if each byte really is a sample. Tokens and "
        "keys belong to 'keyaudit keys'."
    )
