"""Whole spiking models: networks wired to a Lexicon."""

from nengo_lexicon.models.retrieval import WORD_TIME, Completion, Decoding, Neighbors, Resonance
from nengo_lexicon.models.settings import SpikingSettings
from nengo_lexicon.models.spiking_lexicon import Reading, SpikingLexicon
from nengo_lexicon.models.trace import Trace

__all__ = [
    "WORD_TIME",
    "Completion",
    "Decoding",
    "Neighbors",
    "Reading",
    "Resonance",
    "SpikingLexicon",
    "SpikingSettings",
    "Trace",
]
