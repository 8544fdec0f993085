"""Seeded makers of weak passwords that meters overrate, each with the size of its attack in bits.

A maker draws from all of one simple attack, so that size is a ceiling for what it makes. The words
are zxcvbn's, and the short lists here are model-written.
"""

import base64
import calendar
import hashlib
import string
import unicodedata
from collections.abc import Callable
from datetime import date, timedelta
from math import isqrt
from random import Random

from zxcvbn.frequency_lists import FREQUENCY_LISTS

Maker = Callable[[Random], str]
KINDS: dict[str, tuple[float, Maker]] = {}

PASSWORDS = FREQUENCY_LISTS["passwords"]
WORDS = [word for word in FREQUENCY_LISTS["english_wikipedia"][:10_000] if word.isalpha()]
GIVEN_NAMES = FREQUENCY_LISTS["female_names"][:500] + FREQUENCY_LISTS["male_names"][:500]
SURNAMES = FREQUENCY_LISTS["surnames"][:1000]
SYMBOLS = "!@#$%&*?._"
# Each layout's four rows, plain and then shifted.
LAYOUTS = {
    "qwerty": (
        "1234567890-= qwertyuiop[] asdfghjkl;' zxcvbnm,./",
        '!@#$%^&*()_+ QWERTYUIOP{} ASDFGHJKL:" ZXCVBNM<>?',
    ),
    "qwertz": (
        "1234567890ß qwertzuiopü+ asdfghjklöä# yxcvbnm,.-",
        "!\"§$%&/()=? QWERTZUIOPÜ* ASDFGHJKLÖÄ' YXCVBNM;:_",
    ),
    "azerty": (
        "&é\"'(-è_çà)= azertyuiop^$ qsdfghjklmù* wxcvbn,;:!",
        "1234567890°+ AZERTYUIOP¨£ QSDFGHJKLM%µ WXCVBN?./§",
    ),
}
SEQUENCES = (string.ascii_lowercase, string.ascii_uppercase, "0123456789", "1234567890")
SEQUENCES += ("qwertyuiop", "asdfghjkl", "zxcvbnm", "!@#$%^&*()")
DATE_FORMATS = [
    "%B {d}, %Y",
    "%B {th}, %Y",
    "{th} of %B %Y",
    "{th} %B %Y",
    "%d-%b-%Y",
    "%d%b%Y",
    "%d%B%Y",
    "%b%d%Y",
    "%B{d}%Y",
    "%b{th}%y",
    "%A, %B {d}, %Y",
    "%a, %d %b %Y",
    "%a %b %d %Y",
    "%d.%m.%Y",
    "%m/%d/%y",
    "%Y-%m-%d",
    "%Y_%m_%d",
    "%Y%m%d",
    "%d %m %Y",
    "%Y-%m-%dT00:00:00Z",
    "%Y-%m-%d 00:00:00",
    "%Y%m%dT000000Z",
    "%Y年{m}月{d}日",
    "%Y년 {m}월 {d}일",
    "%b. {d}, %Y",
    "the {th} of %B, %Y",
    "%Y-%b-%d",
    "%d/%B/%Y",
    "%d%b%y",
    "%B %Y",
]
SENTENCE = (
    "i|we|you|they|people",
    "will|can|should|never|just|still",
    "see|take|make|need|want|find|like|know",
    "the|my|your|this|some|our",
    "world|home|work|life|way|year|game|man",
    "right now|this time|every day|over there|for you",
)
TEMPLATE_WORDS = [
    "your",
    "my",
    "the",
    "change",
    "replace",
    "insert",
    "enter",
    "put",
    "set",
    "me",
    "this",
    "here",
    "it",
    "with",
    "to",
    "secret",
    "key",
    "api",
    "token",
    "password",
    "value",
    "example",
    "sample",
    "dummy",
    "test",
    "default",
    "real",
    "actual",
    "secure",
    "random",
    "string",
    "production",
    "before",
    "deploy",
    "goes",
    "access",
    "client",
    "private",
    "please",
    "todo",
    "app",
    "database",
    "jwt",
]
DOMAINS = [
    "example.com",
    "gmail.com",
    "yahoo.com",
    "outlook.com",
    "google.com",
    "github.com",
    "amazon.com",
    "wikipedia.org",
    "facebook.com",
    "microsoft.com",
    "apple.com",
    "netflix.com",
    "reddit.com",
    "linkedin.com",
    "bbc.co.uk",
    "gmx.de",
    "mail.ru",
    "qq.com",
    "orange.fr",
    "paypal.com",
    "ebay.com",
    "nytimes.com",
    "example.net",
    "icloud.com",
    "spotify.com",
]
ROLES = [
    "admin",
    "info",
    "support",
    "sales",
    "contact",
    "root",
    "postmaster",
    "noreply",
    "help",
    "security",
    "billing",
    "hr",
]
PATHS = [
    "login",
    "admin",
    "index.html",
    "account",
    "signin",
    "home",
    "api/v1",
    "about",
    "search",
    "wp-admin",
    "watch",
]
LEET = {
    "a": r"4 @ /\ /-\ ^",
    "b": "8 |3 13",
    "c": "( < [",
    "d": "|) [) |>",
    "e": "3 & €",
    "f": "ph |=",
    "g": "9 6",
    "h": "# |-| ]-[ }{",
    "i": "1 ! |",
    "k": "|< |{",
    "l": "1 |_ |",
    "m": r"|\/| /\/\ ^^",
    "n": r"|\| /\/ ^/",
    "o": "0 () []",
    "p": "|* |> |D",
    "r": "|2 12 |?",
    "s": "$ 5 z",
    "t": "7 + -|-",
    "u": "|_| (_) v",
    "v": r"\/",
    "w": r"\/\/ vv \^/",
    "x": ">< }{",
    "y": "`/ ¥ j",
}


