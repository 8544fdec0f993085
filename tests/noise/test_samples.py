import base64
import gzip
import io
import json

import numpy as np
import openpyxl
import pytest

from keyaudit.findings import KeyauditError
from keyaudit.inputs import samples
from keyaudit.inputs.samples import checked_samples, parse_samples

RNG = np.random.default_rng(7)
BYTES = RNG.integers(256, size=400).tolist()
BITS = RNG.integers(2, size=400).tolist()
LINES = "\n".join(map(str, BYTES)) + "\n"
DIGITS = "".join(map(str, BITS))


def read(data, bits=8, layout="auto", column=None):
    data = data.encode() if isinstance(data, str) else data
    return parse_samples(data, bits, layout, "noise", column).tolist()


def saved(save):
    save(file := io.BytesIO(), np.array(BYTES))
    return file.getvalue()


NUMBER_FILES = {
    "lines": LINES,
    "crlf and blank rows": LINES.replace("\n", "\r\n\r\n"),
    "title": "2027-01-04\nRun 3, board B\n\nvalue\n" + LINES,
    "utf-8 mark": LINES.encode("utf-8-sig"),
    "utf-16": ("Δt – µs\n" + LINES).encode("utf-16"),
    "utf-32": LINES.encode("utf-32"),
    "windows-1252": ("durée µs\n" + LINES).encode("cp1252"),
    "stray bytes on a serial port": b"\0\x1b[0mready\n" + LINES.encode(),
    "full-width digits": LINES.translate({48 + n: 0xFF10 + n for n in range(10)}),
    "json": json.dumps(BYTES),
    "commas": ",".join(map(str, BYTES)),
    "quoted cells": "".join(f'"{value}";\n' for value in BYTES),
    "padded": "".join(f"{value:03}\n" for value in BYTES),
    "numpy.savetxt": saved(np.savetxt),
    "prefixed hex": ", ".join(map(hex, BYTES)),
    "padded hex": "\n".join(f"0x{value:04X}" for value in BYTES),
    "one hex dump": "0x" + bytes(BYTES).hex(),
    "binary": "\n".join(f"{value:08b}" for value in BYTES),
}


@pytest.mark.parametrize("form", NUMBER_FILES)
def test_numbers_as_people_save_them(form):
    assert read(NUMBER_FILES[form]) == BYTES


@pytest.mark.parametrize(
    "text",
    [DIGITS, " ".join(DIGITS), "bit\n" + "\n".join(DIGITS), f"{DIGITS[:64]}\r\n{DIGITS[64:]}\r\n"],
    ids=["unbroken", "spaced", "column", "wrapped"],
)
def test_bits_as_text(text):
    assert read(text, 1) == BITS


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        ("Capture 3\n\ntime,ADC,ok\n", "2027-01-04 10:00:{0},{1},yes\n", "adc"),
        ("time;adc\r\n", "0,{0};{1}\r\n", "2"),
        ("", "{1}\t{0}\n", "1"),
        ("# n   value\n", "{0:6} {1:#6x}\n", "2"),
    ],
)
def test_a_column_of_a_table(header, row, column):
    text = header + "".join(row.format(*pair) for pair in enumerate(BYTES))
    assert read(text, column=column) == BYTES


def test_a_column_of_a_workbook():
    book = openpyxl.Workbook()
    for row in [("n", "bit"), *enumerate(BITS)]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    assert read(file.getvalue(), 1, column="bit") == BITS


@pytest.mark.parametrize(
    ("layout", "column", "cause"),
    [
        ("auto", "volts", "no column named 'volts'"),
        ("auto", "3", "no samples in column 3"),
        ("auto", "value", "line 4 is not a decimal number"),
        ("packed", "value", "has no columns"),
    ],
)
def test_a_column_that_cannot_be_read(layout, column, cause):
    with pytest.raises(KeyauditError, match=cause):
        read("n,value\n0,7\n\n1,stall\n2,9\n", 8, layout, column)


