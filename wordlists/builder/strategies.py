"""The attacks whose shape is written down. training.py learns the general one from the leaks."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from keyaudit.estimator.engine.codes import Reach
from wordlists.builder.grammar import END, VERBATIM, Casing, State, Strategy
from wordlists.builder.languages import PROSE_LISTS

MOSTLY_SMALL = Casing(0.72, 0.22, 0.05, 0.01)
MOSTLY_TITLE = Casing(0.12, 0.84, 0.03, 0.01)
LATER_WORD = Casing(0.88, 0.09, 0.02, 0.01)
EITHER = Casing(0.5, 0.2, 0.3, 0.01)
# In a counted strategy the attacker knows the casing, as long as every word has the same.
KNOWN_CASING = Casing(1, 1, 1, 0)
SAME_CASING = Casing(1, 0.1, 0.05, 0)
ECHO = {"echo": 0.05}


def _each(
    lists: Iterable[str],
    then: Mapping[str, float],
    casing: Casing = VERBATIM,
    extra: Mapping[str, float] = ECHO,
) -> dict[str, State]:
    """A state for each list, named after it."""
    return {name: State(name, then, casing, extra) for name in lists}


def _endings() -> dict[str, State]:
    """What a cracker's rules append to a word, and repeats of the word."""
    return {
        "ending": State("ending", {END: 0.94, "symbol": 0.06}, extra=ECHO),
        "recent year": State("recent year", {END: 0.6, "symbol": 0.4}),
        "symbol": State(
            "symbol",
            {END: 0.55, "ending": 0.3, "recent year": 0.1, "symbol": 0.05},
            extra={"echo": 0.3},
        ),
        "echo": State("echo", {END: 0.7, "ending": 0.15, "symbol": 0.15}, extra=ECHO),
    }


ENDS = {END: 0.3, "ending": 0.6, "recent year": 0.03, "symbol": 0.07}


def leaked() -> Strategy:
    return Strategy("leaked", {"leaked": 1}, {"leaked": State("leaked", {END: 1})}, share=0.36)


def dictionary() -> Strategy:
    """A word list with rules."""
    words = {"short stem": 6, "stem": 12, "long stem": 8, "leaked base": 6, "english": 10}
    words |= {
        "foreign": 20,
        "rare word": 12,
        "given name": 14,
        "surname": 8,
        "pinyin": 3,
        "russian keys": 2,
    }
    states = _each(words, ENDS, MOSTLY_SMALL) | _endings()
    states["lead"] = State("reversed ending", words)
    return Strategy("dictionary", {**words, "lead": 2}, states, share=0.01, handicap=1)


def pronounceable() -> Strategy:
    """A Markov attack on letters, which finds the words and names that no list holds."""
    states = {
        "letters": State("letters", {END: 0.8, "1 digit": 0.1, "2 digits": 0.1}),
        **_each(["1 digit", "2 digits"], {END: 1}, extra={}),
    }
    return Strategy("composed", {"letters": 1}, states, handicap=0.5)


def combinator() -> Strategy:
    """Every pair of words from a list."""
    words = {"english": 3, "short stem": 2, "given name": 1, "foreign": 1}
    second = {f"second {name}": weight for name, weight in words.items()}
    states = _each(words, second, extra={}) | {f"second {n}": State(n, {END: 1}) for n in words}
    return Strategy("composed", words, states, handicap=0.5)


def foreign_pair() -> Strategy:
    """A very common word and another, in a language that our leaks hold little of."""
    ends = {END: 0.8, "ending": 0.2}
    states = {
        "lead": State("foreign lead", {"noun": 0.85, "stem": 0.15}, MOSTLY_SMALL),
        "noun": State("foreign noun", ends),
        "stem": State("stem", ends),
        "ending": State("ending", {END: 1}),
    }
    return Strategy("composed", {"lead": 1}, states, handicap=0.5)


def full_name() -> Strategy:
    """A person's names, perhaps with a year of birth."""
    ends = {END: 0.3, "year": 0.3, "ending": 0.25, "gap": 0.1, "symbol": 0.05}
    family = {"surname": 0.7, "separator": 0.3}
    states = {
        "given name": State(
            "given name", {**family, "gap": 0.25, "second name": 0.1}, MOSTLY_SMALL
        ),
        "initial": State("initial", family, MOSTLY_SMALL),
        "separator": State("name joiner", {"surname": 1}),
        "surname": State("surname", ends, LATER_WORD),
        "second name": State("given name", ends, LATER_WORD),
        "gap": State("symbol", {"year": 0.7, "ending": 0.3}),
        "year": State("year", {END: 0.75, "symbol": 0.25}),
        "ending": State("ending", {END: 1}),
        "symbol": State("symbol", {END: 1}),
    }
    return Strategy("name", {"given name": 0.8, "initial": 0.2}, states, share=0.003, handicap=1)


