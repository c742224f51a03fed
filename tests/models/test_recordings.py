import pickle

import nengo
import numpy as np
import pytest
from elephant import statistics

import nengo_lexicon as nl
from nengo_lexicon.algebra import cosine, unbind
from nengo_lexicon.analysis.anatomy import irregularity
from nengo_lexicon.analysis.interventions import count_spikes
from nengo_lexicon.models import STAGES, Trace, session


def record(lexicon):
    def prepare(model):
        count_spikes(model.binding).label = "all"
        nengo.Probe(model.binding.all_ensembles[1].neurons[:50], label="raw")
        nengo.Probe(model.cleanup.threshold, sample_every=0.01)

    with nl.SpikingLexicon(lexicon, settings=nl.CORTICAL, prepare=prepare, record=STAGES) as brain:
        return brain.trace("decode", "grey", 1), brain.networks()["decoding"]


@pytest.fixture(scope="module")
def recorded(lexicon):
    return record(lexicon)


def test_every_neuron_is_in_one_named_stage(recorded, root):
    trace, model = recorded
    assert [*trace.stages] == ["memory", "position", "binding", "relay", "cleanup", "inhibition"]
    assert sum(spikes.shape[1] for spikes in trace.spikes.values()) == model.n_neurons
    manual = (root / "docs" / "spiking.md").read_text("utf-8")
    assert [name for name in STAGES if f"`{name}`" not in manual] == []


def test_spikes_equal_nengos_probes(recorded, lexicon):
    trace, _ = recorded
    spikes = trace.spikes["binding"]
    assert np.allclose(spikes.sum(axis=1), trace.probes["all"][:, 0], atol=0.1)
    assert np.array_equal(spikes[:, spikes.shape[1] // 2 :][:, :50], trace.probes["raw"] > 0)
    assert trace.probes["raw"].any()
    assert trace.probes["probe 2"].shape == (30, 1)
    own = trace.spike_times("cleanup")[8 * lexicon.index("cat") :][:8]
    assert np.array_equal(np.sort(np.concatenate(own)), trace.word_spike_times("cat"))
    ideal = unbind(lexicon.vector("grey", "order"), lexicon.position(1))
    assert cosine(trace.mean(trace.probe), ideal) > 0.95


def assert_same(trace, other):
    assert other.matches() == trace.matches()
    assert np.array_equal(other.word_spike_times("cat"), trace.word_spike_times("cat"))
    for name, stage in trace.stages.items():
        assert all(map(np.allclose, stage, other.stages[name]))
    assert all(np.allclose(data, other.probes[name]) for name, data in trace.probes.items())


def test_a_run_in_parts_records_the_same(recorded, lexicon, monkeypatch):
    monkeypatch.setattr(session, "_PART", 47 * recorded[1].n_neurons)
    trace, parts = recorded[0], record(lexicon)[0]
    assert parts.matches()[0] == ("cat", pytest.approx(trace.matches()[0].score, abs=0.03))
    assert np.array_equal(parts.spikes["position"][:47], trace.spikes["position"][:47])
    assert [a.shape for a in parts.probes.values()] == [a.shape for a in trace.probes.values()]
    assert parts.stages["binding"].rates == pytest.approx(parts.spikes["binding"].sum(axis=0) / 0.3)


def test_pickle_save_and_print(recorded, tmp_path):
    trace, _ = recorded
    assert_same(trace, pickle.loads(pickle.dumps(trace)))
    for _ in range(2):
        trace.save(tmp_path / "trial")
    assert_same(trace, Trace.load(tmp_path / "trial"))
    assert "'cat'" in repr(trace)
    assert len(repr(trace)) < 250
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(nl.LexiconError, match="not a trace"):
        trace.save(tmp_path / "notes")
    with pytest.raises(nl.LexiconError, match="not a trace"):
        Trace.load(tmp_path / "notes")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_elephant_agrees(recorded):
    trace, _ = recorded
    trains = trace.to_neo("inhibition")[:200]
    rates = [float(statistics.mean_firing_rate(train).rescale("Hz")) for train in trains]
    assert rates == pytest.approx(trace.stages["inhibition"].rates[:200], rel=1e-4)
    assert trains[7].annotations == {"stage": "inhibition", "neuron": 7}
    long = [train for train in trace.to_neo("relay")[:400] if len(train) > 5]
    expected = [statistics.cv(np.asarray(statistics.isi(train)), ddof=1) for train in long]
    assert len(long) > 20
    assert irregularity(trace.spikes["relay"][:, :400]) == pytest.approx(expected)


def test_sentences_take_prepare(lexicon):
    def prepare(model):
        nengo.Probe(model.stages["sentence"].output, label="sentence")

    tree = nl.Tree.parse("chases(subj dog)")
    with nl.SpikingSentences(lexicon, [tree], 64, prepare=prepare) as brain:
        trace = brain.trace(tree)
    assert cosine(trace.mean(trace.probes["sentence"]), brain.stored[0]) > 0.99