def kind(bits: float) -> Callable[[Maker], Maker]:
    def register(maker: Maker) -> Maker:
        KINDS[maker.__name__.replace("_", " ")] = (bits, maker)
        return maker

    return register


def _cased(rng: Random, text: str) -> str:
    return rng.choice((str.lower, str.capitalize, str.upper))(text)


def _year(rng: Random, oldest: int) -> str:
    return str(date.today().year - rng.randrange(oldest))[rng.choice((0, 0, 2)) :]


def _ending(rng: Random) -> str:
    return rng.choice(("", "1", "123", "!", "1!", str(rng.randrange(100)), _year(rng, 40)))


def _either_way(rng: Random, text: str) -> str:
    return text[:: rng.choice((1, 1, -1))]


@kind(24.1)
def word_year_symbol(rng: Random) -> str:
    ending = [str(date.today().year - rng.randrange(28)), rng.choice(SYMBOLS)]
    return _cased(rng, rng.choice(WORDS)) + "".join(rng.sample(ending, 2))


@kind(20.9)
def season_or_month_and_year(rng: Random) -> str:
    seasons = "spring summer autumn winter frühling herbst été hiver verano otoño inverno zomer"
    name = _cased(rng, rng.choice([*calendar.month_name[1:], *seasons.split()]))
    return name + rng.choice(["", "", *"-_.@#"]) + _year(rng, 28) + rng.choice(["", *SYMBOLS])


def _parallel_runs(rng: Random, layout: str) -> str:
    rows = [half.split() for half in LAYOUTS[layout]]
    if rng.random() < 0.5:
        count, size = rng.randint(2, 6), rng.choice((3, 4, 4))
        top, left = rng.randint(0, 4 - size), rng.randint(0, 10 - count)
        runs = [[(top + down, left + run) for down in range(size)] for run in range(count)]
    else:
        count, size = rng.randint(2, 4), rng.randint(3, 10)
        top, left = rng.randint(0, 4 - count), rng.choice((0, 0, rng.randint(0, 10 - size)))
        runs = [[(top + run, left + on) for on in range(size)] for run in range(count)]
    way, order = rng.choice((1, 1, -1)), rng.choice((1, 1, -1))
    shifts = [rng.random() < 0.3 for _ in runs]
    return "".join(
        rows[shift][row][column]
        for shift, run in zip(shifts, runs[::order], strict=True)
        for row, column in run[::way]
    )


@kind(21.4)
def qwerty_walk(rng: Random) -> str:
    return _parallel_runs(rng, "qwerty")


@kind(24.7)
def azerty_or_qwertz_walk(rng: Random) -> str:
    return _parallel_runs(rng, rng.choice(("azerty", "qwertz")))


def _sequence(rng: Random, length: int) -> str:
    whole = _either_way(rng, rng.choice([each for each in SEQUENCES if len(each) >= length]))
    start = rng.choice((0, rng.randint(0, len(whole) - length)))
    return whole[start : start + length]