def test_named_layouts():
    assert read(bytes(BYTES).hex(), 8, "hex") == BYTES
    assert read(bytes(BYTES).hex(":").upper(), 8, "hex") == BYTES
    assert read("a 3\nf", 4, "hex") == [10, 3, 15]
    assert read("1,2\n3,4\n", 8, "numbers") == [1, 2, 3, 4]
    assert read("1 2", 8, "raw") == [49, 32, 50]
    assert read(np.packbits(BITS).tobytes(), 1, "packed") == BITS
    assert read(b"\x1e\x80", 4, "packed") == [1, 14, 8, 0]
    assert read(b"\x1e\x80", 4, "packed-lsb") == [14, 1, 0, 8]
    assert read(b"\xe5", 3, "packed") == [7, 1]


RAW_FILES = {
    "bytes": BYTES,
    "narrow bell, all printable": RNG.normal(96, 5, 5000).astype(int).tolist(),
    "wide bell, no controls": RNG.integers(32, 256, 5000).tolist(),
    "only white space": [9, 10, 13] * 50,
    "mostly line feeds": [10] * 500 + [9, 8, 11],
    "constant digit": [48] * 50,
    "constant letter": [65] * 50,
    "16-bit words": [10, 0, 3, 0, 200, 0] * 50,
    "rare pulses": [0] * 5000 + [65] + [0] * 5000 + [97],
}


@pytest.mark.parametrize("form", RAW_FILES)
def test_raw_samples_are_not_taken_for_text(form):
    assert read(bytes(RAW_FILES[form])) == RAW_FILES[form]


REFUSALS = {
    "empty": (b"", 8, "holds no samples"),
    "too wide": (bytes([1, 15, 3, 16, 99]), 4, "offset 3 is wider than 4 bits"),
    "packed": (np.packbits(BITS).tobytes(), 1, "--layout packed"),
    "wide number": ("1\n2\n300\n", 8, "offset 2 is wider than 8 bits"),
    "wide hex": ("0x0012\n0x1234\n", 8, "offset 1 is wider than 8 bits"),
    "negative": ("1\n-2\n", 8, "offset 1 is negative or not whole"),
    "fraction": ("1\n2.5\n", 8, "offset 1 is negative or not whole"),
    "missing value": ("value\nNaN\n1\n", 8, "offset 0 is negative or not whole"),
    "columns": ("n,value\n0,7\n1,9\n", 8, "may be columns"),
    "columns of bits": ("0,1\n1,1\n", 1, "may be columns"),
    "text bits as bytes": (DIGITS, 8, "--bits 1"),
    "hex": (bytes(BYTES).hex(), 8, "--layout hex"),
    "hex lines": (bytes(BYTES).hex("\n"), 8, "--layout hex"),
    "base64": (base64.b64encode(bytes(BYTES)), 8, "keyaudit keys"),
    "prose": ("Шум — это не текст. " * 20, 8, "is text"),
    "damaged line": (LINES + "ERROR\n" + LINES, 8, "line 401 is not a decimal number"),
    "utf-16 without a mark": (LINES.encode("utf-16-be"), 8, "is text"),
    "gzip": (gzip.compress(bytes(BYTES)), 8, "gzip"),
    "npy": (saved(np.save), 8, "NumPy"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_refusals_name_the_cause(case):
    data, bits, cause = REFUSALS[case]
    with pytest.raises(KeyauditError, match=cause):
        read(data, bits)


@pytest.mark.parametrize("values", [[1, 256], [1, -1], [1, 0.5], ["1"], [1, 2**70], []])
def test_values_never_wrap_round(values):
    with pytest.raises(KeyauditError):
        checked_samples(values, 8, "noise")


@pytest.mark.parametrize("layout", ["raw", "packed"])
def test_the_limit_on_samples(layout, monkeypatch):
    monkeypatch.setattr(samples, "MAX_SAMPLES", 16)
    with pytest.raises(KeyauditError, match="limit of 16 samples"):
        read(bytes(17), 1, layout)


def test_a_column_of_empty_cells_is_said_to_have_no_samples():
    with pytest.raises(KeyauditError, match="no samples in column adc"):
        parse_samples(b"t,adc\n0,\n1,\n2,\n", 4, "auto", "log.csv", "adc")
