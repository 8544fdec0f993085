"""How much keyaudit reads before it refuses. Streamed inputs have no limit of size."""

from keyaudit.findings import KeyauditError

MEBIBYTE = 1 << 20

MAX_FILE_BYTES = 512 * MEBIBYTE  # A file that is held in memory, or an archive once unpacked.
MAX_CELL_CHARACTERS = 16 * MEBIBYTE
MAX_COLUMNS = 16_384  # As many as a spreadsheet has.
MAX_CELLS = 100_000_000
MAX_KEYS = 20_000_000
MAX_COMMAND_OUTPUT_BYTES = 256 * MEBIBYTE
MAX_SAMPLES = 30_000_000  # Of raw noise.
MAX_SAMPLE_FILE_BYTES = 256 * MEBIBYTE

# Collections of secrets.
HEAD_BYTES = 1 << 16  # A file's format is judged from these.
MAX_LINE_CHARACTERS = MEBIBYTE
MAX_CONTEXT_CHARACTERS = 256  # Of a title, a user name or a host.
MAX_VALUE_CHARACTERS = 10_000  # A longer value in a configuration file is a file of its own.
MAX_CONFIG_BYTES = 16 * MEBIBYTE
MAX_YAML_DEPTH = 100
MAX_YAML_EXPANSION = 20_000_000  # Aliases times nodes, since each alias may merge them all.
MAX_PROBLEMS = 10  # Unreadable rows that are named, for each file.
MAX_COMPARED_LINES = 100_000  # A longer list is a leak or a dictionary, and all of it is alike.
MAX_COMPARED_SECRETS = 500_000  # They are held in memory.

# Archives. Password lists pack to between a half and a fiftieth of their size; bombs to a 1,000th.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 16 * MEBIBYTE
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_MEMBERS = 100_000

# The breach service.
MAX_LOOKED_UP_SECRETS = 20_000  # A larger job belongs on a download.
MAX_RESPONSE_BYTES = 4 * MEBIBYTE


def check_size(source: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        amount = f"{limit // MEBIBYTE:,} MiB" if limit % MEBIBYTE == 0 else f"{limit:,} bytes"
        raise KeyauditError(f"{source} is larger than the limit of {amount}.")


def check_shape(source: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise KeyauditError(f"{source} has more than the limit of {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise KeyauditError(f"{source} spans more than the limit of {MAX_CELLS:,} cells.")
