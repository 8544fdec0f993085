"""From samples to the standard's final figure."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from keyaudit.findings import KeyauditError, Location
from keyaudit.inputs.limits import MAX_SAMPLE_FILE_BYTES
from keyaudit.inputs.samples import Layout, checked_samples, parse_samples
from keyaudit.inputs.text import read_bytes, source_name
from keyaudit.measures import entropy
from keyaudit.noise.conditioning import condition, vetted_function
from keyaudit.noise.estimators import estimate_all, estimate_iid
from keyaudit.noise.iid import IidResult, check_iid
from keyaudit.noise.restart import check_restarts, rows_and_columns
from keyaudit.noise.result import RankedEstimate, SourceAssessment
from keyaudit.noise.rules import review
from keyaudit.noise.sequence import STANDARD_SAMPLES, Bytes, Symbols, bitstring

Samples = str | os.PathLike[str] | bytes | bytearray | NDArray[Any] | Iterable[int]


def assess_source(
    samples: Samples,
    bits: int,
    *,
    min_entropy: float | None = None,
    layout: Layout = "auto",
    column: str | None = None,
    truncate: bool = False,
    iid: bool = False,
    seed: int = 0,
    restart: Samples | None = None,
    conditioner: str | None = None,
    block: int | None = None,
) -> SourceAssessment:
    """Estimate the min-entropy of raw samples, each `bits` wide, by NIST SP 800-90B.

    `samples` is a path, a file's content as bytes, or the values themselves. `column` picks them
    out of a table. A result under `min_entropy` bits a sample fails. `truncate` keeps only the
    first 1,000,000 bits of the bit string. `iid` asks for the IID track, whose shuffles follow from
    `seed`. `restart` holds 1,000 samples from each of 1,000 restarts. `conditioner` names a vetted
    function that takes `block` samples at a time.
    """
    _check_options(bits, min_entropy, seed, conditioner, block)
    function = vetted_function(conditioner) if conditioner else None
    values = _load(samples, bits, layout, column, "the input")
    symbols = Symbols.of(values)
    datasets = {"samples": symbols}
    if restart is not None:
        rows, columns = rows_and_columns(_load(restart, bits, layout, column, "the restart data"))
        datasets |= {"restart rows": rows, "restart columns": columns}
    tests = dict(_test_iid(datasets, seed)) if iid else {}
    is_iid = bool(tests) and all(test.passed for test in tests.values())

    ranking = _rank(symbols, values, bits, truncate, is_iid)
    shannon = entropy(symbols.counts)
    result = SourceAssessment(len(values), bits, symbols.alphabet, shannon, ranking, tests)
    if restart is not None:
        result = replace(result, restart=check_restarts(rows, columns, result.min_entropy, is_iid))
    if function and result.min_entropy:
        result = replace(result, conditioning=condition(function, result.min_entropy, bits, block))
    place = None
    if isinstance(samples, str | os.PathLike):
        place = Location(source_name(os.fspath(samples)))
    findings = review(result, values, min_entropy)
    return replace(result, findings=tuple(replace(found, location=place) for found in findings))


def _check_options(
    bits: int, min_entropy: float | None, seed: int, conditioner: str | None, block: int | None
) -> None:
    if not isinstance(bits, int | np.integer) or not 1 <= bits <= 8:
        raise KeyauditError(
            "a sample should be 1 to 8 bits wide. Of wider ones, keep the 8 bits that vary most."
        )
    if min_entropy is not None and not 0 <= min_entropy <= 8:
        raise KeyauditError("the required min-entropy is in bits a sample, from 0 to 8.")
    if seed < 0:
        raise KeyauditError("the seed should not be negative.")
    if block is not None and (not conditioner or not 1 <= block <= 2**40):
        raise KeyauditError("a block is a positive number of samples, and needs a conditioner.")


def _load(samples: Samples, bits: int, layout: Layout, column: str | None, name: str) -> Bytes:
    if isinstance(samples, str | os.PathLike):
        path = os.fspath(samples)
        data = read_bytes(path, MAX_SAMPLE_FILE_BYTES)
        return parse_samples(data, bits, layout, source_name(path), column)
    if isinstance(samples, bytes | bytearray):
        return parse_samples(bytes(samples), bits, layout, name, column)
    if layout != "auto" or column:
        raise KeyauditError(
            "a layout or a column describes a file or bytes, not an array of samples."
        )
    return checked_samples(samples, bits, name)


def _rank(
    symbols: Symbols, values: Bytes, bits: int, truncate: bool, iid: bool
) -> tuple[RankedEstimate, ...]:
    sequences = [symbols]
    if symbols.alphabet > 2:
        stream = bitstring(values, bits)
        sequences.append(Symbols.of(stream[:STANDARD_SAMPLES] if truncate else stream))
    found = map(estimate_iid, sequences) if iid else estimate_all(sequences)
    estimates = (
        RankedEstimate(name, on_bits, bound.bits * (bits if on_bits else 1), bound.evidence)
        for on_bits, bounds in zip((False, True), found, strict=False)
        for name, bound in bounds.items()
    )
    return tuple(sorted(estimates, key=lambda estimate: estimate.min_entropy))


def _test_iid(datasets: dict[str, Symbols], seed: int) -> Iterator[tuple[str, IidResult]]:
    for name, symbols in datasets.items():
        if symbols.alphabet > 1:
            yield name, (test := check_iid(symbols, seed))
            if test.failures:
                return
