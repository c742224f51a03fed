"""nengo.Simulator is the oracle throughout."""

import nengo
import numpy as np
import pytest

import nengo_lexicon as nl


@pytest.fixture
def run():
    """Runs a model on a backend, and returns its probes' data."""

    def run(backend, model, steps=300, stepwise=False, **options):
        with backend(model, progress_bar=False, **options) as sim:
            if stepwise:
                for _ in range(steps):
                    sim.step()
            else:
                sim.run_steps(steps)
        return [sim.data[probe] for probe in model.all_probes]

    return run


@pytest.fixture
def assert_like_nengo(run):
    def check(model, tolerance=0.01, **options):
        expected = run(nengo.Simulator, model, **options)
        for stepwise in False, True:
            results = run(nl.Simulator, model, stepwise=stepwise, **options)
            for probe, ours, theirs in zip(model.all_probes, results, expected, strict=True):
                assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), probe
                assert np.linalg.norm(ours - theirs) <= tolerance * np.linalg.norm(theirs), probe
        assert any(np.any(data) for data in expected)

    return check


@pytest.fixture
def precision(monkeypatch):
    """Sets Nengo's bits for one test."""
    return lambda bits: monkeypatch.setitem(nengo.rc["precision"], "bits", str(bits))
