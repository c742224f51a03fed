"""The pairs of fragments that add most to the kernel."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.errors import check_integer
from nengo_lexicon.reference.lexicon import Lexicon
from nengo_lexicon.reference.sentences import DECAY
from nengo_lexicon.reference.sentences.kernel import gram_matrix
from nengo_lexicon.reference.sentences.words import word_cosines

#: A term of the kernel: its value, and the pairs of nodes that it aligns.
_Term = tuple[float, tuple[tuple[int, int], ...]]


class FragmentPair(NamedTuple):
    """Two fragments of the same type, and what they add to the trees' similarity."""

    left: Tree
    right: Tree
    contribution: float


def top_fragments(
    lexicon: Lexicon,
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
    own = gram_matrix(lexicon, [tree, other], None, decay, space, normalize=False).diagonal()
    cosines = word_cosines(lexicon, tree.words, other.words, space).tolist()

    def largest(terms: Iterable[_Term]) -> list[_Term]:
        return heapq.nlargest(top, terms, key=lambda term: abs(term[0]))

    def times(these: list[_Term], those: list[_Term]) -> list[_Term]:
        return [(x * y, p + q) for x, p in these for y, q in those]

    delta: dict[tuple[int, int], list[_Term]] = {}
    theirs = list(enumerate(other.branches()))[::-1]
    for u, left in reversed(list(enumerate(tree.branches()))):
        for v, right in theirs:
            terms: list[_Term] = [(decay * cosines[u][v], ((u, v),))]
            for relation in sorted(left.keys() & right.keys()):
                row: list[list[_Term]] = [[(1.0, ())]] * (len(right[relation]) + 1)
                for c in left[relation]:
                    added: list[_Term] = []
                    above = row[:]
                    for j, d in enumerate(right[relation]):
                        added = largest(added + times(above[j], delta[c, d]))
                        row[j + 1] = largest(above[j + 1] + added)
                terms = largest(times(terms, row[-1]))
            delta[u, v] = terms
    scale = float(own[0] ** -0.5 * own[1] ** -0.5)
    return [
        FragmentPair(tree.fragment(u for u, _ in p), other.fragment(v for _, v in p), value * scale)
        for value, p in largest(term for terms in delta.values() for term in terms)
    ]
