"""Tensor products of words and relations (Clark and Pulman's equations 1 and 2)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.errors import TooLargeError, TreeError
from nengo_lexicon.reference.lexicon import BaseLexicon
from nengo_lexicon.reference.sentences.words import unit_vectors, word_cosines

#: The most elements in an explicit tensor: 0.8 GB.
MAX_ELEMENTS = 10**8


def tensor_product(
    lexicon: BaseLexicon, tree: Tree, space: str = "meaning", relations: Sequence[str] | None = None
) -> Array:
    """``drinks ⊗ subj ⊗ john ⊗ ...``, built out, with one axis for each word and relation.

    `relations` names the orthonormal basis of relation space; by default, the tree's own.
    """
    basis = sorted(set(tree.relations[1:])) if relations is None else list(relations)
    if missing := set(tree.relations[1:]).difference(basis):
        raise TreeError(f"relations lacks {', '.join(sorted(missing))}")
    size = lexicon.vectors(space).shape[1] ** len(tree) * len(basis) ** (len(tree) - 1)
    if size > MAX_ELEMENTS:
        raise TooLargeError(
            f"the tensor would have 10^{math.log10(size):.1f} elements, and the limit is "
            f'10^{math.log10(MAX_ELEMENTS):.0f}; method="tensor" gives inner products without it'
        )
    factors = []
    for word, relation in zip(tree.words, tree.relations, strict=True):
        if relation:
            factors.append(np.eye(len(basis))[basis.index(relation)])
        factors.append(lexicon.vector(word, space).astype(np.float64))
    return reduce(np.multiply.outer, factors)


def tensor_similarity(
    lexicon: BaseLexicon, tree: Tree, other: Tree, space: str = "meaning"
) -> float:
    """Equation 2: two tensors' inner product is the product of the aligned words' cosines."""
    if tree.shape != other.shape:
        raise TreeError(
            "the trees have different types, so their tensors cannot be compared; "
            'use method="kernel" (--method kernel)'
        )
    cosines = word_cosines(lambda w: unit_vectors(lexicon, w, space), tree.words, other.words)
    return float(np.prod(np.diagonal(cosines)))


@dataclass(frozen=True)
class RoleFiller:
    """Equation 1: ``s = Σ f_i ⊗ r_i``, with orthonormal roles.

    Attributes
    ----------
    roles : tuple of str
        Paths from the root: "root", "obj", "obj.adj", and "obj.adj#2" for a second adjective.
    tensor : (width, roles)
    """

    roles: tuple[str, ...]
    tensor: Array

    @classmethod
    def bind(cls, lexicon: BaseLexicon, tree: Tree, space: str = "meaning") -> "RoleFiller":
        """Bind each word of `tree` to its place."""
        roles = ["root"] * len(tree)
        for head, branches in enumerate(tree.branches()):
            for relation, children in branches.items():
                for count, child in enumerate(children, 1):
                    step = relation if count == 1 else f"{relation}#{count}"
                    roles[child] = f"{roles[head]}.{step}" if head else step
        pairs = zip(tree.words, np.eye(len(tree)), strict=True)
        terms = [np.outer(lexicon.vector(word, space), role) for word, role in pairs]
        return cls(tuple(roles), np.sum(terms, axis=0))

    def unbind(self, role: str) -> Array:
        """The filler (width,) of `role`."""
        if role not in self.roles:
            raise TreeError(f"no role {role!r}; there are {', '.join(self.roles)}")
        return self.tensor @ np.eye(len(self.roles))[self.roles.index(role)]
