"""How fast a kind of neuron fires for each input current, with its noise and adaptation."""

from functools import lru_cache

import nengo
import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.errors import ParameterError

#: The time step, in seconds, at which curves are measured and a noise's spread is given.
STEP = 0.001
#: A curve is measured at this many currents, on this many neurons each.
_CURRENTS, _NEURONS = 72, 400
#: Steps that are left out, and then counted. Together about a query, for adaptation's sake.
_SETTLING, _COUNTED = 50, 250
#: A noisy neuron's intercept is where it reaches this rate, in Hz.
_ONSET_RATE = 1.0
#: Below its intercept, a noisy neuron has fallen silent (about a spike an hour) after this many
#: times the current that it needs to go from the onset rate to ten times that.
_TAIL = 2.0


def white_noise(spread: float) -> nengo.Process:
    """Gaussian current noise with this standard deviation at a step of 1 ms."""
    if not spread > 0:
        raise ParameterError(f"noise must be above 0, not {spread!r}")
    return nengo.processes.WhiteNoise(nengo.dists.Gaussian(0, spread * STEP**0.5))


class Response:
    """The rate curve of a neuron type: Nengo's if that is exact, and otherwise measured.

    Attributes
    ----------
    onset, quiet : float
        The current at which a neuron starts to fire, and the one at which even noise does not
        make it. Without noise they are the same.
    ceiling : float
        The rate, in Hz, that no current reaches.
    """

    def __init__(self, neuron_type: nengo.neurons.NeuronType, noise: nengo.Process | None) -> None:
        if not isinstance(neuron_type, nengo.LIFRate | nengo.RectifiedLinear):
            raise ParameterError(
                "neuron_type must be one of Nengo's LIF, adaptive LIF or rectified-linear "
                f"types, spiking or not, or Direct for an ideal network; not {neuron_type!r}"
            )
        self.neuron_type, self.noise = neuron_type, noise
        self.ceiling = 1 / tau_ref if (tau_ref := getattr(neuron_type, "tau_ref", 0)) else np.inf
        gain, bias = neuron_type.gain_bias(min(50, self.ceiling / 2), 0)
        self.onset = self.quiet = float(bias[0])
        self._curve: tuple[Array, Array] | None = None
        if noise is not None or "adaptation" in neuron_type.state:
            self._curve = self._measure(float(gain[0]))
        if noise is not None:
            self.onset, tenfold = self.current(_ONSET_RATE * np.array([1, 10]))
            self.quiet = self.onset - _TAIL * (tenfold - self.onset)

    def _measure(self, unit: float) -> tuple[Array, Array]:
        """Currents, densest around the threshold, and their rates. All get the same noise."""
        rng, steps = np.random.RandomState(0), _SETTLING + _COUNTED
        noise = np.zeros((steps, _NEURONS))
        if self.noise is not None:
            noise = self.noise.run_steps(steps, _NEURONS, STEP, rng)
        fine = unit / 50 + noise.std() / 5
        low, high = np.arcsinh(np.array([-fine - 6 * noise.std(), 1e4 * unit]) / fine)
        currents = self.onset - noise.mean() + fine * np.sinh(np.linspace(low, high, _CURRENTS))
        start = self.neuron_type.make_state(_NEURONS, rng, np.float32)
        state = {name: np.tile(values, _CURRENTS) for name, values in start.items()}
        output, total = np.zeros((2, _CURRENTS * _NEURONS), np.float32)
        for step in range(steps):
            driven = np.add.outer(currents, noise[step], dtype=np.float32).ravel()
            self.neuron_type.step(STEP, driven, output, **state)
            total += output * (step >= _SETTLING)
        rates = total.reshape(_CURRENTS, -1).mean(axis=1) / _COUNTED / self.neuron_type.amplitude
        return currents, np.maximum.accumulate(rates)

    def rates(self, currents: Array) -> Array:
        """Mean firing rates in Hz, whatever the type's `amplitude`."""
        if self._curve is not None:
            return np.interp(currents, *self._curve)
        rates = self.neuron_type.rates(np.ravel(currents), 1, 0) / self.neuron_type.amplitude
        return rates.reshape(np.shape(currents))

    def current(self, rates: Array) -> Array:
        """The currents that give these rates."""
        if not np.all((rates > 0) & (rates < self.ceiling)):
            raise ParameterError(
                f"max_rates must be above 0, and below the {self.ceiling:g} Hz that "
                f"{self.neuron_type!r} can reach"
            )
        if self._curve is not None:
            return np.interp(rates, *self._curve[::-1])
        return np.sum(self.neuron_type.gain_bias(rates, np.zeros_like(rates)), axis=0)


@lru_cache(maxsize=16)
def response_of(neuron_type: nengo.neurons.NeuronType, noise: nengo.Process | None) -> Response:
    """A `Response`, measured only once."""
    return Response(neuron_type, noise)
