"""Numbers that the kernels and the model's builder must agree on."""

from enum import IntEnum, IntFlag

MAX_LENGTH = 10_000
WARM_BATCH = 32  # Secrets whose lexicon nodes are fetched together.

# A lexicon entry is 16 bits: its word list, then its cost in steps of 1/16 bit.
COST_BITS = 9
COST_STEPS = 16
# Character models hold costs in steps of 1/2 bit, and end every run at MAX_RUN characters.
RUN_STEPS = 2
NEVER = 255
MAX_RUN = 24
SYMBOL_BITS = 6
# The chance of stopping depends on the length so far, up to this many characters.
STOP_LENGTHS = 20
# Tables from probability to guess number have this many rows to a bit.
TABLE_STEPS = 8
# A key's place is row * KEY_ROW + column, plus SHIFTED for its upper character.
KEY_ROW = 32
SHIFTED = 1 << 12
KEY_CODES = 256
NOT_A_DIGIT = 255
UNFIT = 1e9  # The bits of a generator that could not have made the secret.
FEWEST_COUNTING = 8  # Bytes. Fewer are neither a test vector nor a digest.
LONGEST_PREFIX = 16  # Of a vendor, such as ghp_.
SHORTEST_BODY = 12  # What follows such a prefix.
# A digest is stored as its first two bytes, its next four, and log2 of its password's rank.
DIGEST_TAIL = 4
DIGEST_RANK_STEPS = 4


class Case(IntFlag):
    """The casings that could have made a token. Several fit a token with few letters."""

    LOWER = 1
    TITLE = 2
    UPPER = 4
    LIKE_FIRST = 8  # Cased like the secret's first word, which attackers try together.


class Reach(IntEnum):
    """When a strategy is run."""

    ALWAYS = 0
    WORDY = 1  # Not for one short word with digits and a symbol, which saves time.
    MODEL = 2  # Only for the model's own chances, and never for a guess number.


class Move(IntFlag):
    """Steps from one character to another. Each rarer step has a bit of its own, from FAR up."""

    STAY = 1
    NEXT = 2
    BACK = 4
    FAR = 8


class Trick(IntFlag):
    """How a token differs from its plain form."""

    LEET = 1
    REVERSED = 2
    JOINED = 4
    CONTEXT = 8
    STEPPED = 16
    KEYBOARD = 32


PERIOD_SHIFT = 8  # An echo keeps the distance to its source above its Trick bits.

Token = tuple[int, int, int, int, int, float]  # State, start, end, Case, Trick and bits.


class Shortcut(IntEnum):
    """Attacks outside the grammar. The grammar's strategies are numbered from 0."""

    RANDOM = -1
    ENCODED = -2
    DIGEST = -3
    EXAMPLE = -4
