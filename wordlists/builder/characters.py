"""Tables about single characters: case, leetspeak, keyboards, alphabets and scripts."""

import ast
import base64
import math
import string
from array import array
from itertools import product
from typing import Any

from keyaudit.estimator.engine.codes import KEY_CODES, KEY_ROW, NOT_A_DIGIT, SHIFTED, Move
from wordlists.builder import sources
from wordlists.builder.weights import CASED_CODES, SMALL_OF

LOWER, UPPER, DIGITS = string.ascii_lowercase, string.ascii_uppercase, string.digits
BASE62 = UPPER + LOWER + DIGITS
BASE32 = UPPER + "234567"
# Alphabet -> the bits by which it must be smaller than a usual one to be believed.
ALPHABETS = {
    **dict.fromkeys(["01", DIGITS, DIGITS + "abcdef", DIGITS + "ABCDEF", LOWER, UPPER], 0),
    **dict.fromkeys([LOWER + DIGITS, UPPER + DIGITS, LOWER + UPPER, BASE62], 0),
    **dict.fromkeys([BASE62 + "+/", BASE62 + "-_", BASE62 + string.punctuation], 0),
    BASE32: 1,
    BASE32.lower(): 2.5,
    "".join(c for c in UPPER + DIGITS if c not in "ILOU"): 2.5,
    "".join(c for c in BASE62 if c not in "0OIl"): 3.5,
    BASE62 + "!@#$%^&*": 5.5,
    LOWER + DIGITS + "!@#$%^&*(-_=+)": 6,
}
# Character class -> its size, and the code points at which its ranges start.
SCRIPTS = {
    "control": (33, [0x00, 0x7F]),
    "symbol": (33, [0x20, 0x3A, 0x5B, 0x7B]),
    "digit": (10, [0x30]),
    "capital": (26, [0x41]),
    "small": (26, [0x61]),
    "Latin-1 symbol": (64, [0x80]),
    "accented capital": (32, [0xC0]),
    "accented small": (32, [0xE0]),
    "extended Latin": (128, [0x100, 0x1E00]),
    "Greek capital": (24, [0x370]),
    "Greek small": (24, [0x3AC]),
    "Cyrillic capital": (33, [0x400]),
    "Cyrillic small": (33, [0x430]),
    "other alphabet": (128, [0x250, 0x460, 0x700, 0x1F00]),
    "Hebrew": (27, [0x590]),
    "Arabic": (42, [0x600]),
    "other symbol": (1024, [0x2000, 0x3100, 0xA000, 0xD7B0]),
    "kana": (176, [0x3040]),
    "Han": (20992, [0x3400, 0x20000]),
    "Hangul": (11172, [0xAC00]),
    "emoji": (1536, [0x1F000]),
}
# Steps to a key's neighbours, clockwise from the left, as zxcvbn's graphs list them.
STAGGERED = (-1, -KEY_ROW, 1 - KEY_ROW, 1, KEY_ROW, KEY_ROW - 1)
ALIGNED = (-1, -KEY_ROW - 1, -KEY_ROW, 1 - KEY_ROW, 1, KEY_ROW + 1, KEY_ROW, KEY_ROW - 1)
LAYOUT_BITS = {"qwerty": 0.5, "qwertz": 3, "azerty": 3, "dvorak": 5, "keypad": 1}

Graph = dict[str, list[str | None]]


def _cases() -> dict[str, Any]:
    capital_of = {small: capital for capital, small in SMALL_OF.items()}
    return {
        "lower": array("H", [SMALL_OF.get(code, code) for code in range(CASED_CODES)]),
        "upper": array("H", [capital_of.get(code, code) for code in range(CASED_CODES)]),
    }


def _leet() -> dict[str, Any]:
    swaps = []
    for line in sources.written_lines("leet.txt"):
        letter, *spellings = line.split()
        bar = spellings.index("|")
        swaps += [(spelling, letter, 0.4) for spelling in spellings[:bar]]
        # A long spelling is rare, but nobody types one by accident.
        swaps += [(s, letter, 0.12 if len(s) > 1 else 0.05) for s in spellings[bar + 1 :]]
    swaps.sort()
    return {
        "leet_first": array("i", [sum(ord(s[0]) < c for s, _, _ in swaps) for c in range(129)]),
        "leet_start": array(
            "i", [sum(len(s) for s, _, _ in swaps[:n]) for n in range(len(swaps) + 1)]
        ),
        "leet_text": "".join(spelling for spelling, _, _ in swaps).encode(),
        "leet_letter": "".join(letter for _, letter, _ in swaps).encode(),
        "leet_chance": array("d", [chance for _, _, chance in swaps]),
    }


