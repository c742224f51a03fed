"""Many small populations in one ensemble."""

from typing import Any

import nengo
import nengo_spa as spa
import numpy as np
from scipy import sparse

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import check_integer
from nengo_lexicon.networks.tuning import NEURON, Tuning

#: The synapse between stages, in seconds: Nengo's default, as for AMPA receptors.
SYNAPSE = 0.005


def transform(matrix: Any) -> nengo.Sparse:
    """A Nengo transform for a SciPy sparse array."""
    return nengo.Sparse(matrix.shape, init=sparse.csr_matrix(matrix, dtype=nengo.rc.float_dtype))


class Bank(nengo.Network):
    """What an `EnsembleArray` of one-dimensional ensembles computes, at a cost per neuron.

    Nengo's cost is per object, so the populations here are consecutive runs of
    one ensemble's neurons, with sparse weights in and out. They take the pool's
    tunings in turn.

    Parameters
    ----------
    size : int
        How many populations.
    tuning : Tuning
    radius : float
        The largest value that a population represents.
    at_rest : bool
        Start every voltage at zero, not at random, so that equal inputs give equal spikes.

    Attributes
    ----------
    input : Node (size,)
    ensemble : Ensemble
    """

    def __init__(
        self, size: int, tuning: Tuning, radius: float = 1.0, at_rest: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.n_populations = size
        check_integer("n_neurons", tuning.gain.shape[1], 1)
        start = {"voltage": nengo.dists.Choice([0])} if at_rest else None
        with self:
            self.input = nengo.Node(size_in=size, label="input")
            self.ensemble = nengo.Ensemble(
                size * tuning.gain.shape[1],
                dimensions=1,
                neuron_type=nengo.LIF(NEURON.tau_rc, NEURON.tau_ref, initial_state=start),
                gain=self._deal(tuning.gain),
                bias=self._deal(tuning.bias),
                # The ensemble's own dimension is unused: weights go straight to its neurons.
                encoders=nengo.dists.Choice([[1]]),
                eval_points=np.zeros((1, 1)),
                n_eval_points=None,
                max_rates=nengo.Ensemble.max_rates.default,
                intercepts=nengo.Ensemble.intercepts.default,
                label="neurons",
            )
            encode = transform(self._weights(tuning.encoders / radius).T)
            nengo.Connection(self.input, self.ensemble.neurons, transform=encode, synapse=None)

    def _deal(self, pool: Array) -> Array:
        return pool[np.arange(self.n_populations) % len(pool)].ravel()

    def _weights(self, pool: Array) -> Any:
        """A (populations, neurons) matrix with each population's values in its own columns."""
        values = self._deal(pool)
        starts = np.arange(self.n_populations + 1) * pool.shape[1]
        return sparse.csr_array((values, np.arange(len(values)), starts))

    def add_output(self, decoders: Array, label: str = "output") -> nengo.Node:
        """A node (size,) of each population's spikes, weighted by `decoders` (pool, n)."""
        with self:
            output = nengo.Node(size_in=self.n_populations, label=label)
            decode = transform(self._weights(decoders))
            nengo.Connection(self.ensemble.neurons, output, transform=decode, synapse=None)
        return output


class VectorNetwork(spa.Network):
    """A `nengo_spa` network whose ports carry vectors of one vocabulary.

    Parameters
    ----------
    vocab : int or Vocabulary
        The dimensions, which stand for the model's default vocabulary of that size.
    """

    def __init__(self, vocab: int | spa.Vocabulary, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not isinstance(vocab, spa.Vocabulary):
            vocab = self.vocabs.get_or_create(check_integer("dimensions", vocab, 1))
        self.vocab, self.dimensions = vocab, vocab.dimensions

    def new_input(self, label: str) -> nengo.Node:
        """Add and declare an input node."""
        with self:
            return self.declare_input(nengo.Node(size_in=self.dimensions, label=label), self.vocab)

    def new_output(self, label: str = "output") -> nengo.Node:
        """Add and declare an output node."""
        with self:
            return self.declare_output(nengo.Node(size_in=self.dimensions, label=label), self.vocab)
