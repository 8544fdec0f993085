"""Each column's information gain about a target, beside what luck would give it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from keyaudit.measures.gain.binning import best_cuts, even_cuts, in_ranges
from keyaudit.measures.gain.chance import Evidence, gain_bits, weigh
from keyaudit.measures.gain.columns import Column
from keyaudit.measures.information.shannon import shannon_bits
from keyaudit.measures.information.symbols import Integers, Symbols

FALSE_ALARM = 0.01  # For a whole table, however many columns it has.

Outcome = Literal["predicts", "chance", "identifier", "constant"]


@dataclass(frozen=True, slots=True, eq=False)
class Split:
    """How one column divides some rows, and what that tells about the target."""

    column: Column = field(repr=False)
    groups: Symbols = field(repr=False)
    cuts: Integers | None = field(repr=False)
    evidence: Evidence
    outcome: Outcome

    @property
    def gain(self) -> float:
        """An identifier fits these rows perfectly, and tells nothing about the next."""
        return 0.0 if self.outcome == "identifier" else self.evidence.gain

    @property
    def ratio(self) -> float:
        spread = shannon_bits(self.groups.counts())
        return min(1.0, self.gain / spread) if spread else 0.0


def rank_splits(columns: Sequence[Column], target: Symbols) -> list[Split]:
    """Real findings first, then by gain beyond chance, with identifiers and constants last."""
    splits = [_split(column, target, FALSE_ALARM / len(columns)) for column in columns]
    tiers = {"predicts": 0, "chance": 1, "identifier": 2, "constant": 3}
    return sorted(
        splits, key=lambda s: (tiers[s.outcome], -round(s.evidence.excess, 9), s.column.name)
    )


def _split(column: Column, target: Symbols, false_alarm: float) -> Split:
    values = column.symbols
    if len(values.counts()) == 1:
        return Split(column, values, None, Evidence(0.0, 0.0, 1.0, False), "constant")
    if column.looks_like_id:
        gain = gain_bits(values, target)
        return Split(column, values, None, Evidence(gain, gain, 1.0, False), "identifier")
    if column.discrete:
        return _tested(column, None, target, false_alarm)
    choices = [even_cuts(values), None] if column.repeats else [even_cuts(values)]
    splits = [_tested(column, cuts, target, false_alarm / len(choices)) for cuts in choices]
    real = [split for split in splits if split.evidence.significant]
    if not real:
        return splits[0]
    # Cuts that are fitted to the target cannot be tested by it, so they only refine a finding.
    fitted = _tested(column, best_cuts(values, target), target, false_alarm)
    evidence = replace(fitted.evidence, p_value=real[0].evidence.p_value, significant=True)
    real.append(replace(fitted, evidence=evidence, outcome="predicts"))
    return max(real, key=lambda split: split.evidence.gain - 2 * split.evidence.chance)


def _tested(column: Column, cuts: Integers | None, target: Symbols, false_alarm: float) -> Split:
    groups = column.symbols if cuts is None else in_ranges(column.symbols, cuts)
    evidence = weigh(groups, target, false_alarm)
    return Split(column, groups, cuts, evidence, "predicts" if evidence.significant else "chance")
