"""Streams secrets from their files, through every core, into one report."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unicodedata import normalize

from keyaudit.audit.rating import Rated, rate
from keyaudit.audit.tally import Tally
from keyaudit.breaches import Corpus
from keyaudit.estimator import MAX_LENGTH
from keyaudit.estimator.context import context_words
from keyaudit.findings import KeyauditError, Report
from keyaudit.inputs.secrets.reader import Reader
from keyaudit.inputs.secrets.records import Batch, Format
from keyaudit.inputs.text import source_name
from keyaudit.inputs.walk import Walk
from keyaudit.policy import Policy

PathLike = str | os.PathLike[str]


def audit_paths(
    paths: PathLike | Iterable[PathLike],
    *,
    policy: Policy | PathLike | None = None,
    min_bits: float | None = None,
    context: Iterable[str] = (),
    breaches: Corpus | None = None,
    read_as: str | None = None,
    column: str | None = None,
    exclude: Iterable[str] = (),
    master_password: str | Callable[[str], str | None] | None = None,
    key_file: PathLike | None = None,
    limit: int | None = None,
    show: bool = False,
    on_read: Callable[[int], None] = lambda size: None,
) -> Report:
    """Audit vault exports, password lists, configuration files and folders of them.

    A file that cannot be read is named in `unreadable`, and the report does not pass. If no file
    gives a secret, this raises `KeyauditError`. `master_password` opens `.kdbx` files, and may be
    a function of the file's path. `on_read` is told of each run of bytes that is read.
    """
    if not isinstance(policy, Policy):
        policy = Policy() if policy is None else Policy.resolve(policy)
    if min_bits is not None:
        policy = policy.with_floor(min_bits)
    if limit is not None and limit < 1:
        raise KeyauditError("the limit of findings should be 1 or more.")
    if read_as is not None and read_as not in list(Format):
        raise KeyauditError(f"a file can be read as {', '.join(Format)}.")
    reader = Reader(
        Format(read_as) if read_as else None,
        column,
        Walk([exclude] if isinstance(exclude, str) else list(exclude)),
        master_password if callable(master_password) else lambda path: master_password,
        Path(key_file) if key_file else None,
        on_read,
    )
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    words = context_words(context)
    tally = Tally(words, policy, breaches, limit, show)
    batches = reader.read(paths)
    for rated in _on_all_cores(partial(rate, context=words, policy=policy), _ratable(batches)):
        tally.add(rated)
    return tally.report(_title(paths), reader)


def _title(paths: list[PathLike]) -> str:
    """One path is known to exist if there is a report. Of several, any may be a stray password."""
    if len(paths) == 1:
        return f"Audit of {source_name(os.fspath(paths[0]))}"
    return f"Audit of {len(paths):,} paths"


def _ratable(batches: Iterable[Batch]) -> Iterator[Batch]:
    for batch in batches:
        # The estimator's normal form can make three characters of one.
        if 3 * max(map(len, batch.secrets), default=0) > MAX_LENGTH:
            fits = [max(len(s), len(normalize("NFC", s))) <= MAX_LENGTH for s in batch.secrets]
            for line in (line for line, fit in zip(batch.lines, fits, strict=True) if not fit):
                batch.source.reject(line, f"has a secret of over {MAX_LENGTH:,} characters")
            batch = batch.select([row for row, fit in enumerate(fits) if fit])
        if batch.secrets:
            yield batch


def _on_all_cores(work: Callable[[Batch], Rated], batches: Iterable[Batch]) -> Iterator[Rated]:
    """In order, and reading only a little ahead. The estimator releases the GIL."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = cores or 1
    running: deque[Future[Rated]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for batch in batches:
            running.append(pool.submit(work, batch))
            if len(running) > workers + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
