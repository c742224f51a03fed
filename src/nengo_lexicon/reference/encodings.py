"""The ways to encode order: what each one binds, and how it is undone.

These are the definitions, used for queries. `encoder` computes the same order
vectors for a whole corpus at speed.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.tokens import fold_case
from nengo_lexicon.errors import QueryError
from nengo_lexicon.reference import vectors
from nengo_lexicon.reference.settings import Settings

#: An offset from a word or, in a lexicon trained on trees, a grammatical relation.
Role = int | str


@dataclass(frozen=True, eq=False)
class Encoding(ABC):
    """An order encoding.

    Attributes
    ----------
    roles : tuple
        The positions that can be decoded.
    arrays : dict
        Its random vectors and permutations, which are stored with a lexicon.
    """

    settings: Settings
    roles: tuple[Role, ...]
    arrays: dict[str, Array]

    @abstractmethod
    def order_vector(self, around: Mapping[Role, Array]) -> Array:
        """The order vector (D,) of a blank, from the environmental vectors around it."""

    @abstractmethod
    def unbind(self, memory: Array, role: Role) -> Array:
        """A vector (D,) like the environmental vectors that `memory` holds at `role`."""

    def environment(self, words: Sequence[str]) -> Array:
        """The environmental vectors of `words`: (words, D)."""
        return vectors.gaussian(words, self.settings.dimensions, self.settings.seed)

    def position(self, role: Role) -> Array:
        """The vector (D,) that is convolved with a word at `role`."""
        raise QueryError(
            f"the {self.settings.order_encoding} encoding has no position vectors, which "
            'completion and the spiking order models need; train with order_encoding="position"'
        )

    def index(self, role: Role) -> int:
        """The place of `role` in `roles`."""
        role = fold_case(role) if isinstance(role, str) else role
        if role in self.roles:
            return self.roles.index(role)
        if self.settings.order_encoding == "relation":
            known = ", ".join(map(str, self.roles[::2]))
            raise QueryError(f"no relation {role!r}; there are {known}, and each with -of")
        raise QueryError(
            f"position must be from {self.roles[0]} to {self.roles[-1]} and not 0, got {role!r}"
        )


class PositionEncoding(Encoding):
    """Blouw and Eliasmith's encoding: convolution with one unitary vector for each role."""

    def position(self, role: Role) -> Array:
        return self.arrays["positions"][self.index(role)]

    def order_vector(self, around: Mapping[Role, Array]) -> Array:
        """Equation 2: ``o = Σ p_k ⊛ e_k``."""
        return np.sum([algebra.bind(self.position(k), e) for k, e in around.items()], axis=0)

    def unbind(self, memory: Array, role: Role) -> Array:
        """Decoding: ``m ⊛ p_k⁻¹``."""
        return algebra.unbind(memory, self.position(role))


class PermutationEncoding(Encoding):
    """Sahlgren, Holst and Kanerva's encoding: ``o = Σ Π^k e_k``, with sparse ternary ``e``."""

    def environment(self, words: Sequence[str]) -> Array:
        return vectors.ternary(words, self.settings.dimensions, self.settings.seed)

    def power(self, role: Role) -> Array:
        """Indices such that ``e[indices]`` is ``Π^k e``."""
        offset = int(self.roles[self.index(role)])
        step = self.arrays["permutation"] if offset > 0 else np.argsort(self.arrays["permutation"])
        indices = np.arange(len(step))
        for _ in range(abs(offset)):
            indices = indices[step]
        return indices

    def order_vector(self, around: Mapping[Role, Array]) -> Array:
        return np.sum([e[self.power(k)] for k, e in around.items()], axis=0)

    def unbind(self, memory: Array, role: Role) -> Array:
        return memory[np.argsort(self.power(role))]


class NgramEncoding(Encoding):
    """BEAGLE (Jones and Mewhort): every run of 2 to ``window + 1`` words that holds the target.

    The target is replaced by a placeholder, and a run is folded from the left
    as ``acc = P1(acc) ⊛ P2(next)``.
    """

    def order_vector(self, around: Mapping[Role, Array]) -> Array:
        first, second = self.arrays["permutations"]
        items = {**around, 0: self.arrays["placeholder"]}
        total = np.zeros(self.settings.dimensions)
        for start in range(-self.settings.window, 1):
            run = items.get(start)
            for k in range(start + 1, start + self.settings.window + 1):
                if run is None or k not in items:
                    break
                run = algebra.bind(run[first], items[k][second])
                if k >= 0:
                    total += run
        return total

    def unbind(self, memory: Array, role: Role) -> Array:
        own, other = self.arrays["permutations"][:: 1 if self.index(role) == 0 else -1]
        return algebra.unbind(memory, self.arrays["placeholder"][other])[np.argsort(own)]


ENCODINGS: dict[str, type[Encoding]] = {
    "position": PositionEncoding,
    "powers": PositionEncoding,
    "relation": PositionEncoding,
    "permutation": PermutationEncoding,
    "ngram": NgramEncoding,
}


def inverse_role(relation: str) -> str:
    """The role of a head as its dependent sees it: ``obj`` gives ``obj-of``."""
    return f"{relation}-of"


def create_encoding(settings: Settings, relations: Sequence[str] = ()) -> Encoding:
    """Draw the random parts of the encoding that `settings` names."""
    size = settings.dimensions, settings.seed
    roles: list[Role] = [*settings.offsets]
    match settings.order_encoding:
        case "ngram":
            roles = [-1, 1]
            arrays = {
                "permutations": vectors.permutations(["first", "second"], *size, "ngram"),
                "placeholder": vectors.gaussian([""], *size, "placeholder")[0],
            }
        case "permutation":
            arrays = {"permutation": vectors.permutations([""], *size, "permutation")[0]}
        case "powers":
            base = vectors.unitaries(["1"], *size, "position")[0]
            arrays = {"positions": np.array([algebra.power(base, k) for k in settings.offsets])}
        case name:
            if name == "relation":
                roles = [role for r in sorted(relations) for role in (r, inverse_role(r))]
            arrays = {"positions": vectors.unitaries([*map(str, roles)], *size, name)}
    return ENCODINGS[settings.order_encoding](settings, tuple(roles), arrays)