def corporate() -> Strategy:
    """The least that meets a composition rule: a capital, a word, a year and a symbol."""
    words = {"office word": 0.4, "month name": 0.08, "weekday": 0.02, "common word": 0.5}
    after_word = {
        "recent year": 0.5,
        "before": 0.2,
        "ending": 0.2,
        "year": 0.05,
        "second word": 0.05,
    }
    states = _each(words, after_word, MOSTLY_TITLE, {}) | {
        "second word": State(
            "office word", {"recent year": 0.5, "before": 0.2, "ending": 0.3}, EITHER
        ),
        "lead": State("symbol", words),
        "before": State("symbol", {"recent year": 0.85, "year": 0.15}),
        "year": State("year", {END: 0.45, "after": 0.55}),
        "recent year": State("recent year", {END: 0.45, "after": 0.55}),
        "ending": State("ending", {END: 0.6, "after": 0.4}),
        "after": State("symbol", {END: 0.93, "after": 0.07}),
    }
    return Strategy("corporate", {**words, "lead": 0.02}, states, share=0.002, handicap=1)


def padded() -> Strategy:
    """A common word with arbitrary characters around it: a cracker's hybrid attack."""
    words = {"office word": 3, "short stem": 1, "stem": 2, "long stem": 2, "leaked base": 2}
    onward = {"character": 0.45, "symbol": 0.3, "ending": 0.15, "recent year": 0.1}
    any_case = Casing(0, 0, 0, 1)
    states = _each(words, onward, Casing(0.45, 0.5, 0.04, 0.01), {}) | {
        "lead": State("printable", {**words, "lead": 10}, any_case),
        "character": State("printable", {"character": 0.6, "symbol": 0.15, END: 0.25}, any_case),
        **_each(
            ["symbol", "ending", "recent year"],
            {"character": 0.5, "symbol": 0.3, END: 0.2},
            extra={},
        ),
    }
    return Strategy("dictionary", {**words, "lead": 2}, states, handicap=2, reach=Reach.WORDY)


def known_text() -> Strategy:
    ends = {END: 0.8, "ending": 0.1, "recent year": 0.02, "symbol": 0.08}
    start = {"default": 4.0, "documentation": 1, "placeholder": 1, "phrase": 3, "constant": 1}
    states = (
        _each(["default", "documentation"], ends)
        | _each(["placeholder", "phrase", "constant"], ends, Casing(0.55, 0.3, 0.1, 0.05))
        | _each(["constant name"], {"constant": 1}, EITHER, {})
        | _endings()
    )
    start["constant name"] = 0.3
    return Strategy("known", start, states, share=0.0005, handicap=3)


def sentence() -> Strategy:
    """English that keeps to separators between its words, or to none.

    Between separators a word may be a stranger: a name, a number, or one that prose lacks.
    """
    words = {"prose": 0.6, "word pair": 0.4}
    strangers = {"given name": 0.012, "surname": 0.004, "rare word": 0.008, "letters": 0.006}
    strangers |= {"1 digit": 0.006, "2 digits": 0.002, "year": 0.002}
    tight = {f"tight {name}": 0.78 * share for name, share in words.items()}
    ends = {END: 0.15, "full stop": 0.04, "ending": 0.03}
    joined = {"joiner": 0.15}
    states = _each(["separator", "joiner"], words | strangers, extra={})
    states |= _each(strangers, {"separator": 0.7, **ends}, MOSTLY_SMALL, joined)
    states["first name"] = State("given name", {"after name": 1}, MOSTLY_TITLE)
    states["after name"] = State("separator", words)
    for name in words:
        opening = Casing(0.55, 0.41, 0.03, 0.01)
        states[f"first {name}"] = State(name, {"separator": 0.78, **tight}, opening, joined)
        states[name] = State(name, {"separator": 0.78, **ends}, LATER_WORD, joined)
        states[f"tight {name}"] = State(name, {"separator": 0.01, **tight, **ends}, LATER_WORD)
    states["full stop"] = State("full stop", {END: 0.85, "ending": 0.15})
    states["ending"] = State("ending", {END: 1})
    start = {f"first {name}": share for name, share in words.items()} | {"first name": 0.03}
    return Strategy("sentence", start, states, share=0.002, reach=Reach.WORDY, handicap=1)


def foreign_sentence() -> Strategy:
    """Words of any one other language."""
    states = _each(["full stop", "ending"], {END: 1}, extra={})
    for words in PROSE_LISTS.values():
        onward = {f"{words} separator": 0.3, words: 0.4}
        ends = {END: 0.22, "full stop": 0.03, "ending": 0.05}
        states[words] = State(words, onward | ends, Casing(0.8, 0.17, 0.02, 0.01))
        states[f"{words} separator"] = State("separator", {words: 1})
    start = dict.fromkeys(PROSE_LISTS.values(), 1)
    return Strategy("sentence", start, states, share=0.0005, reach=Reach.WORDY, handicap=1)


