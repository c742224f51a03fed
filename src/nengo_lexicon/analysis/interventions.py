"""Things to do to a model before it is built, through `SpikingLexicon`'s `prepare`."""

from typing import Any

import nengo
import numpy as np


class _CurrentNoise(nengo.Process):
    """Gaussian noise from a random place in one long draw, since drawing anew is slow."""

    def __init__(self, spread: float) -> None:
        super().__init__(default_size_in=0)
        self.spread = spread

    def make_step(self, shape_in: Any, shape_out: Any, dt: float, rng: Any, state: Any) -> Any:
        (size,) = shape_out
        pool = rng.normal(0, self.spread, size + 100_000).astype(np.float32)
        return lambda t: pool[rng.randint(100_000) :][:size]


def add_noise(network: nengo.Network, spread: float) -> None:
    """Add noise to every neuron's current in each step. A current of 1 is the firing threshold."""
    for ensemble in network.all_ensembles:
        ensemble.noise = _CurrentNoise(spread)


def silence(network: nengo.Network, share: float, seed: int = 0) -> None:
    """Silence a random `share` of the neurons in a network of banks, with no refitting."""
    rng = np.random.default_rng(seed)
    for ensemble in network.all_ensembles:
        ensemble.bias = np.where(rng.random(ensemble.n_neurons) < share, -1e9, ensemble.bias)


def count_spikes(network: nengo.Network, dt: float = 0.001) -> nengo.Probe:
    """Add a probe of how many of the neurons of `network` fire in each step."""
    total = nengo.Node(size_in=1, label="spikes")
    for ensemble in network.all_ensembles:
        each = np.full((1, ensemble.n_neurons), dt)
        nengo.Connection(ensemble.neurons, total, transform=each, synapse=None)
    return nengo.Probe(total)
