"""Noise samples from a file: one a byte, packed into bytes, or written out as numbers."""

from collections.abc import Iterable
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_SAMPLES
from keyaudit.inputs.sample_text import column_text, is_text, join_bits, parse_text
from keyaudit.inputs.text import decode

Bytes = NDArray[np.uint8]
Layout = Literal["auto", "raw", "packed", "packed-lsb", "numbers", "hex"]

CONTAINERS = {
    b"\x93NUMPY": "a NumPy file",
    b"\x1f\x8b\x08": "a gzip file",
    b"\xfd7zXZ": "an xz file",
    b"PK\x03\x04": "a zip file, or a workbook that needs --column",
    b"RIFF": "a WAV or other RIFF file",
}


def parse_samples(
    data: bytes, bits: int, layout: Layout, source: str, column: str | None = None
) -> Bytes:
    """Read a file's content. `auto` takes text for numbers and anything else for bytes.

    `column` picks the samples out of a table, by name or by number from 1.
    """
    if layout not in get_args(Layout):
        raise KeyauditError(f"the layout should be one of {', '.join(get_args(Layout))}.")
    if column and layout not in ("auto", "numbers", "hex"):
        raise KeyauditError(f"a file of {layout} samples has no columns.")
    if layout == "auto" and not column:
        _refuse_containers(data, source)
    if column or layout in ("numbers", "hex") or (layout == "auto" and is_text(data, bits)):
        text = column_text(data, column, source) if column else decode(data, source)
        return checked_samples(parse_text(text, bits, layout, source), bits, source)
    values = np.frombuffer(data, np.uint8)
    if layout in ("packed", "packed-lsb"):
        _check_count(len(data) * 8 // bits, source)
        stream = np.unpackbits(values, bitorder="big" if layout == "packed" else "little")
        values = join_bits(stream, bits, highest_first=layout == "packed")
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


def _refuse_containers(data: bytes, source: str) -> None:
    for magic, kind in CONTAINERS.items():
        if data.startswith(magic):
            raise KeyauditError(f"{source} is {kind}. Save the bare samples, one a byte.")
