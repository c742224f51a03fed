"""Where compiling could show, the result is Nengo's or an error."""

import nengo
import numpy as np
import pytest
from nengo.exceptions import SimulationError

import nengo_lexicon as nl

BACKENDS = nengo.Simulator, nl.Simulator
QUIET = {"progress_bar": False, "optimize": False}


def channel(stimulus=0.5, **options):
    with nengo.Network(seed=0) as model:
        model.stimulus, model.ensemble = nengo.Node(stimulus), nengo.Ensemble(60, 1)
        model.output = nengo.Node(size_in=1)
        nengo.Connection(model.stimulus, model.ensemble)
        model.connection = nengo.Connection(model.ensemble, model.output, **options)
        model.probe = nengo.Probe(model.output, synapse=0.01)
    return model


@pytest.mark.parametrize(
    "options",
    [{"method": "euler"}, {"method": "bilinear"}, {"method": "backward_diff"}, {"analog": False}],
)
def test_every_parameter_of_a_lowpass(options, assert_like_nengo):
    tau = 0.002 if "method" in options else 1.5
    assert_like_nengo(channel(np.cos, synapse=nengo.Lowpass(tau, **options)), 1e-3)


def test_half_precision(assert_like_nengo, precision):
    precision(16)
    with nengo.Network() as model:
        nengo.Probe(nengo.Node(np.cos), synapse=0.5)
    assert_like_nengo(model, 0)


def test_a_lesion_of_probed_weights():
    for backend in BACKENDS:
        model = channel()
        with model:
            nengo.Probe(model.connection, "weights")
        with backend(model, **QUIET) as sim:
            sim.run(0.1)
            weights = sim.signals[sim.model.sig[model.connection]["weights"]]
            weights.setflags(write=True)
            weights[:] = 0
            sim.run(0.2)
        assert sim.data[model.probe][[99, -1], 0] == pytest.approx([0.5, 0], abs=0.07)


def outcome(backend, model, change):
    with backend(model, **QUIET) as sim:
        sim.run(0.02)
        change(sim)
        sim.run(0.02)
    return np.concatenate([sim.data[probe].ravel() for probe in model.all_probes])


def test_a_write_to_any_signal_acts_as_in_nengo_or_raises():
    model = channel(learning_rule_type=nengo.PES())
    with model:
        sink = nengo.Node(lambda t, x: x + t, 1)
        nengo.Connection(model.stimulus, sink, synapse=None)
        nengo.Connection(model.output, model.connection.learning_rule)
        nengo.Connection(model.ensemble, sink, synapse=nengo.Alpha(0.01))
        for target in model.stimulus, sink:
            nengo.Probe(target)
    with nl.Simulator(model, **QUIET) as sim:
        count = len(every_signal(sim))
    untouched, acted, refused = outcome(nl.Simulator, model, id), 0, 0
    for i in range(count):

        def write(sim, i=i):
            signal = every_signal(sim)[i]
            array = sim.signals[signal]
            array.setflags(write=True)
            array[...] = 3 if signal is sim.model.step else 0.01

        try:
            ours = outcome(nl.Simulator, model, write)
        except SimulationError:
            refused += 1
        else:
            assert ours == pytest.approx(outcome(nengo.Simulator, model, write), abs=1e-4)
            acted += not np.array_equal(ours, untouched)
    assert min(acted, refused) >= 4


def every_signal(sim):
    return list(dict.fromkeys(s.base for op in sim.model.operators for s in op.all_signals))


@pytest.mark.parametrize(
    "change",
    [
        lambda signals: [signals.reset(signal) for signal in signals],
        lambda signals: {signal: array.copy() for signal, array in signals.items()},
        lambda signals: [array.fill(0) for array in signals.values()],
        lambda signals: [signals.__setitem__(s, 0) for s in signals if "voltage" in s.name],
        lambda signals: [signals.get(s) for s in signals if "voltage" in s.name],
    ],
)
def test_no_sweep_of_the_signals_misses_the_compiled_ones(change):
    with pytest.raises(SimulationError, match="compiled away"):
        outcome(nl.Simulator, channel(), lambda sim: change(sim.signals))


def test_a_node_that_holds_a_signal_sees_it_in_step():
    held, results = [np.zeros(1)], []
    model = channel(learning_rule_type=nengo.PES())
    with model:
        nengo.Connection(model.output, model.connection.learning_rule)
        probe = nengo.Probe(nengo.Node(lambda t: abs(held[0]).sum()))
    for backend in BACKENDS:
        with backend(model, **QUIET) as sim:
            held[0] = sim.signals[sim.model.sig[model.connection]["weights"]][0, ::2]
            sim.run(0.2)
            results.append(sim.data[probe][:, 0] - sim.data[probe][0])
            if backend is nl.Simulator:
                held.clear()
                assert not sim.signals.is_held()  # So runs go by blocks again.
    assert results[1] == pytest.approx(results[0], abs=0.02 * abs(results[0]).max())


