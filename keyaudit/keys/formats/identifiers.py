"""UUIDs and ULIDs, whose standards say which digits are fixed and which hold the time."""

import re
import time

import numpy as np

from keyaudit.keys.confidence import Floats
from keyaudit.keys.formats.alphabets import CROCKFORD
from keyaudit.keys.formats.layout import Bytes

UUID = re.compile(rb"[\da-f]{8}-[\da-f]{4}-([1-8])[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}", re.I)
UUID_LENGTH, UUID_VERSION, UUID_VARIANT = 36, 14, 19
UUID_TIME_END = {b"1": 18, b"6": 18, b"7": 13}
SECONDS_FROM_1582 = 12_219_292_800
ULID = re.compile(rf"01[{CROCKFORD.orders[0]}]{{24}}".encode())
ULID_TIME_END = 10
PLAUSIBLE_ROWS = 200  # Enough to rule out luck, for checks that take a key at a time.
LONGEST_LABEL = 12  # More text than this beside a lone key's UUID may be random.


def uuid_start(codes: Bytes) -> int | None:
    """Where a UUID stands, in keys that hold nothing else but constant text."""
    first = UUID.search(codes[0].tobytes())
    if not first:
        return None
    around = np.delete(codes, np.s_[first.start() : first.end()], axis=1)
    if (around != around[0]).any() or (len(codes) == 1 and around.size > LONGEST_LABEL):
        return None
    rows = (UUID.match(row.tobytes(), first.start()) for row in codes[:PLAUSIBLE_ROWS])
    return first.start() if all(row and row[1] == first[1] for row in rows) else None


def read_uuids(codes: Bytes, start: int, ceiling: Floats) -> tuple[str, Floats, range]:
    """Their description, the bits that each column may have, and the columns of the time."""
    version = codes[0, start + UUID_VERSION].tobytes()
    ceiling = np.minimum(ceiling, 4)
    ceiling[start + UUID_VERSION] = 0
    ceiling[start + UUID_VARIANT] = min(2, ceiling[start + UUID_VARIANT])
    # Random digits written as a UUID can show such a version by luck, but seldom a recent date.
    timed = version in UUID_TIME_END and (len(codes) > 3 or _is_recent(codes[0, start:].tobytes()))
    clock = range(start, start + UUID_TIME_END[version]) if timed else range(0)
    return f"UUID version {version.decode()}", ceiling, clock


def are_ulids(codes: Bytes) -> bool:
    return all(ULID.fullmatch(row.tobytes()) for row in codes[:PLAUSIBLE_ROWS])


def _is_recent(uuid: bytes) -> bool:
    low, middle, high = uuid.split(b"-")[:3]
    if high.startswith(b"7"):
        seconds = int(low + middle, 16) / 1e3
    else:
        digits = high[1:] + middle + low if high.startswith(b"1") else low + middle + high[1:]
        seconds = int(digits, 16) / 1e7 - SECONDS_FROM_1582
    return 0 < seconds < time.time() + 86_400
