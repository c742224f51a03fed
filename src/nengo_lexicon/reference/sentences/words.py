"""The word vectors that sentences are made of."""

import logging
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from nengo_lexicon.algebra import Array, normalize
from nengo_lexicon.reference.lexicon import BaseLexicon

log = logging.getLogger(__name__)


def unit_vectors(lexicon: BaseLexicon, words: Sequence[str], space: str) -> Array:
    """Unit vectors (words, width) in float64; zero for a word that has none."""
    table = lexicon.vectors(space)
    rows = lexicon.rows_in_place(words)
    return normalize(table[rows].astype(np.float64)) * (rows >= 0)[:, None]


def unknown_words(
    lexicon: BaseLexicon, sentences: Iterable[Iterable[str]], space: str = "meaning"
) -> list[str]:
    """The words of `sentences` with no vector in `space`. Each matches only itself."""
    table = lexicon.vectors(space)
    words = dict.fromkeys(word for sentence in sentences for word in sentence)
    return [w for w in words if (row := lexicon.find(w)) is None or not table[row].any()]


def report_unknown(lexicon: BaseLexicon, sentences: Iterable[Iterable[str]], space: str) -> None:
    """Log a warning that names the `unknown_words`."""
    if unknown := unknown_words(lexicon, sentences, space):
        more = f" and {len(unknown) - 10:,} more" if len(unknown) > 10 else ""
        named = ", ".join(map(repr, unknown[:10]))
        log.warning("no %s vector, so matching only themselves: %s%s", space, named, more)


def cosines_among(vectors: Array, left: Array, right: Array) -> Array:
    """Cosines (left, right) of those rows of `unit_vectors`; exactly 1 for a word with itself."""
    cosines = vectors[left] @ vectors[right].T
    cosines[np.equal.outer(left, right)] = 1
    return cosines


def word_cosines(
    vectors_of: Callable[[Sequence[str]], Array], left: Sequence[str], right: Sequence[str]
) -> Array:
    """As `cosines_among`, for words."""
    numbers = {word: i for i, word in enumerate(dict.fromkeys([*left, *right]))}
    rows = (np.array([numbers[word] for word in side]) for side in (left, right))
    return cosines_among(vectors_of(list(numbers)), *rows)