def chinese() -> Strategy:
    """Pinyin words and the numbers that sound like words, run together, or after initials."""
    words, numbers = "pinyin prose", "lucky number"
    states = {
        words: State(words, {words: 0.55, numbers: 0.15, END: 0.3}, Casing(0.96, 0.03, 0.01, 0)),
        numbers: State(numbers, {numbers: 0.35, words: 0.05, "letters": 0.1, END: 0.5}),
        "initials": State("initials", {numbers: 1}),
        "letters": State("initials", {END: 1}),
    }
    return Strategy("composed", {words: 0.5, numbers: 0.3, "initials": 0.2}, states, handicap=1)


def template() -> Strategy:
    """Placeholders such as <your-api-key>, and stand-ins that follow a vendor's prefix."""
    onward = {"separator": 0.15, "later": 0.25}
    joined = {"joiner": 0.6}
    states = {
        "opening": State("bracket", {"first": 1}),
        "prefix": State("key prefix", {"later": 0.7, "opening": 0.1, "whole": 0.1, "leaked": 0.1}),
        "whole": State("placeholder", {END: 0.9, "ending": 0.1}, EITHER),
        "leaked": State("leaked base", {END: 0.7, "ending": 0.3}, MOSTLY_SMALL),
        "first": State("template word", onward, EITHER, joined),
        "later": State(
            "template word",
            {**onward, END: 0.14, "closing": 0.08, "ending": 0.02},
            LATER_WORD,
            joined,
        ),
        "separator": State("separator", {"later": 1}),
        "joiner": State("joiner", {"later": 0.99, "ending": 0.01}),
        "closing": State("closing bracket", {END: 1}),
        "ending": State("ending", {END: 1}),
    }
    start = {"first": 0.6, "opening": 0.27, "prefix": 0.13}
    return Strategy("placeholder", start, states, reach=Reach.WORDY, handicap=2)


def date() -> Strategy:
    """Three fields in any usual order, after a name or alone."""
    month = {"month": 0.6, "month name": 0.4}
    orders = {
        "dmy": ({"day": 1.0}, month, {"year": 1.0}),
        "mdy": (month, {"day": 1.0}, {"year": 1.0}),
    }
    orders["ymd"] = ({"year": 1.0}, month, {"day": 1.0})
    ends = {END: 0.75, "time": 0.15, "symbol": 0.1}
    states = {
        "time": State("time", {END: 0.6, "seconds": 0.4}, EITHER),
        "seconds": State("seconds", {END: 1}, EITHER),
        "symbol": State("symbol", {END: 1}),
    }
    first: dict[str, float] = {}
    for order, fields in orders.items():
        then = ends
        for place, lists in reversed(list(enumerate(fields))):
            entry = {f"{order} {name}": weight for name, weight in lists.items()}
            states |= {f"{order} {name}": State(name, then, EITHER) for name in lists}
            if place:
                states[f"{order} gap {place}"] = State("date separator", entry, LATER_WORD)
                then = {f"{order} gap {place}": 2.0, **entry}
        first |= entry
    states["name"] = State("given name", {**first, "gap": 1}, MOSTLY_SMALL)
    states["gap"] = State("date separator", first)
    spoken = {"dmy day": 0.5, "mdy month name": 0.4, "article": 0.1}
    states["weekday"] = State("weekday", {"pause": 1, **spoken}, MOSTLY_TITLE)
    states["pause"] = State("weekday separator", spoken)
    states["article"] = State("article", {"dmy day": 1}, EITHER)
    # In Chinese, Japanese and Korean a mark follows each field.
    for field, following in (("year", "marked month"), ("month", "marked day"), ("day", END)):
        states[f"marked {field}"] = State(field, {f"{field} mark": 1})
        states[f"{field} mark"] = State("date mark", {following: 1})
    start = {**first, "name": 0.3, "weekday": 0.5, "article": 0.2, "marked year": 0.2}
    return Strategy("date", start, states, share=0.001, handicap=1, reach=Reach.WORDY)


