"""One fixed-size vector for a tree, whose dot products approximate the kernel.

Convolution commutes, so binding with role vectors could not tell subject from
object. A dependent is marked by a signed permutation instead.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.errors import check_integer
from nengo_lexicon.reference import vectors
from nengo_lexicon.reference.lexicon import BaseLexicon
from nengo_lexicon.reference.sentences import DECAY
from nengo_lexicon.reference.sentences.kernel import check_trees
from nengo_lexicon.reference.sentences.words import unit_vectors
from nengo_lexicon.reference.settings import MAX_DIMENSIONS

V = TypeVar("V")


def compose(
    tree: Tree,
    leaves: Sequence[V],
    attach: Callable[[V, V, str, int], V],
    add: Callable[[Sequence[V]], V],
) -> V:
    """The sum over all fragments of `tree`, in vectors or in neurons.

    ``attach(head, dependent, relation, k)`` binds on the k-th chosen dependent under a relation.
    """
    rooted = list(leaves)  # For each word, the sum of the fragments that it heads.
    for node, branches in reversed(list(enumerate(tree.branches()))):
        for relation, children in branches.items():
            chosen = [rooted[node]]  # chosen[k]: with k of the children so far.
            for child in children:
                more = [attach(s, rooted[child], relation, k) for k, s in enumerate(chosen, 1)]
                chosen[1:] = [*map(add, zip(chosen[1:], more, strict=False)), more[-1]]
            rooted[node] = add(chosen)
    return add(rooted)


class TreeEncoder:
    """Makes tree vectors of length `dimensions` from a lexicon's words."""

    def __init__(
        self,
        lexicon: BaseLexicon,
        dimensions: int = 1024,
        decay: float = DECAY,
        space: str = "meaning",
        seed: int = 0,
    ) -> None:
        check_trees([], decay)
        self.dimensions = check_integer("dimensions", dimensions, 2, MAX_DIMENSIONS)
        self.lexicon, self.decay, self.space, self.seed = lexicon, decay, space, seed
        # Spreads word vectors evenly over the dimensions; cosines stay exact if there are enough.
        width = lexicon.vectors(space).shape[1]
        names = [str(i) for i in range(min(width, dimensions))]
        basis = np.linalg.qr(vectors.gaussian(names, max(width, dimensions), seed, "spread").T)[0]
        self._spread = basis.T if width <= dimensions else basis
        self._marks: dict[str, tuple[Array, Array]] = {}

    def words(self, words: Sequence[str]) -> Array:
        """Unit vectors (words, D). An unknown word gets a random one of its own."""
        known = unit_vectors(self.lexicon, words, self.space).astype(np.float32) @ self._spread
        for row in np.flatnonzero(~known.any(axis=1)).tolist():
            known[row] = vectors.gaussian([words[row]], self.dimensions, self.seed, "unknown")[0]
        return algebra.normalize(known.astype(np.float64))

    def mark(self, relation: str, k: int) -> tuple[Array, Array]:
        """``P[r, k]``, as `order` and `signs`: ``P x = signs * x[order]``."""
        if (name := f"{k} {relation}") not in self._marks:
            size = [name], self.dimensions, self.seed
            signs = np.where(vectors.gaussian(*size, "signs")[0] < 0, -1.0, 1.0)
            self._marks[name] = vectors.permutations(*size, "mark")[0], signs
        return self._marks[name]

    def encode(self, tree: Tree) -> Array:
        """The tree's vector (D,), not normalised."""

        def attach(head: Array, dependent: Array, relation: str, k: int) -> Array:
            order, signs = self.mark(relation, k)
            return algebra.bind(head, signs * dependent[order])

        leaves = list(self.decay**0.5 * self.words(tree.words))
        return compose(tree, leaves, attach, lambda parts: np.sum(parts, axis=0))
