"""The report of `keyaudit gain`. Cells appear only in the tree, and only when asked for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from keyaudit import blocks
from keyaudit.blocks import Block, Bullets, Cell, Heading, Paragraph, Verdict
from keyaudit.findings import Finding, Location, Report, Rule, Severity
from keyaudit.inputs.text import source_name
from keyaudit.measures.gain.columns import Column
from keyaudit.measures.gain.dataset import read_dataset
from keyaudit.measures.gain.ranking import FALSE_ALARM, Split, rank_splits
from keyaudit.measures.gain.tree import FEW_ROWS, TreeGrower
from keyaudit.measures.information.bias import Support
from keyaudit.measures.information.shannon import shannon_bits

PREDICTS_TARGET = Rule(
    id="column-predicts-target",
    severity=Severity.WARNING,
    why="An attacker who knows this column needs fewer guesses at the target.",
    fix="If the target should be unpredictable, find how the column reaches it, and cut that link.",
)
OUTCOMES = {
    "predicts": Cell("predicts it", "bad"),
    "chance": Cell("could be chance", "muted"),
    "identifier": Cell("an ID: ignored", "muted"),
    "constant": Cell("never varies", "muted"),
}
UNSEEN = "A weaker link, or one that takes two columns, would go unseen."
LEGEND = (
    "Gain is in bits. Chance is the mean gain with the target shuffled. Ratio is gain for each bit "
    f"of the column's own entropy. Luck gives a finding in about {FALSE_ALARM:.0%} of tables."
)


def gain_report(
    path: str | Path,
    target: str,
    *,
    prefix: int | None = None,
    tree_depth: int = 0,
    show: bool = False,
    sheet: str | None = None,
) -> Report:
    """Rank a table's columns by what they give away about `target`, or its first characters."""
    source, data = source_name(path), read_dataset(path, target, prefix, sheet)
    goal, columns, notes = data.target, data.columns, list(data.notes)
    splits = rank_splits(columns, goal.symbols)
    bits = shannon_bits(goal.symbols.counts())
    notes += [f"{column.name}: {column.note}." for column in (goal, *columns) if column.note]
    if not (support := Support.of(goal.symbols.counts())).enough:
        notes.append(f"{goal.name}: {support.explain()}")
    findings = tuple(_finding(s, goal, bits, source) for s in splits if s.outcome == "predicts")
    result = {
        "target": goal.name,
        "rows": len(data.lines),
        "target_bits": bits,
        "gains": {split.column.name: split.gain for split in splits},
        "gain_ratios": {split.column.name: split.ratio for split in splits},
        "columns": [_figures(split) for split in splits],
        "notes": notes,
    }
    body = list(_ranking(splits, goal, bits))
    if notes:
        body += [Heading("Notes"), Bullets(tuple(notes))]
    if tree_depth:
        tree = TreeGrower(goal, data.lines, show).grow(splits, tree_depth)
        result["tree"] = asdict(tree)
        body += [Heading("Decision tree"), tree]
        if not show:
            body.append(Paragraph("Pass --show to see the cells' values.", "muted"))
    title = f"What predicts {goal.name} in {source} ({len(data.lines):,} rows)"
    return Report("gain", title, result, tuple(body), findings)


def _figures(split: Split) -> dict[str, object]:
    return {
        "name": split.column.name,
        "kind": split.column.kind,
        "outcome": split.outcome,
        "distinct": split.column.distinct,
        "missing": split.column.missing,
        "raw_gain_bits": split.evidence.gain,
        "chance_bits": split.evidence.chance,
        "excess_bits": split.evidence.excess,
        "gain_ratio": split.ratio,
        "p_value": split.evidence.p_value,
    }


def _finding(split: Split, goal: Column, bits: float, source: str) -> Finding:
    excess = split.evidence.excess
    digits = max(3, 1 - math.floor(math.log10(excess)))
    return PREDICTS_TARGET.finding(
        f"gives away {excess:.{digits}f} of the {bits:.3f} bits in {goal.name}, beyond chance",
        Location(source, name=split.column.name),
    )


def _ranking(splits: Sequence[Split], goal: Column, bits: float) -> Iterator[Block]:
    if (best := splits[0]).outcome == "predicts":
        share = f"{best.evidence.excess / bits:.1%} of the {bits:.3f} bits in {goal.name}"
        yield Verdict("PREDICTABLE", f"{best.column.name} gives away {share}.", "warn")
    elif bits == 0:
        yield Verdict("CONSTANT", f"{goal.name} is the same in every row.", "warn")
    else:
        few = len(goal.symbols) < FEW_ROWS
        unseen = "So few rows can prove little." if few else UNSEEN
        text = f"No column gives away more of the {bits:.3f} bits in {goal.name} than luck could."
        yield Verdict("NO LINK FOUND", f"{text} {unseen}", "plain" if few else "good")
    names = ("column", "read as", "gain", "chance", "ratio", "verdict")
    yield blocks.Table(names, tuple(map(_row, splits)), numeric=(2, 3, 4))
    yield Paragraph(LEGEND, "muted")


def _row(split: Split) -> tuple[str | Cell, ...]:
    column, evidence = split.column, split.evidence
    count, noun = (
        (column.distinct, "value") if split.cuts is None else (len(split.cuts) + 1, "range")
    )
    reading = f"{count:,} {noun}{'s' * (count != 1)}"
    if column.missing:
        reading += f", {column.missing:,} missing"
    figures = [f"{figure:.4f}" for figure in (evidence.gain, evidence.chance, split.ratio)]
    shown = ["-"] * 3 if split.outcome == "identifier" else figures
    return column.name, reading, *shown, OUTCOMES[split.outcome]
