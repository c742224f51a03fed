"""What a lexicon consists of."""

from dataclasses import dataclass

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import QueryError
from nengo_lexicon.reference.encodings import Encoding
from nengo_lexicon.reference.meaning import PairCounts
from nengo_lexicon.reference.predictor import Predictor

NO_TEXT = (
    "this lexicon holds only a meaning space, of imported vectors: with no text behind it, it has "
    "no word order and no context or order memories; train one on text for this"
)


@dataclass(frozen=True, eq=False)
class Sums:
    """All that is learned from text. The sums of two texts add up to those of both.

    Attributes
    ----------
    context, order : (words, D) float32
    pairs : PairCounts
    """

    context: Array
    order: Array
    pairs: PairCounts

    def __add__(self, other: "Sums") -> "Sums":
        pairs = PairCounts.of(self.pairs.matrix() + other.pairs.matrix())
        return Sums(self.context + other.context, self.order + other.order, pairs)

    def spread(self, rows: Array, n_words: int) -> "Sums":
        """The same sums in a larger vocabulary, in which word i has the row ``rows[i]``."""
        context, order = np.zeros((2, n_words, self.context.shape[1]), np.float32)
        context[rows], order[rows] = self.context, self.order
        return Sums(context, order, self.pairs.spread(rows, n_words))


@dataclass(frozen=True, eq=False)
class Contents:
    """The parts of a `Lexicon`.

    Attributes
    ----------
    counts : (words,) int64
    environment : (words, D) float32
        For imported vectors, `meaning` itself.
    columns : (words,) int32
        The column of the pair counts in which each word is counted, or -1.
    sums : Sums or None
        None in a lexicon that was not learned from text, and holds only `meaning`.
    tokenizer_version : int
        The rules by which the words were spelled, and by which queries and new text must be.
    predictor : Predictor or None
    meaning : (words, any width) float32 or None
        The meaning space, if it is stored. Otherwise it is derived on first use.
    """

    words: tuple[str, ...]
    counts: Array
    environment: Array
    columns: Array
    encoding: Encoding
    sums: Sums | None
    n_tokens: int
    n_sentences: int
    tokenizer_version: int
    predictor: Predictor | None = None
    meaning: Array | None = None

    def require_sums(self) -> Sums:
        """The sums, or an error that says why there are none."""
        if self.sums is None:
            raise QueryError(NO_TEXT)
        return self.sums

    def arrays(self) -> dict[str, Array]:
        """Every array, by its name in a saved file."""
        arrays = {
            "counts": self.counts,
            "environment": self.environment,
            "columns": self.columns,
            **{f"encoding.{name}": array for name, array in self.encoding.arrays.items()},
        }
        if self.environment is self.meaning:
            del arrays["environment"]
        if self.sums:
            arrays |= {"context": self.sums.context, "order": self.sums.order}
            arrays |= {f"pairs.{name}": array for name, array in self.sums.pairs._asdict().items()}
        if self.predictor:
            arrays |= {f"predictor.{name}": array for name, array in vars(self.predictor).items()}
        return arrays if self.meaning is None else arrays | {"meaning": self.meaning}
