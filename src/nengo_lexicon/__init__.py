"""Word meaning and order in holographic vectors, retrieved by spiking neurons.

Names are imported on first use, so that a reference query loads neither Nengo,
Numba nor Matplotlib.
"""

# ruff: noqa: F401 - the imports are for type checkers; `__all__` is built from `_HOMES`.
import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nengo_lexicon import algebra, analysis, errors, models, networks
    from nengo_lexicon.analysis.evaluation import evaluate
    from nengo_lexicon.backend import Simulator
    from nengo_lexicon.corpus.sources import Corpus, default_corpus, read_corpus
    from nengo_lexicon.corpus.tokens import tokenize
    from nengo_lexicon.corpus.tree import Tree
    from nengo_lexicon.corpus.treebanks import parse_sentences, read_trees
    from nengo_lexicon.errors import LexiconError
    from nengo_lexicon.models import (
        SpikingLexicon,
        SpikingSentences,
        SpikingSettings,
        train_spiking,
    )
    from nengo_lexicon.reference.export import export_word2vec
    from nengo_lexicon.reference.lexicon import Lexicon
    from nengo_lexicon.reference.ranking import Match
    from nengo_lexicon.reference.senses import word_senses
    from nengo_lexicon.reference.sentences.compression import TreeEncoder
    from nengo_lexicon.reference.sentences.fragments import top_fragments
    from nengo_lexicon.reference.sentences.kernel import gram_matrix
    from nengo_lexicon.reference.sentences.similarity import search, sentence_similarity
    from nengo_lexicon.reference.sentences.tensor import RoleFiller, tensor_product
    from nengo_lexicon.reference.sentences.words import unknown_words
    from nengo_lexicon.reference.training import train, update

_HOMES = {
    "analysis.evaluation": "evaluate",
    "backend": "Simulator",
    "corpus.sources": "Corpus default_corpus read_corpus",
    "corpus.tokens": "tokenize",
    "corpus.tree": "Tree",
    "corpus.treebanks": "parse_sentences read_trees",
    "errors": "LexiconError",
    "models": "SpikingLexicon SpikingSentences SpikingSettings train_spiking",
    "reference.export": "export_word2vec",
    "reference.lexicon": "Lexicon",
    "reference.ranking": "Match",
    "reference.senses": "word_senses",
    "reference.sentences.compression": "TreeEncoder",
    "reference.sentences.fragments": "top_fragments",
    "reference.sentences.kernel": "gram_matrix",
    "reference.sentences.similarity": "search sentence_similarity",
    "reference.sentences.tensor": "RoleFiller tensor_product",
    "reference.sentences.words": "unknown_words",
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
