"""Things to do to a model before it is built, through `SpikingLexicon`'s `prepare`."""

from numbers import Real
from typing import Any

import nengo
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import ParameterError, check_integer
from nengo_lexicon.networks import Bank
from nengo_lexicon.networks.response import white_noise

#: The inhibition that silences a neuron, in radii: more than any input can make up for.
_SILENCING = 1e6
#: Each setting of a `LesionSwitch` inhibits this many times more than the last, so that it
#: silences one more group of neurons and moves the next by only a thousandth of a threshold.
_SWITCH_STEP = 1e9


def add_noise(network: nengo.Network, spread: float) -> None:
    """Give every neuron this noise in each step, in place of any that its weights were fitted to.

    A current of 1 is the firing threshold.
    """
    for ensemble in network.all_ensembles:
        ensemble.noise = white_noise(spread) if spread else None


def silence(network: nengo.Network, share: float, seed: int = 0, recover: bool = False) -> None:
    """Silence a random `share` of the neurons of a network, by holding them below threshold.

    With `recover`, the weights out of the survivors are fitted again, as if they had relearned.
    """
    if not (isinstance(share, Real) and 0 <= float(share) <= 1):
        raise ParameterError(f"share must be from 0 to 1, not {share!r}")
    parts = network, *network.all_networks
    banks = {e: part for part in parts if isinstance(part, Bank) for e in part.ensembles}
    if share and not network.all_ensembles:
        raise ParameterError(f"{network} has no neurons to silence")
    if recover and len(banks) < len(network.all_ensembles):
        raise ParameterError("recover refits only this package's networks, not Nengo's ensembles")
    for ensemble, draws in _draws(network, seed):
        lost = draws < share
        if lost.any():
            with network:
                block = nengo.Node(-_SILENCING * lost, label="lesion")
                nengo.Connection(block, ensemble.neurons, synapse=None)
        if bank := banks.get(ensemble):
            bank.alive &= ~lost.reshape(bank.alive.shape)
            if recover:
                bank.recover()


def _draws(network: nengo.Network, seed: int) -> list[tuple[nengo.Ensemble, Array]]:
    """For each neuron, the share above which a lesion takes it."""
    rng = np.random.default_rng(check_integer("seed", seed, 0))
    return [(ensemble, rng.random(ensemble.n_neurons)) for ensemble in network.all_ensembles]


class LesionSwitch:
    """Wires `control` (1,) so that it can `silence` a network, and undo that, while it runs.

    The one input serves all of the `SHARES`, because each further input to every neuron
    would slow the model. Give it `LesionSwitch.signal(share)`.
    """

    #: Float32 has room for four settings.
    SHARES = (0.0, 0.1, 0.25, 0.5, 1.0)

    def __init__(self, control: Any, network: nengo.Network, seed: int = 0) -> None:
        for ensemble, draws in _draws(network, seed):
            groups = np.searchsorted(self.SHARES[1:], draws, side="right")
            weights = -_SILENCING * _SWITCH_STEP ** -groups[:, None].astype(float)
            nengo.Connection(control, ensemble.neurons, transform=weights, synapse=None)

    @classmethod
    def signal(cls, share: float) -> float:
        """The control's value for one of the `SHARES`."""
        if share not in cls.SHARES:
            raise ParameterError(f"share must be one of {cls.SHARES}, not {share!r}")
        return _SWITCH_STEP ** (cls.SHARES.index(share) - 1) if share else 0.0


def count_spikes(network: nengo.Network, dt: float = 0.001) -> nengo.Probe:
    """Add a probe of how many of the neurons of `network` fire in each step."""
    total = nengo.Node(size_in=1, label="spikes")
    for ensemble in network.all_ensembles:
        each = np.full((1, ensemble.n_neurons), dt)
        nengo.Connection(ensemble.neurons, total, transform=each, synapse=None)
    return nengo.Probe(total)
