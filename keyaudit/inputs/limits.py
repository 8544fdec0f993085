"""How much keyaudit reads before it refuses. Streamed inputs have no limit of size."""

from keyaudit.findings import KeyauditError

MEBIBYTE = 1 << 20

MAX_FILE_BYTES = 512 * MEBIBYTE  # A file that is held in memory, or an archive once unpacked.
MAX_CELL_CHARACTERS = 16 * MEBIBYTE
MAX_COLUMNS = 16_384  # As many as a spreadsheet has.
MAX_CELLS = 100_000_000
MAX_KEYS = 20_000_000
MAX_COMMAND_OUTPUT_BYTES = 256 * MEBIBYTE


def check_size(source: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        amount = f"{limit // MEBIBYTE:,} MiB" if limit % MEBIBYTE == 0 else f"{limit:,} bytes"
        raise KeyauditError(f"{source} is larger than the limit of {amount}.")


def check_shape(source: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise KeyauditError(f"{source} has more than the limit of {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise KeyauditError(f"{source} spans more than the limit of {MAX_CELLS:,} cells.")
