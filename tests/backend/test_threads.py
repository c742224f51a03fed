"""The simulator's own threads, other threads, and forked children."""

import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import nengo
import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import nengo_lexicon as nl
from nengo_lexicon.system import THREADS_VARIABLE

needs_fork = pytest.mark.skipif(
    "fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork"
)


def large(stimulus=np.cos):
    """A dense product and a feedback loop, each worth sharing over threads."""
    with nengo.Network(seed=0) as model:
        wide, mixed = nengo.Node(size_in=300), nengo.Node(size_in=300)
        nengo.Connection(nengo.Node(stimulus), wide, transform=np.linspace(-1, 1, 300)[:, None])
        nengo.Connection(wide, mixed, transform=nengo.dists.Gaussian(0, 0.05))
        size = 60_000
        tuning = {"gain": np.ones(size), "bias": np.linspace(1.1, 5, size), "n_eval_points": 2}
        neurons = nengo.Ensemble(size, 1, **tuning).neurons
        nengo.Connection(mixed, neurons[:300])
        nengo.Connection(neurons[::100], neurons[-600:], transform=-1e-3)
        nengo.Probe(neurons[::200])
        nengo.Probe(mixed)
    return model


def answer(sim):
    sim.reset()
    sim.run_steps(60)
    return np.hstack([sim.data[probe] for probe in sim.model.probes])


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture
def three_blas_threads():
    """Set from a thread that then ends, since threadpoolctl lets no other change it till then."""
    with ThreadPoolExecutor(1) as pool:
        limit = pool.submit(threadpool_limits, 3, "blas").result()
    yield
    with ThreadPoolExecutor(1) as pool:
        pool.submit(limit.restore_original_limits).result()


def in_a_child(function):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function()))
    child.start()
    sender.close()
    try:
        assert receiver.poll(120), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


@pytest.mark.parametrize(
    ("keyword", "variable", "used"), [(1, "3", 1), (3, "1", 3), (None, "3", 3)]
)
def test_the_number_of_threads(keyword, variable, used, monkeypatch):
    monkeypatch.setenv(THREADS_VARIABLE, variable)
    before = set(threading.enumerate())
    with nl.Simulator(large(), progress_bar=False, threads=keyword) as sim:
        answer(sim)
        started = len(set(threading.enumerate()) - before)
    assert started == 0 if used == 1 else 1 <= started <= used
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("value", [0, -2, 1.5, "many", 10**6])
def test_a_bad_number_of_threads(value, monkeypatch):
    with pytest.raises(nl.errors.ParameterError, match="threads must be"):
        nl.Simulator(nengo.Network(), threads=value)
    monkeypatch.setenv(THREADS_VARIABLE, str(value))
    with pytest.raises(nl.errors.ParameterError, match=THREADS_VARIABLE):
        nl.Simulator(nengo.Network())


class Gate:
    """A stimulus that, once armed, holds its run until it is opened."""

    def __init__(self):
        self.armed, self.reached, self.opened = False, threading.Event(), threading.Event()

    def __call__(self, t):
        if self.armed:
            self.reached.set()
            assert self.opened.wait(120)
        return np.cos(t)

    def hold(self, pool, sim):
        self.armed = True
        future = pool.submit(answer, sim)
        assert self.reached.wait(120)
        self.armed = False
        return future


def test_overlapping_runs_leave_each_other_and_blas_alone(three_blas_threads):
    gates = Gate(), Gate()
    first, second = (nl.Simulator(large(gate), progress_bar=False, threads=2) for gate in gates)
    with first, second, ThreadPoolExecutor(2) as pool:
        expected, before = answer(first), blas_threads()
        futures = [gate.hold(pool, sim) for gate, sim in zip(gates, (first, second), strict=True)]
        for gate, future in zip(gates, futures, strict=True):  # The first in is the first out.
            during = blas_threads()
            gate.opened.set()
            assert during <= {1}
            assert np.array_equal(future.result(), expected)
        assert blas_threads() == before
        assert np.array_equal(list(pool.map(answer, (first, second))), [expected, expected])


@needs_fork
def test_a_forked_child_can_use_the_parents_simulator(three_blas_threads):
    gate = Gate()
    sim = nl.Simulator(large(gate), progress_bar=False, threads=2)

    def use():
        with sim:
            return answer(sim), blas_threads()

    with sim, ThreadPoolExecutor(1) as pool:
        expected, before = answer(sim), blas_threads()
        results = [in_a_child(use)]
        future = gate.hold(pool, sim)  # And again, while another thread is in the middle of a run.
        try:
            results.append(in_a_child(use))
        finally:
            gate.opened.set()
        for data, threads in [*results, (future.result(), blas_threads())]:
            assert np.array_equal(data, expected)
            assert threads == before
    assert expected.any()
