"""Noise samples from a file: one a byte, packed into bytes, or written out as numbers."""

import io
import re
import string
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.inputs.text import decode

Bytes = NDArray[np.uint8]
Layout = Literal["auto", "raw", "packed", "packed-lsb", "numbers", "hex"]

MAX_SAMPLES = 30_000_000
MAX_SAMPLE_FILE_BYTES = 256 << 20
MAX_TITLE_LINES = 20

CONTAINERS = {
    b"\x93NUMPY": "a NumPy file",
    b"\x1f\x8b\x08": "a gzip file",
    b"\xfd7zXZ": "an xz file",
    b"PK\x03\x04": "a zip file or a workbook",
    b"RIFF": "a WAV or other RIFF file",
}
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


def parse_samples(data: bytes, bits: int, layout: Layout, source: str) -> Bytes:
    """Read a file's content. `auto` takes text for numbers and anything else for bytes."""
    if layout not in get_args(Layout):
        raise KeyauditError(f"the layout should be one of {', '.join(get_args(Layout))}.")
    if layout == "auto":
        _refuse_containers(data, source)
    if layout in ("numbers", "hex") or (layout == "auto" and _is_text(data, bits)):
        return checked_samples(_from_text(decode(data, source), bits, layout, source), bits, source)
    values = np.frombuffer(data, np.uint8)
    if layout in ("packed", "packed-lsb"):
        _check_count(len(data) * 8 // bits, source)
        stream = np.unpackbits(values, bitorder="big" if layout == "packed" else "little")
        values = _join_bits(stream, bits, highest_first=layout == "packed")
    hint = " Check --bits, or pass --layout packed if each byte holds several samples."
    return checked_samples(values, bits, source, hint)


def checked_samples(
    samples: Iterable[int] | NDArray[Any], bits: int, source: str, hint: str = ""
) -> Bytes:
    """Whole numbers that fit in `bits` bits, as bytes. A matrix is read row by row."""
    values = (samples if isinstance(samples, np.ndarray) else np.array(list(samples))).ravel()
    _check_count(len(values), source)
    if values.dtype.kind not in "buif":
        raise KeyauditError(f"{source} should hold whole numbers.")
    fits = (values >= 0) & (values <= 2**bits - 1)
    if values.dtype.kind == "f":
        fits &= values == np.floor(values)
    if not fits.all():
        offset = int(fits.argmin())
        unit = "bit" if bits == 1 else "bits"
        too_wide = values[offset] > 2**bits - 1
        fault = f"is wider than {bits} {unit}" if too_wide else "is negative or not whole"
        raise KeyauditError(f"{source}: the sample at offset {offset} {fault}.{hint}")
    return values.astype(np.uint8)


def _check_count(count: int, source: str) -> None:
    if not count:
        raise KeyauditError(f"{source} holds no samples.")
    if count > MAX_SAMPLES:
        raise KeyauditError(
            f"{source} holds more than the limit of {MAX_SAMPLES:,} samples. "
            "Assess it in parts: the standard asks for 1,000,000."
        )


def _join_bits(stream: Bytes, bits: int, highest_first: bool = True) -> Bytes:
    rows = stream[: len(stream) // bits * bits].reshape(-1, bits)
    weights = (1 << np.arange(bits)).astype(np.uint8)
    return rows @ (weights[::-1] if highest_first else weights)


def _refuse_containers(data: bytes, source: str) -> None:
    for magic, kind in CONTAINERS.items():
        if data.startswith(magic):
            raise KeyauditError(f"{source} is {kind}. Save the bare samples, one a byte.")


def _is_text(data: bytes, bits: int) -> bool:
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


def _from_text(text: str, bits: int, layout: Layout, source: str) -> NDArray[Any]:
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
                f"{source} has several numbers on a line, which may be columns. Keep one column, "
                "or pass --layout numbers to read them all in order."
            )
        if is_binary and re.fullmatch(rf"(?:[01]{{{bits}}}(?:\s+|$))++", body):
            return _join_bits(_from_digits(digits), bits)
        if body[:2] in ("0x", "0X"):
            return _from_hex(body)
        if re.match(r"\d{12}", body):
            raise ValueError
        return np.loadtxt(io.StringIO(body.replace(" ", "\n")), comments=None)
    except KeyauditError:
        raise
    except ValueError:
        raise KeyauditError(_describe_bad_text(text, layout, source)) from None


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


def _from_digits(digits: str) -> Bytes:
    return np.frombuffer(digits.encode(), np.uint8) - np.uint8(ord("0"))


def _from_hex(body: str) -> NDArray[Any]:
    """Two digits a sample, or one where it stands alone."""
    digits = re.sub(r"\b0[xX]", "", body.replace(":", " "))
    return np.frombuffer(bytes.fromhex(re.sub(r"\b(?=\w\b)", "0", digits)), np.uint8)


def _describe_bad_text(text: str, layout: Layout, source: str) -> str:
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
        f"{source} is text, but not one column or list of numbers. Pass --layout hex for "
        "hexadecimal, or --layout raw if each byte really is a sample. Tokens and keys belong to "
        "'keyaudit keys'."
    )
