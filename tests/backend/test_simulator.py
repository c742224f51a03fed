"""The compiled simulator against nengo.Simulator, a feature at a time."""

import pickle

import nengo
import nengo_spa as spa
import numpy as np
import pytest
from nengo.builder.operator import SimPyFunc
from nengo.exceptions import SimulationError, SimulatorClosed
from scipy import sparse

import nengo_lexicon as nl
from nengo_lexicon.backend import runner
from nengo_lexicon.backend.population import Population


def test_dense_sparse_and_neuron_to_neuron_weights(rng, assert_like_nengo):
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


def test_noise_learning_and_state_probes(assert_like_nengo):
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


def test_a_stock_spa_model(assert_like_nengo):
    with spa.Network(seed=0) as model:
        cue, out = spa.State(16), spa.State(16)
        spa.Transcode(lambda t: "A" if t < 0.15 else "B", output_vocab=16) >> cue
        with spa.ActionSelection():
            spa.ifmax(spa.dot(cue, spa.sym.A), cue * cue >> out)
            spa.ifmax(spa.dot(cue, spa.sym.B), spa.sym.C >> out)
        nengo.Probe(out.output, synapse=0.03)
    assert_like_nengo(model, tolerance=0.03)


def test_nodes_that_share_state_see_the_same_order(run):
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


def test_slices_of_one_node_that_feed_each_other(assert_like_nengo):
    with nengo.Network() as model:
        node = nengo.Node(size_in=2)
        nengo.Connection(nengo.Node(np.cos), node[0], synapse=None)
        double = nengo.Node(lambda t, x: 2 * x, 1)
        nengo.Connection(node[0], double, synapse=None)
        nengo.Connection(double, node[1], synapse=None)
        nengo.Probe(node)
    assert_like_nengo(model, tolerance=1e-6)


def test_threads_and_blocks_change_nothing(monkeypatch, run):
    with nengo.Network(seed=0) as model:
        memory = nl.networks.Summation(1024, n_neurons=120)
        nengo.Connection(nengo.Node(np.linspace(-0.05, 0.05, 1024)), memory.input)
        nengo.Probe(memory.output)
    results, helped = [], []
    original = Population.helped
    monkeypatch.setattr(Population, "helped", lambda *a: helped.append(a[-1]) or original(*a))
    for threads, block in (1, 256), (2, 7):
        monkeypatch.setattr(runner, "_BLOCK_STEPS", block)
        results += run(nl.Simulator, model, 50, threads=threads)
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


def test_nodes_run_in_the_order_that_the_optimiser_leaves(run, monkeypatch):
    """The real one's order varies from run to run, so a stand-in turns two Nodes round."""

    def turn_round(model, graph):
        first, second = (op for op in graph if isinstance(op, SimPyFunc))
        graph[second].add(first)

    monkeypatch.setattr(nengo.builder.optimizer, "optimize", turn_round)
    calls = []
    with nengo.Network() as model:
        for name in "ab":
            nengo.Node(lambda t, name=name: calls.append(name), size_out=0)
    for optimize in False, True:
        run(nl.Simulator, model, 1, optimize=optimize)
    assert calls == ["a", "b", "b", "a"]


def test_ensembles_that_differ_only_in_amplitude(assert_like_nengo):
    with nengo.Network(seed=0) as model:
        for amplitude in 1, 0.25:
            nengo.Probe(nengo.Ensemble(30, 1, neuron_type=nengo.LIF(amplitude=amplitude)).neurons)
    assert_like_nengo(model)


def test_reset_undoes_learning():
    with nengo.Network(seed=0) as model:
        ensemble, output = nengo.Ensemble(40, 1), nengo.Node(size_in=1)
        learned = nengo.Connection(ensemble, output, learning_rule_type=nengo.PES())
        nengo.Connection(nengo.Node(1), learned.learning_rule)
        probe = nengo.Probe(output, synapse=nengo.Alpha(0.01))
    with nl.Simulator(model, progress_bar=False) as sim:
        sim.run(0.2)
        first = sim.data[probe]
        sim.reset()
        sim.run(0.2)
    assert first[-1] < -0.1
    assert np.array_equal(sim.data[probe], first)