@pytest.mark.parametrize("stepwise", [False, True])
@pytest.mark.parametrize("probed", [False, True])
def test_a_diverging_loop_raises(probed, stepwise, run):
    with nengo.Network() as model:
        node = nengo.Node(size_in=2)
        nengo.Connection(nengo.Node([1, 0.5]), node)
        nengo.Connection(node, node, transform=[[90, -90], [90, 90]])
        nengo.Probe(node if probed else nengo.Node(1))
    for backend in BACKENDS:
        with np.errstate(over="ignore"), pytest.raises(FloatingPointError):
            run(backend, model, stepwise=stepwise)


def test_the_data_before_a_divergence_is_kept(run):
    with nengo.Network() as model:
        node, stimulus = nengo.Node(size_in=1), nengo.Node(np.cos)
        nengo.Connection(stimulus, node)
        nengo.Connection(node, node, transform=10, synapse=0)
        probes = nengo.Probe(node), nengo.Probe(stimulus, sample_every=0.002)
    with nl.Simulator(model, **QUIET) as sim:
        with pytest.raises(FloatingPointError, match=r"after t = 0\.04 s"):
            sim.run(0.2)
        assert sim.n_steps == 40
        for probe, theirs in zip(probes, run(nengo.Simulator, model, 40), strict=True):
            assert sim.data[probe] == pytest.approx(theirs, rel=1e-5)
        sim.reset()
        sim.run(0.01)


class Spoiled(nengo.Process):
    """Gives `value` in one step. Nengo checks what a function gives, but not a process."""

    def __init__(self, value):
        super().__init__()
        self.value = value

    def make_step(self, *_):
        return lambda t: self.value if 0.0095 < t < 0.0105 else 0.5


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize(
    "neurons",
    [nengo.LIF(), nengo.LIFRate(), nengo.RectifiedLinear(), nengo.SpikingRectifiedLinear()],
)
def test_neurons_do_not_swallow_a_bad_current(neurons, value, run):
    with nengo.Network(seed=0) as model:
        ensemble = nengo.Ensemble(1, 1, neuron_type=neurons, encoders=[[1]], intercepts=[-0.5])
        nengo.Connection(nengo.Node(Spoiled(value)), ensemble, synapse=None)
        nengo.Probe(ensemble.neurons)
    with pytest.raises(FloatingPointError):
        run(nl.Simulator, model)


def test_a_subclass_sees_every_step(run):
    times = []

    class Watching(nl.Simulator):
        def step(self):
            super().step()
            times.append(self.time)

    assert np.array_equal(run(Watching, channel(), 5), run(nl.Simulator, channel(), 5))
    assert times == pytest.approx([0.001, 0.002, 0.003, 0.004, 0.005])


@pytest.mark.parametrize("source", [0.7, lambda t: 0.7, nengo.processes.PresentInput([0.7], 1)])
@pytest.mark.parametrize("synapse", [None, 0, 0.001, nengo.Alpha(0.001)])
def test_values_between_nodes_are_not_rounded(source, synapse, run):
    model = channel()
    with model:
        relay, sink = nengo.Node(size_in=1), nengo.Node(lambda t, x: x[1], 2)
        nengo.Connection(nengo.Node(source), relay, synapse=None)
        nengo.Connection(relay, sink[1], synapse=synapse, transform=0.3)
        nengo.Connection(model.ensemble, sink[0])
        nengo.Probe(sink)
    assert np.array_equal(*(run(backend, model, 20)[-1] for backend in BACKENDS))


@pytest.mark.parametrize("bits", [32, 64])
def test_a_node_reads_the_simulators_clock(bits, precision):
    precision(bits)
    sims, seen = [], {backend: [] for backend in BACKENDS}

    def watch(t):
        for sim in sims:
            seen[type(sim)].append((t, sim.time, sim.n_steps, len(sim.trange())))
        return t

    model = channel(watch)
    for backend in BACKENDS:
        sims.clear()
        with backend(model, **QUIET) as sim:
            sims.append(sim)
            sim.run(0.03)
    assert seen[nl.Simulator] == seen[nengo.Simulator] != []


@pytest.mark.parametrize("method", ["reset", "clear_probes"])
def test_a_node_cannot_rewind_parts_that_run_ahead(method):
    model = channel(lambda t: t > 0.005 and bool(getattr(sim, method)()))
    with nl.Simulator(model, **QUIET) as sim, pytest.raises(SimulationError, match="ahead"):
        sim.run(0.1)


def test_an_error_leaves_all_probes_level():
    model = channel(np.cos)
    with model:
        failing = nengo.Node(lambda t, x: 1 / (round(t * 1000) - 31), 1)
        nengo.Connection(model.ensemble, failing)
        nengo.Probe(nengo.Node(nengo.processes.WhiteNoise()))
    with nl.Simulator(model, **QUIET) as sim:
        sim.run(0.02)
        sim.clear_probes()
        with pytest.raises(ZeroDivisionError):
            sim.run(0.1)
        assert [len(sim.data[probe]) for probe in model.probes] == [10, 10]
