"""A built model that answers one stimulus after another."""

import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import nengo
import numpy as np

from nengo_lexicon.models.stimuli import DT, Segment, Stimulus
from nengo_lexicon.models.trace import Trace, read_nodes

#: Neurons of each input population whose spikes are recorded.
RASTER_NEURONS = 60


class Turns:
    """Lets one thread in at a time. A forked child, or a copy, finds it free."""

    def __init__(self) -> None:
        self._locks: dict[int, Any] = {}

    def take(self) -> Any:
        """A context manager that waits for the other threads."""
        return self._locks.setdefault(os.getpid(), threading.RLock())

    def __reduce__(self) -> Any:
        return Turns, ()


_building = Turns()


@contextmanager
def build_settings() -> Iterator[None]:
    """Nengo's settings while a model is defined and built; the user's are then restored.

    Float32 halves the memory. Banks need no decoder cache, whose lock makes processes wait.
    All threads share `nengo.rc`, so they build in turn.
    """
    with _building.take():
        precision, cache = nengo.rc["precision"], nengo.rc["decoder_cache"]
        before = precision["bits"], cache["enabled"]
        precision["bits"], cache["enabled"] = "32", "False"
        try:
            yield
        finally:
            precision["bits"], cache["enabled"] = before


def sample_of(ensemble: nengo.Ensemble, count: int = RASTER_NEURONS) -> Any:
    """Up to `count` neurons, spread over the whole ensemble."""
    rng = np.random.default_rng(0)
    return ensemble.neurons[
        np.sort(rng.choice(ensemble.n_neurons, min(count, ensemble.n_neurons), replace=False))
    ]


class Session:
    """A model with a stimulus and probes, built on a simulator.

    Parameters
    ----------
    define : callable
        Makes the model, which has a `cleanup` and a dict of `states`.

    Attributes
    ----------
    network : Network
        The model, its stimulus and its probes.
    model, simulator
    """

    def __init__(
        self,
        define: Callable[[], Any],
        seed: int,
        simulator: Callable[..., Any],
        prepare: Callable[[Any], None] | None = None,
    ) -> None:
        with build_settings():
            with nengo.Network(seed=seed % 2**31, add_to_container=False) as self.network:
                self.model = model = define()
                self._stimulus = Stimulus({name: s.input for name, s in model.states.items()})
                self._stimulus.connect()
                self._probes = [nengo.Probe(node) for node in read_nodes(model.cleanup)]
                self._rasters: Mapping[str, nengo.Probe] = {
                    name: nengo.Probe(sample_of(state.bank.ensemble))
                    for name, state in model.states.items()
                }
                if prepare:
                    prepare(model)
            self.simulator = simulator(self.network, dt=DT, progress_bar=False)

    def run(self, segments: Sequence[Segment], words: Sequence[str], read_time: float) -> Trace:
        """Play `segments` to the model from rest, so that no answer depends on the one before."""
        steps = self._stimulus.play(segments)
        self.simulator.reset()
        self.simulator.run_steps(steps)
        data = self.simulator.data
        activity, threshold, probe = (data[probe] for probe in self._probes)
        spikes = {name: data[probe] > 0 for name, probe in self._rasters.items()}
        return Trace(words, activity, threshold[:, 0], probe, spikes, self.model.cleanup, read_time)
