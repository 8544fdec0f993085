"""Run as scripts/build-model."""

import random
import sys
from array import array
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from keyaudit.estimator.engine.codes import Reach
from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.model import Model
from wordlists.builder import digests, leaks, sources
from wordlists.builder.calendar import calendar_lists
from wordlists.builder.characters import character_tables
from wordlists.builder.grammar import Strategy, grammar_tables
from wordlists.builder.known import counted_lists, known_lists
from wordlists.builder.languages import language_lists
from wordlists.builder.lexicon import lexicon_tables, opening
from wordlists.builder.ngrams import RUN_MODELS, run_tables
from wordlists.builder.ranking import guess_numbers, lead_of_more_data, rank_tables
from wordlists.builder.strategies import written_strategies
from wordlists.builder.training import Counts, composed
from wordlists.builder.weights import Weights, blend, fold, respell, top, uniform

HELD_OUT = 40_000  # Rare passwords of our largest leak. Those of other sites weigh as much again.
ROUNDS = 5
# The rank tables depend little on the year, but a build must not depend on the clock at all.
TABLE_YEAR = 2027
COMPUTED_LISTS = ["any character", "echo", "walk", "seed", *RUN_MODELS]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Words(NamedTuple):
    """The arrays of a lexicon and its character models, and each list's opening, in id order."""

    tables: dict[str, Any]
    openings: dict[str, int]


def list_reaches() -> dict[str, Reach]:
    """The first Reach at which some strategy draws from each list."""
    strategies = sorted([composed(Counts()), *written_strategies()], key=lambda s: -s.reach)
    return {state.tokens: each.reach for each in strategies for state in each.states.values()}


def word_tables(passwords: Weights, fixed: dict[str, Weights]) -> Words:
    evidence = leaks.habits(passwords)
    counted = counted_lists()
    lists = {"leaked": passwords, **leaks.pieces(evidence), **fixed, **counted}
    modern = uniform(sources.written_words("endings.txt"))
    lists["ending"] = blend((0.88, lists["ending"]), (0.12, modern))
    endings = blend((0.8, top(lists["ending"], 200)), (0.2, lists["year"]))
    lists["reversed ending"] = respell(endings, lambda ending: ending[::-1])
    names = sorted([*COMPUTED_LISTS, *lists], key=list_reaches().__getitem__)
    ids = {name: index for index, name in enumerate(names)}
    # A run that no list holds looks like a rare run, or like a word or name from elsewhere.
    runs = {run: min(weight, 1.0) for run, weight in leaks.runs(evidence).items()}
    for name in ("english", "foreign", "rare word", "given name", "surname"):
        runs = dict.fromkeys(fixed[name], 0.3) | runs
    runs |= {run: weight for run, weight in leaks.runs(evidence).items() if not run.isalnum()}
    runs = dict.fromkeys(RUN_MODELS["symbols"][0], 1.0) | runs
    alphabets = {name: alphabet for name, (alphabet, _) in RUN_MODELS.items()}
    openings = dict.fromkeys(names, 0) | {n: opening(w) for n, w in (lists | alphabets).items()}
    in_reach = [sum(needed <= reach for needed in list_reaches().values()) for reach in Reach]
    tables = lexicon_tables(lists, ids, counted) | run_tables(runs, ids)
    return Words(tables | {"lists_in_reach": array("i", in_reach)}, openings)


def assemble(words: Words, others: dict[str, Any], strategies: Sequence[Strategy]) -> ModelFile:
    ids = {name: index for index, name in enumerate(words.openings)}
    grammar = grammar_tables(strategies, ids, words.openings)
    arrays = rank_tables(None, strategies) | words.tables | others | grammar
    return ModelFile(arrays, {"lists": list(ids), "strategies": [s.name for s in strategies]})


def alone(words: Words, others: dict[str, Any], strategy: Strategy) -> Model:
    return Model(assemble(words, others, [replace(strategy, share=1)]), TABLE_YEAR)


def train(words: Words, others: dict[str, Any], held_out: list[str]) -> Strategy:
    strategy = composed(Counts())
    for _ in range(ROUNDS):
        model = alone(words, others, strategy)
        say(f"  {model.rate_all(held_out, guessing=False).mean():.3f} bits a held-out password")
        tokens = [model.file.names["lists"][index] for index in model.file["state_list"]]
        counts = Counts()
        for password in held_out:
            counts.add(
                [
                    (f"{'later' if start else 'first'} {tokens[state]}", end, case)
                    for state, start, end, case, _, _ in model.scorer().read(password, 0)
                ]
            )
        strategy = composed(counts)
    return strategy


def other_sites(passwords: Weights, counted: Weights) -> list[str]:
    """The passwords that only the shorter lists hold: what a new site's users add."""
    folded = set(map(fold, counted))
    return [password for password in passwords if fold(password) not in folded]


def build() -> bytearray:
    say("Reading the sources")
    counted, ranked = leaks.counted_leak(), leaks.ranked_leaks()
    passwords = leaks.leaked(counted, ranked)
    fixed = language_lists() | calendar_lists() | known_lists()
    common = list(top(passwords, digests.PASSWORDS))
    common[300:300] = ["", *top(fixed["default"], 300)]
    shared = character_tables() | digests.digest_tables(common)

    say("Learning how passwords are composed")
    rare = [p for p, count in counted.items() if count == 2 and p in passwords]
    elsewhere = other_sites(passwords, counted)
    held_out = random.Random(0).sample(rare, HELD_OUT) + elsewhere * (HELD_OUT // len(elsewhere))
    hidden = set(held_out)
    training = {p: weight for p, weight in passwords.items() if p not in hidden}
    guessed = []
    for known in (top(training, len(training) // 16), training):
        words = word_tables(known, fixed)
        general = train(words, shared, held_out)
        guessed.append(guess_numbers(alone(words, shared, general), elsewhere))
    lead = lead_of_more_data(guessed[0], guessed[1], len(passwords))
    say(
        "  lead of a larger leak: "
        + ", ".join(f"{b:.1f} at {a:.0f}" for a, b in zip(*lead, strict=True))
    )

    say("Packing the lexicon and ranking guesses")
    written = written_strategies()
    strategies = [replace(general, share=1 - sum(s.share for s in written)), *written]
    words = word_tables(passwords, fixed)
    unranked = ModelFile.from_bytes(assemble(words, shared, strategies).to_bytes())
    ranks = rank_tables(Model(unranked, TABLE_YEAR), strategies, lead)
    return assemble(words, shared | ranks, strategies).to_bytes()


if __name__ == "__main__":
    path = sources.WORDLISTS / "model.bin"
    say(f"Wrote {path.write_bytes(build()):,} bytes to {path}")