def address() -> Strategy:
    """E-mail addresses and URLs."""
    at = {"at sign": 0.6, "number": 0.15}
    host = {"domain": 0.7, "site": 0.3}
    after_host = {END: 0.8, "slash": 0.15, "ending": 0.05}
    states = {
        "initials": State("initials", {**at, "surname": 1, "separator": 0.5}, MOSTLY_SMALL),
        "given name": State("given name", {**at, "separator": 0.6, "surname": 0.3}, MOSTLY_SMALL),
        "separator": State("name joiner", {"surname": 1}),
        **_each(["surname", "role", "stem"], at, MOSTLY_SMALL, {}),
        "number": State("ending", {"at sign": 1}),
        "at sign": State("at sign", host),
        "scheme": State("scheme", host, MOSTLY_SMALL),
        "domain": State("domain", after_host, MOSTLY_SMALL),
        "site": State("english", {"domain ending": 0.8, "site": 0.2}, MOSTLY_SMALL),
        "domain ending": State("domain ending", after_host, LATER_WORD),
        "slash": State("slash", {END: 0.3, "path": 0.4, "page": 0.3}),
        "path": State("common word", {END: 0.7, "slash": 0.3}, LATER_WORD),
        "page": State("page", {END: 0.7, "slash": 0.3}, LATER_WORD),
        "ending": State("ending", {END: 1}),
    }
    start = {
        "given name": 4,
        "initials": 1,
        "role": 1,
        "stem": 1,
        "scheme": 2,
        "domain": 1,
        "site": 1,
    }
    return Strategy("address", start, states, share=0.0005, reach=Reach.WORDY, handicap=2)


def pattern() -> Strategy:
    """A few arbitrary characters or a keyboard walk, and then echoes."""
    onward = {"echo": 0.6, "walk": 0.1, "character": 0.1, END: 0.6}
    states = {
        "character": State("seed", {"character": 0.7, "echo": 0.7, "walk": 0.1, END: 0.3}),
        "walk": State("walk", onward),
        "echo": State("echo", onward),
    }
    states["prefix"] = State("key prefix", {"character": 0.5, "walk": 0.5})
    start = {"character": 1, "walk": 1, "prefix": 1}
    return Strategy("pattern", start, states, counted=True)


def repeated() -> Strategy:
    """A word or a leaked password said again and again, perhaps with a separator or a counter."""
    words = ["common word", "foreign", "given name", "leaked number", "leaked base"]
    words += ["short stem", "stem", "long stem"]
    gaps = {"joiner": 0.5, "digit or symbol": 0.5, "symbol": 0.5}
    states = _each(words, {"echo": 1, **gaps}, Casing(1, 0.6, 0.3, 0), {})
    states |= _each(gaps, {"echo": 1}, extra={})
    states["echo"] = State("echo", {END: 1, "seed": 0.5})
    states["seed"] = State("seed", {END: 1})
    return Strategy("pattern", dict.fromkeys(words, 1), states, counted=True, reach=Reach.WORDY)


def generated() -> Strategy:
    """Random strings, as password managers make them. The uniform generators rate those."""
    mixed = Casing(0, 0, 0, 1)
    states = {
        "small": State("letter or digit", {"small": 0.9, END: 0.1}),
        "mixed": State("base62", {"mixed": 0.92, END: 0.08}, mixed),
        "any": State("printable", {"any": 0.94, END: 0.06}, mixed),
    }
    return Strategy("random", {"small": 1, "mixed": 2, "any": 1}, states, 0.01, reach=Reach.MODEL)


def diceware(words: str, other: float) -> Strategy:
    """Three or more words from one list, counted at their true size.

    `other` weighs a stray digit or symbol between or after the words.
    """
    states = {}
    for place, following in ((1, 2), (2, 3)):
        word, joiner, stray = f"word {following}", f"joiner {place}", f"stray {place}"
        onward = {word: 1.0, joiner: 1.0, stray: other}
        states[f"word {place}"] = State(words, onward, KNOWN_CASING if place == 1 else SAME_CASING)
        states[joiner] = State("joiner", {word: 1})
        states[stray] = State("digit or symbol", onward)
    states["word 3"] = State(words, {**onward, "tail": other, END: 1}, SAME_CASING)
    states["tail"] = State("digit or symbol", {"tail": other, END: 1})
    return Strategy("diceware", {"word 1": 1}, states, counted=True, reach=Reach.WORDY)


def written_strategies() -> list[Strategy]:
    chosen = [
        leaked(),
        dictionary(),
        pronounceable(),
        combinator(),
        foreign_pair(),
        full_name(),
        corporate(),
        padded(),
        known_text(),
        sentence(),
        foreign_sentence(),
        chinese(),
        template(),
        date(),
    ]
    drawn = [diceware(words, 0.5) for words in ("eff long", "eff short", "bip39")]
    # The original list has so many short words that strays would let it read random strings.
    drawn.append(diceware("diceware", 0))
    # People and other generators pick unrelated words from the dictionary at large.
    drawn.append(replace(diceware("common word", 0.1), name="composed"))
    return [*chosen, address(), generated(), pattern(), repeated(), *drawn]
