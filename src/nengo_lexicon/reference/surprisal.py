"""Surprisal: how many bits each word of a sentence takes, given the words before it."""

import itertools
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from nengo_lexicon.algebra import Array

_CHUNK = 128  # Words scored at a time, to keep their table of scores small.


def surprisal(rows: Array, probes: Iterable[Any], log_odds: Callable[[Array], Array]) -> Array:
    """``-log2 P`` of each of `rows`, or NaN for a negative one.

    `log_odds` scores the whole vocabulary for an array of `probes`, one of which awaits each word.
    """
    bits, known = np.full(len(rows), np.nan), np.flatnonzero(rows >= 0)
    waiting = itertools.compress(probes, rows >= 0)
    for start in range(0, len(known), _CHUNK):
        places = known[start : start + _CHUNK]
        scores = log_odds(np.array(list(itertools.islice(waiting, _CHUNK)), np.float32))
        scores -= scores.max(axis=1, keepdims=True)
        own = scores[np.arange(len(places)), rows[places]]
        bits[places] = (np.log(np.exp(scores, out=scores).sum(axis=1)) - own) / np.log(2)
    return bits
