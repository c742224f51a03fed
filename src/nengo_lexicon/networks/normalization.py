"""Scaling a vector to unit length."""

from functools import partial
from typing import Any

import nengo
import nengo_spa as spa
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import Bank
from nengo_lexicon.networks.binding import Product
from nengo_lexicon.networks.neurons import VectorNetwork

#: Elements are squared up to this many times their spread in the longest vector.
_SPREADS = 3.5
#: One random vector of nominal length 1 is rarely shorter than this, even at D = 64.
SHORTEST = 0.7
#: The gain is fitted down to this share of the shortest length, so that its edge is not in use.
_MARGIN = 0.5
#: The gain's neurons: those that start to fire at some length, and those that always fire.
_GAIN_NEURONS, _TONIC_NEURONS = 360, 40
#: A gain neuron reaches its peak rate this many times its start beyond that start.
_GAIN_REACH = 8.0
#: The product's range beyond `_SPREADS`: the gain is at most 1, and less when elements are large.
_GAIN_RANGE = 0.5


class Normalization(VectorNetwork):
    """Scales a vector to unit length: neurons square it, invert its length, and multiply.

    Zero stays zero.

    Parameters
    ----------
    lengths : (float, float)
        The shortest and the longest input that is scaled correctly.
    n_neurons : int
        For each squaring population; there are three to a dimension.

    Attributes
    ----------
    input, output : Node (D,)
    """

    def __init__(
        self,
        vocab: int | spa.Vocabulary,
        lengths: tuple[float, float] = (SHORTEST, 4.0),
        n_neurons: int = 80,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.input, self.output = self.new_input("input"), self.new_output()
        size, (shortest, longest) = self.dimensions, lengths
        radius = _SPREADS * longest / np.sqrt(size)
        with self:
            squares = Bank(size, tuning.quadratic(n_neurons, size), radius, label="squares")
            nengo.Connection(self.input, squares.input, synapse=None)
            squared, synapse = squares.decode(np.square), self.neurons.synapse

            # Short vectors need the finest gain, so most neurons start to fire there.
            points = np.geomspace(_MARGIN * shortest / longest, 1, 500) ** 2
            starts = np.append(
                np.geomspace(points[0], 0.9, _GAIN_NEURONS), -np.linspace(0.1, 1, _TONIC_NEURONS)
            )
            curves = tuning.rising(starts, np.minimum(1, starts + _GAIN_REACH * np.abs(starts)))
            gain = Bank(1, curves, longest**2, label="gain")
            nengo.Connection(squared, gain.input, transform=np.ones((1, size)), synapse=synapse)
            inverse = gain.decode(partial(_inverse_length, shortest), x=points)

            # Both factors are scaled to about 1: elements by their spread, the gain by its most.
            product = Product(size, n_neurons, radius=_SPREADS + _GAIN_RANGE, label="product")
            scale = np.sqrt(size) / longest
            nengo.Connection(self.input, product.input_a, transform=scale, synapse=None)
            to_all = np.ones((size, 1))
            nengo.Connection(inverse, product.input_b, transform=to_all, synapse=synapse)
            nengo.Connection(
                product.output, self.output, transform=1 / (scale * shortest), synapse=None
            )


def _inverse_length(shortest: float, squared: Array) -> Array:
    return shortest / np.sqrt(np.maximum(squared, shortest**2))
