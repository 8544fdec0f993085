"""What the page's live tools show, as blocks."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from keyaudit.blocks import Bars, Block, Facts, Paragraph, Verdict
from keyaudit.estimator import ATTACKERS, estimate
from keyaudit.estimator.explanation import explain
from keyaudit.estimator.grades import describe_time
from keyaudit.estimator.view import figure_bars, parts_table
from keyaudit.findings import KeyauditError
from keyaudit.learn.lesson import bits_bar
from keyaudit.learn.lessons.keys import flawed_key, key_figures
from keyaudit.measures import Distribution, guess_chart

MAX_TYPED = 256
METER_SCALE = 128  # A scale that followed the longest bar would never let that bar move.


@dataclass(frozen=True, slots=True)
class Slider:
    name: str
    label: str
    low: int
    high: int
    start: int
    unit: str

    def read(self, form: Mapping[str, str]) -> int:
        allowed = {str(value): value for value in range(self.low, self.high + 1)}
        if (text := form.get(self.name, "")) not in allowed:
            raise KeyauditError(f"{self.name} should be from {self.low} to {self.high}.")
        return allowed[text]


SLIDERS = (
    Slider("bits", "Key length", 8, 256, 128, " bits"),
    Slider("bias", "Chance that a bit is 1", 50, 99, 80, "%"),
    Slider("fixed", "Devices with one default key", 0, 99, 10, "%"),
)


def meter(form: Mapping[str, str]) -> Iterator[Block]:
    text = form.get("text", "")
    if len(text) > MAX_TYPED:
        raise KeyauditError(f"the meter takes at most {MAX_TYPED:,} characters.")
    rating = estimate(text)
    explanation = explain(rating)
    yield replace(figure_bars(rating), maximum=max(METER_SCALE, rating.naive_bits))
    if text:
        # The verdict stays in one place, above the table that grows as one types.
        yield Verdict(rating.grade.upper(), explanation.verdict, rating.grade.tone)
        yield parts_table(rating, None if "hide" in form else text)
        yield Paragraph(explanation.reason)
        bits = round(rating.guess_bits, 1)
        yield Facts(tuple((str(each), describe_time(each.seconds(bits))) for each in ATTACKERS))


def curve(form: Mapping[str, str]) -> Iterator[Block]:
    bits, bias, fixed = (slider.read(form) for slider in SLIDERS)
    key = flawed_key(bits, bias / 100, fixed / 100)
    curves = {"this generator": key.curve, "a perfect one": Distribution.uniform(bits).curve}
    yield guess_chart(curves, max_bits=bits)
    yield Bars(tuple(bits_bar(*figure) for figure in key_figures(key).items()), maximum=bits)


def predictor(form: Mapping[str, str]) -> Iterator[Block]:
    from keyaudit.learn.lessons.tokens import run_trials

    for trial in run_trials():
        yield from trial.blocks()


TOOLS = {"meter": meter, "curve": curve, "predictor": predictor}
