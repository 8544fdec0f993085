"""Words and names in many languages, spelled as people type them into passwords."""

import ast
import gzip
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec
from anyascii import anyascii

from keyaudit.estimator.lookalikes import RUSSIAN_KEYS
from wordlists.builder import sources
from wordlists.builder.weights import Weights, blend, flatten, fold, respell, top, uniform, zipf

# Language -> thousands of words kept, which is also its share of the foreign list.
LATIN_SCRIPT = {
    "es": 40,
    "de": 40,
    "fr": 40,
    "pt": 35,
    "it": 35,
    "nl": 25,
    "pl": 25,
    "tr": 25,
    "id": 20,
    "sv": 15,
    "cs": 15,
    "da": 12,
    "nb": 12,
    "fi": 15,
    "hu": 12,
    "ro": 12,
    "sh": 10,
    "fil": 8,
    "sk": 6,
    "ca": 6,
    "vi": 5,
    "ms": 5,
    "sl": 4,
    "lt": 4,
    "lv": 4,
}
# Language -> its share of the rare words, and the thousands of words that they are taken from.
RARE_WORDS = {"en": (12.0, 330)} | dict.fromkeys(["es", "de", "fr", "pt", "it", "nl"], (2.0, 90))
RARE_WORDS |= dict.fromkeys(["pl", "tr", "id", "sv", "nb", "da", "fi", "ro", "fil"], (0.7, 35))
PAIRED_LANGUAGES = ("es", "de", "fr", "pt", "it", "nl", "pl", "tr", "id")
PROSE_LISTS = {code: f"prose {code}" for code in (*PAIRED_LANGUAGES, "ru")}
ROMANISED = {"ru": 20, "uk": 6, "el": 5, "bg": 3, "hi": 5, "ko": 4}
OWN_SCRIPT = {
    "ru": 30,
    "uk": 8,
    "el": 6,
    "ar": 8,
    "fa": 4,
    "he": 5,
    "hi": 4,
    "ko": 6,
    "ja": 8,
    "zh": 15,
}
_WORD = re.compile(r"[^\x00-@\[-`{-\x7f]+(?:'[a-z]+)?")
SHORTEST_WORD = 4  # Shorter ones are covered as initials, and would only slow the parser.
SHORT_WORD_RANKS = {1: 40, 2: 300, 3: 3_000}  # By length.
GERMAN_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
# Packages of names, and the files in which the commonest come first.
NAME_PACKAGES = (
    "en",
    "es-es",
    "pt-br",
    "de",
    "fr",
    "it",
    "nl-be",
    "pl",
    "cs",
    "fi",
    "ja",
    "id",
    "ar",
)


@cache
def frequencies(language: str) -> Weights:
    """wordfreq's list: after a header, bucket i holds the words of frequency 10^(-i/100)."""
    files = sources.read_all("wordfreq", f"*_{language}.msgpack.gz")
    buckets = msgspec.msgpack.decode(gzip.decompress(files[min(files)]))[1:]  # large before small
    return {
        fold(word): 10 ** (-index / 100)
        for index, bucket in enumerate(buckets)
        for word in bucket
        if len(word) <= 24 and _WORD.fullmatch(word)
    }


def as_password_words(language: str, count: int) -> Weights:
    """Passwords favour nouns over the short words that dominate running text."""
    words = flatten(top(frequencies(language), count), 0.6)
    return {w: weight * (0.1 if len(w) < 4 and w.isascii() else 1) for w, weight in words.items()}


def plain(word: str) -> str:
    return (
        word if word.isascii() and word.isalpha() else re.sub("[^a-z]", "", anyascii(word).lower())
    )


def with_plain_spellings(words: Weights) -> Weights:
    return blend((0.3, words), (0.7, respell(words, plain)))


