"""The two encodings with which the paper compares its own, and the list of all."""

from collections.abc import Mapping, Sequence

import numpy as np

from nengo_lexicon import algebra
from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import ParameterError, check_choice
from nengo_lexicon.reference import encodings, vectors
from nengo_lexicon.reference.encodings import Encoding, Role


class PermutationEncoding(Encoding):
    """Sahlgren, Holst and Kanerva's encoding: ``o = Σ Π^k e_k``, with sparse ternary ``e``."""

    def draw(self) -> dict[str, Array]:
        size = self.settings.dimensions, self.settings.seed
        return {"permutation": vectors.permutations([""], *size, "permutation")[0]}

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

    first_roles = -1, 1

    def draw(self) -> dict[str, Array]:
        size = self.settings.dimensions, self.settings.seed
        return {
            "permutations": vectors.permutations(["first", "second"], *size, "ngram"),
            "placeholder": vectors.gaussian([""], *size, "placeholder")[0],
        }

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


BY_POSITION = encodings.PositionEncoding, encodings.PowersEncoding, encodings.RelationEncoding
_ALL: list[type[Encoding]] = [*BY_POSITION, NgramEncoding, PermutationEncoding]
ENCODINGS = {kind.name(): kind for kind in _ALL}


def encoding_class(choice: str | type[Encoding]) -> type[Encoding]:
    """The class that an `order_encoding` stands for: a built-in one's name, or a user's class."""
    if not (isinstance(choice, type) and issubclass(choice, Encoding)):
        check_choice("order_encoding", choice, ENCODINGS)
        return ENCODINGS[choice]
    if ENCODINGS.get(choice.name(), choice) is not choice:
        raise ParameterError(f"{choice.name()!r} is a built-in encoding; rename {choice.__name__}")
    return choice
