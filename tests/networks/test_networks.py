import nengo
import numpy as np
import pytest

from nengo_lexicon import algebra, networks
from nengo_lexicon.algebra import cosine, length, normalize
from nengo_lexicon.networks import tuning
from nengo_lexicon.networks.binding import transforms

D = 64


@pytest.fixture
def vectors(rng):
    return normalize(rng.normal(size=(300, D)))


def test_a_bank_computes_what_an_ensemble_array_does():
    with nengo.Network(seed=0) as model:
        curves = tuning.linear(20)
        decoders = curves.decoders(np.square)
        bank = networks.Bank(18, curves, radius=2, at_rest=True)
        array = nengo.networks.EnsembleArray(
            20, 18, radius=2, neuron_type=bank.ensemble.neuron_type
        )
        theirs = nengo.Node(size_in=18)
        for i, ensemble in enumerate(array.ea_ensembles):
            ensemble.gain, ensemble.bias = curves.gain[i % 16], curves.bias[i % 16]
            ensemble.encoders = curves.encoders[i % 16, :, None]
            nengo.Connection(
                ensemble.neurons, theirs[i], transform=decoders[None, i % 16], synapse=None
            )
        stimulus = nengo.Node(lambda t: 2 * np.sin(20 * t + np.arange(18)))
        for port in bank.input, array.input:
            nengo.Connection(stimulus, port, synapse=None)
        probes = [nengo.Probe(node, synapse=0.01) for node in (bank.add_output(decoders), theirs)]
    with nengo.Simulator(model, progress_bar=False) as sim:
        sim.run(0.2)
    assert sim.data[probes[0]].max() > 0.5
    assert np.allclose(*(sim.data[probe] for probe in probes))


def test_state(settle, vectors):
    def define(scale):
        state = networks.VectorState(D)
        return {state.input: scale * vectors[0]}, state.output

    assert length(settle(lambda: define(1)) - vectors[0]) < 0.02
    assert length(settle(lambda: define(10)) / 10 - vectors[0]) > 0.2


@pytest.mark.parametrize("size", [2, 9, 16])
def test_binding_transforms_are_exact(size, rng):
    fourier, split, inverted, join = transforms(size)
    a, b = rng.normal(size=(2, size))
    for second, expected in (split, algebra.bind(a, b)), (inverted, algebra.unbind(a, b)):
        assert np.allclose(
            fourier.T @ (join @ ((split @ fourier @ a) * (second @ fourier @ b))), expected
        )


@pytest.mark.parametrize("invert", [False, True])
def test_binding(invert, settle, vectors):
    a, b = vectors[:2]
    ideal, wrong = [algebra.bind(a, b), algebra.unbind(a, b)][:: -1 if invert else 1]

    def define(scale, lengths=(1, 1)):
        net = networks.CircularConvolution(D, invert_b=invert, lengths=lengths)
        return {net.input_a: scale * a, net.input_b: scale * b}, net.output

    output = settle(lambda: define(1))
    assert length(output - ideal) < 0.05
    assert abs(cosine(output, wrong)) < 0.5
    assert cosine(settle(lambda: define(10)), ideal) < 0.9
    assert cosine(settle(lambda: define(10, (10, 10))), ideal) > 0.998


def test_summation_adds_holds_and_clears(settle, vectors):
    def define(clear_at):
        net = networks.Summation(D, duration=0.05, length=2, clearable=True)
        inputs = {net.input: lambda t: vectors[int(t / 0.05 - 1e-6)] * (t < 0.1505)}
        return inputs | {net.clear: lambda t: float(clear_at < t < clear_at + 0.1)}, net.output

    assert length(settle(lambda: define(9), 0.5) - vectors[:3].sum(axis=0)) < 0.08
    assert length(settle(lambda: define(0.2), 0.5)) < 0.1


@pytest.mark.parametrize("strength", [0.3, 1.0])
def test_cleanup_ranks_at_any_strength(strength, settle, vectors):
    probe, built = strength * normalize(vectors[7] + 0.9 * vectors[8]), []

    def define():
        built.append(net := networks.Cleanup(vectors, vectors))
        return {net.input: probe}, net.activity, net.threshold, net.output

    activity, threshold, output = settle(define)
    scores, ideal = built[0].scores(activity, threshold), vectors @ probe
    best = np.argsort(-ideal)[:5]
    assert np.array_equal(np.argsort(-scores)[:5], best)
    assert scores[best] == pytest.approx(ideal[best], abs=0.01)
    assert 5 <= np.count_nonzero(activity) < 150
    assert (vectors @ output).argmax() == best[0]


def test_cleanup_is_silent_without_input(settle, vectors):
    assert not settle(lambda: ({}, networks.Cleanup(vectors).activity)).any()


def test_recall(settle, vectors):
    def define(cue):
        net = networks.Recall(vectors[:200], vectors[100:])
        return {net.input: cue}, net.output

    assert (
        length(settle(lambda: define(normalize(vectors[3] + 0.5 * vectors[250]))) - vectors[103])
        < 0.05
    )
    assert not settle(lambda: define(vectors[250])).any()


@pytest.mark.parametrize("scale", [0, 0.8, 2, 3.8])
def test_normalization(scale, settle, vectors):
    def define():
        net = networks.Normalization(D)
        return {net.input: scale * vectors[0]}, net.output

    assert length(settle(define) - vectors[0] * (scale > 0)) < 0.1


def test_memory_synapses_change_only_for_the_item_that_fires(vectors):
    with nengo.Network(seed=0) as model:
        net = networks.MemorySynapses(vectors[:3], duration=0.05)
        nengo.Connection(nengo.Node(lambda t: [0, t < 0.1005, 0]), net.items.input, synapse=None)
        nengo.Connection(nengo.Node(vectors[9]), net.teacher, synapse=None)
    with nengo.Simulator(model, progress_bar=False) as sim:
        sim.run(0.15)
        learned = net.memories(sim)
    assert np.allclose(learned[[0, 2]], vectors[[0, 2]], atol=1e-6)
    assert length(learned[1] - vectors[1] - 2 * vectors[9]) < 0.1
