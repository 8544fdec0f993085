"""Keys to audit, with the place of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from keyaudit.estimator import MAX_LENGTH
from keyaudit.findings import KeyauditError, Location
from keyaudit.inputs.limits import MAX_KEYS
from keyaudit.keys.formats.escapes import escaping_of


def check_count(source: str, count: int) -> None:
    if count > MAX_KEYS:
        raise KeyauditError(f"{source} holds more than the limit of {MAX_KEYS:,} keys.")


@dataclass(frozen=True, slots=True)
class Sample:
    keys: Sequence[str] = field(repr=False)
    lines: Sequence[int] = field(repr=False)  # Or the number of each key, where there is no file.
    path: str | None = None
    origin: Location | None = None  # The function or command that made the keys.
    run: int | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        source = self.path or "the sample"
        if not self.keys:
            raise KeyauditError(f"{source} holds no keys.")
        check_count(source, len(self.keys))
        if len(longest := max(self.keys, key=len)) > MAX_LENGTH:
            place = self.name(self.keys.index(longest))
            raise KeyauditError(f"{place} is longer than the limit of {MAX_LENGTH:,} characters.")

    def place(self, index: int) -> Location:
        if self.path:
            return Location(self.path, self.lines[index])
        return self.origin or Location(name=self.name(index))

    def name(self, index: int) -> str:
        if self.path:
            return f"{self.path}:{self.lines[index]}"
        return f"key {self.lines[index]}" + (f" of run {self.run}" if self.run else "")


def sample_of(
    keys: Iterable[object], origin: Location | None = None, run: int | None = None
) -> Sample:
    """Text is taken without its line end, and blank keys are left out. Raw bytes become hex."""
    given = list(keys)
    texts = cast(list[str], given) if set(map(type, given)) == {str} else _as_text(given)
    texts = [key.rstrip("\r\n") for key in texts]
    lines = [number for number, key in enumerate(texts, 1) if key.strip()]
    if len(lines) < len(texts):
        texts = [texts[number - 1] for number in lines]
    return Sample(texts, lines, origin=origin, run=run)


def sample_of_cells(cells: Sequence[str], lines: Sequence[int], source: str) -> Sample:
    """A column of a file, less its empty cells."""
    kept = [index for index, cell in enumerate(cells) if cell.strip()]
    return Sample([cells[i].strip() for i in kept], [lines[i] for i in kept], source)


def unescaped(sample: Sample) -> Sample:
    if not (escaping := escaping_of(sample.keys)):
        return sample
    keys = _as_text(list(map(escaping.undo, sample.keys)))
    note = f"The keys were read without {escaping.name}, and positions count what is left."
    return replace(sample, keys=keys, notes=(*sample.notes, note))


def _as_text(keys: Sequence[object]) -> list[str]:
    for key in keys:
        if not isinstance(key, str | bytes | bytearray | memoryview):
            raise KeyauditError(f"a key must be str or bytes, not {type(key).__name__}.")
    binary = [bytes(key) for key in keys if isinstance(key, bytes | bytearray | memoryview)]
    joined = b"".join(key.rstrip(b"\r\n") for key in binary)
    spell = bytes.decode if joined.isascii() and joined.decode().isprintable() else bytes.hex
    spelled = map(spell, binary)
    return [str(key) if isinstance(key, str) else next(spelled) for key in keys]
