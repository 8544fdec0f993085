"""How much of a collection of secrets keyaudit reads. Lists are streamed, at any length."""

from keyaudit.inputs.limits import MEBIBYTE

HEAD_BYTES = 1 << 16  # A file's format is judged from these.
MAX_LINE_CHARACTERS = MEBIBYTE
MAX_CONTEXT_CHARACTERS = 256  # Of a title, a user name or a host.
MAX_VALUE_CHARACTERS = 10_000  # A longer value in a configuration file is a file of its own.
MAX_CONFIG_BYTES = 16 * MEBIBYTE
MAX_YAML_DEPTH = 100
MAX_YAML_EXPANSION = 20_000_000  # Aliases times nodes, since each alias may merge them all.

# Password lists pack to between a half and a fiftieth of their size; bombs to a thousandth.
MAX_EXPANSION = 200
FREE_EXPANSION_BYTES = 16 * MEBIBYTE
MAX_ARCHIVE_DEPTH = 3
MAX_ARCHIVE_MEMBERS = 100_000

MAX_PROBLEMS = 10  # Unreadable rows that are named, for each file.
