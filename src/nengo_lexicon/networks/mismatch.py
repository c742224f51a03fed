"""Error neurons."""

from functools import partial
from typing import Any

import nengo
import numpy as np

from nengo_lexicon.errors import check_integer
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import Bank
from nengo_lexicon.networks.neurons import NeuralNetwork


class Mismatch(NeuralNetwork):
    """A population for each item, which fires by as much as its input exceeds zero.

    Give it what arrives, less what was expected.

    Parameters
    ----------
    size, n_neurons : int
        Items, and neurons for each.
    span : float
        The input at which they reach their `max_rates`.

    Attributes
    ----------
    input : Node (size,)
    total : Node (1,)
        All of the spikes, summed, in the input's units. An item's neurons count alike.
    """

    def __init__(self, size: int, n_neurons: int = 8, span: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # Fast neurons saturate, so for an even sum they must start to fire one after another.
        last = self.neurons.design.carrying[1]
        with self:
            starts = np.linspace(0, last, check_integer("n_neurons", n_neurons, 1))
            self.items = Bank(size, tuning.rising(starts, size=size), span, True, label="items")
            self.input, self.total = self.items.input, nengo.Node(size_in=1, label="total")
            errors = self.items.decode(
                partial(np.maximum, 0), "error", True, x=np.linspace(0, 1, 9)
            )
            nengo.Connection(errors, self.total, transform=np.ones((1, size)), synapse=None)
