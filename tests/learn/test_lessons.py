import re
import subprocess
import sys
from functools import cache
from html import unescape
from pathlib import Path

import pytest

from keyaudit import Report
from keyaudit.blocks import Bars, LineChart
from keyaudit.learn import COURSE, Question, find_topic
from keyaudit.learn.lessons import scores
from keyaudit.learn.lessons.tokens import run_trials
from keyaudit.learn.terminal import teach
from keyaudit.render import render

ROOT = Path(__file__).parents[2]
NAMES = [topic.name for topic in COURSE]


@cache
def lesson(name):
    return find_topic(name).lesson()


def words_of(name):
    blocks = tuple(block for step in lesson(name).steps for block in step.setup + step.reveal)
    return " ".join(render(Report("", "", {}, blocks)).split())


def test_the_course_fills_half_an_hour():
    assert [topic.number for topic in COURSE] == list(range(1, 10))
    assert sum(topic.minutes for topic in COURSE) == 30


@pytest.mark.parametrize("name", NAMES)
def test_each_lesson_has_a_chart_and_advice(name):
    shown = [block for step in lesson(name).steps for block in step.reveal]
    assert any(isinstance(block, Bars | LineChart) for block in shown)
    assert any("keyaudit" in advice for advice in lesson(name).at_work)


# The prose explains these answers, so it needs another look if a new model changes one.
@pytest.mark.parametrize(
    ("name", "answers"),
    [
        ("entropy", ["three heads in a row", r"0\.9 bits"]),
        ("scores", ["100", "two"]),
        ("attackers", ["1 in 20", "about 95%"]),
        ("keys", ["1 in 2", "pad A"]),
        ("text", [r"2\.5 bits", "order 0"]),
        ("leaks", ["which keys are smudged", "over twice as high"]),
        ("rules", ["halves", "90%"]),
        ("tokens", ["no real difference", "one"]),
        ("passphrases", ["[a-z]+(-[a-z]+){4}", "4"]),
    ],
)
def test_the_computed_answers_are_those_that_the_prose_explains(name, answers):
    for step, answer in zip(lesson(name).steps, answers, strict=True):
        assert re.fullmatch(answer, step.question.choices[step.question.answer])


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("entropy", ["0.88 bits", "fair die 2.58 3.5", "2.16 2.5 50%"]),
        (
            "scores",
            ["40.0 bits", "23.5 bits", "1.92 bits", "naive and charset formulas are fooled"],
        ),
        ("keys", ["65.0 126.0 0.0 1.0", "124.3 123.8 121.6 94.3", "50.05887%: 999,999 bits"]),
        ("leaks", ["3.29 bits", "1.93 bits", "2.02", "3.3 bits 10.0 left"]),
        ("rules", ["6,273,401,614,552,800", "3,025,989,069,143,040", "10^"]),
        ("passphrases", ["12.9 bits", "77.5 bits"]),
    ],
)
def test_the_classic_figures_come_out(name, figures):
    text = words_of(name)
    assert [figure for figure in figures if figure not in text] == []


def test_the_scrambled_password_has_the_same_characters():
    assert sorted(scores.SCRAMBLED) == sorted(scores.DRESSED_UP)


def test_more_context_leaves_less_surprise():
    bits = [bar.value for bar in lesson("text").steps[0].reveal[0].bars]
    assert bits == sorted(bits, reverse=True)


def test_only_the_weak_generator_is_predicted_and_each_run_is_new():
    (weak, sound), (again, _) = run_trials(), run_trials()
    assert weak.predicted == weak.actual != again.actual
    assert weak.actual not in weak.watched
    assert sound.predicted is None


def test_the_answer_follows_the_figures():
    choices = {"low": 1, "high": 10}
    assert [Question.nearest("", truth, choices).answer for truth in (2, 9)] == ["a", "b"]


def test_no_argument_lists_the_lessons(cli):
    assert all(name in cli("learn").out for name in NAMES)
    assert [each["name"] for each in cli("learn", "-f", "json").json["result"]["lessons"]] == NAMES


@pytest.mark.parametrize("name", ["keys", "KEYS", "4"])
def test_a_piped_lesson_runs_straight_through(cli, name):
    piped = cli("learn", name)
    assert (piped.code, piped.err) == (0, "")
    assert re.findall("PREDICT|ANSWER|At work", piped.out) == ["PREDICT", "ANSWER"] * 2 + [
        "At work"
    ]


@pytest.mark.parametrize("more", [(), ("--serve",), ("-f", "html")])
def test_an_unknown_lesson_lists_the_real_ones_and_is_not_repeated(cli, more):
    refused = cli("learn", "hunter2", *more)
    assert (refused.code, refused.out) == (2, "")
    assert ", ".join(NAMES) in refused.err
    assert "hunter2" not in refused.err


@pytest.mark.parametrize("options", [("--port", "1"), ("--serve", "-f", "html")])
def test_options_that_do_not_go_together_are_refused(cli, options):
    assert cli("learn", *options).code == 2


def taught(monkeypatch, capsys, replies):
    """What was on the screen before each reply, and at the end."""
    screens, replies = [], iter(replies)

    def reply(prompt):
        screens.append(capsys.readouterr().out)
        return next(replies)

    monkeypatch.setattr("builtins.input", reply)
    teach([find_topic("keys")])
    return [*screens, capsys.readouterr().out]


def test_the_answer_waits_for_a_prediction(monkeypatch, capsys):
    posed, retry, right, _, wrong, end = taught(monkeypatch, capsys, ["z", " D) ", "", "b", ""])
    assert "PREDICT" in posed
    assert "fixed key" not in posed + retry
    assert "RIGHT" in right
    assert "NOT QUITE" in wrong
    assert "You predicted 1 of 2. Next: keyaudit learn text" in end


def test_enter_skips_a_prediction_and_q_quits(monkeypatch, capsys):
    _, answer, end = taught(monkeypatch, capsys, ["", "q"])
    assert "ANSWER" in answer
    assert not end


def test_the_handout_is_self_contained_with_answers_at_the_end(cli, tmp_path):
    assert cli("learn", "--format", "html", "--output", "handout.html").code == 0
    page = (tmp_path / "handout.html").read_text("utf-8")
    assert not re.search(r"src=|href=.[^#]|url\(|@import|<script|://", page)
    questions, answers = map(unescape, page.split('id="answers"'))
    for step in (step for name in NAMES for step in lesson(name).steps):
        assert step.question.prompt in questions
        assert step.question.solution in answers
        assert step.question.solution not in questions


def test_a_handout_of_one_lesson(cli):
    page = cli("learn", "leaks", "-f", "html").out
    assert page.count("<fieldset") == len(lesson("leaks").steps)


def test_the_dice_win_the_contest():
    entries = ROOT / "examples/classroom/entries.txt"
    command = [sys.executable, entries.with_name("contest.py"), entries, "acme"]
    rows = subprocess.check_output(command, text=True).splitlines()[1:]
    assert rows[0].endswith("(the dice)")
    assert len(rows) == 1 + len(entries.read_text("utf-8").splitlines())
