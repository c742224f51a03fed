"""The n-gram model that a predictor has to beat: interpolated, modified Kneser-Ney.

It follows Chen and Goodman (1999). Like `Lexicon.surprisal`, it predicts only the lexicon's
words, and no end of sentence. Unknown words are all one word in a context.
"""

from collections.abc import Sequence

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.marks import END, UNKNOWN

Text = Sequence[Sequence[str]]


def kneser_ney(words: Sequence[str], training: Text, test: Text, order: int) -> Array:
    """The surprisal in bits of each token of `test`; NaN for one that is not in `words`."""
    rows = {word: row for row, word in enumerate(words)}
    marked = ([END, *(rows.get(word, UNKNOWN) for word in s)] for s in [*training, *test])
    tokens = np.array([token for sentence in marked for token in sentence])
    places, first = np.arange(len(tokens)), len(training) + sum(map(len, training))
    depth = places - np.maximum.accumulate(places * (tokens == END))  # Words into the sentence.
    grams = [np.zeros_like(tokens)]  # For each n, a number for the n-gram that ends at each place.
    for _ in range(order):
        keys = np.roll(grams[-1], 1) * (len(words) - END) + tokens
        grams.append(np.unique(keys, return_inverse=True)[1])

    chance = np.full(len(tokens) - first, 1 / len(words))
    for n in range(1, order + 1):
        seen = np.flatnonzero((tokens[:first] >= 0) & (depth[:first] >= n - 1))
        if n < order:  # Count the different words that precede, unless nothing can.
            inner = seen[depth[seen] >= n]
            distinct = inner[np.unique(grams[n + 1][inner], return_index=True)[1]]
            seen = np.concatenate([distinct, seen[depth[seen] < n]])
        counts = np.bincount(grams[n][seen], minlength=len(tokens))
        taken, context = _discounts(counts)[counts.clip(max=3)], np.roll(grams[n - 1], 1)
        totals = np.bincount(context[seen], minlength=len(tokens))[context[first:]]
        shares = (taken / counts.clip(1))[grams[n][seen]]
        freed = np.bincount(context[seen], shares, len(tokens))[context[first:]]
        mass = (counts - taken)[grams[n][first:]] + freed * chance
        np.divide(mass, totals, out=chance, where=(totals > 0) & (depth[first:] >= n - 1))
    return np.where(tokens[first:] >= 0, -np.log2(chance), np.nan)[tokens[first:] != END]


def _discounts(counts: Array) -> Array:
    """What is taken from a count of 0, 1, 2, and 3 or more. The limits are for tiny texts."""
    n, k = np.bincount(counts, minlength=5)[:5].clip(1), np.arange(1, 4)
    return np.append(0, (k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k]).clip(0.1))
