"""The convolution kernel: equation 2, summed over all pairs of fragments of the same type.

With children grouped by relation r, in word order::

    K(T, U) = Σ over u in T, v in U of Δ(u, v)
    Δ(u, v) = λ cos(u, v) Π over shared r of A_r[m, n]
    A[i, 0] = A[0, j] = 1;  A[i, j] = A[i-1, j] + A[i, j-1] + (Δ(c_i, d_j) - 1) A[i-1, j-1]
"""

import heapq
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.errors import ParameterError, TreeError, check_integer
from nengo_lexicon.reference.lexicon import BaseLexicon
from nengo_lexicon.reference.sentences import DECAY
from nengo_lexicon.reference.sentences.words import word_cosines

#: A term of the kernel: its value, and the pairs of nodes that it aligns.
_Term = tuple[float, tuple[tuple[int, int], ...]]


def check_trees(trees: Iterable[Tree], decay: float) -> None:
    """Refuse what is no tree, and a λ outside (0, 1]."""
    if not 0 < decay <= 1:
        raise ParameterError(f"decay must be above 0 and at most 1, not {decay}")
    if not all(isinstance(tree, Tree) for tree in trees):
        raise TreeError("the kernel takes Trees; see Tree.parse, read_trees and parse_sentences")


def check_sums(*kernels: Any) -> None:
    """Refuse values of the kernel that have overflowed."""
    if not all(np.isfinite(values).all() for values in kernels):
        raise TreeError("a tree has too many fragments to add up; lower decay")


def _recurrence(
    tree: Tree, other: Tree, match: Callable[[int, int], Any], zero: Any, one: Any
) -> Any:
    """K, in anything that adds and multiplies. ``match(u, v)`` is ``λ cos(u, v)``."""
    delta: dict[tuple[int, int], Any] = {}
    theirs = list(enumerate(other.branches()))[::-1]  # Dependents come after their heads.
    for u, left in reversed(list(enumerate(tree.branches()))):
        for v, right in theirs:
            delta[u, v] = match(u, v)
            for relation in sorted(left.keys() & right.keys()):
                row = [one] * (len(right[relation]) + 1)
                for c in left[relation]:
                    above, added = row[:], zero  # `added` is A[i, j] - A[i-1, j].
                    for j, d in enumerate(right[relation]):
                        added = added + above[j] * delta[c, d]
                        row[j + 1] = above[j + 1] + added
                delta[u, v] = delta[u, v] * row[-1]
    return sum(delta.values(), zero)


def tree_kernel(
    lexicon: BaseLexicon, tree: Tree, other: Tree, decay: float = DECAY, space: str = "meaning"
) -> float:
    """K(tree, other), not normalised."""
    check_trees([tree, other], decay)
    cosines = word_cosines(lexicon, tree.words, other.words, space).tolist()
    check_sums(total := _recurrence(tree, other, lambda u, v: decay * cosines[u][v], 0.0, 1.0))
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
) -> list[FragmentPair]:
    """The `top` terms of the kernel by size. All terms together sum to the similarity.

    This is the kernel's recurrence with each sum replaced by a list of its largest terms.
    """
    check_integer("top", top, 1)
    own = [tree_kernel(lexicon, t, t, decay, space) for t in (tree, other)]
    cosines = word_cosines(lexicon, tree.words, other.words, space).tolist()

    class Largest:
        def __init__(self, terms: Iterable[_Term]) -> None:
            self.terms = heapq.nlargest(top, terms, key=lambda term: abs(term[0]))

        def __add__(self, more: "Largest") -> "Largest":
            return Largest(self.terms + more.terms)

        def __mul__(self, by: "Largest") -> "Largest":
            return Largest([(x * y, p + q) for x, p in self.terms for y, q in by.terms])

    def match(u: int, v: int) -> Largest:
        return Largest([(decay * cosines[u][v], ((u, v),))])

    largest = _recurrence(tree, other, match, Largest([]), Largest([(1.0, ())]))
    scale = own[0] ** -0.5 * own[1] ** -0.5
    return [
        FragmentPair(tree.fragment(u for u, _ in p), other.fragment(v for _, v in p), value * scale)
        for value, p in largest.terms
    ]
