"""Tuning curves for one-dimensional LIF populations, and their decoders."""

from collections.abc import Callable
from dataclasses import dataclass

import nengo
import numpy as np

from nengo_lexicon.algebra import Array

#: No neuron can fire faster than this, in Hz, whatever its input: see `NEURON`.
MAX_RATE = 400.0
NEURON = nengo.LIF(tau_ref=1 / MAX_RATE)

#: Sets of tuning curves in a pool: enough that no two nearby populations err alike.
_POOL = 16
#: Rates at the end of the represented range, in Hz; faster neurons are too near saturation.
_PEAK_RATES = (260, 360)
#: Intercepts, in radii, for carrying a value, and for building a parabola from ramps.
_LINEAR = (-1.0, 0.9)
_RAMPS = (0.0, 0.9)
#: A square's intercepts are this power of evenly spaced ones: small values are the most common,
#: yet the Fourier coefficients of a frequent word's memory have long tails.
_CROWDING = 1.6
#: Decoders are fitted most closely to values within about this many radii of zero.
_TYPICAL = 0.2
#: Rate noise, in Hz, that decoders are regularised against. Spike trains are
#: averaged over 100 ms or so, which leaves far less than Nengo's default assumes.
_RATE_NOISE = 2.0


@dataclass(frozen=True)
class Tuning:
    """A pool of populations that represent a value between -1 and 1.

    Attributes
    ----------
    encoders, gain, bias : (pool, n_neurons)
        A neuron's input current is ``gain * encoder * x + bias``.
    """

    encoders: Array
    gain: Array
    bias: Array

    def rates(self, x: Array) -> Array:
        """Steady firing rates in Hz: (points,) -> (pool, points, n_neurons)."""
        slopes = self.gain * self.encoders
        return np.array([NEURON.rates(x, *pair) for pair in zip(slopes, self.bias, strict=True)])

    def decoders(
        self, function: Callable[[Array], Array], x: Array | None = None, blur: float = 0.0
    ) -> Array:
        """Least-squares decoders (pool, n_neurons) of `function`, over the points `x`.

        By default the points cover the range and stress its middle. `blur` is
        the spread of the fast noise on the input, which smooths the curves.
        """
        if x is None:
            x = np.linspace(-1, 1, 801)
            weights = np.exp(-np.abs(x) / _TYPICAL)
        else:
            weights = np.ones_like(x)
        weights = weights / weights.sum()
        if blur:
            shifts = np.linspace(-2, 2, 9)
            chances = np.exp(-0.5 * shifts**2) / np.exp(-0.5 * shifts**2).sum()
            rates = sum(p * self.rates(x + blur * s) for p, s in zip(chances, shifts, strict=True))
        else:
            rates = self.rates(x)
        weighted = np.swapaxes(rates, 1, 2) * weights
        gram = weighted @ rates + _RATE_NOISE**2 * np.eye(self.gain.shape[1])
        return np.linalg.solve(gram, (weighted @ function(x))[..., None])[..., 0]


def generator() -> np.random.Generator:
    """Random numbers that follow from the enclosing networks' seeds, and the place in them."""
    path = [(network.seed or 0, len(network.networks)) for network in nengo.Network.context]
    return np.random.default_rng(np.array(path, np.int64).ravel() % 2**32)


def _mirrored(n_neurons: int, intercepts: tuple[float, float], crowding: float = 1.0) -> Tuning:
    """Pairs of neurons with opposite encoders, so that odd and even functions decode as such."""
    rng, pairs = generator(), -(-n_neurons // 2)
    places = (np.arange(pairs) + rng.uniform(0.25, 0.75, (_POOL, pairs))) / pairs
    starts = intercepts[0] + places**crowding * (intercepts[1] - intercepts[0])
    gain, bias = NEURON.gain_bias(rng.uniform(*_PEAK_RATES, starts.shape), starts)
    signs = np.resize([1.0, -1.0], n_neurons) * np.ones((_POOL, 1))
    return Tuning(signs, *(np.repeat(part, 2, axis=1)[:, :n_neurons] for part in (gain, bias)))


def linear(n_neurons: int) -> Tuning:
    """Neurons with evenly spread intercepts, for carrying a value unchanged."""
    return _mirrored(n_neurons, _LINEAR)


def quadratic(n_neurons: int) -> Tuning:
    """Neurons that start to fire one after another as the value grows, for squaring it."""
    return _mirrored(n_neurons, _RAMPS, _CROWDING)


def rising(starts: Array, scales: Array | None = None) -> Tuning:
    """One population that is silent below `starts`.

    A neuron's current grows by one threshold for each `scales` of input; by
    default, so that it reaches a usual peak rate at 1.
    """
    if scales is None:
        gain, _ = NEURON.gain_bias(generator().uniform(*_PEAK_RATES, len(starts)), starts)
    else:
        gain = 1 / scales
    return Tuning(np.ones((1, len(starts))), gain[None], (1 - gain * starts)[None])
