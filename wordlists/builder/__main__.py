"""Run as scripts/build-model."""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from keyaudit.estimator.engine.model_file import ModelFile
from keyaudit.estimator.model import Model
from wordlists.builder import digests, leaks, sources
from wordlists.builder.calendar import calendar_lists
from wordlists.builder.characters import character_tables
from wordlists.builder.grammar import Strategy, grammar_tables
from wordlists.builder.known import counted_lists, known_lists
from wordlists.builder.languages import language_lists
from wordlists.builder.lexicon import lexicon_tables
from wordlists.builder.ngrams import RUN_MODELS, run_tables
from wordlists.builder.ranking import rank_tables
from wordlists.builder.strategies import written_strategies
from wordlists.builder.training import Counts, composed
from wordlists.builder.weights import Weights, blend, top, uniform

HELD_OUT = 80_000
ROUNDS = 5
# The rank tables depend little on the year, but a build must not depend on the clock at all.
TABLE_YEAR = 2027
COMPUTED_LISTS = ["any character", "echo", "walk", *RUN_MODELS]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def word_tables(passwords: Weights, fixed: dict[str, Weights]) -> tuple[dict[str, Any], list[str]]:
    """The lexicon and character models for one set of leaked passwords, and the lists' names."""
    evidence = leaks.habits(passwords)
    counted = counted_lists()
    lists = {"leaked": passwords, **leaks.pieces(evidence), **fixed, **counted}
    modern = uniform(sources.written_words("endings.txt"))
    lists["ending"] = blend((0.88, lists["ending"]), (0.12, modern))
    names = [*COMPUTED_LISTS, *lists]
    ids = {name: index for index, name in enumerate(names)}
    # A run that no list holds looks like a rare run, or like a word or name from elsewhere.
    runs = {run: min(weight, 1.0) for run, weight in leaks.runs(evidence).items()}
    for name in ("foreign", "given name", "surname"):
        runs = dict.fromkeys(fixed[name], 0.15) | runs
    runs |= {run: weight for run, weight in leaks.runs(evidence).items() if not run.isalnum()}
    return lexicon_tables(lists, ids, counted) | run_tables(runs, ids), names


def assemble(tables: dict[str, Any], lists: list[str], strategies: Sequence[Strategy]) -> ModelFile:
    ids = {name: index for index, name in enumerate(lists)}
    arrays = rank_tables(None, strategies) | tables | grammar_tables(strategies, ids)
    return ModelFile(arrays, {"lists": lists, "strategies": [s.name for s in strategies]})


def train(tables: dict[str, Any], lists: list[str], held_out: list[str]) -> Strategy:
    strategy = composed(Counts())
    for _ in range(ROUNDS):
        model = Model(assemble(tables, lists, [replace(strategy, share=1)]), TABLE_YEAR)
        say(f"  {model.rate_all(held_out, guessing=False).mean():.3f} bits a held-out password")
        tokens = [lists[word_list] for word_list in model.file["state_list"]]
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


def build() -> bytearray:
    say("Reading the sources")
    counted, ranked = leaks.counted_leak(), leaks.ranked_leaks()
    passwords = leaks.leaked(counted, ranked)
    fixed = language_lists() | calendar_lists() | known_lists()
    common = ["", *top(passwords, digests.PASSWORDS), *top(fixed["default"], 300)]
    shared = character_tables() | {"digests": digests.digest_table(common)}

    say("Learning how passwords are composed")
    rare = [p for p, count in counted.items() if count == 2 and p in passwords]
    held_out = random.Random(0).sample(rare, HELD_OUT)
    hidden = set(held_out)
    tables, lists = word_tables({p: w for p, w in passwords.items() if p not in hidden}, fixed)
    general = train(tables | shared, lists, held_out)

    say("Packing the lexicon and ranking guesses")
    written = written_strategies()
    strategies = [replace(general, share=1 - sum(s.share for s in written)), *written]
    tables, lists = word_tables(passwords, fixed)
    tables |= shared
    unranked = ModelFile.from_bytes(assemble(tables, lists, strategies).to_bytes())
    ranks = rank_tables(Model(unranked, TABLE_YEAR), strategies)
    return assemble(tables | ranks, lists, strategies).to_bytes()


if __name__ == "__main__":
    path = sources.WORDLISTS / "model.bin"
    say(f"Wrote {path.write_bytes(build()):,} bytes to {path}")
