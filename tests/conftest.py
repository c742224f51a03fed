import logging
import os
from pathlib import Path

import nengo
import numpy as np
import pytest

import nengo_lexicon as nl
from nengo_lexicon.cli import main
from nengo_lexicon.models.trace import taper
from nengo_lexicon.system import THREADS_VARIABLE

ROOT = Path(__file__).resolve().parents[1]


def pytest_configure():
    """The workers inherit this. BLAS threads that spin on a busy core make a test far slower."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def harbour():
    return list(nl.read_corpus(ROOT / "corpus" / "harbour.txt"))


@pytest.fixture(scope="session")
def lexicon(harbour):
    return nl.train(harbour, dimensions=256, min_count=1)


@pytest.fixture(scope="session")
def speeches():
    """The last 12,000 sentences of the default corpus."""
    return list(nl.default_corpus())[-12000:]


@pytest.fixture(scope="session")
def real_lexicon(speeches):
    return nl.train(speeches, dimensions=256, max_words=3000)


@pytest.fixture(scope="session")
def predicting(speeches):
    return nl.train(speeches, dimensions=256, max_words=1000, epochs=3)


@pytest.fixture(scope="session")
def saved(lexicon, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "harbour.lexicon"
    lexicon.save(path)
    return path


@pytest.fixture(autouse=True)
def one_thread(request, monkeypatch):
    """Two workers run the tests, so each keeps to one core, unless threads are the subject."""
    if request.path.parent.name != "backend" and request.path.name != "test_system.py":
        monkeypatch.setenv(THREADS_VARIABLE, "1")


@pytest.fixture(autouse=True)
def log_level():
    """Some experiment scripts silence the package's notes."""
    yield
    logging.getLogger("nengo_lexicon").setLevel(logging.NOTSET)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def cli(capsys):
    """Runs a command, and returns its exit status, output and error output."""

    def run(*arguments):
        try:
            main([str(argument) for argument in arguments])
            status = 0
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def settle():
    """Feeds a network's ports on nengo.Simulator, and returns the mean of outputs' last 100 ms."""

    def run(define, seconds=0.2, simulator=nengo.Simulator):
        with nengo.Network(seed=0) as model:
            inputs, *outputs = define()
            for port, value in inputs.items():
                nengo.Connection(nengo.Node(value), port, synapse=None)
            probes = [nengo.Probe(output) for output in outputs]
        with simulator(model, progress_bar=False) as sim:
            sim.run(seconds)
        means = [taper(100) @ sim.data[probe][-100:] for probe in probes]
        return means[0] if len(means) == 1 else means

    return run