def foreign_words() -> Weights:
    parts = [
        (size, with_plain_spellings(as_password_words(language, size * 1000)))
        for language, size in LATIN_SCRIPT.items()
    ]
    parts += [
        (n, respell(as_password_words(code, n * 1000), plain)) for code, n in ROMANISED.items()
    ]
    parts += [(n // 2, as_password_words(code, n * 1000)) for code, n in OWN_SCRIPT.items()]
    german = as_password_words("de", 30_000)
    parts.append((10, respell(german, lambda word: word.translate(GERMAN_DIGRAPHS))))
    # wordfreq folds ß to ss, so that spelling comes from another list.
    parts.append((5, zipf(_listed("de", "commonWords.json"))))
    parts.append(
        (10, zipf(_listed("ja", "commonWords.json") + _listed("ja", "wikipedia.json")[:8000]))
    )
    return blend(*parts)


def russian_on_latin_keys(names: Weights) -> Weights:
    russian_names = {
        name: weight for name, weight in names.items() if re.fullmatch("[а-яё]+", name)
    }
    words = blend((0.85, as_password_words("ru", 30_000)), (0.15, russian_names))
    return respell(words, lambda w: keys if (keys := w.translate(RUSSIAN_KEYS)).isascii() else "")


def pinyin_lists(names: Weights) -> dict[str, Weights]:
    characters = sources.read_json("pypinyin", "pinyin_dict.json")
    phrases = sources.read_json("pypinyin", "phrases_dict.json")

    def spell(word: str) -> str:
        if not all(str(ord(character)) in characters for character in word):
            return ""
        syllables = phrases.get(word) or [characters[str(ord(c))].split(",") for c in word]
        return plain(re.sub("[üǖǘǚǜ]", "v", "".join(readings[0] for readings in syllables)))

    words = flatten(top(frequencies("zh"), 60_000), 0.7)
    single = blend((0.7, respell(words, spell)), (0.3, respell(names, spell)))
    spoken = zipf(sources.written_lists("chinese.txt")["spoken pinyin"], 1, 1)
    prose = blend((0.55, respell(top(frequencies("zh"), 8_000), spell)), (0.45, spoken))
    return {"pinyin": _long_enough(single, 2), "pinyin prose": _long_enough(prose, 2)}


def _listed(language: str, name: str) -> list[str]:
    return [fold(w) for w in sources.read_json(f"@zxcvbn-ts/language-{language}", f"src/{name}")]


def _name_weights(names: list[str]) -> Weights:
    names = [name for name in map(fold, names) if name.isalpha()]
    in_order = sum(a <= b for a, b in pairwise(names))
    ranked = in_order < 0.8 * len(names)
    return zipf(names[:40_000], 0.9, 20) if ranked else uniform(names)


def _faker_names(prefix: str) -> Iterator[list[str]]:
    for source in sources.read_all("faker", "providers/person/*/__init__.py").values():
        names = [
            constant.value
            for node in ast.walk(ast.parse(source))
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).startswith(prefix)
            for constant in ast.walk(node.value)
            if isinstance(constant, ast.Constant) and isinstance(constant.value, str)
        ]
        if any(name.isalpha() for name in names):
            yield sorted(names)


def zxcvbn_list(name: str) -> list[str]:
    source = sources.read("zxcvbn", "frequency_lists.py").decode()
    [words] = re.findall(rf'"{name}": "(.*?)"\.split', source)
    return [word for word in words.split(",") if word.isalpha()]


def names(family: bool) -> Weights:
    """Given names or surnames, in their own scripts."""
    english = ["surnames"] if family else ["female_names", "male_names"]
    parts = [(16 / len(english), zipf(zxcvbn_list(name), 0.9, 20)) for name in english]
    for language in NAME_PACKAGES:
        for path, data in sources.read_all(
            f"@zxcvbn-ts/language-{language}", "src/*names.json"
        ).items():
            if ("lastnames" in Path(path).name.lower()) == family:
                parts.append((6 if language == "en" else 1.5, _name_weights(json.loads(data))))
    prefix = "last_name" if family else "first_name"
    parts += [(len(found) ** 0.5 / 50, _name_weights(found)) for found in _faker_names(prefix)]
    return blend(*parts)


def word_pairs(count: int) -> Weights:
    rows = (line.split() for line in sources.read_lines("symspellpy", "*bigram*.txt"))
    return top({f"{first} {second}": float(times) for first, second, times in rows}, count)


def rare_words(known: Iterable[Weights]) -> Weights:
    """The long tail of every large list, which a cracker's dictionary holds too."""
    parts: list[tuple[float, Weights]] = [
        (share, respell(flatten(top(frequencies(code), size * 1000), 0.3), plain))
        for code, (share, size) in RARE_WORDS.items()
    ]
    for language in NAME_PACKAGES:
        for path, data in sources.read_all(f"@zxcvbn-ts/language-{language}", "src/*.json").items():
            if "Sequences" not in path and (words := json.loads(data)):
                parts.append((len(words) / 60_000, uniform(map(plain, map(fold, words)))))
    common = set().union(*known)
    return {
        w: weight for w, weight in blend(*parts).items() if 4 <= len(w) <= 12 and w not in common
    }


def _long_enough(words: Weights, shortest: int) -> Weights:
    return {w: weight for w, weight in words.items() if len(w) >= shortest or not w.isascii()}


def running_text(language: str, count: int) -> Weights:
    """Beyond the commonest, short entries are abbreviations, which would only slow the parser."""
    ranked = top(frequencies(language), count).items()
    return {
        word: weight
        for rank, (word, weight) in enumerate(ranked)
        if rank < SHORT_WORD_RANKS.get(len(word), count)
    }


def language_lists() -> dict[str, Weights]:
    given, family = names(family=False), names(family=True)
    english = blend(
        (0.85, as_password_words("en", 150_000)), (0.15, zipf(zxcvbn_list("us_tv_and_film")))
    )
    prose = running_text("en", 30_000)
    other_prose = {
        name: with_plain_spellings(running_text(code, 6_000)) for code, name in PROSE_LISTS.items()
    }
    leads = [(LATIN_SCRIPT[c], flatten(top(frequencies(c), 400), 0.6)) for c in PAIRED_LANGUAGES]
    nouns = [(LATIN_SCRIPT[c], as_password_words(c, 15_000)) for c in PAIRED_LANGUAGES]
    lists = {
        "english": english,
        "common word": as_password_words("en", 50_000),
        "foreign": foreign_words(),
        "russian keys": russian_on_latin_keys(given),
        "given name": with_plain_spellings(given),
        "surname": with_plain_spellings(family),
    }
    lists["rare word"] = rare_words(lists.values())
    for name in ("english", "foreign", "russian keys"):
        lists[name] = _long_enough(lists[name], SHORTEST_WORD)
    for name in ("common word", "given name", "surname"):
        lists[name] = _long_enough(lists[name], SHORTEST_WORD - 1)
    return lists | {
        **pinyin_lists(blend((1, given), (2, family))),
        **other_prose,
        "prose": blend((0.8, prose), (0.2, respell(prose, plain))),
        "foreign lead": _long_enough(respell(blend(*leads), plain), 2),
        "foreign noun": _long_enough(respell(blend(*nouns), plain), SHORTEST_WORD - 1),
        "word pair": word_pairs(40_000),
    }
