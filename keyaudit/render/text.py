"""Reports for a terminal, or as plain text."""

import io
from typing import assert_never

from rich.cells import cell_len
from rich.console import Console, Group, JustifyMethod, RenderableType
from rich.table import Table as Grid
from rich.text import Text

from keyaudit import blocks
from keyaudit.findings import Finding, Report, Severity
from keyaudit.render.escape import printable
from keyaudit.render.sections import footer, group_by_rule

MAX_WIDTH = 100
GAP = 2  # Between columns.
LONGEST_WORD = 32  # A longer one, such as a path, may be folded.
SHORTEST_BAR = 8
PLACES_PER_RULE = 20
STYLES: dict[blocks.Tone, str] = {
    "plain": "",
    "muted": "dim",
    "good": "green",
    "warn": "yellow",
    "bad": "red",
}
SEVERITY_STYLES = {Severity.NOTE: "cyan", Severity.WARNING: "yellow", Severity.ERROR: "red"}


def render(report: Report) -> str:
    return _capture(report, Console(file=io.StringIO(), width=MAX_WIDTH, color_system=None))


def render_for_terminal(report: Report) -> str:
    """With the width, colours and characters that standard output can show."""
    return _capture(report, Console(highlight=False))


def _capture(report: Report, console: Console) -> str:
    with console.capture() as page:
        draw(report, console)
    return "".join(line.rstrip() + "\n" for line in page.get().splitlines())


def draw(report: Report, console: Console) -> None:
    console.width = min(console.width, MAX_WIDTH)
    console.print(_text(report.title, "bold"))
    draw_blocks(report.blocks, console)
    if report.findings:
        draw_blocks((blocks.Heading("Findings"),), console)
        for group in group_by_rule(report.findings):
            console.print(_finding_group(group))
    draw_blocks(tuple(footer(report)), console)


def draw_blocks(body: tuple[blocks.Block, ...], console: Console) -> None:
    previous = None
    for block in body:
        if not isinstance(previous, blocks.Heading):
            console.print()
        console.print(_block(block, console))
        previous = block


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style, overflow="fold")


def _block(block: blocks.Block, console: Console) -> RenderableType:
    match block:
        case blocks.Heading():
            return _text(block.text, "bold cyan")
        case blocks.Paragraph():
            return _text(block.text, STYLES[block.tone])
        case blocks.Verdict():
            label = _text(f" {block.label} ", f"bold reverse {STYLES[block.tone]}")
            return _pairs([(label, _text(block.text, "bold"))], gap=1)
        case blocks.Bullets():
            return _pairs([(Text("-", "dim"), _text(item)) for item in block.items], gap=1)
        case blocks.Facts():
            return _pairs([(_text(name, "dim"), _text(value)) for name, value in block.rows])
        case blocks.Table():
            return _table(block, console.width)
        case blocks.Bars():
            return _bars(block, console)
        case blocks.LineChart():
            from keyaudit.render.text_chart import line_chart

            return line_chart(block, console)
        case blocks.Tree():
            return _tree(block)
        case _:
            assert_never(block)


def _pairs(rows: list[tuple[Text, Text]], gap: int = GAP) -> Grid:
    grid = Grid.grid(padding=(0, gap, 0, 0))
    grid.add_column(overflow="fold")
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _table(table: blocks.Table, width: int) -> RenderableType:
    """Columns if they fit without breaking a word, or else a list of names and values a row."""
    names = [_text(name, "dim") for name in table.columns]
    rows = [[_cell(cell) for cell in row] for row in table.rows]
    columns = list(zip(names, *rows, strict=True))
    widths = [min(max(cell.cell_len for cell in column), width) for column in columns]
    least = [min(max(map(_longest_word, column)), LONGEST_WORD) for column in columns]
    room = width - GAP * (len(columns) - 1)
    if sum(least) > room:
        return _records(names, rows)
    for _ in range(sum(widths) - room):
        widths[max(range(len(widths)), key=lambda i: widths[i] - least[i])] -= 1
    grid = Grid(box=None, pad_edge=False, header_style="")
    for index, name in enumerate(names):
        side: JustifyMethod = "right" if index in table.numeric else "left"
        grid.add_column(name, justify=side, width=widths[index])
    for row in rows:
        grid.add_row(*row)
    return grid


def _records(names: list[Text], rows: list[list[Text]]) -> Grid:
    lines = []
    for row in rows:
        lines += [(name, cell) for name, cell in zip(names, row, strict=True) if cell]
        lines.append((Text(), Text()))
    return _pairs(lines[:-1])


def _cell(cell: str | blocks.Cell) -> Text:
    return _text(cell) if isinstance(cell, str) else _text(cell.text, STYLES[cell.tone])


def _longest_word(text: Text) -> int:
    return max(map(cell_len, text.plain.split()), default=0)


def _bars(chart: blocks.Bars, console: Console) -> RenderableType:
    rows = [(_text(b.label), _text(b.figure, "bold"), _text(b.note, "dim")) for b in chart.bars]
    labels, figures, notes = (max((r[i].cell_len for r in rows), default=0) for i in range(3))
    room = console.width - labels - figures - 4
    stacked = room < SHORTEST_BAR  # Each label then takes a line of its own.
    if stacked:
        room += labels + GAP
    show_notes = notes > 0 and room - notes >= 14
    length = min(40, max(1, room - (notes + 2 if show_notes else 0)))
    maximum = chart.maximum or max((bar.value for bar in chart.bars), default=0) or 1
    lines = []
    for bar, (label, figure, note) in zip(chart.bars, rows, strict=True):
        shape = _bar(min(bar.value / maximum, 1) * length, console.options.ascii_only)
        drawn = Text(shape.ljust(length), STYLES[bar.tone] or "blue")
        figure.align("right", figures)
        cells = [drawn, figure, *([note] if show_notes else [])]
        if stacked:
            lines.append(label)
        else:
            label.align("left", labels)
            cells.insert(0, label)
        lines.append(Text(" " * GAP).join(cells))
    if notes and not show_notes:
        key = "; ".join(f"{bar.label}: {bar.note}" for bar in chart.bars if bar.note)
        lines.append(_text(key, "dim"))
    return Group(*lines)


def _bar(cells: float, ascii_only: bool) -> str:
    if cells <= 0:
        return ""
    if ascii_only:
        return "#" * max(1, round(cells))
    whole, eighths = divmod(max(1, round(cells * 8)), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def _tree(node: blocks.Tree) -> RenderableType:
    from rich.tree import Tree

    def grow(node: blocks.Tree) -> Tree:
        tree = Tree(_text(node.label), guide_style="dim")
        tree.children = [grow(child) for child in node.children]
        return tree

    return grow(node)


def _finding_group(group: list[Finding]) -> Grid:
    first = group[0]
    severity = Text(f"{first.severity:7}", f"bold {SEVERITY_STYLES[first.severity]}")
    rows = [(severity, _text(first.rule, "bold"))]
    for finding in group[:PLACES_PER_RULE]:
        place = f"{finding.location}: " if finding.location else ""
        rows.append((Text(), _text(place + finding.message)))
    if len(group) > PLACES_PER_RULE:
        more = f"and {len(group) - PLACES_PER_RULE:,} more, which --format json lists"
        rows.append((Text(), Text(more, "dim")))
    rows.append((Text("why", "dim", justify="right"), _text(first.why, "dim")))
    rows.append((Text("fix", "dim", justify="right"), _text(first.fix)))
    return _pairs(rows)
