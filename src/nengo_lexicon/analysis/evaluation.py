"""Scoring word vectors against human judgements, and completions against held-out text."""

import functools
import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.algebra import Array, cosine, length
from nengo_lexicon.analysis.columns import Norms
from nengo_lexicon.analysis.norms import Rating, read_norms
from nengo_lexicon.analysis.questions import Question
from nengo_lexicon.errors import InputError
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.reference.phrases import BLANK
from nengo_lexicon.system import PathLike, progress

log = logging.getLogger(__name__)

#: A word's vector, or None if it has none.
Lookup = Callable[[str], Array | None]


class Score(NamedTuple):
    """A result, and how many items it rests on: those whose words all have vectors."""

    measure: str
    value: float
    covered: int
    total: int

    def __str__(self) -> str:
        coverage = f"{self.covered:,} of {self.total:,} ({self.covered / self.total:.0%})"
        return f"{self.measure} {self.value:.3f}, coverage {coverage}"


def lookup_in(lexicon: Lexicon, space: str) -> Lookup:
    """Finds words' vectors in one space of a lexicon."""
    table = lexicon.vectors(space)

    @functools.cache
    def lookup(word: str) -> Array | None:
        return None if (row := lexicon.find(word)) is None or not table[row].any() else table[row]

    return lookup


def similarities(lookup: Lookup, pairs: Iterable[Sequence[Any]]) -> Array:
    """The cosine of the two words that each pair starts with; NaN unless both have vectors."""
    found = [(lookup(pair[0]), lookup(pair[1])) for pair in pairs]
    covered = [i for i, (a, b) in enumerate(found) if a is not None and b is not None]
    cosines = np.full(len(found), np.nan)
    if covered:
        a, b = np.array([found[i] for i in covered]).swapaxes(0, 1)
        cosines[covered] = np.vecdot(a, b) / (length(a) * length(b)).clip(1e-30)
    return cosines


def spearman(model: Sequence[float] | Array, people: Sequence[float] | Array) -> Score:
    """Spearman's rho over the items for which `model` is not NaN."""
    pairs = np.array([model, people], float)[:, ~np.isnan(model)]
    if pairs.shape[1] < 3 or not np.ptp(pairs, axis=1).all():
        raise InputError(
            f"{pairs.shape[1]} of {len(model)} items are covered: a correlation needs three or "
            "more, with different scores"
        )
    # Mean ranks, without the second that importing scipy.stats takes.
    ranks = [np.searchsorted(s := np.sort(x), x) + np.searchsorted(s, x, "right") for x in pairs]
    return Score(
        "Spearman's rho", float(cosine(*(r - r.mean() for r in ranks))), pairs.shape[1], len(model)
    )


def score_ratings(lookup: Lookup, ratings: Sequence[Rating]) -> Score:
    """How well cosines rank the pairs as people do."""
    return spearman(similarities(lookup, ratings), [r.score for r in ratings])


def score_questions(lookup: Lookup, questions: Sequence[Question]) -> Score:
    """How often the answer is the nearest choice."""
    cosines = (
        similarities(lookup, [(q.word, c) for c in (q.answer, *q.others)]) for q in questions
    )
    right = [
        answer > max(others) for answer, *others in cosines if not np.isnan([answer, *others]).any()
    ]
    if not right:
        raise InputError(f"none of the {len(questions)} questions has all of its words covered")
    return Score("accuracy", float(np.mean(right)), len(right), len(questions))


def score_norms(lexicon: Lexicon, norms: Norms, space: str) -> Score:
    """`score_ratings` or `score_questions`, whichever `norms` holds."""
    score = score_ratings if isinstance(norms[0], Rating) else score_questions
    return score(lookup_in(lexicon, space), norms)


def evaluate(
    lexicon: Lexicon,
    path: PathLike,
    space: str = "meaning",
    column: str | None = None,
    encoding: str | None = None,
    columns: str | Sequence[str | int] | None = None,
) -> Score:
    """Score a lexicon on a file of ratings or of multiple-choice synonym questions.

    Where the file leaves doubt, `column` names its ratings, or `columns` its two words and its
    ratings: by heading, or counting from 1. The columns used are logged.
    """
    norms = read_norms(path, column, encoding, columns)
    log.info("%s: scoring columns %s", path, ", ".join(norms.columns))
    return score_norms(lexicon, norms, space)


class Cloze(NamedTuple):
    """A sentence with a blank, in which unknown words are None, and the word that was there."""

    phrase: list[str | None]
    answer: str


def blank_sentences(
    lexicon: Lexicon, sentences: Sequence[Sequence[str]], never: Collection[str], seed: int = 0
) -> list[Cloze]:
    """Blank one known word, not in `never`, in each sentence that has one beside a known word."""
    rng, items = np.random.default_rng(seed), []
    for sentence in sentences:
        phrase = [word if word in lexicon else None for word in sentence]
        places = [
            i
            for i, word in enumerate(phrase)
            if word and word not in never and sum(map(bool, phrase[max(0, i - 1) : i + 2])) > 1
        ]
        if places:
            phrase[place := rng.choice(places)] = BLANK
            items.append(Cloze(phrase, sentence[place]))
    return items


class Completions(NamedTuple):
    """How often the blanked word was the first answer, or among ten; and the ten for each item."""

    top1: float
    top10: float
    answers: list[list[str]]


def score_completions(
    answer: Callable[[Any], Any], items: Sequence[Cloze], never: Collection[str]
) -> Completions:
    """Score `answer`, which gives matches for a phrase. Words in `never` are passed over."""
    if not items:
        raise InputError("no held-out sentence has a known word to blank")
    answers = [
        [w for w, _ in answer(item.phrase) if w not in never][:10]
        for item in progress(items, "Completing")
    ]
    hits = [
        [item.answer in words[:n] for n in (1, 10)]
        for item, words in zip(items, answers, strict=True)
    ]
    top1, top10 = np.mean(hits, axis=0).tolist()
    return Completions(top1, top10, answers)
