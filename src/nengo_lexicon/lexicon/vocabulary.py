"""The bridge to nengo_spa's vocabularies."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping

import nengo_spa as spa
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.tokens import fold, fold_case
from nengo_lexicon.errors import UnknownWordError


def _key_for(word: str) -> str:
    """Upper case, as nengo_spa's reserved names never are; ASCII; and starting with a letter."""
    letters = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode().upper()
    key = "_".join(re.findall("[A-Z0-9]+", letters))
    return key if key[:1].isalpha() else f"W_{key}".rstrip("_")


class WordVocabulary(spa.Vocabulary):
    """A vocabulary of words: ``so-called`` is ``SO_CALLED``, and ``1733`` is ``W_1733``.

    Where two words would share a key, the later gets ``__2``, and so on.
    """

    def __init__(self, vectors: Mapping[str, Array], dimensions: int) -> None:
        super().__init__(dimensions)
        self._key_of: dict[str, str] = {}
        uses: Counter[str] = Counter()
        for word in vectors:
            uses[key := _key_for(word)] += 1
            self._key_of[word] = key if uses[key] == 1 else f"{key}__{uses[key]}"
        self._word_of = {key: word for word, key in self._key_of.items()}
        # `add` copies the whole table for each word, so the parent's fields are filled at once.
        self._keys = list(self._word_of)
        self._key2idx = {key: row for row, key in enumerate(self._keys)}
        self._vectors = np.array(list(vectors.values()), np.float64).reshape(-1, dimensions)

    def key(self, word: str) -> str:
        """The key of `word`."""
        for spelling in fold_case(word), fold(word):
            if spelling in self._key_of:
                return self._key_of[spelling]
        raise UnknownWordError(f"{word!r} is not in this vocabulary")

    def word(self, key: str) -> str:
        """The word behind `key`."""
        if key not in self._word_of:
            raise UnknownWordError(f"{key!r} is not the key of a word in this vocabulary")
        return self._word_of[key]
