"""Redraws check.svg, the picture at the top of the README."""

import io
import re
from pathlib import Path

from rich.console import Console

from keyaudit import Policy
from keyaudit.policy.check_report import check_report
from keyaudit.render.text import draw

SECRET = "Summer2027!"

console = Console(file=io.StringIO(), record=True, width=100, force_terminal=True)
draw(check_report(SECRET, Policy.preset("classic"), show=True), console)
svg = console.export_svg(title=f"keyaudit check '{SECRET}' --policy classic")
offline = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
Path(__file__).with_name("check.svg").write_text(offline, "utf-8")
