"""Queries to put to a lexicon: favourites to show it off, and random ones to measure it."""

import itertools
import random
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.corpus.tokens import tokenize
from nengo_lexicon.errors import InputError, check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.reference.phrases import BLANK

#: Chosen for the default corpus.
_FAVOURITES: dict[str, list[tuple[Any, ...]]] = {
    "decode": [("luther", -1), ("united", 1), ("nuclear", 1)],
    "resonate": [("martin _ king",), ("_ president",), ("war _",)],
    "neighbors": [("army",), ("tax",), ("soviet",)],
}


class Query(NamedTuple):
    """The name of a `Lexicon` method, and its arguments before `top`."""

    task: str
    arguments: tuple[Any, ...]

    def __str__(self) -> str:
        first, *rest = self.arguments
        text = first if isinstance(first, str) else " ".join(word or "…" for word in first)
        return " ".join([text, *(f"{x:+d}" if isinstance(x, int) else str(x) for x in rest)])

    def in_words(self) -> str:
        """What it asks for, such as "the word just before “luther”"."""
        first, *rest = self.arguments
        if self.task == "neighbors":
            return f"the words most like “{first}”"
        if self.task != "decode":
            return f"the blank in “{str(self).strip('… ')}”"
        if isinstance(role := rest[0], str):
            return f"the word in the relation {role} to “{first}”"
        distance = "just" if abs(role) == 1 else f"{abs(role)} places"
        return f"the word {distance} {'before' if role < 0 else 'after'} “{first}”"


def example_queries(lexicon: Lexicon) -> list[Query]:
    """Three for each task: favourites, or else about frequent words."""
    rows = np.flatnonzero(lexicon.memory("order").any(axis=1))
    frequent = sorted(
        (lexicon.words[row] for row in rows[:500]), key=lexicon.settings.stop_words.__contains__
    )
    roles, has_order = lexicon.encoding.roles, lexicon.encoding.has_word_order
    spare: dict[str, list[tuple[Any, ...]]] = {
        "decode": [(word, -1 if has_order else roles[0]) for word in frequent],
        "resonate": [([word, BLANK],) for word in frequent if has_order],
        "neighbors": [(word,) for word in frequent],
    }
    examples, usable = [], set(rows.tolist() if has_order else [])
    for task, favourites in _FAVOURITES.items():
        known = [q for q in favourites if usable.issuperset(map(lexicon.find, tokenize(q[0])))]
        examples += [Query(task, query) for query in [*known, *spare[task]][: len(favourites)]]
    return examples


def neighbor_queries(
    lexicon: Lexicon, count: int, seed: int = 0
) -> tuple[list[Query], list[Query]]:
    """The neighbours of `count` random words; and, as examples, of a few frequent ones."""
    usable = [lexicon.words[row] for row in np.flatnonzero(lexicon.memory().any(axis=1))]
    if len(usable) < 2:
        raise InputError("a comparison needs two or more words with vectors")
    drawn = np.random.default_rng(seed).choice(len(usable), check_integer("queries", count, 1))
    stops = lexicon.settings.stop_words
    plain = (w for w in usable if len(w) > 3 and w.isalpha() and w.lower() not in stops)
    shown = [*itertools.islice(plain, 4)] or usable[:4]
    return [Query("neighbors", (usable[i],)) for i in drawn], [
        Query("neighbors", (word,)) for word in shown
    ]


def random_decodings(lexicon: Lexicon, count: int, seed: int = 0) -> list[Query]:
    """Any word with an order memory, at any position."""
    rng, roles = np.random.default_rng(seed), lexicon.encoding.roles
    rows = np.flatnonzero(lexicon.memory("order").any(axis=1))
    if not len(rows):
        raise InputError("no word of this lexicon has an order memory")
    return [
        Query("decode", (lexicon.words[row], roles[rng.integers(len(roles))]))
        for row in rng.choice(rows, check_integer("queries", count, 1))
    ]


def sample_sentences(sentences: Iterable[Sequence[str]], count: int, seed: int) -> list[Any]:
    """Up to `count` sentences drawn evenly in one pass."""
    rng, kept = random.Random(seed), []
    for seen, sentence in enumerate(sentences):
        if seen < count:
            kept.append(sentence)
        elif (place := rng.randrange(seen + 1)) < count:
            kept[place] = sentence
    return kept


def random_resonances(
    lexicon: Lexicon,
    sentences: Iterable[Sequence[str]],
    count: int,
    seed: int = 0,
    length: int | None = None,
) -> list[Query]:
    """Phrases of 1 to 12 known words (or of `length`) around a blank in one of `sentences`."""
    rng, window = np.random.default_rng(seed), lexicon.settings.window
    pool = sample_sentences(sentences, 5 * check_integer("queries", count, 1) + 1000, seed)
    groups = (group for s in pool for group in itertools.groupby(s, lexicon.__contains__))
    runs = [list(run) for is_known, run in groups if is_known]
    longest = min(2 * window, max(map(len, runs), default=0) - 1)
    if longest < (length or 1):
        raise InputError("the text has too few words in a row that are in the lexicon")
    queries = []
    for _ in range(count):
        size = length or int(rng.integers(1, longest + 1))
        fitting = [run for run in runs if len(run) > size]
        run = fitting[rng.integers(len(fitting))]
        start = rng.integers(len(run) - size)
        phrase = run[start : start + size + 1]
        phrase[rng.integers(max(0, size - window), min(size, window) + 1)] = BLANK
        queries.append(Query("resonate", (phrase,)))
    return queries


def decoded_sentences(lexicon: Lexicon, count: int, seed: int = 0) -> list[list[str]]:
    """Stand-ins for corpus sentences: a random word, amid the words that it decodes to."""
    return [
        [
            lexicon.decode(word, k, top=1)[0].word if k else word
            for k in sorted([0, *lexicon.settings.offsets])
        ]
        for _, (word, _) in random_decodings(lexicon, count, seed)
    ]
