"""A lexicon of word vectors that were made elsewhere."""

import logging
from collections.abc import Iterable
from typing import Any, NoReturn

import numpy as np

from nengo_lexicon.corpus.stop_words import ENGLISH
from nengo_lexicon.corpus.tokens import TOKENIZER_VERSION
from nengo_lexicon.errors import InputError, QueryError
from nengo_lexicon.reference.contents import NO_TEXT, Contents
from nengo_lexicon.reference.encodings import Encoding
from nengo_lexicon.reference.settings import MAX_DIMENSIONS, Settings

log = logging.getLogger(__name__)

#: Past this, a vector's squared length could overflow float32.
_LARGEST = 1e16


class ImportedEncoding(Encoding):
    """Stands where a trained lexicon has its order encoding, and refuses every use."""

    has_word_order = False
    first_roles = ()

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise QueryError(NO_TEXT)

    order_vector = unbind = position = require_word_order = _refuse


def contents_of(words: Iterable[str], table: Any) -> Contents:
    """The contents of a lexicon that takes `table` (words, width), a float32 array, as its own."""
    words = list(words)
    if table.ndim != 2 or len(table) != len(words) or not words:
        raise InputError(
            f"expected one or more words with a row each, but got {len(words):,} words and "
            f"an array of shape {table.shape}"
        )
    if not 2 <= table.shape[1] <= MAX_DIMENSIONS:
        raise InputError(f"a vector needs 2 to {MAX_DIMENSIONS:,} numbers, not {table.shape[1]:,}")
    if others := [word for word in words if not isinstance(word, str)]:
        raise InputError(f"words must be strings, unlike {others[0]!r}")
    if not -_LARGEST < table.min() <= table.max() < _LARGEST:
        word = words[int(np.argmin((np.abs(table) < _LARGEST).all(axis=1)))]
        raise InputError(f"the vector of {word!r} holds NaN, infinity or a number past {_LARGEST}")
    if len(set(words)) < len(words):
        firsts: dict[str, int] = {}
        again = [word for row, word in enumerate(words) if firsts.setdefault(word, row) != row]
        log.warning("left out %d vectors of repeated words, such as %r", len(again), again[0])
        words, table = list(firsts), table[list(firsts.values())]
    encoding = ImportedEncoding.create(Settings(table.shape[1], stop_words=ENGLISH))
    counts, columns = np.zeros(len(words), np.int64), np.full(len(words), -1, np.int32)
    parts = tuple(map(str, words)), counts, table, columns, encoding
    return Contents(*parts, None, 0, 0, TOKENIZER_VERSION, meaning=table)
