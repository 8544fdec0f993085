"""Lessons as text: straight through as a report, or a question at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from rich.console import Console

from keyaudit.blocks import Block, Bullets, Facts, Heading, Paragraph, Table, Verdict
from keyaudit.findings import Report
from keyaudit.learn.course import COURSE, Topic
from keyaudit.learn.lesson import Lesson, Question, Step
from keyaudit.render.text import MAX_WIDTH, draw_blocks

QUIT = ("q", "quit")


def contents() -> Report:
    rows = tuple((str(t.number), t.name, t.title, str(t.minutes)) for t in COURSE)
    ways = (
        (f"keyaudit learn {COURSE[0].name}", "one lesson, by name or number"),
        ("keyaudit learn all", "the whole course"),
        ("keyaudit learn --serve", "in the browser, with a live meter"),
        ("keyaudit learn -f html -o handout.html", "to print"),
    )
    return Report(
        "learn",
        f"How secrets are guessed, in {sum(topic.minutes for topic in COURSE)} minutes",
        {"lessons": [_about(topic) for topic in COURSE]},
        (Table(("", "name", "lesson", "minutes"), rows, (0, 3)), Facts(ways)),
    )


def transcript(topics: Sequence[Topic]) -> Report:
    """Each question with its answer right after it."""
    blocks: list[Block] = []
    results = []
    for topic in topics:
        lesson = topic.lesson()
        blocks.append(_banner(topic))
        for step in lesson.steps:
            blocks += [*_posed(step), *_revealed(step, None)]
        blocks += _closing(lesson)
        questions = [asdict(step.question) for step in lesson.steps]
        results.append({**_about(topic), "questions": questions, "at_work": lesson.at_work})
    return Report("learn", "How secrets are guessed", {"lessons": results}, tuple(blocks))


def teach(topics: Sequence[Topic]) -> None:
    """Wait for each prediction before showing what happens."""
    console = Console(highlight=False)
    console.width = min(console.width, MAX_WIDTH)
    marks = []
    try:
        for topic in topics:
            lesson = topic.lesson()
            draw_blocks((_banner(topic),), console)
            for step in lesson.steps:
                draw_blocks(tuple(_posed(step)), console)
                if guess := _predict(step.question):
                    marks.append(guess == step.question.answer)
                draw_blocks(tuple(_revealed(step, guess)), console)
                _ask("Enter to go on, q to quit: ")
            draw_blocks(tuple(_closing(lesson)), console)
            if topic is not topics[-1]:
                _ask("Enter for the next lesson, q to quit: ")
    except EOFError:
        return
    ending = [f"You predicted {sum(marks)} of {len(marks)}."] if marks else []
    if topics[-1] is not COURSE[-1]:
        ending.append(f"Next: keyaudit learn {COURSE[topics[-1].number].name}")
    draw_blocks((Paragraph(" ".join(ending), "muted"),), console)


def _about(topic: Topic) -> dict[str, object]:
    return {"name": topic.name, "title": topic.title, "minutes": topic.minutes}


def _banner(topic: Topic) -> Verdict:
    return Verdict(f"LESSON {topic.number}", topic.title, "plain")


def _posed(step: Step) -> Iterator[Block]:
    yield Heading(step.title)
    yield from step.setup
    yield Verdict("PREDICT", step.question.prompt, "warn")
    yield Facts(tuple((f"({letter})", text) for letter, text in step.question.choices.items()))


def _revealed(step: Step, guess: str | None) -> Iterator[Block]:
    if guess is None:
        yield Verdict("ANSWER", step.question.solution, "good")
    elif guess == step.question.answer:
        yield Verdict("RIGHT", step.question.solution, "good")
    else:
        yield Verdict("NOT QUITE", f"It is {step.question.solution}", "bad")
    yield from step.reveal


def _closing(lesson: Lesson) -> Iterator[Block]:
    yield from (Heading("Think it over"), Paragraph(lesson.discuss))
    yield from (Heading("At work"), Bullets(lesson.at_work))


def _predict(question: Question) -> str | None:
    prompt = f"Type {', '.join(question.choices)}, or just Enter for the answer: "
    while (reply := _ask(prompt).strip("().")) and reply not in question.choices:
        pass
    return reply or None


def _ask(prompt: str) -> str:
    print()
    reply = input(prompt).strip().lower()
    if reply in QUIT:
        raise EOFError
    return reply
