"""What the spiking models share: named stages, input populations and a clean-up."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import nengo
import nengo_spa as spa

from nengo_lexicon.algebra import Array, to_fourier
from nengo_lexicon.models.settings import SpikingSettings, is_among
from nengo_lexicon.networks import Cleanup, VectorState, WinnerTakeAll
from nengo_lexicon.networks.binding import transforms
from nengo_lexicon.networks.neurons import VectorNetwork
from nengo_lexicon.system import require_memory

#: Measured peaks while a model is built, in bytes: for a neuron, and for a dense weight.
_BYTES_PER_NEURON, _BYTES_PER_WEIGHT = 1500, 16

N = TypeVar("N", bound=nengo.Network)


def require_room(n_neurons: int, n_weights: int, remedy: str) -> None:
    """Refuse a model that is too large to build, before any of it is."""
    size = _BYTES_PER_NEURON * n_neurons + _BYTES_PER_WEIGHT * n_weights
    require_memory(size, f"a model of {n_neurons:,} neurons", remedy)


class Model(VectorNetwork):
    """A network of named stages, from input ports to a clean-up.

    Attributes
    ----------
    ports : dict of Node
        The inputs, by name.
    states : dict of VectorState
        The populations behind each port.
    stages : dict of Network
        All of the neurons, by the names in `STAGES`.
    cleanup : Cleanup
    fourier : bool
        Whether the stages carry vectors in the basis of `algebra.to_fourier`. Ports never do.
    """

    #: Whether every operation of the model can be done in the Fourier basis.
    rotates = True

    def __init__(
        self, settings: SpikingSettings, vocab: spa.Vocabulary | int, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **settings.neurons() | kwargs)
        self.settings, self.fourier = settings, self.rotates and self.neurons.design.fourier
        self.ports: dict[str, nengo.Node] = {}
        self.states: dict[str, VectorState] = {}
        self.stages: dict[str, nengo.Network] = {}

    def _stage(self, name: str, kind: Callable[..., N], *arguments: Any, **options: Any) -> N:
        """Add a stage, ideal if the settings say so. Later ones of a name are numbered from 2."""
        if taken := sum(is_among(stage, [name]) for stage in self.stages):
            name = f"{name} {taken + 1}"
        if is_among(name, self.settings.ideal):
            options["neuron_type"] = nengo.Direct()
        self.stages[name] = stage = kind(*arguments, **{"label": name} | options)
        return stage

    def _link(self, source: Any, target: Any, synapse: Any = None) -> None:
        nengo.Connection(source, target, synapse=synapse or self.neurons.synapse)

    def _in_basis(self, vectors: Array) -> Array:
        """Stored vectors (items, a multiple of D), as the stages carry them."""
        if not self.fourier:
            return vectors
        parts = vectors.reshape(len(vectors), -1, self.dimensions)
        return to_fourier(parts).reshape(vectors.shape)

    def _carrier(self, name: str, n_neurons: int, length: float) -> VectorState:
        feedback = self.neurons.design.feedback
        return self._stage(name, VectorState, self.vocab, n_neurons, length, feedback)

    def _state(self, name: str, length: float = 1.0) -> nengo.Node:
        """Add a port, and the populations that carry what it is given."""
        state = self._carrier(name, self.settings.per_dimension, length)
        port = state.input
        if self.fourier:
            port, rotation = self.new_input(name), transforms(self.dimensions)[0]
            nengo.Connection(port, state.input, transform=rotation, synapse=None)
        self.states[name], self.ports[name] = state, port
        return self.declare_input(port, self.vocab)

    def _clean_up(self, keys: Array, probes: Mapping[nengo.Node, float], largest: float) -> None:
        """Rank `keys` against `probes` side by side, given their lengths and the largest match."""
        settings, size = self.settings, self.dimensions
        keys = self._in_basis(keys)
        self.cleanup = cleanup = self._stage(
            "cleanup", Cleanup, keys, None, settings.per_word, largest, label="clean-up"
        )
        del self.stages["cleanup"]
        for i, (probe, length) in enumerate(probes.items()):
            if settings.per_relay:
                relay = self._carrier("relay", settings.per_relay, length)
                self._link(probe, relay.input)
                probe = relay.output
            part = cleanup.input[i * size : (i + 1) * size]
            self._link(probe, part, self.neurons.design.ranking.input_synapse)
        self.stages["cleanup"] = cleanup.items
        if cleanup.inhibition:
            self.stages["inhibition"] = cleanup.inhibition

    def _choose(self, values: Array, vocab: spa.Vocabulary | None) -> None:
        """Add `output`: the one of `values` whose clean-up neurons lead most."""
        self.winner = self._stage("winner", WinnerTakeAll, len(values), self.settings.per_winner)
        nengo.Connection(self.cleanup.competition.add_evidence(), self.winner.input, synapse=None)
        self.output = self.new_blend(self.winner.output, values, vocab)
