"""Each experiment script, at a size that only shows that it runs and what it writes."""

import json
import runpy
import sys

import nengo
import pytest
from distributed import LocalCluster

import nengo_lexicon as nl

CURVE = "--queries 2 --seeds 1 --max-words 500"
SCRIPTS = {
    "agreement": "--queries 2 --tasks decoding resonance noisy neighbors",
    "compare": "--queries 2",
    "completion": "--sentences 20 --spiking 1",
    "curves_time": CURVE,
    "human_effects": "",
    "learning": "--sentences 3",
    "paper_tables": "",
    "pet_fish": "--modifier health --head care --candidates insurance jobs",
    "plausibility": "--queries 1",
    "ratings": "",
    "reading": "",
    "sentence_examples": "",
    "sentence_ratings": "",
    "sentence_vectors": "--queries 2 --stored 20",
    "stages": CURVE,
}


@pytest.fixture
def run(root, speeches, tmp_path, monkeypatch):
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, speeches[:1000])), encoding="utf-8")

    def run(name, options):
        common = ["--corpus", str(tmp_path / "text.txt"), "--out", str(tmp_path / "out")]
        monkeypatch.setattr(sys, "argv", [name, *common, "--dimensions", "64", *options.split()])
        runpy.run_path(root / "experiments" / f"{name}.py", run_name="__main__")
        return tmp_path / "out"

    return run


@pytest.mark.parametrize("name", SCRIPTS)
def test_writes_a_table_a_plot_and_the_numbers(name, run):
    written = {path.suffix for path in run(name, SCRIPTS[name]).iterdir() if path.stat().st_size}
    assert {".md", ".csv", ".json", ".png"} <= written


def test_a_sweep_resumes_and_gives_the_same_on_a_cluster(run, monkeypatch):
    out = run("stages", CURVE)
    alone = json.loads((out / "stages.json").read_text())
    first, *others = sorted((out / "finished").iterdir())
    first.unlink()
    stamps = [path.stat().st_mtime_ns for path in others]
    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(dashboard_address="127.0.0.1:0", **options) as cluster:
        monkeypatch.setattr(nl.SpikingLexicon, "trace", None)  # Only a worker can do the work.
        run("stages", f"{CURVE} --scheduler {cluster.scheduler_address}")
    assert [path.stat().st_mtime_ns for path in others] == stamps
    shared = json.loads((out / "stages.json").read_text())
    assert [row["error"] for row in shared] == pytest.approx(
        [row["error"] for row in alone], rel=0.2
    )


@pytest.mark.parametrize("simulator", [nengo.Simulator, nl.Simulator])
def test_a_basal_ganglia_acts_on_the_answer(simulator, root, harbour):
    build = runpy.run_path(root / "experiments" / "basal_ganglia.py")["build"]
    rules = [("cat", "grey", "STROKE"), ("wind", "north", "SAIL"), ("bread", "oven", "BAKE")]
    model, taken = build(nl.train(harbour, 512), rules)
    with simulator(model, progress_bar=False) as sim:
        sim.run(0.9)
    assert taken(sim) == ["STROKE", "SAIL", None]  # "oven" does not come before "bread".
