"""nengo.Simulator is the oracle throughout."""

import pickle

import nengo
import nengo_spa as spa
import numpy as np
import pytest
from nengo.exceptions import SimulationError, SimulatorClosed
from scipy import sparse

import nengo_lexicon as nl
from nengo_lexicon.backend import simulator as simulator_module
from nengo_lexicon.backend.lif import Population


def run(backend, model, steps=300, stepwise=False, **options):
    with backend(model, progress_bar=False, **options) as sim:
        if stepwise:
            for _ in range(steps):
                sim.step()
        else:
            sim.run_steps(steps)
    return [sim.data[probe] for probe in model.all_probes]


def assert_like_nengo(model, tolerance=0.01, **options):
    expected = run(nengo.Simulator, model, **options)
    for stepwise in False, True:
        for ours, theirs in zip(
            run(nl.Simulator, model, stepwise=stepwise, **options), expected, strict=True
        ):
            assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
            assert np.linalg.norm(ours - theirs) <= tolerance * np.linalg.norm(theirs)
    assert any(np.any(data) for data in expected)


def random_network(seed):
    """Slices, transforms, synapses, loops and neuron types, wired at random."""
    rng = np.random.default_rng(seed)
    kinds = [
        nengo.LIF(),
        nengo.LIF(0.03, 0.001, -0.5, 0.5),
        nengo.LIF(0.005),
        nengo.LIFRate(),
        nengo.AdaptiveLIF(),
    ]
    with nengo.Network(seed=seed) as model:
        parts = [nengo.Node(lambda t: np.sin(9 * t + np.arange(3))), nengo.Node([0.3, -0.2, 0.1])]
        for _ in range(6):
            ensemble = nengo.Ensemble(
                int(rng.integers(20, 150)),
                3,
                neuron_type=kinds[rng.choice(5, p=[0.5, 0.2, 0.1, 0.1, 0.1])],
            )
            parts.append(
                [ensemble, ensemble, nengo.Node(size_in=3), nengo.Node(lambda t, x: x / 2, 3)][
                    rng.integers(4)
                ]
            )
        for j in [*range(2, 8), *rng.integers(2, 8, 6)]:
            i = rng.integers(j if rng.random() < 0.7 else 8)
            synapse = [None, 0, 0.01, 0.05, nengo.Alpha(0.005)][rng.integers(0 if i < j else 2, 5)]
            pre, post = parts[i], parts[j]
            if isinstance(pre, nengo.Ensemble) and rng.random() < 0.2:
                pre = pre.neurons[3:17]
            elif rng.random() < 0.4:
                pre = pre[[slice(1, 3), [2, 0], slice(None, None, 2)][rng.integers(3)]]
            if isinstance(post, nengo.Ensemble) and rng.random() < 0.2:
                post = post.neurons[::2]
            weights = rng.normal(size=(post.size_in, pre.size_out)) * (
                0.4 if pre.size_out < 4 else 1e-4
            )
            nengo.Connection(pre, post, transform=weights, synapse=synapse)
        for part in parts[2:]:
            nengo.Probe(part, synapse=0.02, sample_every=[None, 0.003][rng.integers(2)])
    return model


@pytest.mark.parametrize("seed", range(12))
def test_random_networks(seed):
    assert_like_nengo(random_network(seed), tolerance=0.03)


def test_spike_for_spike():
    with nengo.Network(seed=0) as model:
        ensemble = nengo.Ensemble(500, 2)
        nengo.Connection(nengo.Node(lambda t: [np.sin(20 * t), t]), ensemble)
        nengo.Probe(ensemble.neurons)
    (ours,), (theirs,) = (run(backend, model) for backend in (nl.Simulator, nengo.Simulator))
    assert np.count_nonzero(ours != theirs) < 0.002 * np.count_nonzero(theirs)


def test_dense_sparse_and_neuron_to_neuron_weights(rng):
    with nengo.Network(seed=0) as model:
        wide = nengo.Node(lambda t: np.sin(30 * t + np.arange(333)))
        a, b, total = nengo.Ensemble(301, 1), nengo.Ensemble(200, 1), nengo.Node(size_in=333)
        nengo.Connection(wide, total, transform=rng.normal(size=(333, 333)) / 20)
        nengo.Connection(
            total, a.neurons, transform=rng.normal(size=(301, 333)) / 200, synapse=None
        )
        nengo.Connection(a, b, solver=nengo.solvers.LstsqL2(weights=True))
        links = sparse.random(200, 301, 0.05, "csr", random_state=0) * 1e-5
        nengo.Connection(
            a.neurons, b.neurons, transform=nengo.Sparse(links.shape, init=links), synapse=None
        )
        few = nengo.Node(lambda t: np.arange(2000) == round(t * 50))
        nengo.Connection(few, total[:40], transform=rng.normal(size=(40, 2000)), synapse=None)
        for target in total, a, b:
            nengo.Probe(target, synapse=0.02)
    assert_like_nengo(model)