@kind(23.2)
def interleaved_sequences(rng: Random) -> str:
    chunk = rng.choice((1, 1, 2, 3))
    length = chunk * rng.randint(3, 10 // chunk)
    one, other = _sequence(rng, length), _sequence(rng, length)
    return "".join(one[i : i + chunk] + other[i : i + chunk] for i in range(0, length, chunk))


@kind(23.1)
def repeat_with_separator(rng: Random) -> str:
    return rng.choice(" -_." + string.punctuation).join(
        [_cased(rng, rng.choice(WORDS))] * rng.randint(2, 10)
    )


@kind(26.9)
def long_repeat(rng: Random) -> str:
    printable = string.printable[:94]
    unit = rng.choice((rng.choice(PASSWORDS[:10_000]), "".join(rng.choices(printable, k=2))))
    return (unit * 64)[: rng.randint(20, 64)] + rng.choice(("", rng.choice(printable)))


@kind(21.4)
def counted_repeat(rng: Random) -> str:
    word, first = _cased(rng, rng.choice(PASSWORDS[:10_000])), rng.choice((1, rng.randrange(10)))
    return "".join(f"{word}{first + copy}" for copy in range(rng.randint(2, 10)))


@kind(16.3)
def stretched_sequence(rng: Random) -> str:
    copies = rng.randint(2, 8)
    return "".join(character * copies for character in _sequence(rng, rng.randint(3, 12)))


@kind(24.9)
def reversed_word(rng: Random) -> str:
    word, ending = rng.choice(PASSWORDS[:10_000]), _ending(rng)
    if rng.random() < 0.5:
        return _cased(rng, word[::-1]) + ending
    swaps = dict(rng.sample(list(zip("aeios", "43105", strict=True)), rng.randrange(4)))
    return (_cased(rng, rng.choice(PASSWORDS[:1000])).translate(str.maketrans(swaps)) + ending)[
        ::-1
    ]


@kind(34.0)
def long_leetspeak(rng: Random) -> str:
    word = rng.choice([word for word in PASSWORDS[:1000] if word.isalpha() and len(word) <= 8])
    return "".join(rng.choice([letter, *LEET.get(letter, "").split()]) for letter in word)


@kind(26.5)
def spelled_date(rng: Random) -> str:
    day = date(1900, 1, 1) + timedelta(rng.choice((0, 22_000)) + rng.randrange(24_000))
    suffix = "th" if 11 <= day.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    form = rng.choice(DATE_FORMATS).format(d=day.day, m=day.month, th=f"{day.day}{suffix}")
    return rng.choice((str, str, str.lower, str.upper))(day.strftime(form))


@kind(19.6)
def digits_of_a_constant(rng: Random) -> str:
    name, square = rng.choice((("sqrt2", 2), ("sqrt3", 3), ("sqrt5", 5), ("phi", 0)))
    digits = str(isqrt(square * 10**160) if square else (isqrt(5 * 10**160) + 10**80) // 2)
    start, size = rng.choice((0, 0, rng.randrange(10))), rng.randint(10, 64)
    text = digits[start : start + size]
    if start == 0:
        text = text[0] + rng.choice((".", ",", "")) + text[1:]
    return _cased(rng, rng.choice(("", "", name, f"{name}="))) + text


@kind(18.3)
def digest(rng: Random) -> str:
    name = rng.choice(
        ("md5", "sha1", "sha224", "sha256", "sha384", "sha512", "sha3_256", "blake2s")
    )
    password = rng.choice(PASSWORDS[: rng.choice((100, 10_000))]) + rng.choice(("", "", "\n"))
    return rng.choice((str.lower, str.upper))(hashlib.new(name, password.encode()).hexdigest())


@kind(20.2)
def base64_of_a_password(rng: Random) -> str:
    password = _cased(rng, rng.choice(PASSWORDS)) + rng.choice(("", "\n"))
    return base64.b64encode(password.encode()).decode().rstrip(rng.choice(("", "=")))


@kind(36.5)
def placeholder(rng: Random) -> str:
    words = rng.sample(TEMPLATE_WORDS, 4)
    case = rng.choice((str.lower, str.upper, str.title))
    text = rng.choice(("-", "_", " ", "")).join(map(case, words))
    return rng.choice(("{}", "{}", "<{}>", "[{}]", "{{{{{}}}}}", "${{{}}}")).format(text)


@kind(58.1)
def seven_word_sentence(rng: Random) -> str:
    words = " ".join(rng.choice(choices.split("|")) for choices in SENTENCE).split()
    return _cased(rng, rng.choice((" ", "")).join(words)) + rng.choice(["", *".!?"])


@kind(19.2)
def styled_alphabet(rng: Random) -> str:
    style = rng.choice(
        ("FULLWIDTH LATIN {} LETTER", "CIRCLED LATIN {} LETTER", "MATHEMATICAL BOLD {}")
    )
    return "".join(
        unicodedata.lookup(f"{style.format('CAPITAL' if c.isupper() else 'SMALL')} {c}")
        if c.isalpha()
        else c
        for c in _cased(rng, rng.choice(PASSWORDS[:10_000]))
    )


@kind(26.6)
def cyrillic_twins(rng: Random) -> str:
    twins = dict(zip("aeopcxyis", "аеорсхуіѕ", strict=True))
    word = rng.choice(PASSWORDS[:5000])
    return "".join(rng.choice((letter, twins.get(letter, letter))) for letter in word)


@kind(31.6)
def name_and_birth_year(rng: Random) -> str:
    case, joiner = rng.choice((str.lower, str.title, str.upper)), rng.choice(("", ".", "_", "-"))
    return case(rng.choice(GIVEN_NAMES) + joiner + rng.choice(SURNAMES)) + _year(rng, 90)


@kind(31.9)
def personal_address(rng: Random) -> str:
    name = rng.choice(GIVEN_NAMES) + rng.choice(("", ".", "_", "-")) + rng.choice(SURNAMES)
    return f"{name}@{rng.choice(DOMAINS)}"


@kind(21.6)
def role_address(rng: Random) -> str:
    return _cased(rng, f"{rng.choice(ROLES)}@{rng.choice(DOMAINS)}")


@kind(22.0)
def url(rng: Random) -> str:
    start = rng.choice(("http://", "https://")) + rng.choice(("", "www."))
    return f"{start}{rng.choice(DOMAINS)}/{rng.choice(PATHS)}"
