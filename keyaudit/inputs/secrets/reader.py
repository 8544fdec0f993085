"""Opens paths, folders and archives, and hands each file to the reader of its format."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import IO

from keyaudit.findings import KeyauditError
from keyaudit.inputs.limits import MAX_ARCHIVE_DEPTH, MAX_CONFIG_BYTES
from keyaudit.inputs.secrets import detect, folders, streams, tables
from keyaudit.inputs.secrets.lists import DESCRIPTIONS, read_list
from keyaudit.inputs.secrets.records import (
    Batch,
    Entry,
    Format,
    OpaqueError,
    Source,
    UnrecognisedError,
    batched,
)
from keyaudit.inputs.text import STDIN, decode, open_binary, read_whole, real_path, source_name
from keyaudit.inputs.walk import Walk

LIKE_A_PATH = re.compile(r"^[.~/]|^\w:\\|^[\w .-]+/[\w ./-]*$|\.[a-z1][a-z0-9]{1,3}$")


@dataclass(frozen=True, slots=True)
class _File:
    path: str
    named: bool  # By the user, rather than found in a folder or an archive.
    expansion: streams.Expansion
    format: Format | None
    depth: int = 0

    def may_be_passed_over(self, error: UnrecognisedError) -> bool:
        if self.named:
            return False
        may_hide_secrets = folders.named_as_store(folders.unpacked_name(self.path))
        return not (isinstance(error, OpaqueError) and may_hide_secrets)


@dataclass(eq=False, repr=False)
class Reader:
    """Reads secrets, and keeps an account of every file and row that gave none."""

    format: Format | None = None
    column: str | None = None
    walk: Walk = field(default_factory=Walk)
    master_password: Callable[[str], str | None] = lambda path: None
    key_file: Path | None = None
    on_read: Callable[[int], None] = lambda size: None

    sources: list[Source] = field(default_factory=list, init=False)
    _opened: set[Path] = field(default_factory=set, init=False)
    _env_files: list[Path] = field(default_factory=list, init=False)  # Named by Compose files.

    @property
    def problems(self) -> list[str]:
        """Why each folder, file or row that could not be read was not."""
        return [*self.walk.problems, *(p for source in self.sources for p in source.problems)]

    def read(self, paths: Iterable[str | os.PathLike[str]]) -> Iterator[Batch]:
        files = [f for n, top in enumerate(paths, 1) for f in self._files(os.fspath(top), n)]
        named = {real_path(path) for path, is_named in files if is_named}
        for path, is_named in files:
            if is_named or not named or real_path(path) not in named:
                yield from self._read_path(path, is_named, self.format)
        for env_file in self._env_files:
            if real_path(env_file) not in self._opened and not self.walk.excludes(env_file):
                self.walk.passed_over.pop(str(env_file), None)
                yield from self._read_path(str(env_file), True, Format.DOTENV)

    def _files(self, top: str, number: int) -> Iterator[tuple[str, bool]]:
        """Each file that an argument stands for, and whether it is the argument itself."""
        if top == STDIN:
            yield top, True
        elif not os.path.lexists(top) and not LIKE_A_PATH.search(top):
            # It may be a password, meant for `keyaudit check`.
            place = f"path {number}"
            self.sources.append(Source(place, problems=[f"{place} is no file or folder."]))
        elif Path(top).is_dir():
            for path in self.walk.files(top):
                if reason := folders.why_foreign(path.name):
                    self.walk.passed_over[str(path)] = reason
                else:
                    yield str(path), False
        elif not self.walk.excludes(PurePath(top)):
            yield top, True

    def _read_path(self, path: str, named: bool, format: Format | None) -> Iterator[Batch]:
        identity = Path(path) if path == STDIN else real_path(path)
        if identity in self._opened:
            return  # Read twice, every secret in it would seem reused.
        self._opened.add(identity)
        file = _File(source_name(path), named, streams.Expansion(source_name(path)), format)

        def on_read(size: int) -> None:
            file.expansion.packed(size)
            self.on_read(size)

        def batches() -> Iterator[Batch]:
            with open_binary(path) as stream:
                yield from self._read_stream(streams.peekable(stream, on_read), file)

        yield from self._accounted(batches(), file)
        if file.path in self.walk.passed_over:
            self._opened.remove(identity)  # A Compose file may yet name it.

    def _accounted(self, batches: Iterator[Batch], file: _File) -> Iterator[Batch]:
        """One file's failure is recorded, and leaves the other files to be read."""
        try:
            yield from batches
        except KeyauditError as error:
            if not self.sources or self.sources[-1].path != file.path:
                self.sources.append(Source(file.path))
            if isinstance(error, UnrecognisedError) and file.may_be_passed_over(error):
                self.walk.passed_over[self.sources.pop().path] = error.reason
            elif file.depth and isinstance(error, streams.ExpansionError):
                raise
            else:
                self.sources[-1].problems.append(str(error))

    def _read_stream(self, stream: io.BufferedReader, file: _File) -> Iterator[Batch]:
        head = stream.peek()
        inner = streams.decompressed(stream)
        if not (inner or streams.ZIP.match(head) or streams.TAR.match(head)):
            yield from self._read_content(stream, file)
            return
        if file.depth == MAX_ARCHIVE_DEPTH:
            raise KeyauditError(f"{file.path} is nested over {MAX_ARCHIVE_DEPTH} archives deep.")
        file = replace(file, depth=file.depth + 1)
        with streams.reporting_damage(file.path):
            if inner:
                yield from self._read_stream(streams.peekable(inner, file.expansion.unpacked), file)
            elif streams.ZIP.match(head):
                yield from self._read_zip(read_whole(stream, file.path), file)
            else:
                yield from self._read_members(streams.tar_members(stream, file.path), file)

    def _read_zip(self, data: bytes, file: _File) -> Iterator[Batch]:
        with streams.open_zip(data, file.path) as archive:
            file.expansion.check(sum(member.file_size for member in archive.filelist))
            names = [member.filename for member in archive.filelist if not member.is_dir()]
            if "xl/workbook.xml" in names:
                self.sources.append(source := Source(file.path, Format.TABLE))
                yield from batched(source, tables.read_table(data, source, self.column))
            else:
                only = names[0] if len(names) == 1 and file.named else folders.vault_member(names)
                yield from self._read_members(streams.zip_members(archive), file, only)

    def _read_members(
        self, members: Iterator[tuple[str, IO[bytes]]], archive: _File, only: str | None = None
    ) -> Iterator[Batch]:
        for name, stream in members:
            file = replace(archive, path=f"{archive.path}/{name}", named=name == only)
            if self.walk.excludes(PurePath(file.path), PurePath(name)):
                continue
            reason = "not the export's logins" if only else folders.why_foreign(name)
            if reason and not file.named:
                self.walk.passed_over[file.path] = reason
            else:
                content = streams.peekable(stream, file.expansion.unpacked)
                yield from self._accounted(self._read_stream(content, file), file)

    def _read_content(self, stream: io.BufferedReader, file: _File) -> Iterator[Batch]:
        self.sources.append(source := Source(file.path))
        head = detect.Head(stream.peek(), file.path)
        source.format = self._format(head, file)
        if source.format in DESCRIPTIONS:
            yield from read_list(stream, head.encoding, source, source.format)
        else:
            yield from batched(source, self._entries(stream, source, file))

    def _format(self, head: detect.Head, file: _File) -> Format:
        if head.data.startswith(detect.KDBX):
            return Format.KDBX
        detect.check_readable(head)
        if file.format:
            return file.format
        if self.column and (file.named or head.suffix in detect.TABLE_SUFFIXES):
            return Format.TABLE
        format = detect.detect(head)
        if not file.named:
            detect.check_likely(head, format)
        return format

    def _entries(self, stream: IO[bytes], source: Source, file: _File) -> Iterator[Entry]:
        """Each format's libraries are imported only when a file needs them."""
        path = source.path
        if source.format is Format.KDBX:
            from keyaudit.inputs.secrets.keepass import read_kdbx

            data = read_whole(stream, path)
            return read_kdbx(data, source, self.master_password, self.key_file)
        if source.format in (Format.TABLE, Format.JSON, Format.KEEPASS_XML):
            text = decode(read_whole(stream, path), path)
        else:
            text = decode(read_whole(stream, path, MAX_CONFIG_BYTES), path)
        match source.format:
            case Format.TABLE:
                return tables.read_table(text, source, self.column)
            case Format.JSON:
                from keyaudit.inputs.secrets.json_vaults import read_json

                return read_json(text, source)
            case Format.KEEPASS_XML:
                from keyaudit.inputs.secrets.keepass import read_xml

                return read_xml(text, source)
            case Format.KUBERNETES:
                from keyaudit.inputs.secrets.kubernetes import read_kubernetes

                return read_kubernetes(text, source)
            case Format.COMPOSE:
                from keyaudit.inputs.secrets.compose import read_compose

                return read_compose(text, source, lambda name: self._follow(name, file))
            case _:
                from keyaudit.inputs.secrets.dotenv import read_dotenv

                return read_dotenv(text, source)

    def _follow(self, name: str, compose: _File) -> bool:
        """Queue an `env_file`. An audited file cannot send the audit out of its own folder."""
        folder = Path(compose.path).parent
        target = folder / name
        inside = target.is_file() and target.resolve().is_relative_to(folder.resolve())
        if inside:
            self._env_files.append(target)
        return inside
