"""The model on disk: named flat arrays behind a checksum, mapped into memory.

The file is MAGIC, the CRC-32 of all that follows, the size of a JSON index, the index, and then
each array, little-endian and aligned to 8 bytes.
"""

import json
import mmap
import struct
import sys
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

from keyaudit.findings import KeyauditError

MAGIC = b"keyaudit model 1"
_HEADER = struct.Struct(f"<{len(MAGIC)}sII")
_CHECKED_FROM = len(MAGIC) + 4


class ModelFile(Mapping[str, Any]):
    """The arrays by name. `names` holds lists of text, such as the name of each word list."""

    def __init__(self, arrays: Mapping[str, Any], names: Mapping[str, list[str]]) -> None:
        self._places: dict[str, tuple[int, int]] = {}
        self._arrays = arrays
        self.names = names

    def __getitem__(self, name: str) -> Any:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def list_id(self, name: str) -> int:
        return self.names["lists"].index(name)

    @classmethod
    def open(cls, path: str) -> "ModelFile":
        try:
            with open(path, "rb") as file:  # noqa: PTH123 - pathlib is slow to import.
                # A private mapping, because the recent years are weighted in memory.
                return cls.from_bytes(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
        except OSError as error:
            problem = f"cannot be read ({error.strerror})"
        except (ValueError, struct.error):
            problem = "is damaged"
        raise KeyauditError(f"the guess model {path} {problem}. Reinstall keyaudit.")

    @classmethod
    def from_bytes(cls, content: bytearray | mmap.mmap) -> "ModelFile":
        data = memoryview(content)
        magic, checksum, index_size = _HEADER.unpack_from(data)
        if magic != MAGIC or zlib.crc32(data[_CHECKED_FROM:]) != checksum:
            raise ValueError("bad checksum")
        body = data[_HEADER.size + index_size :]
        index = json.loads(bytes(data[_HEADER.size : _HEADER.size + index_size]))
        arrays = {name: body[a:b].cast(kind) for name, (kind, a, b) in index["arrays"].items()}
        file = cls(arrays, index["names"])
        start = len(data) - len(body)
        file._places = {name: (start + a, start + b) for name, (_, a, b) in index["arrays"].items()}
        return file

    def release(self, name: str) -> None:
        """Let an array that is seldom read again leave memory. It is read back on demand."""
        mapping = memoryview(self[name]).obj
        if sys.platform == "linux" and isinstance(mapping, mmap.mmap):
            start, end = self._places[name]
            start += -start % mmap.PAGESIZE
            mapping.madvise(
                mmap.MADV_DONTNEED, start, (end - start) // mmap.PAGESIZE * mmap.PAGESIZE
            )

    def to_bytes(self) -> bytearray:
        body = bytearray()
        places = {}
        for name, values in sorted(self._arrays.items()):
            view = memoryview(values)
            places[name] = (view.format, len(body), len(body) + view.nbytes)
            body += view.tobytes() + bytes(-view.nbytes % 8)
        index = json.dumps({"arrays": places, "names": self.names}).encode()
        index += b" " * (-len(index) % 8)
        checksum = zlib.crc32(struct.pack("<I", len(index)) + index + body)
        return bytearray(_HEADER.pack(MAGIC, checksum, len(index)) + index) + body
