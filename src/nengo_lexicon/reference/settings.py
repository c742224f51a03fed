"""The settings that make a lexicon."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import check_integer

MAX_DIMENSIONS = 32768
MAX_WINDOW = 50
MAX_EPOCHS = 1000


@dataclass(frozen=True)
class Settings:
    """What, besides the text, decides a lexicon. `nengo_lexicon.train` describes each field."""

    dimensions: int = 1024
    window: int = 6
    min_count: int = 2
    max_words: int | None = None
    stop_words: frozenset[str] = field(kw_only=True, repr=False)
    order_encoding: str = "position"
    seed: int = 0
    epochs: int = 0

    def __post_init__(self) -> None:
        ranges: dict[str, tuple[int, int | None]] = {
            "dimensions": (2, MAX_DIMENSIONS),
            "window": (1, MAX_WINDOW),
            "min_count": (1, None),
            "seed": (0, None),
            "epochs": (0, MAX_EPOCHS),
        }
        if self.max_words is not None:
            ranges["max_words"] = (1, None)
        for name, (low, high) in ranges.items():
            object.__setattr__(self, name, check_integer(name, getattr(self, name), low, high))

    @property
    def offsets(self) -> list[int]:
        """The positions around a word: -window..-1, 1..window."""
        return [k for k in range(-self.window, self.window + 1) if k]

    def is_content(self, words: Iterable[str]) -> Array:
        """A mask of those of `words` that are no stop words."""
        return np.array([word not in self.stop_words for word in words], bool)