def _key_places(graph: Graph) -> list[int]:
    """Recover each key's row and column from its neighbours."""
    steps = STAGGERED if len(graph["5"]) == len(STAGGERED) else ALIGNED
    places = [0] * KEY_CODES
    pending = [("5", 8 * KEY_ROW + KEY_ROW // 2)]
    for character, place in pending:
        for key, step in zip(graph[character], steps, strict=True):
            if key and not places[ord(key[0])]:
                for shift, typed in enumerate(key):
                    places[ord(typed)] = place + step + shift * SHIFTED
                pending.append((key[0], place + step))
    return places


def _steps(one: str, other: str, places: list[int]) -> int:
    """The ways in which one folded character follows from another in a sequence."""
    step = ord(other) - ord(one)
    if one.isdigit() and other.isdigit():
        step = (step + 4) % 10 - 4  # Counting wraps round.
    on_keys = places[ord(one)] and not (one.isdigit() and other.isdigit())
    along_row = places[ord(other)] - places[ord(one)] if on_keys else 0
    found = [step == 0, step == 1, step == -1, *(step == far for far in (2, -2, 3, -3, 4))]
    found += [along_row == 1, along_row == -1]
    return sum(Move.STAY.value << bit for bit, holds in enumerate(found) if holds)


def _with_diaeresis(azerty: Graph) -> Graph:
    """The package writes the diaeresis as a quotation mark, which has a key of its own."""
    mended = {c: ["^¨" if key == '^"' else key for key in keys] for c, keys in azerty.items()}
    return mended | {'"': mended["3"], "¨": mended["^"]}


def _keyboards() -> dict[str, Any]:
    module = ast.parse(sources.read("zxcvbn", "adjacency_graphs.py"))
    [table] = [node.value for node in module.body if isinstance(node, ast.Assign)]
    graphs = sources.read_json("@zxcvbn-ts/language-common", "src/adjacencyGraphs.json")
    graphs |= ast.literal_eval(table)
    graphs["azerty"] = _with_diaeresis(graphs["azerty"])
    neighbours = bytearray(KEY_CODES * KEY_CODES)
    for layout, name in enumerate(LAYOUT_BITS):
        for character, keys in graphs[name].items():
            for other in "".join(filter(None, keys)):
                neighbours[ord(character) * KEY_CODES + ord(other)] |= 1 << layout
    qwerty = _key_places(graphs["qwerty"])
    pairs = product(map(chr, range(128)), repeat=2)
    return {
        "alphabet_steps": array("H", [_steps(one, other, qwerty) for one, other in pairs]),
        "layout_neighbours": neighbours,
        "layout_keys": array("H", [p for name in LAYOUT_BITS for p in _key_places(graphs[name])]),
        "layout_is_keypad": bytes(name == "keypad" for name in LAYOUT_BITS),
        "layout_bits": array("d", LAYOUT_BITS.values()),
    }


def _alphabets() -> dict[str, Any]:
    masks = [sum(1 << i for i, a in enumerate(ALPHABETS) if chr(code) in a) for code in range(128)]
    digits = [
        {c: int(c, 16) for c in string.hexdigits},
        {c: BASE32.index(c.upper()) for c in BASE32 + BASE32.lower()},
        {c: base64.urlsafe_b64decode(f"AAA{c}")[2] for c in BASE62 + "-_"} | {"+": 62, "/": 63},
    ]
    ranges = sorted(
        (first, i) for i, (_, firsts) in enumerate(SCRIPTS.values()) for first in firsts
    )
    return {
        "alphabets_of": array("i", masks),
        "alphabet_bits": array("d", [math.log2(len(alphabet)) for alphabet in ALPHABETS]),
        "alphabet_doubt": array("d", ALPHABETS.values()),
        "digit_values": bytes(d.get(chr(code), NOT_A_DIGIT) for d in digits for code in range(128)),
        "script_first": array("i", [first for first, _ in ranges]),
        "script_class": array("i", [index for _, index in ranges]),
        "class_size": array("d", [size for size, _ in SCRIPTS.values()]),
    }


def character_tables() -> dict[str, Any]:
    return _cases() | _leet() | _keyboards() | _alphabets()
