"""One fixed-size vector for a tree, whose dot products approximate the kernel.

Convolution commutes, so binding with role vectors could not tell subject from
object. A dependent is marked by a signed permutation instead.
"""

import math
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
from nengo_lexicon.reference.sentences.weighting import Weighting, sides
from nengo_lexicon.reference.settings import MAX_DIMENSIONS

V = TypeVar("V")


def compose(
    tree: Tree,
    leaves: Sequence[V],
    attach: Callable[[V, V, str, int], V],
    add: Callable[[Sequence[V]], V],
    turn: Callable[[V, int], V],
) -> V:
    """The sum over all fragments of `tree`, in vectors or in neurons.

    ``attach(head, dependent, relation, k)`` binds on the k-th chosen dependent under a relation.
    ``turn(fragments, side)`` gives fragments the role of their top words.
    """
    rooted = list(leaves)  # For each word, the sum of the fragments that it heads.
    for node, branches in reversed(list(enumerate(tree.branches()))):
        for relation, children in branches.items():
            chosen = [rooted[node]]  # chosen[k]: with k of the children so far.
            for child in children:
                more = [attach(s, rooted[child], relation, k) for k, s in enumerate(chosen, 1)]
                chosen[1:] = [*map(add, zip(chosen[1:], more, strict=False)), more[-1]]
            rooted[node] = add(chosen)
    by_side: dict[int, list[V]] = {}
    for side, fragments in zip(sides(tree), rooted, strict=True):
        by_side.setdefault(side, []).append(fragments)
    return add([turn(add(parts), side) for side, parts in by_side.items()])


class TreeEncoder:
    """Makes tree vectors of length `dimensions` from a lexicon's words.

    Their cosines approximate the weighted kernel or, unless `weighted`, the paper's.
    """

    def __init__(
        self,
        lexicon: BaseLexicon,
        dimensions: int = 1024,
        decay: float = DECAY,
        space: str = "meaning",
        seed: int = 0,
        weighted: bool = True,
    ) -> None:
        self.weighting = Weighting(lexicon, decay, weighted)
        self.dimensions = check_integer("dimensions", dimensions, 2, MAX_DIMENSIONS)
        self.lexicon, self.decay, self.space, self.seed = lexicon, decay, space, seed
        # Spreads word vectors evenly over the dimensions; cosines stay exact if there are enough.
        width = lexicon.vectors(space).shape[1]
        names = [str(i) for i in range(min(width, dimensions))]
        basis = np.linalg.qr(vectors.gaussian(names, max(width, dimensions), seed, "spread").T)[0]
        self._spread = basis.T if width <= dimensions else basis
        self._marks: dict[str, tuple[Array, Array]] = {}

    def words(self, words: Sequence[str]) -> Array:
        """Unit vectors (words, D). What a word shares with no other is a random part of its own."""
        known = self.weighting.vectors(words, self.space).astype(np.float32) @ self._spread
        shared = self.weighting.likeness * known.any(axis=1, keepdims=True)
        own = vectors.gaussian(words, self.dimensions, self.seed, "unknown")
        parts = (algebra.normalize(part.astype(np.float64)) for part in (known, own))
        return algebra.normalize(shared**0.5 * next(parts) + (1 - shared) ** 0.5 * next(parts))

    def mark(self, relation: str, k: int) -> tuple[Array, Array]:
        """``P[r, k]``, as `order` and `signs`: ``P x = signs * x[order]``."""
        if (name := f"{k} {relation}") not in self._marks:
            size = [name], self.dimensions, self.seed
            signs = np.where(vectors.gaussian(*size, "signs")[0] < 0, -1.0, 1.0)
            self._marks[name] = vectors.permutations(*size, "mark")[0], signs
        return self._marks[name]

    def role(self, side: int) -> tuple[float, Array, Array]:
        """A turn by a role's angle, as `kept`, `order` and `gains`: ``kept x + gains x[order]``."""
        angle, (order, signs) = side * self.weighting.angle, self.mark("role", 0)
        return math.cos(angle), order, math.sin(angle) * signs

    def encode(self, tree: Tree) -> Array:
        """The tree's vector (D,), not normalised."""

        def attach(head: Array, dependent: Array, relation: str, k: int) -> Array:
            order, signs = self.mark(relation, k)
            return algebra.bind(head, signs * dependent[order])

        def turn(fragments: Array, side: int) -> Array:
            kept, order, gains = self.role(side)
            return kept * fragments + gains * fragments[order]

        tree = self.weighting.pruned(tree)
        leaves = list(self.weighting.weights([tree])[:, None] * self.words(tree.words))
        return compose(tree, leaves, attach, lambda parts: np.sum(parts, axis=0), turn)
