"""Items that compete through shared inhibition."""

from functools import partial
from typing import Any, NamedTuple

import nengo
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import check_integer
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import Bank, exact
from nengo_lexicon.networks.design import Rivalry
from nengo_lexicon.networks.neurons import NeuralNetwork

#: Default `max_rates` of an item's neurons, as shares of the ceiling. The fastest separate near
#: ties at the threshold, and the slowest, which saturate later, those far above it.
_SENSITIVITIES = (0.7, 0.99)
#: The synapse of the fast inhibition, in seconds.
_FAST_SYNAPSE = 0.003
#: The synapse by which an item excites itself, in seconds, as for NMDA receptors. It must be
#: slower than the inhibition, or the winner would flicker.
_SELF_SYNAPSE = 0.03
#: The mean curve is that of at most this many items.
_TYPICAL_ITEMS = 64


class Scale(NamedTuple):
    """An item's mean `activity` at each of some `matches` above the threshold."""

    matches: Array
    activity: Array

    def scores(self, activity: Array, threshold: Array | float) -> Array:
        """The inputs that mean activities and a mean threshold imply; -inf if silent."""
        above = np.interp(activity, self.activity, self.matches)
        return np.where(activity > self.activity[0], threshold + above, -np.inf)


class Competition(NeuralNetwork):
    """A population for each item, and one inhibitory pool that their total activity drives.

    The pool raises the threshold of all items until only the best fire, whether
    their inputs are 0.1 or 0.9.

    Parameters
    ----------
    size, n_neurons : int
        Items, and neurons for each.
    length : float
        The largest input expected.

    Attributes
    ----------
    input : Node (size,)
    activity : Node (size,)
        Each item's spikes, as a share of its full rate.
    threshold : Node (1,)
    items, inhibition : Bank
    scale : Scale
    """

    def __init__(
        self, size: int, n_neurons: int, rivalry: Rivalry, length: float = 1.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.rivalry = rivalry
        floor, full = rivalry.floor, rivalry.floor + rivalry.reach
        with self:
            starts = np.full(check_integer("n_neurons", n_neurons, 1), floor)
            curves = tuning.rising(starts, full, size, _SENSITIVITIES)
            self.items = Bank(size, curves, at_rest=True, label="items")
            self.input, self.threshold = self.items.input, nengo.Node(size_in=1, label="threshold")
            if self.neurons.ideal:
                ends = np.array([floor, 100 * length])
                self.activity, self.scale = self.items.decode(), Scale(ends, ends)
                return
            matches = floor + rivalry.reach * np.append(0, np.geomspace(1e-6, 20, 400))
            rates = curves.rates(matches, slice(_TYPICAL_ITEMS)).mean(axis=(0, 2))
            self.scale = Scale(matches, rates / np.interp(full, matches, rates))
            # Each item's weight makes up for how much faster or slower than most its neurons are.
            typical: Any = partial(np.interp, xp=matches, fp=self.scale.activity)
            self.activity = self.items.decode(typical, "activity", True, x=self._leads(12))
            self._add_inhibition(size, rivalry.headroom * length)
            if gain := rivalry.self_excitation:
                nengo.Connection(self.activity, self.input, transform=gain, synapse=_SELF_SYNAPSE)

    def _add_inhibition(self, size: int, length: float) -> None:
        rivalry, everyone = self.rivalry, np.ones((1, size))
        radius = rivalry.free_activity + rivalry.activity_per_threshold * length
        start = rivalry.free_activity / radius
        starts = start + (1 - start) * np.linspace(
            0, rivalry.recruitment, rivalry.inhibitory_neurons
        )
        self.inhibition = pool = Bank(1, tuning.rising(starts), radius, True, label="inhibition")
        nengo.Connection(
            self.activity, pool.input, transform=everyone, synapse=rivalry.sensing_synapse
        )
        # Equal weights keep the inhibition rising with activity, even far past the radius.
        level = pool.decode(equal=True, x=np.ones(1))
        paths = (1 - rivalry.fast_share, rivalry.slow_synapse), (rivalry.fast_share, _FAST_SYNAPSE)
        for share, synapse in paths:
            if weight := share * length / radius:
                nengo.Connection(level, self.threshold, transform=weight, synapse=synapse)
        nengo.Connection(self.threshold, self.input, transform=-everyone.T, synapse=None)

    def add_leads(self) -> nengo.Node:
        """A node (size,) of how far each item's input is above the inhibition."""
        return self.items.decode(label="lead", x=self._leads(200))

    def add_evidence(self) -> nengo.Node:
        """A node (size,) of the root of each lead, in reaches, so that small leads stay apart."""
        return self.items.decode(
            partial(_root_of_lead, self.rivalry), "evidence", x=self._leads(20, 2)
        )

    def _leads(self, count: int, crowding: float = 1) -> Array:
        """Inputs over an item's working range."""
        return (
            self.rivalry.floor + self.rivalry.reach * np.linspace(0, 1, count + 1)[1:] ** crowding
        )

    def spike_sizes(self) -> Array:
        """The area (size,) that one spike adds under each item's `activity`; empty if none can."""
        kind = self.neurons.neuron_type
        if not kind.spiking:
            return np.zeros(0)
        return kind.amplitude * self.items.decoders(self.activity).max(axis=1)


class WinnerTakeAll(NeuralNetwork):
    """Chooses the item with the largest input, or none if all are near zero.

    It is a `Competition` that leaves room for one item, in which each excites itself.

    Attributes
    ----------
    input : Node (size,)
    output : Node (size,)
        About 1 for the winner, and 0 for the rest.
    """

    def __init__(self, size: int, n_neurons: int = 4, length: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        rivalry = self.neurons.design.choosing
        with self:
            self.input = nengo.Node(size_in=size, label="input")
            if self.neurons.ideal:
                chosen = self.output = exact(partial(_best, rivalry.floor), size, "choice")
            else:
                self.competition = Competition(size, n_neurons, rivalry, length, label="choice")
                chosen, self.output = self.competition.input, self.competition.activity
            nengo.Connection(self.input, chosen, synapse=rivalry.input_synapse)


def _root_of_lead(rivalry: Rivalry, x: Array) -> Array:
    return np.sqrt(np.maximum(x - rivalry.floor, 0) / rivalry.reach)


def _best(floor: float, x: Array) -> Array:
    return (np.arange(len(x)) == x.argmax()) * (x.max() > floor)
