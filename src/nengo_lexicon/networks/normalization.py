"""Scaling a vector to unit length."""

from typing import Any

import nengo
import nengo_spa as spa
import numpy as np

from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import SYNAPSE, Bank, VectorNetwork
from nengo_lexicon.networks.binding import Product

#: Elements are squared up to this many times their spread in the longest vector.
_SPREADS = 3.5
#: One random vector of nominal length 1 is rarely shorter than this, even at D = 64.
SHORTEST = 0.7
#: The gain is fitted down to this share of the shortest length, so that its edge is not in use.
_MARGIN = 0.5
#: The gain's neurons: those that start to fire at some length, and those that always fire.
_GAIN_NEURONS, _TONIC_NEURONS = 360, 40
#: A gain neuron's current grows by this many thresholds when its input doubles from its start.
_GAIN_SLOPE = 3.0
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
            curves = tuning.quadratic(n_neurons)
            squares = Bank(size, curves, radius, label="squares")
            nengo.Connection(self.input, squares.input, synapse=None)
            squared = squares.add_output(radius**2 * curves.decoders(np.square))

            # Short vectors need the finest gain, so most neurons start to fire there.
            points = np.geomspace(_MARGIN * shortest / longest, 1, 500) ** 2
            starts = np.append(
                np.geomspace(points[0], 0.9, _GAIN_NEURONS), -np.linspace(0.1, 1, _TONIC_NEURONS)
            )
            curves = tuning.rising(starts, np.abs(starts) / _GAIN_SLOPE)
            gain = Bank(1, curves, longest**2, label="gain")
            nengo.Connection(squared, gain.input, transform=np.ones((1, size)), synapse=SYNAPSE)
            inverse = curves.decoders(
                lambda x: np.minimum(1, shortest / longest / np.sqrt(x)), points
            )

            # Both factors are scaled to about 1: elements by their spread, the gain by its most.
            product = Product(size, n_neurons, radius=_SPREADS + _GAIN_RANGE, label="product")
            scale = np.sqrt(size) / longest
            nengo.Connection(self.input, product.input_a, transform=scale, synapse=None)
            to_all = np.ones((size, 1))
            nengo.Connection(
                gain.add_output(inverse), product.input_b, transform=to_all, synapse=SYNAPSE
            )
            nengo.Connection(
                product.output, self.output, transform=1 / (scale * shortest), synapse=None
            )
