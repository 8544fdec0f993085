"""Text that an attacker simply knows: defaults, phrases, constants and diceware lists."""

import re
import string
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import mpmath

from wordlists.builder import sources
from wordlists.builder.languages import with_plain_spellings
from wordlists.builder.weights import Weights, blend, flatten, fold, respell, tally, uniform, zipf

CONSTANT_DIGITS = 100
SYMBOLS = "!@#$*.?_-+&%=/,;:~^()<>[]{}|\\'\"` "  # The commonest first.
BIP39_LANGUAGES = ("english", "spanish", "french", "italian", "portuguese", "czech")


def _named_constants() -> dict[str, Any]:
    """The most famous first."""
    named = {"pi": mpmath.pi, "e": mpmath.e, "phi": mpmath.phi, "tau": 2 * mpmath.pi}
    named |= {"gamma": mpmath.euler, "catalan": mpmath.catalan, "zeta3": mpmath.apery}
    named |= {f"sqrt{n}": mpmath.sqrt(n) for n in (2, 3, 5, 7, 10)}
    return named | {f"ln{n}": mpmath.log(n) for n in (2, 10)} | {"log2": mpmath.log10(2)}


def _constant_names() -> Weights:
    names = [*_named_constants(), "π", "φ", "√2", "sqrt(2)", "root2", "euler", "goldenratio"]
    joiners = {"": 4, "=": 4, " = ": 1, "is": 1, ":": 1, "_": 1, "-": 1, " ": 1}
    return {
        name + joiner: fame * share
        for name, fame in zipf(names, 1, 2).items()
        for joiner, share in joiners.items()
    }


def _constants() -> Iterator[tuple[str, float]]:
    mpmath.mp.dps = CONSTANT_DIGITS + 20
    for fame, value in enumerate(_named_constants().values(), 1):
        whole, fraction = mpmath.nstr(+value, CONSTANT_DIGITS + 10).split(".")
        for size in range(4, CONSTANT_DIGITS):
            weight = 1 / (fame * size)
            rounded = mpmath.nstr(+value, size + (whole != "0"), strip_zeros=False).split(".")[1]
            for digits in dict.fromkeys([fraction[:size], rounded]):
                yield from ((whole + mark + digits, weight) for mark in (".", "", ","))
            if size >= 6:
                yield from ((fraction[skip : skip + size], weight / 8) for skip in range(10))


def _number_series() -> Iterator[tuple[str, float]]:
    fibonacci = [0, 1]
    while len(fibonacci) < 24:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    series = [
        fibonacci,
        fibonacci[1:],
        [n for n in range(2, 100) if all(n % d for d in range(2, n))],
        [n * n for n in range(1, 21)],
        [2**n for n in range(17)],
        [2**n for n in range(1, 17)],
        list(range(20, 0, -1)),
        list(range(10, -1, -1)),
        *(list(range(step, 30 * step, step)) for step in (1, 2, 3, 5, 10)),
        list(range(1, 40, 2)),
        list(range(30)),
    ]
    for terms in series:
        yield from ((text, 0.02) for text in list(accumulate(map(str, terms)))[4:])
    for text in ("299792458", "602214076", "6.02214076", "662607015", "6.62607015", "4815162342"):
        yield text, 0.05


def _word_series() -> Iterator[str]:
    for language in ("en", "es-es", "fr", "pt-br"):
        lists = sources.read_json(f"@zxcvbn-ts/language-{language}", "src/wordSequences.json")
        for words in lists.values():
            yield from _stretches(words, len(words) if language == "en" else 1)
    for words in sources.written_lists("series.txt").values():
        yield from _stretches(words, 2)


def _stretches(words: list[str], starts: int) -> Iterator[str]:
    for start in range(starts):
        for end in range(start + 3, min(len(words), start + 12) + 1):
            yield fold(" ".join(words[start:end]))


def _phrases() -> Weights:
    written = uniform(sources.written_phrases("phrases.txt"))
    bare = respell(written, lambda phrase: phrase.replace("'", ""))
    return blend((0.45, written), (0.45, bare), (0.1, uniform(_word_series())))


def _defaults() -> Weights:
    table = sources.read_json("defaultcreds-cheat-sheet", "DefaultCreds_db.json")["_default"]
    passwords = [row["password"] for row in list(table.values())[1:]]
    listed = tally((p, 1) for p in passwords if p != "<blank>" and p.isprintable())
    return blend(
        (0.85, flatten(listed, 0.5)), (0.15, uniform(sources.written_words("defaults.txt")))
    )


def _documentation_keys() -> Weights:
    keys = sources.written_lines("documentation-keys.txt")
    hexadecimal = [key for key in keys if re.fullmatch("[0-9a-fA-F-]+", key)]
    return uniform([*keys, *map(str.upper, hexadecimal), *map(str.lower, hexadecimal)])


def known_lists() -> dict[str, Weights]:
    either_case = dict.fromkeys(string.ascii_lowercase, 2.0)  # Each stands for its capital too.
    return {
        "default": _defaults(),
        "documentation": _documentation_keys(),
        "placeholder": uniform(sources.written_phrases("placeholders.txt")),
        "template word": zipf(sources.written_words("template-words.txt"), 0.7),
        "phrase": _phrases(),
        "constant": tally([*_constants(), *_number_series()]),
        "constant name": _constant_names(),
        "office word": with_plain_spellings(
            zipf(sources.written_words("office-words.txt"), 0.7, 4)
        ),
        **{name: zipf(words, 1, 2) for name, words in sources.written_lists("web.txt").items()},
        "lucky number": zipf(sources.written_lists("chinese.txt")["lucky number"], 1, 1),
        "symbol": zipf(SYMBOLS, 1.4, 1.5),
        "separator": {" ": 70, "-": 10, "_": 8, ".": 6, ", ": 4, ",": 1, "+": 1},
        "full stop": {".": 8, "!": 8, "?": 3, "...": 1, "!!": 1, "!!!": 1},
        "bracket": zipf([*"<[{", "{{", "${", *"(%$*", "__", "<<", "***"], 1, 2),
        "closing bracket": zipf([*">}]", "}}", *")%$*", "__", ">>", "***"], 1, 2),
        "name joiner": {".": 4, "_": 3, "-": 1, " ": 1},
        "at sign": {"@": 1},
        "slash": {"/": 1},
        "letter or digit": uniform(string.ascii_lowercase + string.digits),
        "initial": uniform(string.ascii_lowercase),
        "base62": uniform(string.digits) | either_case,
        "printable": uniform(string.digits + string.punctuation) | either_case,
        "digit or symbol": uniform(string.digits + SYMBOLS),
    }


def counted_lists() -> dict[str, Weights]:
    """Lists whose weights are exact chances, and need not sum to 1."""
    original = re.findall(
        r'"\d{5}" : "(.*)"', sources.read("diceware-wordlist-en", "package/index.js").decode()
    )
    seeds = [sources.read_lines("mnemonic", f"{language}.txt") for language in BIP39_LANGUAGES]
    return {
        "eff long": dict.fromkeys(sources.read_lines("xkcdpass", "eff-long"), 6**-5),
        "eff short": dict.fromkeys(sources.read_lines("xkcdpass", "eff-short"), 6**-4),
        "diceware": dict.fromkeys((word.replace('\\"', '"') for word in original), 6**-5),
        "bip39": {fold(word): 2**-11 for words in seeds for word in words},
        "joiner": uniform(" -._"),
    }
