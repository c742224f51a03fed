"""The predictor: the paper's probe and read-out, with vectors learned from prediction error.

A word's score for a blank is its log odds, ``m · Σ p_k ⊛ u + b``: one binding, one sum and
one clean-up. `prediction_error.py` says how the vectors are learned.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nengo_lexicon.algebra import Array, bind, power
from nengo_lexicon.errors import QueryError
from nengo_lexicon.reference.encodings import Role


@dataclass(frozen=True, eq=False)
class Predictor:
    """Learned vectors, of a width W of their own, with the rows of their lexicon.

    Attributes
    ----------
    words : (words, W) float32
        ``u``: what a word gives to the probe of a blank near it.
    memory : (words, W) float32
        ``m``: the probes that a word answers.
    rest : (words,) float32
        ``b``: a word's score when there is no cue.
    decay : (W,) float32
        ``a``: moves a word one place back. Each of its Fourier coefficients is shorter than 1.
    previous : (W,) float32
        The position just before the blank. It is random and unitary, and is not learned.
    following : (window, W) float32
        The positions after the blank.
    """

    words: Array
    memory: Array
    rest: Array
    decay: Array
    previous: Array
    following: Array

    @property
    def dimensions(self) -> int:
        """W, the length of its vectors."""
        return len(self.decay)

    def position(self, offset: Role) -> Array:
        """``p_k`` (W,). Before the blank it is ``previous ⊛ a^(|k| - 1)``, at any distance."""
        if isinstance(offset, str) or not offset or offset > len(self.following):
            raise QueryError(f"position must be up to {len(self.following)} and not 0: {offset!r}")
        if offset > 0:
            return self.following[offset - 1]
        return bind(self.previous, power(self.decay, -offset - 1))

    def probe(self, cues: Mapping[Any, int]) -> Array:
        """``Σ p_k ⊛ u`` (W,), given the rows of the words around a blank by their offsets."""
        terms = (bind(self.position(k), self.words[row]) for k, row in cues.items())
        return sum(terms, np.zeros_like(self.decay))

    def expectations(self, rows: Iterable[int]) -> Iterator[Array]:
        """The probe (W,) that awaits each word of a sentence, from all the words before it.

        The only state is ``h ← a ⊛ h + u``, which is zero at the start. A negative row is a
        word that only keeps its place.
        """
        state = np.zeros_like(self.decay)
        for row in rows:
            yield bind(self.previous, state)
            state = bind(self.decay, state) + (self.words[row] if row >= 0 else 0)

    def scores(self, probes: Array) -> Array:
        """Every word's log odds, ``m · probe + b``: (..., W) -> (..., words)."""
        return probes @ self.memory.T + self.rest
