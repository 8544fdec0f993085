"""An assessment as a report."""

from collections.abc import Iterator
from dataclasses import asdict

from keyaudit.blocks import Bar, Bars, Block, Cell, Facts, Heading, Paragraph, Table, Tone, Verdict
from keyaudit.findings import Report
from keyaudit.noise.conditioning import FULL_ENTROPY_MARGIN, Conditioning
from keyaudit.noise.iid import IidResult
from keyaudit.noise.restart import RestartResult
from keyaudit.noise.result import RankedEstimate, SourceAssessment

SEED_BITS = 256

# Each estimator's name, and what it has seen when it scores low.
ESTIMATORS = {
    "most_common_value": ("most common value", "bias toward one value"),
    "collision": ("collision", "biased or sticky bits"),
    "markov": ("Markov", "bits that are biased or follow from the last"),
    "compression": ("compression", "six-bit blocks that recur too soon"),
    "t_tuple": ("t-tuple", "a sequence that is too frequent"),
    "lrs": ("longest repeat", "repeated stretches, as after a stall or a replay"),
    "multi_mcw": ("recent mode", "a favourite value, which may drift"),
    "lag": ("lag", "periodic behaviour, as from a clock or hum"),
    "multi_mmc": ("Markov predictor", "values that follow from the last few"),
    "lz78y": ("LZ78Y predictor", "sequences that tend to continue the same way"),
}
LIMITS = (
    "This is an estimate, not a certification, and it holds only for raw noise. Hashed, encrypted "
    "or whitened output and tokens always look perfect here, however guessable they are: audit "
    "those with 'keyaudit keys'."
)


def source_report(result: SourceAssessment, name: str) -> Report:
    title = f"SP 800-90B assessment of {name}"
    return Report("source", title, _figures(result), tuple(_blocks(result)), result.findings)


def _figures(result: SourceAssessment) -> dict[str, object]:
    restart, conditioning = result.restart, result.conditioning
    return {
        "min_entropy": result.min_entropy,
        "initial_entropy": result.initial_entropy,
        "shannon_entropy": result.shannon_entropy,
        "samples": result.samples,
        "bits": result.bits,
        "distinct": result.distinct,
        "short_of_standard": result.short_of_standard,
        "track": result.track,
        "h_original": min(result.original.values()),
        "h_bitstring": min(result.bitstring.values(), default=None),
        "estimators": result.estimators,
        "ranking": [asdict(estimate) for estimate in result.ranking],
        "samples_for_256_bits": result.samples_for(SEED_BITS),
        "iid": {name: asdict(t) | {"passed": t.passed} for name, t in result.iid.items()} or None,
        "restart": restart and asdict(restart) | {"passed": restart.passed},
        "conditioning": conditioning
        and asdict(conditioning) | {"full_entropy": conditioning.full_entropy},
        "limits": LIMITS,
    }


def _blocks(result: SourceAssessment) -> Iterator[Block]:
    tone: Tone = "bad" if not result.passed else "warn" if result.short_of_standard else "good"
    summary = f"{result.min_entropy:.4f} bits of min-entropy in each {result.bits}-bit sample"
    if result.short_of_standard:
        summary += ", from a capture short of the standard"
    yield Verdict("ESTIMATE", summary, tone)
    yield _overview(result)
    yield Heading("Estimators, in bits a sample (the lowest counts)")
    lowest, *others = result.ranking
    yield Bars((_bar(lowest, "warn"), *(_bar(other, "plain") for other in others)), result.bits)
    yield Paragraph(_diagnosis(result))
    for dataset, test in result.iid.items():
        yield Heading(f"IID tests on the {dataset}")
        yield from _iid_tests(test)
    if result.restart:
        yield Heading("Restart test")
        yield _restart_facts(result.restart)
    if result.conditioning:
        yield Heading(f"Conditioning with {result.conditioning.function}")
        yield _conditioning_facts(result.conditioning)
    yield Paragraph(LIMITS, "muted")


def _overview(result: SourceAssessment) -> Facts:
    seed = "no number of samples is enough"
    if result.min_entropy:
        seed = (
            f"{result.samples_for(SEED_BITS):,} samples, or "
            f"{result.samples_for(SEED_BITS + FULL_ENTROPY_MARGIN):,} to hash into full entropy"
        )
    return Facts(
        (
            ("samples", f"{result.samples:,}, using {result.distinct} of {2**result.bits} values"),
            ("track", "IID" if result.track == "iid" else "non-IID"),
            ("min-entropy", f"{result.min_entropy:.4f} bits, against an attacker's best guess"),
            (
                "Shannon entropy",
                f"{result.shannon_entropy:.4f} bits, an average that ignores order: "
                "never size a seed by it",
            ),
            (f"a {SEED_BITS}-bit seed", seed),
        )
    )


def _label(estimate: RankedEstimate) -> str:
    return ESTIMATORS[estimate.estimator][0] + (" (bit string)" if estimate.on_bitstring else "")


def _bar(estimate: RankedEstimate, tone: Tone) -> Bar:
    return Bar(_label(estimate), estimate.min_entropy, f"{estimate.min_entropy:.4f}", tone=tone)


def _diagnosis(result: SourceAssessment) -> str:
    lowest = result.ranking[0]
    flaw, evidence = ESTIMATORS[lowest.estimator][1], f"{lowest.evidence.capitalize()}."
    if result.looks_ideal:
        why = f"{evidence} Perfect random data scores about as low, because of the safety margins."
    elif result.short_of_standard:
        why = f"It looks for {flaw}. {evidence} A short capture also widens the safety margin."
    else:
        why = f"It detects {flaw}. {evidence}"
    return f"The lowest is {_label(lowest)}. {why}"


def _iid_tests(test: IidResult) -> Iterator[Block]:
    def verdict(name: str) -> Cell:
        if name in test.undecided:
            return Cell("undecided", "warn")
        return Cell("fail", "bad") if name in test.failures else Cell("pass", "good")

    chances = {name: f"p = {p:.2g}" for name, p in test.p_values.items()}
    ranks = {
        name: f"{rank.below:,} / {rank.equal:,} / {rank.above:,}"
        for name, rank in test.rankings.items()
        if rank.passed is not None
    }
    rows = (
        (name.replace("_", " "), seen, verdict(name)) for name, seen in (chances | ranks).items()
    )
    yield Table(("test", "evidence", "verdict"), tuple(rows), numeric=(1,))
    if ranks:
        yield Paragraph("The counts are of shuffles below, equal to and above the data.", "muted")


def _restart_facts(restart: RestartResult) -> Facts:
    return Facts(
        (
            ("result", "pass" if restart.passed else "fail"),
            (
                "commonest value",
                f"{restart.highest_count:,} times in 1,000 (limit {restart.cutoff:,})",
            ),
            ("before restarts", f"{restart.claimed:.4f} bits a sample"),
            ("within each restart", f"{restart.by_rows:.4f} bits a sample"),
            ("across restarts", f"{restart.by_columns:.4f} bits a sample"),
        )
    )


def _conditioning_facts(block: Conditioning) -> Facts:
    return Facts(
        (
            ("in", f"{block.block:,} samples, holding {block.input_entropy:,.2f} bits"),
            ("out", f"{block.output_bits} bits, holding {block.output_entropy:.4f} bits"),
            ("full entropy", "yes" if block.full_entropy else "no"),
        )
    )
