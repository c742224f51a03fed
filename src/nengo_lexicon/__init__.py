"""Word meaning and order in holographic vectors, retrieved by spiking neurons.

Names are imported on first use, so that a reference query loads neither Nengo,
Numba nor Matplotlib.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nengo_lexicon import algebra, analysis, models, networks
    from nengo_lexicon.backend import Simulator
    from nengo_lexicon.corpus.sources import Corpus, default_corpus, read_corpus
    from nengo_lexicon.corpus.tree import Tree
    from nengo_lexicon.errors import LexiconError
    from nengo_lexicon.models import SpikingLexicon
    from nengo_lexicon.reference.lexicon import Lexicon
    from nengo_lexicon.reference.ranking import Match
    from nengo_lexicon.reference.training import train, update

_HOMES = {
    "backend": "Simulator",
    "corpus.sources": "Corpus default_corpus read_corpus",
    "corpus.tree": "Tree",
    "errors": "LexiconError",
    "models": "SpikingLexicon",
    "reference.lexicon": "Lexicon",
    "reference.ranking": "Match",
    "reference.training": "train update",
}
_MODULES = ("algebra", "analysis", "errors", "models", "networks")
_NAMES = {name: home for home, names in _HOMES.items() for name in names.split()}

__all__ = [*_NAMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f"{__name__}.{name}")
    if name in _NAMES:
        return getattr(importlib.import_module(f"{__name__}.{_NAMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
