"""Populations that carry a vector, and that add vectors up over time."""

from typing import Any

import nengo
import nengo_spa as spa
import numpy as np

from nengo_lexicon.errors import check_integer
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import SYNAPSE, Bank, VectorNetwork

#: An element of a random unit vector has spread 1/√D; populations cover this many spreads.
SPREADS = 4.0
#: The recurrent synapse of the working memory, in seconds, as for the slowest NMDA receptors.
_MEMORY_SYNAPSE = 0.2
#: Clearing pulls the sum to zero this many times faster than the recurrent synapse decays.
_CLEARING_GAIN = 16.0
#: The negative copy has this share of the sum's neurons, and of its range. A narrow range
#: saturates on a full sum, but leaves little noise behind in an empty one.
_COPY_NEURONS, _COPY_RANGE = 0.25, 0.2
#: The gate's neurons fall silent as `clear` passes 0.5, and are steep enough to be fast until then.
_GATE_STARTS, _GATE_SCALE = np.linspace(-0.6, -0.4, 30), 0.05
#: The closed gate's inhibition, in radii: enough to silence a copy of the longest sum.
_GATE_INHIBITION = 1 / _COPY_RANGE


class VectorState(VectorNetwork):
    """Carries a vector, one LIF population to a dimension.

    Parameters
    ----------
    n_neurons : int
        For each dimension.
    length : float
        The length of the vectors expected. Their elements should be spread evenly.

    Attributes
    ----------
    input, output : Node (D,)
    bank : Bank
    """

    def __init__(
        self, vocab: int | spa.Vocabulary, n_neurons: int = 50, length: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.radius = length * min(1.0, SPREADS / np.sqrt(self.dimensions))
        with self:
            self.tuning = tuning.linear(check_integer("n_neurons", n_neurons, 2))
            self.bank = Bank(self.dimensions, self.tuning, self.radius, label="populations")
        self.input = self.declare_input(self.bank.input, self.vocab)
        decoders = self.radius * self.tuning.decoders(lambda x: x)
        self.output = self.declare_output(self.bank.add_output(decoders), self.vocab)


class Summation(VectorNetwork):
    """A working memory that integrates its input: ``output = ∫ input dt / duration``.

    Parameters
    ----------
    duration : float
        A vector presented for this many seconds is added once.
    n_neurons, length
        As for `VectorState`, for the sum.
    clearable : bool
        Add the populations behind `clear`.

    Attributes
    ----------
    input, output : Node (D,)
    clear : Node (1,)
        If `clearable`, an input of 1 empties the sum within 100 ms.
    """

    def __init__(
        self,
        vocab: int | spa.Vocabulary,
        duration: float = 0.07,
        n_neurons: int = 120,
        length: float = 1.0,
        clearable: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.input = self.new_input("input")
        with self:
            self.state = state = VectorState(self.vocab, n_neurons, length, label="sum")
            gain = _MEMORY_SYNAPSE / duration
            nengo.Connection(self.input, state.input, transform=gain, synapse=_MEMORY_SYNAPSE)
            nengo.Connection(state.output, state.input, synapse=_MEMORY_SYNAPSE)
            if clearable:
                self._add_clearing(max(2, int(_COPY_NEURONS * n_neurons)), length)
        self.output = self.declare_output(state.output, self.vocab)

    def _add_clearing(self, n_neurons: int, length: float) -> None:
        """A negative copy of the sum feeds back, unless a tonically active gate inhibits it."""
        self.clear = nengo.Node(size_in=1, label="clear")
        copy = VectorState(self.vocab, n_neurons, _COPY_RANGE * length, label="negative copy")
        nengo.Connection(self.state.output, copy.input, synapse=SYNAPSE / 2)
        nengo.Connection(
            copy.output, self.state.input, transform=-_CLEARING_GAIN, synapse=_MEMORY_SYNAPSE
        )
        curves = tuning.rising(_GATE_STARTS, np.full_like(_GATE_STARTS, _GATE_SCALE))
        gate = Bank(1, curves, label="gate")
        nengo.Connection(self.clear, gate.input, transform=-1, synapse=None)
        closed = gate.add_output(curves.decoders(np.ones_like, np.zeros(1)))
        neurons = copy.bank.ensemble.neurons
        inhibition = nengo.Node(size_in=1, label="inhibition")
        nengo.Connection(closed, inhibition, synapse=SYNAPSE / 2)
        weights = np.full((len(neurons), 1), -_GATE_INHIBITION)
        nengo.Connection(inhibition, neurons, transform=weights, synapse=None)
