"""Many small populations in one ensemble."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import nengo
import numpy as np
from scipy import sparse

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import check_integer
from nengo_lexicon.networks.neurons import Populations
from nengo_lexicon.networks.tuning import Tuning

Function = Callable[[Array], Array]


def transform(matrix: Any) -> nengo.Sparse:
    """A Nengo transform for a SciPy sparse array."""
    return nengo.Sparse(matrix.shape, init=sparse.csr_matrix(matrix, dtype=nengo.rc.float_dtype))


@dataclass
class _Output:
    """A connection from the neurons, its decoders, and how to fit them to those that are alive."""

    connection: nengo.Connection
    decoders: Array
    fit: Callable[..., Array] | None = None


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
        It holds the neuron type and noise too.
    radius : float
        The largest value that a population represents.
    at_rest : bool
        Start every voltage at zero, not at random, so that equal inputs give equal spikes.

    Attributes
    ----------
    input : Node (size,)
    ensemble : Ensemble
        An ideal bank has none.
    alive : (size, n_neurons) bool
    """

    def __init__(
        self, size: int, tuning: Tuning, radius: float = 1.0, at_rest: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.n_populations, self.tuning, self.radius = size, tuning, radius
        self.alive = np.ones((size, check_integer("n_neurons", tuning.gain.shape[1], 1)), bool)
        self._outputs: list[_Output] = []
        kind = tuning.neurons.neuron_type
        names = [network.label for network in (*list(nengo.Network.context)[-1:], self)]
        with self:
            self.input = nengo.Node(size_in=size, label="input")
            if tuning.neurons.ideal:
                return
            self.ensemble = Populations(
                self.alive.size,
                dimensions=1,
                neuron_type=_at_rest(kind) if at_rest else kind,
                noise=tuning.neurons.noise,
                gain=self._deal(tuning.gain),
                bias=self._deal(tuning.bias),
                # Weights go straight to the neurons. The ensemble's own dimension stands for each
                # neuron's population's value, so that Nengo's tuning curves are the true ones.
                encoders=self._deal(tuning.encoders)[:, None],
                normalize_encoders=False,
                radius=radius,
                eval_points=np.zeros((1, 1)),
                n_eval_points=None,
                max_rates=nengo.Ensemble.max_rates.default,
                intercepts=nengo.Ensemble.intercepts.default,
                label=" ".join(filter(None, names)) or "neurons",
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
            link = nengo.Connection(self.ensemble.neurons, output, transform=decode, synapse=None)
        self._outputs.append(_Output(link, decoders))
        return output

    def decode(
        self,
        function: Function | None = None,
        label: str = "output",
        equal: bool = False,
        **fitting: Any,
    ) -> nengo.Node:
        """A node (size,) of `function` of each population's value; by default, the value.

        `fitting` goes to `Tuning.decoders`, or with `equal` to `Tuning.equal_decoders`.
        """
        if self.tuning.neurons.ideal:
            with self:
                output = exact(function, self.n_populations, label)
                nengo.Connection(self.input, output, synapse=None)
            return output
        method = self.tuning.equal_decoders if equal else self.tuning.decoders
        fit = partial(method, partial(_of_radii, function, self.radius), **fitting)
        output = self.add_output(fit(), label)
        self._outputs[-1].fit = fit
        return output

    def decoders(self, output: nengo.Node) -> Array:
        """The weights (size, n_neurons) behind one of the outputs."""
        (found,) = (entry.decoders for entry in self._outputs if entry.connection.post is output)
        return self._deal(found).reshape(self.alive.shape)

    def readout(self) -> nengo.Sparse:
        """Weights from the neurons to the first output; if there is none, to their activity."""
        if self._outputs:
            return self._outputs[0].connection.transform
        return transform(self._weights(self.tuning.equal_decoders(np.ones_like, np.ones(1))))

    def recover(self) -> None:
        """Fit the outputs that `decode` made again, to the neurons that are `alive`."""
        for entry in self._outputs:
            if entry.fit:
                entry.decoders = entry.fit(alive=self.alive)
                entry.connection.transform = transform(self._weights(entry.decoders))


def exact(function: Function | None, size: int, label: str) -> nengo.Node:
    """A node of an ideal network: `function` of its input (size,), or the input itself."""
    if function is None:
        return nengo.Node(size_in=size, label=label)
    return nengo.Node(lambda t, x: function(x), size_in=size, label=label)


def _of_radii(function: Function | None, radius: float, x: Array) -> Array:
    return function(radius * x) if function else radius * x


def _at_rest(kind: Any) -> Any:
    """The neuron type with a starting voltage of zero, unless it has none or has its own."""
    if "voltage" not in kind.state or kind.initial_state:
        return kind
    names = inspect.signature(type(kind)).parameters.keys() - {"initial_state"}
    start = {"voltage": nengo.dists.Choice([0])}
    return type(kind)(**{name: getattr(kind, name) for name in names}, initial_state=start)
