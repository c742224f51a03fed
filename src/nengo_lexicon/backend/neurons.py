"""The compiled neuron types: each one's `step`, on a tile of neurons at once.

Time is counted in steps, so an output is in spikes a step, at an amplitude of 1.
A NaN, once in a neuron's state, stays there for the simulator to find.
"""

from typing import Any, NamedTuple

import nengo
import numpy as np
from nengo.builder.neurons import SimNeurons

from nengo_lexicon.backend.linear import MAX_DECAY_STEPS, TINY, Array
from nengo_lexicon.compiling import inlined
from nengo_lexicon.simd import (
    LANES,
    as_bits,
    as_floats,
    fill,
    floor,
    if_greater,
    kernel,
    load,
    magnitude,
    store,
    to_floats,
    total,
)

_LIF, _LIF_RATE, _SPIKING_LINEAR, _LINEAR = range(4)

#: What each type does with its current, once any adaptation has been taken off.
TYPES = {
    nengo.LIF: _LIF,
    nengo.AdaptiveLIF: _LIF,
    nengo.LIFRate: _LIF_RATE,
    nengo.AdaptiveLIFRate: _LIF_RATE,
    nengo.SpikingRectifiedLinear: _SPIKING_LINEAR,
    nengo.RectifiedLinear: _LINEAR,
}

#: The series for exp and log in `_lif` reach float32 accuracy up to this dt / tau_rc.
_MAX_LIF_STEP = 0.1


class Dynamics(NamedTuple):
    """A neuron type's parameters, in steps. Ensembles that agree in them can share a tile."""

    core: int
    n_states: int
    dt: Any
    step: Any  # dt / tau_rc
    tau_ref: Any
    min_voltage: Any
    leak: Any  # The share of its adaptation that a neuron loses in a step; 0 if it has none.
    growth: Any  # The adaptation that a spike adds.

    @classmethod
    def of(cls, neurons: Any, dt: float) -> "Dynamics":
        leak = dt / getattr(neurons, "tau_n", np.inf)
        constants = (
            dt,
            dt / getattr(neurons, "tau_rc", np.inf),
            getattr(neurons, "tau_ref", 0) / dt,
            getattr(neurons, "min_voltage", 0),
            leak,
            leak * getattr(neurons, "inc_n", 0) * neurons.amplitude / dt,
        )
        return cls(TYPES[type(neurons)], len(neurons.state), *map(np.float32, constants))


def is_accurate(op: SimNeurons, dt: float) -> bool:
    """Whether `advance` matches Nengo to float32 for these neurons, which are of one of `TYPES`."""
    dynamics = Dynamics.of(op.neurons, dt)
    if 0 < dynamics.leak < 1 / MAX_DECAY_STEPS:
        return False
    return dynamics.core != _LIF or bool(
        dynamics.step <= _MAX_LIF_STEP and np.all(op.state["voltage"].initial_value <= 1)
    )


def initial_states(ops: list[SimNeurons], dt: float) -> list[Array]:
    """Each state variable of the ensembles `ops`, in the order and units that `advance` uses."""
    units = {"voltage": 1, "refractory_time": dt, "adaptation": 1}
    return [
        np.concatenate([op.state[name].initial_value for op in ops]) / unit
        for name, unit in units.items()
        if name in ops[0].state
    ]


@inlined
def stays_at_rest(work: Array, size: int, state: Array, at: int, dynamics: Any, noise: Any) -> bool:
    """Whether `advance` would change nothing that matters, even with `noise` added to `work`.

    That is so of LIF neurons that are held at their lowest voltage, as most words' are.
    """
    core, _, _, _, _, low, leak, _ = dynamics
    if core != _LIF or leak or total(magnitude(load(state, at) - low)) != 0:
        return False
    unrest = fill(0)
    for i in range(0, size, LANES):
        current, refractory = load(work, i), load(state, at + size + i)
        unrest += _at_least(0, current + noise - low) + current * 0  # NaN if it is not finite.
        unrest += magnitude(load(state, at + i) - low) + _at_least(0, refractory - 1)
    return total(unrest) == 0


@inlined
def advance(work: Array, size: int, state: Array, at: int, dynamics: Any) -> None:
    """Turn the first `size` of `work` from currents to outputs.

    From `at`, `state` has `size` values of each variable in turn.
    """
    core, n_states, dt, step, tau_ref, min_voltage, leak, growth = dynamics
    last = at + (n_states - 1) * size
    if leak:
        for i in range(0, size, LANES):
            store(work, i, load(work, i) - load(state, last + i))
    if core == _LIF:
        for i in range(0, size, LANES):
            store(work, i, _lif(load(work, i), state, at + i, size, step, tau_ref, min_voltage))
    elif core == _LIF_RATE:
        for i in range(0, size, LANES):
            store(work, i, _lif_rate(load(work, i), step, tau_ref))
    else:
        for i in range(0, size, LANES):
            output = _at_least(0, load(work, i)) * dt
            if core == _SPIKING_LINEAR:
                voltage = load(state, at + i) + output
                output = floor(voltage)
                store(state, at + i, voltage - output)
            store(work, i, output)
    if leak:
        for i in range(0, size, LANES):
            old = load(state, last + i)
            new = old + (growth * load(work, i) - leak * old)
            store(state, last + i, if_greater(TINY, magnitude(new), 0, new))


@kernel
def _at_least(low: Any, value: Any) -> Any:
    return if_greater(low, value, low, value)


@kernel
def _lif(current: Any, state: Array, at: int, size: int, step: Any, tau_ref: Any, low: Any) -> Any:
    voltage, refractory = load(state, at), load(state, at + size) - 1
    awake = if_greater(0, refractory, 1, _at_least(0, 1 - refractory))
    z = awake * step
    rise = z * (1 + z * (-1 / 2 + z * (1 / 6 - z * (1 / 24))))  # 1 - exp(-z)
    voltage += (current - voltage) * rise
    y = (voltage - 1) / (current - 1)
    late = y * (1 + y * (1 / 2 + y * (1 / 3 + y * (1 / 4 + y * (1 / 5)))))  # -log(1 - y)
    store(state, at + size, if_greater(voltage, 1, tau_ref + 1 - late * (1 / step), refractory))
    store(state, at, if_greater(voltage, 1, 0, _at_least(low, voltage)))
    return if_greater(voltage, 1, 1, 0)


@kernel
def _lif_rate(current: Any, step: Any, tau_ref: Any) -> Any:
    """With j = current - 1, log(1 + 1 / j) is e log 2 + 2 artanh(s); e is to make s small."""
    j = _at_least(2.0**-24, current - 1)  # The least float32 above 1 gives twice this.
    exponent = (as_bits(j + 1) - as_bits(j) + 0x00400000) & 0x7F800000
    power = as_floats(exponent + 0x3F800000)
    s = (1 + j * (1 - power)) / (1 + j * (1 + power))
    q = s * s
    series = s * (2 + q * (2 / 3 + q * (2 / 5 + q * (2 / 7))))
    log = to_floats(exponent) * (np.log(2) / 2**23) + series
    return if_greater(2.0**-23, j, 0, step / (tau_ref * step + log))
