"""Line charts in a terminal."""

import threading
from itertools import cycle

import plotext
from rich.console import Console, Group
from rich.text import Text

from keyaudit.blocks import LineChart
from keyaudit.render.escape import printable

HEIGHT = 14
# Each line has its own symbol as well as colour, so that lines differ under NO_COLOR.
PENS = (("●", "*", "red"), ("·", ".", "cyan"), ("+", "+", "green"), ("x", "x", "magenta"))
MORE_PENS = (("o", "o", "yellow"), ("=", "=", "blue"))
ASCII_FRAME = str.maketrans("─│┌┐└┘┤├┬┴┼", "-|+++++++++")
_figure_lock = threading.Lock()  # plotext has one figure for the whole process.


def line_chart(chart: LineChart, console: Console) -> Group:
    ascii_only = console.options.ascii_only
    pens = cycle((plain if ascii_only else fancy, ink) for fancy, plain, ink in PENS + MORE_PENS)
    lines = list(zip(chart.series, pens, strict=False))
    with _figure_lock:
        figure = plotext.figure
        figure.clear()
        plotext.terminal.limit(False, False)
        figure.theme("colorless")
        figure.plot_size(max(24, min(console.width, 84)), HEIGHT)
        for series, (symbol, ink) in reversed(lines):  # The first line is drawn on top.
            marker = plotext.marker(symbol, plotext.pixel(ink))
            signal = figure.signal(list(series.x), list(series.y), marker=marker)
            figure.draw(signal.lines())
        if chart.y_range:
            figure.ruler("y").lim(*chart.y_range)
        if chart.x_ticks:
            positions, labels = zip(*chart.x_ticks, strict=True)
            figure.ruler("x").ticks(list(positions), [printable(label) for label in labels])
        figure.label(printable(chart.x_label), "x")
        drawn = figure.build().string().rstrip("\n")
    legend = [Text(f"{symbol} ", ink) + Text(printable(s.label)) for s, (symbol, ink) in lines]
    return Group(
        Text(printable(chart.y_label), "dim"),
        Text.from_ansi(drawn.translate(ASCII_FRAME) if ascii_only else drawn, no_wrap=True),
        *(legend if len(legend) > 1 else ()),
    )
