"""Synapses that add up the vectors that they are taught."""

from typing import Any

import nengo
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import ParameterError
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import Bank
from nengo_lexicon.networks.neurons import NeuralNetwork

#: An item's neurons start to fire halfway to the input that selects it.
_STARTS = np.full(2, 0.5)


class MemorySynapses(NeuralNetwork):
    """One small population for each item, whose outgoing synapses hold its memory vector.

    `teacher` is the error signal of a PES rule, so each spike adds a little of it
    to the synapses of the neuron that fired, and to no others.

    Parameters
    ----------
    memories : (items, D)
        What the synapses hold at first.
    duration : float
        An item that fires for this many seconds adds the teaching vector once.

    Attributes
    ----------
    items : Bank
        An input of 1 makes an item fire.
    teacher, output : Node (D,)
    """

    def __init__(self, memories: Array, duration: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        response = self.neurons.response
        if self.neurons.ideal or self.neurons.design.varied:
            raise ParameterError("learning needs neurons, and those of the precise design")
        with self:
            curves = tuning.rising(_STARTS, shares=tuning.SATURATED)
            spikes = duration * (rates := curves.rates(np.ones(1))[0, 0])
            if isinstance(response.neuron_type, nengo.LIF):  # Its first spike comes at once.
                spikes = np.ceil(spikes)
            amplitude = response.neuron_type.amplitude
            self._rates = rates = amplitude * rates
            self.items = Bank(len(memories), curves, at_rest=True, label="items")
            self.teacher = nengo.Node(size_in=memories.shape[1], label="teacher")
            self.output = nengo.Node(size_in=memories.shape[1], label="output")
            neurons = self.items.ensemble.neurons
            # PES divides its rate by the number of neurons.
            learning_rate = len(neurons) / (amplitude * rates @ spikes)
            self.connection = nengo.Connection(
                neurons,
                self.output,
                transform=np.repeat(memories.T, len(rates), axis=1) / rates.sum(),
                learning_rule_type=nengo.PES(learning_rate, pre_synapse=None),
                synapse=None,
            )
            nengo.Connection(
                self.teacher, self.connection.learning_rule, transform=-1, synapse=None
            )

    def memories(self, simulator: Any) -> Array:
        """What `output` would give for each item, at its firing rate: (items, D) float32."""
        weights = simulator.signals[simulator.model.sig[self.connection]["weights"]]
        vectors = weights.reshape(len(weights), -1, len(self._rates)) @ self._rates
        return np.ascontiguousarray(vectors.T, np.float32)
