"""The sizes and timing of the spiking models."""

from dataclasses import dataclass

from nengo_lexicon.errors import ParameterError, check_integer


@dataclass(frozen=True)
class SpikingSettings:
    """Neuron counts and durations.

    Attributes
    ----------
    per_dimension : int
        Neurons for each dimension of an environmental, position or memory vector.
    per_square : int
        Neurons for each squaring population of a convolution, which has three to a dimension.
    per_sum : int
        Neurons for each dimension of the working memory.
    per_word : int
        Clean-up neurons for each word.
    answer_time : float
        Seconds from the end of a phrase, or from the start of any other query, to its answer.
    lexical_access : bool
        Decoding starts from the word's environmental vector, and neurons recall its memory.
    """

    per_dimension: int = 50
    per_square: int = 80
    per_sum: int = 120
    per_word: int = 8
    answer_time: float = 0.2
    lexical_access: bool = False

    def __post_init__(self) -> None:
        for name in "per_dimension", "per_square", "per_sum":
            check_integer(name, getattr(self, name), 2)
        check_integer("per_word", self.per_word, 1)
        if not 0.01 <= self.answer_time <= 10:
            raise ParameterError(f"answer_time must be from 0.01 to 10 s, not {self.answer_time}")


DEFAULTS = SpikingSettings()
