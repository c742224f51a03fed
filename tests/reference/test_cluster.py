import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from distributed import Client, LocalCluster

import nengo_lexicon as nl
from nengo_lexicon.corpus import token_ids
from nengo_lexicon.training import cluster, lexicons


@pytest.fixture(scope="module")
def client():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as local, Client(local) as client:
        yield client


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(token_ids, "_BATCH", 5000)
    monkeypatch.setattr(lexicons, "SHARD_BATCHES", 2)


def assert_equals_one_process(shared, text):
    alone = nl.train(text, 64)
    assert shared.words == alone.words
    assert np.allclose(shared.memory(), alone.memory(), rtol=1e-4, atol=1e-3)
    assert (shared.contents.sums.pairs.matrix() != alone.contents.sums.pairs.matrix()).nnz == 0


def test_by_address(client, speeches):
    assert_equals_one_process(
        nl.train(speeches[:3000], 64, scheduler=client.scheduler.address), speeches[:3000]
    )


def test_a_predictor_is_learned_at_home(client, speeches, caplog):
    shared, alone = (nl.train(speeches[:300], 64, epochs=1, scheduler=s) for s in (client, None))
    assert np.array_equal(shared.predictor.memory, alone.predictor.memory)
    assert caplog.text.count("on this machine") == 1


def test_a_worker_dies_mid_run(client, speeches, tmp_path, monkeypatch):
    calls = str(tmp_path / "calls")

    def die_on_the_third_shard(encoder, shard):
        with Path(calls).open("a") as file:
            file.write(".")
            file.flush()
            if file.tell() == 3:
                os._exit(1)
        return encoder.encode(shard)

    real, dying = cluster.map_in_order, die_on_the_third_shard
    monkeypatch.setattr(
        cluster,
        "map_in_order",
        lambda client, _, *rest: real(client, dying, *rest),
    )
    before = set(client.nthreads())
    assert_equals_one_process(nl.train(speeches[:3000], 64, scheduler=client), speeches[:3000])
    assert before - set(client.nthreads())


def test_a_worker_without_the_package(client, harbour):
    name, worker = "nengo_lexicon.training.encoder", min(client.nthreads())
    client.run(lambda: sys.modules.update({name: None}), workers=[worker])
    try:
        with pytest.raises(nl.errors.LexiconError, match=f"worker at {worker} cannot import"):
            nl.train(harbour, 16, scheduler=client)
    finally:
        client.run(lambda: sys.modules.pop(name), workers=[worker])


BARE_SCHEDULER = """
import sys
from distributed import LocalCluster
sys.modules["nengo_lexicon"] = None
with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as local:
    print(local.scheduler_address, flush=True)
    sys.stdin.read()
"""


def test_a_scheduler_without_the_package(cli, root, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", BARE_SCHEDULER], **pipes) as scheduler:
        address, text = scheduler.stdout.readline().strip(), root / "corpus" / "harbour.txt"
        status, _, error = cli("train", text, "-o", tmp_path / "new", "--scheduler", address)
    assert status == 2
    assert "the Dask scheduler cannot import nengo_lexicon" in error


def test_a_client_without_dask(harbour, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(nl.errors.LexiconError, match="'dask' extra"):
        nl.train(harbour, 16, scheduler="never used")
