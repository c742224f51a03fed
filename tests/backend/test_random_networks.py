"""Networks wired at random, with other than the default in every parameter that is compiled."""

import nengo
import numpy as np
import pytest
from nengo.dists import Uniform
from scipy import sparse

SLICES = slice(1, 3), [2, 0], slice(None, None, 2), slice(None, None, -1), -1
NEURON_SLICES = slice(3, 17), slice(None, None, 2), slice(15, 2, -3), [9, 4, -1]


def pick(rng, *options):
    return options[rng.integers(len(options))]


def neuron_type(rng):
    kind = pick(
        rng,
        *[nengo.LIF] * 3,
        nengo.LIFRate,
        nengo.AdaptiveLIF,
        nengo.AdaptiveLIFRate,
        nengo.RectifiedLinear,
        nengo.SpikingRectifiedLinear,
        nengo.Tanh,
    )
    values = {
        "tau_rc": pick(rng, 0.005, 0.013, 0.04),
        "tau_ref": pick(rng, 0.0003, 0.001, 0.0024),
        "min_voltage": pick(rng, -0.5, -3, -np.inf),
        "amplitude": pick(rng, 0.5, 3),
        "tau_n": pick(rng, 0.03, 0.4, 50),
        "inc_n": pick(rng, 0, 0.003, 0.05),
    }
    starts = {
        "voltage": Uniform(-1, pick(rng, 0.5, 1)),
        "refractory_time": Uniform(-0.002, 0.01),
        "adaptation": Uniform(-0.5, 2),
    }
    options = {k: v for k, v in values.items() if hasattr(kind, k) and rng.random() < 0.7}
    state = {name: starts[name] for name in kind.state if rng.random() < 0.5}
    neurons = kind(initial_state=state, **options)
    return neurons if neurons.spiking or rng.random() < 0.8 else nengo.RegularSpiking(neurons)


def synapse(rng):
    tau = pick(rng, 0.003, 0.01, 0.05)
    return pick(
        rng,
        *[tau] * 4,
        0,
        20,
        nengo.Lowpass(tau, method=pick(rng, "euler", "bilinear", "backward_diff")),
        nengo.Lowpass(2, analog=False),
        nengo.Lowpass(tau, seed=3, default_dt=0.1),
        nengo.Alpha(tau),
    )


def transform(rng, rows, columns):
    weights = rng.normal(size=(rows, columns)) * (0.4 if columns < 4 else 1e-4)
    some = sparse.csr_matrix(weights * (rng.random(weights.shape) < 0.7))
    options = [weights, nengo.Sparse(weights.shape, init=some)]
    if rows == columns < 4:
        options += [None, -0.6, weights[0]]
    return pick(rng, *options)


def part(rng):
    if rng.random() < 0.4:
        return pick(rng, lambda: nengo.Node(size_in=3), lambda: nengo.Node(lambda t, x: x / 2, 3))()
    return nengo.Ensemble(
        int(rng.integers(20, 150)),
        3,
        radius=pick(rng, 1, 2.5),
        max_rates=Uniform(50, pick(rng, 100, 300)),
        neuron_type=neuron_type(rng),
    )


def connect(rng, pre, post, forward):
    if isinstance(pre, nengo.Ensemble) and rng.random() < 0.3:
        pre = pre.neurons[pick(rng, *NEURON_SLICES)]
    elif rng.random() < 0.4:
        pre = pre[pick(rng, *SLICES)]
    if isinstance(post, nengo.Ensemble) and rng.random() < 0.3:
        post = post.neurons[pick(rng, *NEURON_SLICES)]
    elif rng.random() < 0.3:
        post = post[pick(rng, *SLICES)]
    weights = transform(rng, post.size_in, pre.size_out)
    if isinstance(getattr(pre, "obj", pre), nengo.Ensemble) and isinstance(weights, nengo.Sparse):
        weights = weights.init.toarray()  # Nengo cannot decode through a sparse transform.
    spikes = not isinstance(getattr(pre, "obj", pre), nengo.Node)
    instant = forward and rng.random() < (0.1 if spikes else 0.5)
    return nengo.Connection(pre, post, transform=weights, synapse=None if instant else synapse(rng))


def random_network(rng):
    with nengo.Network(seed=int(rng.integers(2**31))) as model:
        parts = [nengo.Node(lambda t: np.sin(9 * t + np.arange(3))), nengo.Node([0.3, -0.2, 0.1])]
        parts += [part(rng) for _ in range(6)]
        for j in [*range(2, 8), *rng.integers(2, 8, 6)]:
            i = rng.integers(j if rng.random() < 0.7 else 8)
            connection = connect(rng, parts[i], parts[j], i < j)
            if rng.random() < 0.2:
                nengo.Probe(connection, "output", synapse=0.02)
            if connection.has_weights and rng.random() < 0.05:
                sparse_weights = isinstance(connection.transform, nengo.Sparse)
                nengo.Probe(connection, "input" if sparse_weights else "weights")
        if rng.random() < 0.3:  # Repeated indices add up.
            nengo.Connection(parts[0][[2, 2, 0]], pick(rng, *parts[2:])[[1, 0, 1]])
        for target in parts[2:]:
            nengo.Probe(target, synapse=0.02, sample_every=pick(rng, None, 0.003, 0.0025))
            if isinstance(target, nengo.Ensemble) and rng.random() < 0.3:
                attribute = pick(rng, "input", *target.neuron_type.probeable)
                nengo.Probe(target.neurons[2:], attribute, synapse=0.05)
    return model


@pytest.mark.parametrize("seed", range(24))
def test_random_networks(seed, assert_like_nengo, precision):
    rng = np.random.default_rng(seed)
    precision(pick(rng, 64, 64, 32))
    assert_like_nengo(random_network(rng), 0.03, steps=270, dt=pick(rng, 0.001, 0.0005, 0.002))
