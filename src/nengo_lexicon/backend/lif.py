"""The fused kernel for LIF neurons: encode, update and decode. `packing` makes its tables."""

from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.backend.linear import Array, Stage
from nengo_lexicon.simd import LANES, aligned, fill, if_greater, kernel, load, prefetch, store

#: The most neurons in a unit, so that a tile's state and weights stay in the L1 cache.
MAX_UNIT = 64


class Tables(NamedTuple):
    """A population, as tiles of `LANES` units of neurons that share their inputs and outputs.

    Attributes
    ----------
    tiles : (tiles + 1, 9) int
        Neurons in a unit, inputs and outputs of a unit; then where the tile starts
        in `weights`, the state, `inputs`, the stored outputs, `feeds` and `taps`.
    weights : float32
        For each tile: biases, then encoders, then decoders, each (neurons, LANES).
    inputs : (n, LANES + 1) int
        The column that each lane reads; and last their spacing, if it is 0 or 1.
    feeds : (n, 2) int
        Inputs to single neurons: the neuron's place in its tile, and the column.
    taps : (n,) int
        Neurons whose spikes are stored singly, by their place in their tile.
    """

    tiles: Array
    weights: Array
    inputs: Array
    feeds: Array
    feed_weights: Array
    taps: Array


class Population(Stage):
    """LIF neurons of one type. Their sums of spikes, then their taps, are stored from `first`."""

    def __init__(self, neurons: Any, dt: float, tables: Tables, state: Array, first: int) -> None:
        constants = dt / neurons.tau_rc, neurons.tau_ref / dt, neurons.min_voltage
        self._arguments = (first, *map(np.float32, constants), state, *tables)
        self._ends = tables.tiles[:, 4]
        self._bounds = {1: [0, len(self._ends) - 1]}
        self.cost = len(state) * 2e-10

    def run(self, values: Array, start: int, stop: int, share: int, shares: int) -> None:
        if shares not in self._bounds:
            even = np.linspace(0, self._ends[-1], shares + 1)
            self._bounds[shares] = np.searchsorted(self._ends, even).tolist()
        low, high = self._bounds[shares][share : share + 2]
        _run_tiles(values, start, stop, low, high, *self._arguments)


@kernel
def _update(state: Array, at: int, current: Any, step: Any, tau_ref: Any, floor: Any) -> Any:
    """`nengo.LIF.step`, with time counted in steps; `step` is dt / tau_rc. Returns the spikes."""
    voltage, refractory = load(state, at), load(state, at + LANES) - 1
    awake = if_greater(refractory, 0, if_greater(refractory, 1, 0, 1 - refractory), 1)
    z = awake * step
    rise = z * (1 + z * (-1 / 2 + z * (1 / 6 - z * (1 / 24))))  # 1 - exp(-z)
    voltage += (current - voltage) * rise
    y = (voltage - 1) / (current - 1)
    late = y * (1 + y * (1 / 2 + y * (1 / 3 + y * (1 / 4 + y * (1 / 5)))))  # -log(1 - y)
    store(state, at + LANES, if_greater(voltage, 1, tau_ref + 1 - late * (1 / step), refractory))
    store(state, at, if_greater(voltage, 1, 0, if_greater(voltage, floor, voltage, floor)))
    return if_greater(voltage, 1, 1, 0)


@kernel
def _run_tiles(
    values: Array,
    start: int,
    stop: int,
    low: int,
    high: int,
    first: int,
    step: Any,
    tau_ref: Any,
    floor: Any,
    state: Array,
    tiles: Array,
    weights: Array,
    inputs: Array,
    feeds: Array,
    feed_weights: Array,
    taps: Array,
) -> None:
    # Holds a tile's currents, then its spikes; the last vector is for gathering.
    work = aligned((MAX_UNIT + 1) * LANES)
    spare, width = MAX_UNIT * LANES, values.shape[1]
    for tile in range(low, high):
        size, n_inputs, n_outputs = tiles[tile, 0] * LANES, tiles[tile, 1], tiles[tile, 2]
        for t in range(start, stop):
            w, row = tiles[tile, 3], t * width
            for i in range(0, size, LANES):
                store(work, i, load(weights, w + i))
            for k in range(tiles[tile, 5], tiles[tile, 5] + n_inputs):
                if inputs[k, LANES] == 1:
                    x = load(values, row + inputs[k, 0])
                elif inputs[k, LANES] == 0:
                    x = fill(values[t, inputs[k, 0]])
                else:
                    for lane in range(LANES):
                        work[spare + lane] = values[t, inputs[k, lane]]
                    x = load(work, spare)
                if t + 2 < stop:
                    prefetch(values, row + 2 * width + inputs[k, 0])
                    prefetch(values, row + 2 * width + inputs[k, LANES - 1])
                w += size
                for i in range(0, size, LANES):
                    store(work, i, load(work, i) + load(weights, w + i) * x)
            for k in range(tiles[tile, 7], tiles[tile + 1, 7]):
                work[feeds[k, 0]] += feed_weights[k] * values[t, feeds[k, 1]]

            at = tiles[tile, 4]
            for i in range(0, size, LANES):
                store(work, i, _update(state, at + 2 * i, load(work, i), step, tau_ref, floor))

            for k in range(n_outputs):
                w += size
                decoded = fill(0)
                for i in range(0, size, LANES):
                    decoded += load(weights, w + i) * load(work, i)
                store(values, row + first + tiles[tile, 6] + k * LANES, decoded)
            for k in range(tiles[tile, 8], tiles[tile + 1, 8]):
                values[t, first + tiles[-1, 6] + k] = work[taps[k]]
