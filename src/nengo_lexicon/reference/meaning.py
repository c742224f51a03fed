"""The meaning space: the sums with the effect of word frequency taken out.

It joins three views of a word, each centred, reduced to its main directions
and whitened: the pointwise mutual information of nearby words, the context
memory, and the order memory. A predictor's vectors are a fourth. The settings
were chosen on half of the MEN ratings.
"""

from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.algebra import Array, bind, length, normalize, unbind
from nengo_lexicon.reference.predictor import Predictor

#: Content words up to this many places apart count as a pair; nearer ones count more.
SPAN = 15
#: Words are dealt into this many columns, which bounds the counts by the vocabulary.
COLUMNS = 2048

#: Flattens the columns' frequencies, so that rare columns do not get huge information values.
_SMOOTHING = 0.75
#: The main directions are found on this many frequent words; rarer ones are mostly noise.
_FITTED_WORDS = 8000
#: Directions kept, and weight, of the pair, context and order views.
_VIEWS = ((200, 1.0), (300, 0.8), (250, 1.1))
#: The same for a predictor's vectors, which lose by being whitened.
_LEARNED_VIEW = (250, 1.0)
#: A word seen this often gets half the order view's weight; a rare word's order is mostly chance.
_ORDER_EVIDENCE = 100
#: Whitening as many directions as there are words would make all words orthogonal.
_WORDS_PER_DIRECTION = 8


class PairCounts(NamedTuple):
    """A sparse (words, `COLUMNS`) table of weighted co-occurrence counts, as compressed rows."""

    values: Array
    columns: Array
    starts: Array

    @classmethod
    def of(cls, matrix: Any) -> "PairCounts":
        """From a SciPy CSR array."""
        return cls(matrix.data, matrix.indices.astype(np.uint16), matrix.indptr.astype(np.int64))

    @classmethod
    def empty(cls, n_words: int) -> "PairCounts":
        """No counts."""
        return cls(np.zeros(0, np.float32), np.zeros(0, np.uint16), np.zeros(n_words + 1, np.int64))

    def matrix(self) -> Any:
        """As a SciPy CSR array."""
        from scipy import sparse

        return sparse.csr_array(tuple(self), shape=(len(self.starts) - 1, COLUMNS))

    def spread(self, rows: Array, n_words: int) -> "PairCounts":
        """The same counts in a larger table, in which row i is ``rows[i]``."""
        order = np.argsort(rows)
        moved = PairCounts.of(self.matrix()[order])
        return moved._replace(starts=moved.starts[np.searchsorted(rows[order], range(n_words + 1))])


def assign_columns(columns: Array, is_content: Array) -> None:
    """Deal the next columns, in turn, to the content words that have none yet (-1)."""
    new = (columns < 0) & is_content
    columns[new] = (np.count_nonzero(columns >= 0) + np.arange(new.sum())) % COLUMNS


def derive(
    pairs: PairCounts, context: Array, order: Array, counts: Array, predictor: Predictor | None
) -> Array:
    """The meaning vectors (words, at most 1,000), at unit length or empty."""
    # Each view is a table, and the factor that scales each of its rows: zero if it is empty.
    information = _mutual_information(pairs)
    tables = [(information, np.sign(information.sum(axis=1)))]
    for memory in context, order:
        size = length(memory)
        tables.append((memory, np.divide(1, size, out=np.zeros_like(size), where=size > 0)))
    views = [
        weight * _reduce(*table, directions)
        for table, (directions, weight) in zip(tables, _VIEWS, strict=True)
    ]
    views[-1] *= (counts / (counts + _ORDER_EVIDENCE))[:, None]
    if predictor:
        (directions, weight), ones = _LEARNED_VIEW, np.ones(len(counts), np.float32)
        views.append(weight * _reduce(_learned(predictor), ones, directions, whiten=False))
    return normalize(np.hstack(views))


def _learned(predictor: Predictor) -> Array:
    """``u + m`` in one frame, with more weight on the coefficients that a context keeps longest."""
    lasting = np.fft.irfft(abs(1 - np.fft.rfft(predictor.decay)) ** -0.5)
    memory = bind(predictor.memory, unbind(lasting, predictor.previous))
    return normalize(bind(predictor.words, lasting)) + normalize(memory)


def _mutual_information(pairs: PairCounts) -> Any:
    """Positive pointwise mutual information of each word with each column."""
    table = pairs.matrix()
    expected = table.sum(axis=0, dtype=np.float64) ** _SMOOTHING
    totals = np.repeat(table.sum(axis=1, dtype=np.float64), np.diff(pairs.starts))
    ratio = pairs.values * expected.sum() / (totals * expected[pairs.columns])
    table.data = np.log(np.maximum(ratio, 1), dtype=np.float32)
    return table


def _reduce(table: Any, scale: Array, directions: int, whiten: bool = True) -> Array:
    """Unit vectors of each word's coordinates along the main directions."""
    from scipy.linalg import eigh

    rows = np.flatnonzero(scale[:_FITTED_WORDS])
    fitted = table[rows] if isinstance(table, np.ndarray) else table[rows].toarray()
    fitted = fitted * scale[rows, None]
    if len(fitted) < 2:
        return np.zeros((len(scale), 1), np.float32)
    width, mean = fitted.shape[1], fitted.mean(axis=0)
    fitted -= mean
    kept = min(directions, width, max(2, len(fitted) // _WORDS_PER_DIRECTION))
    if len(fitted) < width // 2:
        _, spread, axes = np.linalg.svd(fitted, full_matrices=False)
        variance, axes = spread[:kept] ** 2, axes[:kept].T
    else:
        variance, axes = eigh(fitted.T @ fitted, subset_by_index=(width - kept, width - 1))
    if whiten:  # The floor keeps directions that hold only rounding error from being blown up.
        axes = axes / np.sqrt(np.maximum(variance, 1e-4 * variance.max() + 1e-6))
    return normalize((table @ axes) * scale[:, None] - np.outer(scale > 0, mean @ axes))
