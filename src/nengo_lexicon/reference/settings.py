"""The settings that make a lexicon."""

from dataclasses import dataclass, field

from nengo_lexicon.corpus.stop_words import ENGLISH
from nengo_lexicon.errors import check_choice, check_integer

ORDER_ENCODINGS = ("position", "powers", "ngram", "permutation", "relation")
MAX_DIMENSIONS = 32768
MAX_WINDOW = 50


@dataclass(frozen=True)
class Settings:
    """What, besides the text, decides a lexicon. `nengo_lexicon.train` describes each field."""

    dimensions: int = 1024
    window: int = 6
    min_count: int = 2
    max_words: int | None = None
    stop_words: frozenset[str] = field(default=ENGLISH, repr=False)
    order_encoding: str = "position"
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("order_encoding", self.order_encoding, ORDER_ENCODINGS)
        ranges: dict[str, tuple[int, int | None]] = {
            "dimensions": (2, MAX_DIMENSIONS),
            "window": (1, MAX_WINDOW),
            "min_count": (1, None),
            "seed": (0, None),
        }
        if self.max_words is not None:
            ranges["max_words"] = (1, None)
        for name, (low, high) in ranges.items():
            object.__setattr__(self, name, check_integer(name, getattr(self, name), low, high))

    @property
    def offsets(self) -> list[int]:
        """The positions around a word: -window..-1, 1..window."""
        return [k for k in range(-self.window, self.window + 1) if k]
