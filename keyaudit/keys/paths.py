"""Audits files and folders: lists of generated keys, and key files."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path

from keyaudit.extras import needs_extra
from keyaudit.findings import KeyauditError
from keyaudit.inputs.text import STDIN, open_binary, read_bytes, source_name
from keyaudit.inputs.walk import TOOL_FOLDERS
from keyaudit.keys.keyfiles.recognise import holds_keys, named_as_key_file, starts_as_key
from keyaudit.keys.outcome import Outcome
from keyaudit.keys.report import DEFAULT_MIN_BITS, KeyReport, build_report, check_min_bits
from keyaudit.keys.samples.audit import audit_samples
from keyaudit.keys.samples.reader import Selection, read_tokens
from keyaudit.keys.samples.sample import Sample

PEEKED_BYTES = 4096


def audit_key_paths(
    paths: Iterable[str | os.PathLike[str]],
    min_bits: float = DEFAULT_MIN_BITS,
    *,
    column: str | None = None,
    record_size: int | None = None,
    exclude: Sequence[str] = (),
) -> KeyReport:
    """Audit files of any supported kind. In a folder, only key files are read."""
    check_min_bits(min_bits)
    search = _Search([glob.removeprefix("./").rstrip("/") for glob in exclude])
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    given = [os.fspath(path) for path in listed]
    for path in given:
        search.add(path)
    samples: list[Sample] = []
    key_files: dict[str, bytes] = {}
    unreadable = search.unreadable
    for path in search.files.values():
        try:
            data = read_bytes(path)
            if not (record_size or column) and (named_as_key_file(path) or holds_keys(data)):
                key_files[source_name(path)] = data
            else:
                samples.append(read_tokens(data, source_name(path), Selection(column, record_size)))
        except KeyauditError as error:
            unreadable.append(str(error))
    outcomes = [Outcome(unreadable=tuple(unreadable))]
    if key_files:
        outcome, symmetric = _audit_key_files(key_files, min_bits)
        outcomes.append(outcome)
        samples += symmetric
    if samples:
        outcomes.append(audit_samples(samples, min_bits))
    examined = source_name(given[0]) if len(given) == 1 else f"{len(given):,} paths"
    report = build_report(f"Keys in {examined}", outcomes, min_bits)
    if not report.result["keys"]:
        raise KeyauditError("\n".join(report.unreadable) or "found no keys to audit.")
    return replace(report, excluded=search.excluded, files=tuple(search.files.values()))


def _audit_key_files(files: dict[str, bytes], min_bits: float) -> tuple[Outcome, list[Sample]]:
    try:
        from keyaudit.keys.keyfiles.audit import audit_key_files
        from keyaudit.keys.keyfiles.reader import Contents, read_key_file
    except ImportError:
        cause = f"is a key file, which {needs_extra('keyfiles')}"
        return Outcome(unreadable=tuple(f"{source} {cause}" for source in files)), []
    contents = Contents()
    for source, data in files.items():
        read_key_file(data, source, contents)
    return audit_key_files(contents, min_bits), contents.symmetric


@dataclass(slots=True)
class _Search:
    globs: list[str]
    # By real path, because in a file that is read twice every key would seem repeated.
    files: dict[str, str] = field(default_factory=dict)
    unreadable: list[str] = field(default_factory=list)
    excluded: int = 0

    def add(self, top: str) -> None:
        if top == STDIN or not (top and Path(top).is_dir()):
            if top == STDIN or not self._excludes(Path(top)):
                self.files.setdefault(os.path.realpath(top), top)
            return
        for folder, subfolders, names in os.walk(top, onerror=self._refused):
            kept = sorted(set(subfolders) - TOOL_FOLDERS)
            subfolders[:] = [name for name in kept if not self._excludes(Path(folder, name), top)]
            for path in (Path(folder, name) for name in sorted(names)):
                if self._is_key_file(path) and not self._excludes(path, top):
                    self.files.setdefault(os.path.realpath(path), str(path))

    def _refused(self, error: OSError) -> None:
        self.unreadable.append(f"cannot read {error.filename}: {error.strerror}.")

    def _excludes(self, path: Path, top: str | None = None) -> bool:
        spellings = (path.as_posix(), path.name, path.relative_to(top).as_posix() if top else "")
        matched = any(fnmatchcase(text, glob) for glob in self.globs for text in spellings)
        self.excluded += matched
        return matched

    def _is_key_file(self, path: Path) -> bool:
        if not path.is_file() or named_as_key_file(path.name):
            return path.is_file()
        try:
            with open_binary(path) as file:
                return starts_as_key(file.read(PEEKED_BYTES), path.suffix.lower())
        except KeyauditError:
            return True  # It may be one, so reading it must fail aloud.
