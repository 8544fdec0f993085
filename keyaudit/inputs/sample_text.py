"""Noise samples that were written out as text, and how to tell that from bytes."""

import io
import re
import string
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.inputs.tables import parse_in_parts, read_rows

MAX_TITLE_LINES = 20
FEW = 0.1  # As a share of a file's bytes.
PRINTABLE = string.printable.encode()
NUMBER_BYTES = (string.hexdigits + string.whitespace + "x,;.").encode()
WIDE_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)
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
    if not data.strip(data[:1]):  # One byte throughout, or none.
        return bits == 1 and data[:1] in (b"0", b"1")
    # UTF-16 and UTF-32 are printable without their zeros, and padded samples are not.
    if data.startswith(WIDE_MARKS) or _has_alternate_zeros(data):
        data = data.replace(b"\0", b"").removeprefix(BOM_UTF16_LE).removeprefix(BOM_UTF16_BE)
    unprintable = data.translate(None, PRINTABLE)
    if unprintable:
        return _is_accented_text(data, unprintable) or _is_serial_log(data, unprintable)
    spaced = data.split(maxsplit=1) != [data]
    encoded = any(not data.translate(None, letters) for letters in ENCODING_ALPHABETS)
    return bool(data.strip()) and (spaced or encoded)


def _has_alternate_zeros(data: bytes) -> bool:
    fewer, more = sorted(half.count(0) / len(half) for half in (data[:4096:2], data[1:4096:2]))
    return fewer < FEW and more > 1 - FEW


def _is_accented_text(data: bytes, unprintable: bytes) -> bool:
    """UTF-8, or lines in a legacy encoding."""
    if unprintable.translate(None, NOT_ASCII):
        return False
    is_utf8 = "\ufffd" not in data.decode(errors="replace")
    return is_utf8 or (b"\n" in data and len(unprintable) < len(data) / 4)


def _is_serial_log(data: bytes, unprintable: bytes) -> bool:
    """Short lines of numbers, with the few stray bytes that a serial port adds."""
    return (
        len(unprintable) < FEW * len(data)
        and len(data.translate(None, NUMBER_BYTES)) < FEW * len(data)
        and data.count(b"\n") > len(data) / 100
        and len(data.translate(None, b" \t\r\n")) > len(data) / 4
    )


def column_text(data: bytes, column: str, source: str) -> str:
    """One column of a table, with each cell still on its own line, so that errors can name it."""
    text, last = io.StringIO(), 1
    for line, cell in _column_cells(data, column, source):
        text.write("\n" * (line - last) + cell)
        last = line
    if not (cells := text.getvalue()).strip():
        raise KeyauditError(f"{source} has no samples in column {column}.")
    return cells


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
        if layout == "numbers" or not _may_be_columns(body, bits):
            return _from_numbers(body, bits)
    except ValueError:
        raise KeyauditError(_describe_bad_text(text, layout, source)) from None
    raise KeyauditError(
        f"{source} has several numbers on a line, which may be columns. Pick one with --column, or "
        "pass --layout numbers to read them all in order."
    )


def _may_be_columns(body: str, bits: int) -> bool:
    in_rows = "\n" in body and " " in body and re.search(r"\S +\S", body)
    return bool(in_rows) and not (bits == 1 and _is_binary(body) and re.search(r"\d\d", body))


def _is_binary(body: str) -> bool:
    return not body.strip("01 \n")


def _from_numbers(body: str, bits: int) -> NDArray[Any]:
    if _is_binary(body) and (bits == 1 or re.fullmatch(rf"(?:[01]{{{bits}}}(?:\s+|$))++", body)):
        digits = np.frombuffer(body.encode().translate(None, b" \n"), np.uint8)
        return join_bits(digits - np.uint8(ord("0")), bits)
    if body[:2] in ("0x", "0X"):
        words = body.split()
        # One long word is a dump of bytes. Any other is one sample, however it is padded.
        return np.array([int(word, 16) for word in words]) if words[1:] else _from_hex(body)
    if re.match(r"\d{12}", body):
        raise ValueError("digits that run together")
    return np.loadtxt(io.StringIO(body.replace(" ", "\n")), comments=None)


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
