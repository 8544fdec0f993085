"""What to tell someone who lacks an optional dependency."""

import re
import sys


def needs_extra(extra: str) -> str:
    """Names the extra's own packages, as no package index has keyaudit, and this very Python."""
    from importlib.metadata import distribution

    installed = distribution("keyaudit")
    marked = (line.partition(";") for line in installed.requires or ())
    packages = [package for package, _, marker in marked if f'"{extra}"' in marker]
    # uv's environments have no pip.
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        command = ["uv", "pip", "install", "--python", sys.executable, *packages]
    else:
        command = [sys.executable, "-m", "pip", "install", *packages]
    return f"needs the extra keyaudit[{extra}]. Install it with: {' '.join(map(_quoted, command))}"


def _quoted(word: str) -> str:
    """Double quotes are the ones that every shell knows."""
    return word if re.fullmatch(r"[\w./\\:-]+", word) else f'"{word}"'
