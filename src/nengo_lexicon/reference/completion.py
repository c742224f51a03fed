"""Completion from the paper's memories, for a lexicon that has no predictor.

A word's score is a prior for its frequency plus three dot products, each between a
stored vector of the word and a weighted sum over the words around the blank:

- resonance: its order memory with ``Σ p_k ⊛ e``, as in the paper;
- decoding: its environmental vector with ``Σ m ⊛ p_-k⁻¹``, what the neighbours expect here;
- topic: its context memory with ``Σ e`` over the content words.

The weights were fitted by maximum likelihood to held-out encyclopaedia, textbook and story text.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.reference.contents import Contents
from nengo_lexicon.reference.encodings import Role


class _Weights(NamedTuple):
    """Log weights of one pathway. Frequency terms are for ``f`` and ``f²``; see `_frequency`."""

    base: float
    distance: float  # Times the log of a cue's distance from the blank.
    cue: tuple[float, float]
    answer: tuple[float, float]


_PATHWAYS = {
    "resonance": _Weights(1.67, -0.52, (0.38, -0.14), (-0.21, 0.20)),
    "decoding": _Weights(1.62, -0.80, (-1.96, -0.83), (0.18, 0.15)),
    "topic": _Weights(1.67, 0.0, (-0.78, -0.72), (-0.30, -0.11)),
}
_PRIOR = 2.66  # Log odds per unit of f.
#: The size of the text on which the weights were fitted; larger counts are scaled down to it.
_FITTED_TOKENS = 2.2e6
#: Log odds in one unit of score. This keeps scores below 1, the range of the clean-up neurons.
_LOG_ODDS = 30.0
#: Directions that most memories share ("after the", "before of") are shrunk: this many of them,
#: found on this many frequent words.
_COMMON_DIRECTIONS, _FITTED_WORDS = 64, 4000


class _Flattened:
    """Memory vectors at unit length, with their most common directions shrunk."""

    def __init__(self, memory: Array) -> None:
        self._memory = memory
        sample = algebra.normalize(memory[:_FITTED_WORDS])
        count = min(_COMMON_DIRECTIONS, len(sample) // 40, memory.shape[1] // 16) + 1
        basis = sample[sample.any(axis=1)][:count].T
        for _ in range(2):
            basis = np.linalg.qr(sample.T @ (sample @ basis))[0]
        variance, turn = np.linalg.eigh((sample @ basis).T @ (sample @ basis))
        variance = np.maximum(variance, 1e-3 * variance.max(initial=0))
        self._axes, kept = basis @ turn, np.sqrt(variance[:1] / variance)
        self._shrink = 1 - kept
        squared = np.vecdot(memory, memory) - (memory @ self._axes) ** 2 @ (1 - kept**2)
        self._scale = np.where(squared > 0, np.maximum(squared, 1e-12) ** -0.5, 0)

    def _flatten(self, vectors: Array) -> Array:
        return vectors - (vectors @ self._axes * self._shrink) @ self._axes.T

    def __getitem__(self, rows: int | slice) -> Array:
        return self._flatten(self._memory[rows]) * self._scale[rows, None]

    def __matmul__(self, probes: Array) -> Array:
        return ((self._memory @ self._flatten(probes.T).T).T * self._scale).T


class Completer:
    """The stored vectors and weights of the three pathways.

    Attributes
    ----------
    prior : (words,)
    """

    def __init__(self, contents: Contents) -> None:
        self._contents, sums = contents, contents.require_sums()
        self._is_content = contents.encoding.settings.is_content(contents.words)
        self._order = _Flattened(sums.order)
        self._keys: list[Any] = [self._order, contents.environment, _Flattened(sums.context)]
        counts = contents.counts / max(1.0, contents.n_tokens / _FITTED_TOKENS)
        # f: the log count, at 0 for 400 occurrences and at ±1 for twenty times more or fewer.
        self._frequency = ((np.log(counts) - 6) / 3).astype(np.float32)
        self.prior = _PRIOR * (self._frequency + 2) / _LOG_ODDS
        f = self._frequency.clip(-1, 1)  # The range that was fitted.
        self._gains = [
            np.exp(w.base + w.answer[0] * f + w.answer[1] * f**2) / _LOG_ODDS
            for w in _PATHWAYS.values()
        ]

    def keys(self) -> Array:
        """The stored vectors of the three pathways, side by side: (words, 3 D)."""
        return np.hstack([k[:] * g[:, None] for k, g in zip(self._keys, self._gains, strict=True)])

    def cues(self, rows: int | slice) -> Array:
        """What words give to the three pathways, with their weights: (3, D) or (words, 3, D)."""
        f, word = self._frequency[rows, None].clip(-2, None), self._contents.environment[rows]
        vectors = word, self._order[rows], word * self._is_content[rows, None]
        pairs = zip(_PATHWAYS.values(), vectors, strict=True)
        return np.stack([v * np.exp(w.cue[0] * f + w.cue[1] * f**2) for w, v in pairs], axis=-2)

    def roles(self, offset: Role) -> Array:
        """What resonance binds a cue with, and decoding unbinds: (2, D), shorter with distance."""
        position = self._contents.encoding.position
        vectors = position(offset), position(-int(offset))
        pairs = zip(_PATHWAYS.values(), vectors, strict=False)
        return np.array([v * abs(int(offset)) ** w.distance for w, v in pairs])

    def probe(self, cues: Mapping[Role, int]) -> Array:
        """The three pathways' probes (3, D), given the rows of the words around the blank."""
        probes = np.zeros((len(_PATHWAYS), self._contents.environment.shape[1]))
        for offset, row in cues.items():
            (position, opposite), (word, memory, topic) = self.roles(offset), self.cues(row)
            probes += algebra.bind(position, word), algebra.unbind(memory, opposite), topic
        return probes.astype(np.float32)

    def expectations(self, rows: Sequence[int]) -> Iterator[Array]:
        """The probes that await each word of a sentence, from the window before it."""
        encoding = self._contents.encoding
        encoding.position(-1)  # An encoding that has none is refused, however short the sentence.
        for place in range(len(rows)):
            before = range(max(0, place - encoding.settings.window), place)
            yield self.probe({i - place: rows[i] for i in before if rows[i] >= 0})

    def scores(self, probes: Array) -> Array:
        """Every word's score: (3, D) -> (words,), or (n, 3, D) -> (n, words)."""
        parts = zip(self._keys, self._gains, np.moveaxis(probes, -2, 0), strict=True)
        return self.prior + sum(gain * (keys @ probe.T).T for keys, gain, probe in parts)

    def log_odds(self, probes: Array) -> Array:
        """`scores` in nats."""
        return _LOG_ODDS * self.scores(probes)
