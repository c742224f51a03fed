"""Equation 1: how each occurrence of a word adds to its memory."""

from dataclasses import dataclass

import numpy as np

from nengo_lexicon.algebra import Array, normalize
from nengo_lexicon.errors import ParameterError
from nengo_lexicon.reference.encodings import Encoding, Role, Sentence


@dataclass(frozen=True)
class Encoder:
    """Sentences to memory vectors: the definition, which the trainer is tested against.

    Attributes
    ----------
    environment : (words, D)
    is_content : (words,) bool
        False for a stop word.
    """

    encoding: Encoding
    environment: Array
    is_content: Array

    def add(self, sentence: Sentence, context: Array, order: Array) -> None:
        """Equation 1, ``m = m + c + o``, with m in two parts (words, D), and unit c and o."""
        for place in np.flatnonzero(sentence.rows >= 0).tolist():
            c = self.environment[self.context_words(sentence, place)].sum(axis=0)
            context[sentence.rows[place]] += normalize(c)
            if around := self.around(sentence, place):
                o = self.encoding.order_vector(around)
                if np.shape(o) != c.shape or not np.isfinite(o).all():
                    raise ParameterError(f"order_vector must return {len(c)} finite numbers")
                order[sentence.rows[place]] += normalize(o)

    def context_words(self, sentence: Sentence, place: int) -> Array:
        """The rows of the sentence's other words. Stop words neither give nor receive context."""
        others = np.delete(sentence.rows, place)
        others = others[others >= 0]
        return others[self.is_content[others] & self.is_content[sentence.rows[place]]]

    def around(self, sentence: Sentence, place: int) -> dict[Role, Array]:
        """The environmental vectors in a word's window, by role. Those that share one are added."""
        around: dict[Role, Array] = {}
        for role, other in self.encoding.window(sentence, place):
            if sentence.rows[other] >= 0:
                around[role] = around.get(role, 0) + self.environment[sentence.rows[other]]
        return around
