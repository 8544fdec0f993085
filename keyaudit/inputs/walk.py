"""The files below a folder, and an account of those that were left out."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path, PurePath

TOOL_FOLDER = "a tool's folder"
TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".terraform", ".tox"}
    | {
        ".gradle",
        ".hypothesis",
        ".venv",
        "__MACOSX",
        "__pycache__",
        "node_modules",
        "site-packages",
    }
)


def is_tool_folder(name: str) -> bool:
    return name in TOOL_FOLDERS or name.endswith((".dist-info", ".egg-info"))


@dataclass(eq=False)
class Walk:
    exclude: Sequence[str] = ()  # Globs, for a path or for a name.

    excluded: int = field(default=0, init=False)
    passed_over: dict[str, str] = field(default_factory=dict, init=False)  # Path -> reason.
    problems: list[str] = field(default_factory=list, init=False)

    def files(self, top: str) -> Iterator[Path]:
        """Regular files, in name order."""
        for folder, subfolders, names in os.walk(top, onerror=self._refused):
            subfolders[:] = [s for s in sorted(subfolders) if self._wants(Path(folder, s), top)]
            paths = (Path(folder, name) for name in sorted(names))
            yield from (path for path in paths if self._wants(path, top))

    def excludes(self, *spellings: PurePath) -> bool:
        """Whether a glob covers any spelling of one path, which is then counted."""
        texts = [text for path in spellings for text in (path.as_posix(), path.name)]
        globs = (glob.removeprefix("./").rstrip("/") for glob in self.exclude)
        matched = any(fnmatchcase(text, glob) for glob in globs for text in texts)
        self.excluded += matched
        return matched

    def _wants(self, path: Path, top: str) -> bool:
        if self.exclude and self.excludes(path, path.relative_to(top)):
            return False
        if reason := _why_not(path):
            self.passed_over[str(path)] = reason
        return not reason

    def _refused(self, error: OSError) -> None:
        self.problems.append(f"cannot read {error.filename}: {error.strerror}.")


def _why_not(path: Path) -> str | None:
    if not path.is_dir():
        return None if path.is_file() else "not a file"
    if path.is_symlink():
        return "a link to a folder"
    return TOOL_FOLDER if is_tool_folder(path.name) else None
