"""Reusable spiking networks. They know vectors, and nothing of words."""

from nengo_lexicon.networks.bank import Bank
from nengo_lexicon.networks.binding import CircularConvolution, Product
from nengo_lexicon.networks.cleanup import Cleanup, Recall
from nengo_lexicon.networks.competition import Competition, WinnerTakeAll
from nengo_lexicon.networks.mismatch import Mismatch
from nengo_lexicon.networks.normalization import Normalization
from nengo_lexicon.networks.plasticity import MemorySynapses
from nengo_lexicon.networks.race import Race
from nengo_lexicon.networks.sequence import Presence, ShiftRegister
from nengo_lexicon.networks.state import Summation, VectorState
from nengo_lexicon.networks.tuning import Tuning

__all__ = [
    "Bank",
    "CircularConvolution",
    "Cleanup",
    "Competition",
    "MemorySynapses",
    "Mismatch",
    "Normalization",
    "Presence",
    "Product",
    "Race",
    "Recall",
    "ShiftRegister",
    "Summation",
    "Tuning",
    "VectorState",
    "WinnerTakeAll",
]
