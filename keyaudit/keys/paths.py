"""Audits files and folders: lists of generated keys, and key files."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from keyaudit.extras import needs_extra
from keyaudit.findings import KeyauditError
from keyaudit.inputs.text import STDIN, open_binary, read_bytes, source_name
from keyaudit.inputs.walk import Walk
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
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    given = [os.fspath(path) for path in listed]
    walk = Walk(exclude)
    files = _files(given, walk)
    samples: list[Sample] = []
    key_files: dict[str, bytes] = {}
    unreadable = walk.problems
    for path in files:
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
        outcomes.append(audit_samples(samples, min_bits, headed=bool(key_files)))
    examined = source_name(given[0]) if len(given) == 1 else f"{len(given):,} paths"
    report = build_report(f"Keys in {examined}", outcomes, min_bits)
    if not report.result["keys"]:
        raise KeyauditError("\n".join(report.unreadable) or "found no keys to audit.")
    return replace(report, excluded=walk.excluded, files=tuple(files))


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


def _files(paths: Sequence[str], walk: Walk) -> list[str]:
    """Each file once, because in a file that is read twice every key would seem repeated."""
    by_real_path: dict[str, str] = {}
    for top in paths:
        if top and top != STDIN and Path(top).is_dir():
            found = [str(path) for path in walk.files(top) if _is_key_file(path)]
        else:
            found = [top] if top == STDIN or not walk.excludes(Path(top)) else []
        for path in found:
            by_real_path.setdefault(os.path.realpath(path), path)
    return list(by_real_path.values())


def _is_key_file(path: Path) -> bool:
    if named_as_key_file(path.name):
        return True
    try:
        with open_binary(path) as file:
            return starts_as_key(file.read(PEEKED_BYTES), path.suffix.lower())
    except KeyauditError:
        return True  # It may be one, so reading it must fail aloud.
