"""The findings that an assessment can raise."""

from collections.abc import Iterator

from keyaudit.findings import Finding, Rule, Severity
from keyaudit.noise.conditioning import FULL_ENTROPY_MARGIN
from keyaudit.noise.restart import RestartResult
from keyaudit.noise.result import SourceAssessment
from keyaudit.noise.sequence import STANDARD_SAMPLES, Bytes

MIN_PADDED_SAMPLES = 1000

NO_ENTROPY = Rule(
    id="source-no-entropy",
    severity=Severity.ERROR,
    why="No number of such samples makes a seed that is hard to guess.",
    fix="Check that the source runs, and that the capture reads a fresh value each time.",
)
LOW_ENTROPY = Rule(
    id="source-low-entropy",
    severity=Severity.ERROR,
    why="A seed sized for the required rate holds less entropy than its design assumes.",
    fix="Remove the cause that the lowest estimator shows, or credit each sample with less.",
)
SHORT_SAMPLE = Rule(
    id="source-short-sample",
    severity=Severity.WARNING,
    why="A short capture misses slow drift and rare stalls, and some estimators cannot run on it.",
    fix="Capture at least 1,000,000 consecutive samples.",
)
PADDED_SAMPLES = Rule(
    id="source-padded-samples",
    severity=Severity.WARNING,
    why="Samples saved as 16-bit or wider integers look like this, and the padding is scored.",
    fix="Save one sample a byte, for example with samples.astype('uint8').tofile(path).",
)
LOOKS_IDEAL = Rule(
    id="source-looks-ideal",
    severity=Severity.NOTE,
    why="Raw noise is rarely this even, while a hashed counter always is and holds no entropy.",
    fix="Capture before any hash or whitening. Audit tokens and keys with 'keyaudit keys'.",
)
NOT_IID = Rule(
    id="source-not-iid",
    severity=Severity.ERROR,
    why="The IID track overrates samples that depend on each other or drift, so it was not used.",
    fix="Drop the IID claim and use the non-IID figure given here.",
)
IID_UNDECIDED = Rule(
    id="source-iid-undecided",
    severity=Severity.WARNING,
    why="IID samples can fail this test when there are so few, so it shows nothing either way.",
    fix="Capture at least 1,000,000 samples. Until then, use the non-IID figure given here.",
)
RESTART_FAILED = Rule(
    id="source-restart-failed",
    severity=Severity.ERROR,
    why="Someone who watches other restarts can predict this one, so no entropy is awarded.",
    fix="Find what repeats after power-up. Discard samples until the source has settled.",
)
UNDERFED_CONDITIONER = Rule(
    id="source-underfed-conditioner",
    severity=Severity.WARNING,
    why="A conditioner makes its output look perfect, but cannot add entropy.",
    fix="Feed it more samples for each output, or credit the output with only what it holds.",
)


def review(result: SourceAssessment, values: Bytes, required: float | None) -> Iterator[Finding]:
    if result.distinct == 1:
        yield NO_ENTROPY.finding("every sample has the same value")
    elif not result.initial_entropy:
        yield NO_ENTROPY.finding("an estimator cannot rule out that every sample is predictable")
    if required is not None and result.min_entropy < required:
        yield LOW_ENTROPY.finding(
            f"{result.min_entropy:.6f} bits a sample is under the required {required:g}"
        )
    for dataset, test in result.iid.items():
        if test.failures:
            yield NOT_IID.finding(f"the {dataset} fail {', '.join(test.failures)}")
        elif test.undecided:
            yield IID_UNDECIDED.finding(f"too few {dataset} for {', '.join(test.undecided)}")
    if result.restart and not result.restart.passed:
        yield RESTART_FAILED.finding(_restart_fault(result.restart))
    if (block := result.conditioning) and not block.full_entropy:
        needed = result.samples_for(block.output_bits + FULL_ENTROPY_MARGIN)
        yield UNDERFED_CONDITIONER.finding(
            f"{block.function} gets {block.block:,} samples, and full entropy takes {needed:,}"
        )
    if result.short_of_standard:
        yield SHORT_SAMPLE.finding(
            f"{result.samples:,} samples is short of the standard's {STANDARD_SAMPLES:,}"
        )
    if _is_padded(values):
        yield PADDED_SAMPLES.finding("every second sample is zero")
    if result.looks_ideal:
        yield LOOKS_IDEAL.finding("the samples score as perfect random data does")


def _restart_fault(restart: RestartResult) -> str:
    if not restart.counts_are_sane:
        return (
            f"one value occurs {restart.highest_count:,} times in a row or column of 1,000, "
            f"where at most {restart.cutoff:,} is expected"
        )
    lowest = min(restart.by_rows, restart.by_columns)
    return f"the restarts hold {lowest:.4f} bits a sample, under half of {restart.claimed:.4f}"


def _is_padded(values: Bytes) -> bool:
    return len(values) >= MIN_PADDED_SAMPLES and values[::2].any() != values[1::2].any()
