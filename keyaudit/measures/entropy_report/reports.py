"""Each kind of input, and the sections that its report has."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from keyaudit.findings import KeyauditError, Report
from keyaudit.inputs.text import open_binary, source_name
from keyaudit.measures.entropy_report.distributions import entropies, guessing
from keyaudit.measures.entropy_report.samples import SequenceCounts, offsets, sample, sequence
from keyaudit.measures.entropy_report.section import Section
from keyaudit.measures.entropy_report.streams import profile_bytes
from keyaudit.measures.guessing.distribution import Distribution
from keyaudit.measures.information.bias import Support
from keyaudit.measures.information.of_samples import compression_bound
from keyaudit.measures.information.symbols import encode
from keyaudit.measures.units import Base
from keyaudit.measures.weights import check_sum, checked_weights

COMPRESSED_BYTES = 1 << 18


def key_report(bits: int, bias: float = 0.5, unit: Base = "bits") -> Report:
    key = Distribution.biased_bits(bits, bias)
    subject = f"a key of {bits:,} bits, each 1 with probability {bias:.10g}"
    return _report(subject, entropies(key, unit), guessing(key))


def probabilities_report(probabilities: Sequence[float], unit: Base = "bits") -> Report:
    check_sum(checked_weights(probabilities, "probabilities")[1], "the probabilities")
    listed = Distribution.from_counts(probabilities)
    subject = f"{len(probabilities):,} probabilities"
    return _report(subject, entropies(listed, unit), guessing(listed))


def counts_report(
    counts: Sequence[float], outcomes: Sequence[float], subject: str, unit: Base = "bits"
) -> Report:
    """`outcomes[i]` outcomes were each seen `counts[i]` times."""
    seen, sizes = np.array(counts, np.float64), np.array(outcomes, np.float64)
    observed = Distribution.from_counts(seen, sizes)
    sections = [entropies(observed, unit), guessing(observed)]
    # Fractions are no sample, and nor are numbers too vast to have been counted.
    if not (seen % 1).any() and max(seen.max(), sizes.max()) < 2**64:
        support = Support(
            int(seen @ sizes), int(sizes[seen > 0].sum()), int(sizes[seen == 1].sum())
        )
        sections.append(sample(support, observed.shannon_bits, unit))
    return _report(subject, *sections)


def text_report(text: str, unit: Base = "bits") -> Report:
    symbols = encode(text)
    counts = symbols.counts()
    observed = Distribution.from_counts(counts)
    tally = SequenceCounts(
        symbol="character",
        alphabet=len(counts),
        singles=counts,
        pairs=symbols.runs(2).counts(),
        firsts=symbols[:-1].counts(),
        compressed_bits=compression_bound(text),
        compressed_symbols=len(text),
    )
    return _report(
        f"a text of {len(text):,} character{'s' * (len(text) != 1)}",
        entropies(observed, unit, per="character"),
        guessing(observed, per="character"),
        sequence(tally, unit),
    )


def file_report(
    path: str | Path, unit: Base = "bits", advance: Callable[[float], None] | None = None
) -> Report:
    with open_binary(path) as file, ThreadPoolExecutor(1) as pool:
        if not (head := file.read(COMPRESSED_BYTES)):
            raise KeyauditError(f"{source_name(path)} is empty.")
        # Compressing the head takes as long as counting 50 MB, so they run side by side.
        compressed = pool.submit(compression_bound, head)
        profile = profile_bytes(head, file, advance)
    counts = profile.windows.sum(axis=0)
    size = int(counts.sum())
    observed = Distribution.from_counts(counts)
    tally = SequenceCounts(
        symbol="byte",
        alphabet=256,
        singles=counts,
        pairs=profile.pairs.ravel(),
        firsts=profile.pairs.sum(axis=1),
        compressed_bits=compressed.result(),
        compressed_symbols=len(head),
    )
    return _report(
        f"{source_name(path)} ({size:,} byte{'s' * (size != 1)})",
        entropies(observed, unit, per="byte"),
        offsets(profile.windows, unit),
        guessing(observed, per="byte"),
        sequence(tally, unit),
    )


def _report(subject: str, *sections: Section) -> Report:
    result = {name: figure for section in sections for name, figure in section.figures.items()}
    body = tuple(block for section in sections for block in section.blocks)
    return Report("entropy", f"Entropy of {subject}", result, body)
