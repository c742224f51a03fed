"""Whole spiking models: networks wired to a Lexicon."""

from nengo_lexicon.models.completion import Completion
from nengo_lexicon.models.composition import Composition, SpikingSentences
from nengo_lexicon.models.learning import Learning, train_spiking
from nengo_lexicon.models.model import Model
from nengo_lexicon.models.reading import Recognition
from nengo_lexicon.models.retrieval import WORD_TIME, Decoding, Neighbors, Resonance
from nengo_lexicon.models.settings import CORTICAL, PRECISE, STAGES, SpikingSettings
from nengo_lexicon.models.spiking_lexicon import Reading, SpikingLexicon
from nengo_lexicon.models.trace import Trace

__all__ = [
    "CORTICAL",
    "PRECISE",
    "STAGES",
    "WORD_TIME",
    "Completion",
    "Composition",
    "Decoding",
    "Learning",
    "Model",
    "Neighbors",
    "Reading",
    "Recognition",
    "Resonance",
    "SpikingLexicon",
    "SpikingSentences",
    "SpikingSettings",
    "Trace",
    "train_spiking",
]
