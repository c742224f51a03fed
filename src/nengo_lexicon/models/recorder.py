"""Probes on a model's stages, and their data as `Recording`s."""

from collections.abc import Sequence
from typing import Any

import nengo
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.models.trace import Recording

#: Neurons of each stage that are recorded unless all are asked for.
SAMPLE = 60


def sample(n_neurons: int, count: int) -> Array:
    """The places of up to `count` neurons, spread over all of them."""
    if count >= n_neurons:
        return np.arange(n_neurons)
    return np.sort(np.random.default_rng(0).choice(n_neurons, count, replace=False))


class Recorder:
    """Records a `SAMPLE` of the neurons of `ensembles`, or with `whole` all of them."""

    def __init__(self, ensembles: Sequence[nengo.Ensemble], whole: bool) -> None:
        starts = np.cumsum([0, *(ensemble.n_neurons for ensemble in ensembles)])
        self.neurons = sample(starts[-1], starts[-1] if whole else SAMPLE)
        self._type = ensembles[0].neuron_type
        groups = np.split(self.neurons, np.searchsorted(self.neurons, starts[1:-1]))
        self._probes = [
            nengo.Probe(ensemble.neurons if whole else ensemble.neurons[places - start])
            for ensemble, start, places in zip(ensembles, starts, groups, strict=False)
            if len(places)
        ]

    def take(self, data: Any) -> tuple[Array, Array]:
        """From a simulator's `data`: each neuron's summed output, and its spikes."""
        outputs = [data[probe] for probe in self._probes]
        spikes = [(rows if self._type.spiking else rows[:0]) > 0 for rows in outputs]
        return np.concatenate([rows.sum(axis=0) for rows in outputs]), np.hstack(spikes)

    def join(self, parts: Sequence[tuple[Array, Array]], steps: int) -> Recording:
        """The recording of a run of `steps`, from what `take` gave for each part of it."""
        sums, spikes = zip(*parts, strict=True)
        rates = np.sum(sums, axis=0) / (steps * self._type.amplitude)
        return Recording(self.neurons, rates, np.vstack(spikes))
