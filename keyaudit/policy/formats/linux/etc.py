"""Finds a system's files in a copy of its /etc, and never on the machine that holds the copy."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from keyaudit.findings import KeyauditError
from keyaudit.policy.formats.document import Document

MOST_LINKS = 20


@dataclass
class Etc:
    root: Path | None  # Standard input has no folder.
    files: list[Path] = field(default_factory=list)

    @classmethod
    def around(cls, path: Path) -> "Etc":
        if not path.is_file():
            return cls(None)
        folder = path.absolute().parent
        if folder.name not in ("pam.d", "security"):
            return cls(path.parent)
        return cls(path.parent.parent if path.parent.name == folder.name else folder.parent)

    def locate(self, name: str) -> Path | None:
        """A path under /etc, or else its last part, for files gathered in one folder."""
        if self.root is None:
            return None
        within = PurePosixPath(name.removeprefix("/etc/").lstrip("/"))
        candidates = (self._follow(self.root / part) for part in (within, within.name))
        return next((path for path in candidates if path and path.exists()), None)

    def read(self, name: str) -> Document | None:
        return self._read(self.locate(name))

    def drop_ins(self, folder: Path | None) -> list[Document]:
        if folder is None or not folder.is_dir():
            return []
        try:  # A glob would take a folder that may not be read for an empty one.
            names = sorted(path.name for path in folder.iterdir())
        except OSError as error:
            raise KeyauditError(f"cannot read {folder}: {error.strerror}.") from None
        paths = (folder / name for name in names if name.endswith(".conf"))
        return list(filter(None, (self._read(self._follow(path)) for path in paths)))

    def _read(self, path: Path | None) -> Document | None:
        if path is None or not path.is_file():
            return None
        self.files.append(path)
        return Document.read(path)

    def _follow(self, path: Path) -> Path | None:
        """A copied link to /etc/authselect means the copy's, not this machine's."""
        for _ in range(MOST_LINKS):
            if self.root is None or not path.is_symlink():
                return path
            target = path.readlink()
            if not target.is_absolute():
                path = path.parent / target
            elif target.is_relative_to(self.root.resolve()):
                path = target
            elif target.is_relative_to("/etc"):
                path = self.root / target.relative_to("/etc")
            else:
                path = self.root.absolute().parent / target.relative_to(target.anchor)
        return None