def test_noise_learning_and_state_probes():
    with nengo.Network(seed=0) as model:
        stimulus = nengo.Node(nengo.processes.WhiteSignal(1, 5))
        noise = nengo.processes.WhiteNoise(nengo.dists.Uniform(-1, 1))
        a, b = nengo.Ensemble(60, 1, noise=noise), nengo.Ensemble(60, 1)
        nengo.Connection(stimulus, a)
        learned = nengo.Connection(a, b, learning_rule_type=nengo.PES())
        nengo.Connection(stimulus, learned.learning_rule, transform=-1)
        nengo.Probe(learned, "weights")
        nengo.Probe(b.neurons, "voltage", synapse=0.05)
        nengo.Probe(a, synapse=0.02)
    assert_like_nengo(model, optimize=False)


def test_a_stock_spa_model():
    with spa.Network(seed=0) as model:
        cue, out = spa.State(16), spa.State(16)
        spa.Transcode(lambda t: "A" if t < 0.15 else "B", output_vocab=16) >> cue
        with spa.ActionSelection():
            spa.ifmax(spa.dot(cue, spa.sym.A), cue * cue >> out)
            spa.ifmax(spa.dot(cue, spa.sym.B), spa.sym.C >> out)
        nengo.Probe(out.output, synapse=0.03)
    assert_like_nengo(model, tolerance=0.03)


def test_nodes_that_share_state_see_the_same_order():
    logs = []
    with nengo.Network(seed=0) as model:
        source = nengo.Node(
            lambda t: logs[-1].append(("source", t)) or len(logs[-1]) / 100, size_out=1
        )
        ensemble = nengo.Ensemble(30, 1)
        sink = nengo.Node(lambda t, x: logs[-1].append(("sink", t)), size_in=1, size_out=0)
        nengo.Node(lambda t: logs[-1].append(("apart", t)), size_out=0)
        nengo.Connection(source, ensemble)
        nengo.Connection(ensemble, sink)
    for backend in nengo.Simulator, nl.Simulator:
        logs.append([])
        run(backend, model, 20, optimize=False)
    assert logs[0] == logs[1]
    assert len(logs[0]) == 60


def test_slices_of_one_node_that_feed_each_other():
    with nengo.Network() as model:
        node = nengo.Node(size_in=2)
        nengo.Connection(nengo.Node(np.cos), node[0], synapse=None)
        double = nengo.Node(lambda t, x: 2 * x, 1)
        nengo.Connection(node[0], double, synapse=None)
        nengo.Connection(double, node[1], synapse=None)
        nengo.Probe(node)
    assert_like_nengo(model, tolerance=1e-6)


def test_threads_and_blocks_change_nothing(monkeypatch):
    with nengo.Network(seed=0) as model:
        memory = nl.networks.Summation(1024, n_neurons=120)
        nengo.Connection(nengo.Node(np.linspace(-0.05, 0.05, 1024)), memory.input)
        nengo.Probe(memory.output)
    results, helped = [], []
    original = Population.helped
    monkeypatch.setattr(Population, "helped", lambda *a: helped.append(a[-1]) or original(*a))
    for threads, block in (1, 256), (2, 7):
        monkeypatch.setattr(simulator_module, "cores", lambda n=threads: n)
        monkeypatch.setattr(simulator_module, "_BLOCK_STEPS", block)
        results += run(nl.Simulator, model, 50)
    assert set(helped) == {2}
    assert results[0].any()
    assert np.array_equal(*results)


def test_reset_pickle_and_close():
    with nengo.Network(seed=0) as model:
        ensemble = nengo.Ensemble(40, 1)
        nengo.Connection(nengo.Node(np.cos), ensemble)
        probe = nengo.Probe(ensemble, synapse=0.01)
    with nl.Simulator(model, progress_bar=False) as sim:
        sim.run(0.1)
        whole = sim.data[probe]
        sim.reset()
        sim.run(0.04)
        twin = pickle.loads(pickle.dumps(sim))
    with twin:
        twin.run(0.06)
    assert np.array_equal(twin.data[twin.model.probes[0]], whole)
    assert twin.trange()[-1] == twin.time == pytest.approx(0.1)
    with pytest.raises(SimulatorClosed):
        sim.run(0.1)


def test_what_is_unsupported_raises():
    def stimulus(t):
        return len(sim.data[probe]) if t > 0.0105 else 0

    with nengo.Network(seed=0) as model:
        ensemble = nengo.Ensemble(40, 1)
        nengo.Connection(nengo.Node(stimulus), ensemble)
        probe = nengo.Probe(ensemble)
    with nl.Simulator(model, progress_bar=False) as sim:
        with pytest.raises(SimulationError, match="compiled away"):
            sim.signals[sim.model.sig[ensemble.neurons]["voltage"]]
        with pytest.raises(SimulationError, match="running ahead"):
            sim.run(0.1)
        assert len(sim.data[probe]) == sim.n_steps == 10
        with pytest.raises(SimulationError, match="reset"):
            sim.run(0.1)
        sim.reset()
        for _ in range(20):
            sim.step()
        assert len(sim.data[probe]) == 20
