"""The convolution kernel: equation 2, summed over all pairs of fragments of the same type.

With children grouped by relation r, in word order::

    K(T, U) = Σ over u in T, v in U of Δ(u, v)
    Δ(u, v) = λ cos(u, v) Π over shared r of A_r[m, n]
    A[i, 0] = A[0, j] = 1;  A[i, j] = A[i-1, j] + A[i, j-1] + (Δ(c_i, d_j) - 1) A[i-1, j-1]

The weighted kernel also multiplies each cosine by the two words' weights, and each term of K by
the overlap of the two roles.
"""

import heapq
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.errors import TreeError, check_integer
from nengo_lexicon.reference.lexicon import BaseLexicon
from nengo_lexicon.reference.sentences import DECAY
from nengo_lexicon.reference.sentences.weighting import Weighting, sides
from nengo_lexicon.reference.sentences.words import word_cosines

#: A term of the kernel: its value, and the pairs of nodes that it aligns.
_Term = tuple[float, tuple[tuple[int, int], ...]]


def check_trees(trees: Iterable[Tree]) -> None:
    """Refuse what is no tree."""
    if not all(isinstance(tree, Tree) for tree in trees):
        raise TreeError("the kernel takes Trees; see Tree.parse, read_trees and parse_sentences")


def check_sums(*kernels: Any) -> None:
    """Refuse values of the kernel that have overflowed."""
    if not all(np.isfinite(values).all() for values in kernels):
        raise TreeError("a tree has too many fragments to add up; lower decay")


def _recurrence(
    weighting: Weighting, tree: Tree, other: Tree, space: str, term: Callable[..., Any], zero: Any
) -> Any:
    """K, in anything that adds and multiplies. ``term(value, *pairs of nodes)`` makes one."""
    check_trees([tree, other])
    matches = word_cosines(lambda w: weighting.vectors(w, space), tree.words, other.words)
    matches = (matches * np.outer(weighting.weights([tree]), weighting.weights([other]))).tolist()
    overlaps = weighting.overlaps()[np.ix_(sides(tree), sides(other))].tolist()
    delta: dict[tuple[int, int], Any] = {}
    theirs = list(enumerate(other.branches()))[::-1]  # Dependents come after their heads.
    for u, left in reversed(list(enumerate(tree.branches()))):
        for v, right in theirs:
            delta[u, v] = term(matches[u][v], (u, v))
            for relation in sorted(left.keys() & right.keys()):
                row = [term(1.0)] * (len(right[relation]) + 1)
                for c in left[relation]:
                    above, added = row[:], zero  # `added` is A[i, j] - A[i-1, j].
                    for j, d in enumerate(right[relation]):
                        added = added + above[j] * delta[c, d]
                        row[j + 1] = above[j + 1] + added
                delta[u, v] = delta[u, v] * row[-1]
    return sum((value * term(overlaps[u][v]) for (u, v), value in delta.items()), zero)


def tree_kernel(
    lexicon: BaseLexicon,
    tree: Tree,
    other: Tree,
    decay: float = DECAY,
    space: str = "meaning",
    weighted: bool = True,
) -> float:
    """K(tree, other), not normalised."""
    weighting = Weighting(lexicon, decay, weighted)
    check_sums(total := _recurrence(weighting, tree, other, space, lambda value, *_: value, 0.0))
    return total


class FragmentPair(NamedTuple):
    """Two fragments of the same type, and what they add to the trees' similarity."""

    left: Tree
    right: Tree
    contribution: float


def top_fragments(
    lexicon: BaseLexicon,
    tree: Tree,
    other: Tree,
    top: int = 10,
    decay: float = DECAY,
    space: str = "meaning",
    weighted: bool = True,
) -> list[FragmentPair]:
    """The `top` terms of the kernel by size. All terms together sum to the similarity.

    This is the kernel's recurrence with each sum replaced by a list of its largest terms.
    """
    check_integer("top", top, 1)
    own = [tree_kernel(lexicon, t, t, decay, space, weighted) for t in (tree, other)]

    class Largest:
        def __init__(self, terms: Iterable[_Term]) -> None:
            self.terms = heapq.nlargest(top, terms, key=lambda term: abs(term[0]))

        def __add__(self, more: "Largest") -> "Largest":
            return Largest(self.terms + more.terms)

        def __mul__(self, by: "Largest") -> "Largest":
            return Largest([(x * y, p + q) for x, p in self.terms for y, q in by.terms])

    def term(value: float, *pairs: tuple[int, int]) -> Largest:
        return Largest([(value, pairs)] if value else [])

    largest = _recurrence(Weighting(lexicon, decay, weighted), tree, other, space, term, term(0))
    scale = own[0] ** -0.5 * own[1] ** -0.5
    return [
        FragmentPair(tree.fragment(u for u, _ in p), other.fragment(v for _, v in p), value * scale)
        for value, p in largest.terms
    ]
