"""Associative memories over any number of stored vectors."""

from typing import Any

import nengo
import nengo_spa as spa
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import ParameterError, check_integer
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.bank import Bank, VectorNetwork
from nengo_lexicon.networks.tuning import MAX_RATE

#: The match above threshold that drives an item's most and least sensitive neurons to 60 Hz.
#: The first separates near ties at the threshold, the last those far above it.
_SENSITIVITIES = (0.005, 0.06)
#: The lowest threshold, which keeps the items silent when there is no input.
_FLOOR = 0.005
#: Total activity (1 is an item at full rate) below which nothing is inhibited.
#: Since it exceeds 5, at least the top five stay active.
_FREE_ACTIVITY = 7.0
#: Further total activity that holds the threshold at 1.
_ACTIVITY_PER_THRESHOLD = 60.0
#: The inhibitory synapse, in seconds. A faster one makes the threshold oscillate.
_INHIBITORY_SYNAPSE = 0.1
_INHIBITORY_NEURONS = 200

#: Random unit vectors are within this many spreads (1/√D) of orthogonal, even in large numbers.
_CHANCE_MATCH = 6.5


class _Memory(VectorNetwork):
    """One population for each stored vector, driven by its dot product with the input."""

    def __init__(self, keys: Array, vocab: spa.Vocabulary | None, **kwargs: Any) -> None:
        if np.ndim(keys) != 2 or (vocab is not None and vocab.dimensions != keys.shape[1]):
            raise ParameterError(f"keys must be an (items, dimensions) array, not {np.shape(keys)}")
        super().__init__(keys.shape[1] if vocab is None else vocab, **kwargs)
        self.input = self.new_input("input")

    def _add_items(self, keys: Array, curves: tuning.Tuning, at_rest: bool) -> None:
        self.tuning = curves
        self.items = Bank(len(keys), curves, at_rest=at_rest, label="items")
        nengo.Connection(self.input, self.items.input, transform=keys, synapse=None)

    def _add_output(self, values: Array, decoders: Array, vocab: spa.Vocabulary | None) -> None:
        size = values.shape[1]
        vocab = vocab if vocab is not None else self.vocabs.get_or_create(size)
        self.output = self.declare_output(nengo.Node(size_in=size, label="output"), vocab)
        strengths = self.items.add_output(decoders, "strength")
        nengo.Connection(strengths, self.output, transform=values.T, synapse=None)


class Cleanup(_Memory):
    """Ranks every stored vector by its dot product with the input.

    All items have the same tuning curves, so a better match always fires more.
    One inhibitory pool, driven by the total activity, raises the threshold of
    all until only the best hundred or so fire, whether those match at 0.1 or 0.9.

    Parameters
    ----------
    keys : (items, D)
    values : (items, any), optional
        What each item adds to `output`.
    n_neurons : int
        For each item.
    length : float
        The largest dot product expected.
    vocab, output_vocab : Vocabulary, optional

    Attributes
    ----------
    input : Node (D,)
    activity : Node (items,)
        Each item's spikes, as a share of the most that it can fire.
    threshold : Node (1,)
    output : Node
        If there are `values`: their sum, each weighted by how far its match is above threshold.
    items, inhibition : Bank
    """

    def __init__(
        self,
        keys: Array,
        values: Array | None = None,
        n_neurons: int = 8,
        length: float = 1.0,
        vocab: spa.Vocabulary | None = None,
        output_vocab: spa.Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(keys, vocab, **kwargs)
        check_integer("n_neurons", n_neurons, 1)
        with self:
            scales = np.geomspace(*_SENSITIVITIES[::-1], n_neurons)
            self._add_items(keys, tuning.rising(np.full(n_neurons, _FLOOR), scales), at_rest=True)
            share = np.full((1, n_neurons), 1 / (n_neurons * MAX_RATE))
            self.activity = self.items.add_output(share, "activity")
            self._add_inhibition(len(keys), length)
            if values is not None:
                decoders = self.tuning.decoders(lambda x: x, np.linspace(_FLOOR, 1, 200))
                self._add_output(values, decoders, self.vocab if values is keys else output_vocab)

    def _add_inhibition(self, n_items: int, length: float) -> None:
        radius = _FREE_ACTIVITY + _ACTIVITY_PER_THRESHOLD * length
        start = _FREE_ACTIVITY / radius
        curves = tuning.rising(np.linspace(start, 0.9, _INHIBITORY_NEURONS))
        self.inhibition = Bank(1, curves, radius, at_rest=True, label="inhibition")
        # Equal weights keep the inhibition rising with activity, even far past the radius.
        rates = curves.rates(np.ones(1))[0, 0]
        level = self.inhibition.add_output(np.full((1, len(rates)), length / rates.sum()))
        everyone = np.ones((1, n_items))
        nengo.Connection(self.activity, self.inhibition.input, transform=everyone, synapse=0.001)
        self.threshold = nengo.Node(size_in=1, label="threshold")
        nengo.Connection(level, self.threshold, synapse=_INHIBITORY_SYNAPSE)
        nengo.Connection(self.threshold, self.items.input, transform=-everyone.T, synapse=None)

    def scores(self, activity: Array, threshold: Array | float) -> Array:
        """The dot products that mean activities and a mean threshold imply; -inf if silent."""
        matches = _FLOOR + np.concatenate([[0], np.geomspace(1e-6, 20, 400)])
        levels = self.tuning.rates(matches)[0].mean(axis=1) / MAX_RATE
        return np.where(activity > 0, threshold + np.interp(activity, levels, matches), -np.inf)


class Recall(_Memory):
    """Gives, at full strength, the value whose key matches the input better than chance.

    Parameters
    ----------
    keys : (items, D)
        Random unit vectors.
    values : (items, any)
    n_neurons : int
        For each item.

    Attributes
    ----------
    input, output : Node
    """

    def __init__(
        self,
        keys: Array,
        values: Array,
        n_neurons: int = 4,
        vocab: spa.Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(keys, vocab, **kwargs)
        threshold = np.tanh(_CHANCE_MATCH / np.sqrt(self.dimensions))
        with self:
            # Steep enough to saturate just past the threshold; unlike, so as not to synchronise.
            scales = np.geomspace(0.0005, 0.003, check_integer("n_neurons", n_neurons, 1))
            self._add_items(keys, tuning.rising(np.full(n_neurons, threshold), scales), True)
            rate = self.tuning.rates(np.ones(1)).sum()
            same = values.shape[1] == self.dimensions
            self._add_output(
                values, np.full((1, n_neurons), 1 / rate), self.vocab if same else None
            )
