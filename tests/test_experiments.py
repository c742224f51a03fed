"""Each experiment script, run small, on real text with a few facts planted in it."""

import csv
import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import nengo
import numpy as np
import pytest
from distributed import LocalCluster
from scipy.stats import spearmanr

import nengo_lexicon as nl
from nengo_lexicon.algebra import cosine
from nengo_lexicon.harness.browser import CHROMIUM
from nengo_lexicon.harness.experiment import peak_memory
from nengo_lexicon.models.settings import NAMED

CURVE = "--queries 2 --seeds 1 --max-words 500"
PLANTED = [
    "the late martin luther king jr",
    "we hailed martin luther then",
    "the island of puerto rico",
    "sail to puerto rico today",
    "a dog bites a man",
    *(
        f"the {force} will {verb} coasts"
        for force in ("army", "navy")
        for verb in ("protect", "defend")
    ),
    *(f"a steep {levy} on imports" for levy in ("tax", "tariff")),
]


class Written:
    """What a script wrote."""

    def __init__(self, folder):
        self.folder = folder

    def raw(self, name):
        return json.loads((self.folder / f"{name}.json").read_text("utf-8"))

    def table(self, name, *keys):
        """The rows of a CSV file, with numbers as floats, by their values in the columns `keys`."""
        with (self.folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = [{k: number(v) for k, v in row.items()} for row in csv.DictReader(file)]
        if not keys:
            return rows
        return {tuple(map(row.get, keys)) if keys[1:] else row[keys[0]]: row for row in rows}

    def values(self, name):
        return {key: row["value"] for key, row in self.table(name, "measure").items()}


def number(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.fixture(scope="module")
def text(speeches, tmp_path_factory):
    path = tmp_path_factory.mktemp("experiments") / "text.txt"
    lines = [*map(" ".join, speeches[:1000]), *PLANTED * 12]
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def trained(text):
    """The lexicon that a script trains, unless it is given other options."""
    return nl.train(text, 64)


@pytest.fixture
def run(root, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, options="", plots=True):
        common = ["--corpus", str(text), "--out", "out", "--dimensions", "64"]
        monkeypatch.setattr(sys, "argv", [name, *common, *options.split()])
        runpy.run_path(root / "experiments" / f"{name}.py", run_name="__main__")
        assert any(Path("out").glob("*.png")) == plots
        return Written(tmp_path / "out")

    return run


def test_every_script_has_a_test(root):
    assert [
        s.stem for s in root.glob("experiments/*.py") if f"test_{s.stem}" not in globals()
    ] == []


def test_accuracy(run):
    out = run("accuracy", "--queries 8 --seeds 1 --dimensions 256 --tasks decoding")
    rows = out.table("accuracy", "neurons", "value")
    assert rows["precise", "none"]["% of ideal"] == rows["cortical", "none"]["% of ideal"] == 100
    for row in rows.values():
        errors = sum(row[kind] for kind in ("omission", "positional", "semantic", "unrelated"))
        assert errors == round(8 * (row["ideal %"] - row["spiking %"]) / 100)
    options = "--queries 8 --seeds 1 --tasks decoding --neurons cortical --factors noise neurons"
    rows = run("accuracy", options).table("accuracy", "factor", "value")
    assert rows["neurons", 0.1]["spiking %"] < rows["neurons", 1]["spiking %"]


def test_agreement(run, trained):
    out = run("agreement", "--queries 4 --tasks decoding resonance noisy neighbors")
    rows, raw = out.table("agreement", "task"), out.raw("agreement")
    for task, most in {"decoding": 0.01, "neighbors": 0.01, "resonance": 0.1}.items():
        assert 0 < rows[task]["score_rms"] < most
        same = np.mean([q["ideal"][0]["word"] == q["spiking"][0]["word"] for q in raw[task]])
        assert rows[task]["top_word"].startswith(f"{same:.1%}")
    assert rows["noisy"]["score_rms"] > 3 * rows["decoding"]["score_rms"]
    assert 0.05 < rows["decoding"]["peak_GB"] < 20
    for query in raw["decoding"]:
        assert query["ideal"][0]["word"] == trained.decode(*query["query"]["arguments"])[0].word


def test_basal_ganglia(run):
    rows = run("basal_ganglia", "--dimensions 256 --max-words 300", plots=False).table("actions")
    assert [row["taken"] for row in rows] == ["GREET", "TRAVEL"]


def test_benchmark(run):
    rows = run("benchmark", "--max-words 500 --inputs small").table("benchmark", "feature")
    assert {"train", "decode", "search, weighted kernel", "decode in spikes"} <= set(rows)
    assert all(row["API"] > 0 for row in rows.values())
    for row in rows["train"], rows["decode"]:
        assert row["API speed-up"] == pytest.approx(row["peer API"] / row["API"])
        assert row["CLI speed-up"] == pytest.approx(row["peer process"] / row["CLI"])
    assert 0 < rows["train"]["peak GB"] < 2


def test_compare(run):
    rows = {row["task"]: row for row in run("compare", "--queries 4").raw("agreement")}
    for task, most in {"decoding": 0.01, "resonance": 0.1}.items():
        assert rows[task]["queries"] == 4
        assert rows[task]["near_best"]["value"] >= 0.75
        assert 0 < rows[task]["score_rms"] < most


def test_completion(run):
    out = run("completion", "--sentences 100 --spiking 2 --seeds 2 --epochs 6")
    rows, perplexity = out.table("completion", "method"), out.table("perplexity", "method")
    assert rows["predictor"]["top-10"] > rows["resonate"]["top-10"]
    first, second = out.raw("completion")
    assert first["items"] != second["items"]
    assert first["predictor"]["answers"] != first["predictor, noisy"]["answers"]
    assert rows["predictor"]["top-1"] == pytest.approx(
        (first["predictor"]["top1"] + second["predictor"]["top1"]) / 2
    )
    ours, counted = perplexity["predictor"], perplexity["Kneser-Ney trigram"]
    assert ours["words"] == counted["words"] > 1000
    assert 50 < counted["perplexity"] < 1.5 * ours["perplexity"] < 2.5 * counted["perplexity"]
    assert rows["exact counts"]["top-10"] > rows["complete"]["top-10"] > 0.15
    assert all(row["top-10"] >= row["top-1"] for row in rows.values())
    assert rows["resonate"]["sentences"] == rows["complete"]["sentences"] > 90
    assert rows["the same in spikes"]["same top word"] >= 0.75


def test_completion_in_spikes(run):
    out = run("completion_in_spikes", "--precise 6 --cortical 10 --seeds 1", plots=False)
    rows, raw = out.table("completion_in_spikes", "neurons"), out.raw("completion_in_spikes")
    for name, least in {"precise": 0.8, "cortical": 0.3}.items():
        right, ideal, spiking = np.array(raw[name])
        assert np.mean(ideal == spiking) >= least
        assert rows[name]["neurons right"] == np.sum(right == spiking)


def decoding_errors(out):
    rows = out.table("curves", "factor", "value", "task")
    return {key[:2]: row["score_rms"] for key, row in rows.items() if key[2] == "decoding"}


def test_curves_damage(run):
    error = decoding_errors(run("curves_damage", CURVE))
    assert error["noise", 0] == error["silenced", 0] < 0.01
    assert error["noise", 0] < error["noise", 3] < error["noise", 10]
    assert min(error["silenced", 0.5], error["silenced_cleanup", 0.5]) > 5 * error["silenced", 0]


def test_curves_neurons(run):
    error = decoding_errors(run("curves_neurons", CURVE))
    assert error["per_dimension", 4] > 3 * error["per_dimension", 50] > 0
    assert error["per_square", 6] > 3 * error["per_square", 80] > 0


def test_curves_size(run):
    error = decoding_errors(run("curves_size", CURVE))
    assert error["dimensions", 64] > 2 * error["dimensions", 1024] > 0
    assert 0.01 > error["max_words", 20] != error["max_words", 2000] < 0.01


def test_curves_time(run):
    error = decoding_errors(run("curves_time", CURVE))
    assert error["answer_time", 0.025] > error["answer_time", 0.05] > error["answer_time", 0.4] > 0


def test_encodings_compared(run):
    out = run("encodings_compared", "--sentences 100 --sizes 128 512 --seeds 1")
    held = {key: row["words held"] for key, row in out.table("capacity", "encoding", "D").items()}
    for encoding in "position", "permutation":
        assert held[encoding, 512] > max(held[encoding, 128], held["ngram", 512])
    assert all(row["top-10"] > row["top-1"] > 0.02 for row in out.table("encodings"))


def test_human_effects(run, trained):
    # Ratings in the order of the lexicon's own cosines must give a rho of 1.
    members = trained.neighbors("health", "context", top=8)
    ratings = [f"{word},health,{rank}" for rank, (word, _) in enumerate(members)]
    Path("typical.csv").write_text("\n".join(["item,category,rating", *ratings]))
    Path("primes.csv").write_text("TargetWord,Prime\nnavy,army\ntariff,tax\nrico,puerto")
    out = run("human_effects", "--typicality typical.csv --related primes.csv")
    rows = out.table("words", "space")
    assert rows["context"]["typicality rho"] == pytest.approx(1)
    assert rows["order"]["typicality rho"] < 0.99
    assert (rows["context"]["related is nearer"], rows["context"]["primes"]) == (1, 3)
    assert out.table("sentences", "method")["complete"]["top-10"] > 0


def test_import_speed(run):
    rows = run("import_speed", "--words 1500", plots=False).table("import_speed", "file")
    for row in rows["text"], rows["binary"]:
        assert row["same vectors"] == "True"
        assert row["speed-up"] == pytest.approx(row["gensim"] / row["seconds"])


def test_learning(run):
    values = run("learning", "--sentences 3").values("learning")
    assert 0.98 < values["mean cosine, order"] < 1
    assert values["same top word"] > 0.9
    assert values["its nearest neighbour"] == values["the new word stands in for"]


def test_nengo_suite(run, monkeypatch):
    """Nengo's tests need an older pytest, so their results are given here."""
    failed, skipped = '<failure message="too far&#10;off"/>', "<skipped/>"
    results = {
        "nengo.Simulator": {"a": "", "b": "", "c": failed, "d": skipped},
        "nengo_lexicon.Simulator": {"a": "", "b": failed, "c": failed, "d": skipped},
    }

    def pretend(command, **_):
        backend = command[command.index("-c") + 1].read_text().split()[-1]
        cases = [
            f'<testcase classname="t" name="{k}">{v}</testcase>'
            for k, v in results[backend].items()
        ]
        (path,) = (word[11:] for word in map(str, command) if word.startswith("--junitxml="))
        Path(path).write_text(f"<testsuite>{''.join(cases)}</testsuite>")

    monkeypatch.setattr(subprocess, "run", pretend)
    out = run("nengo_suite", plots=False)
    assert out.table("summary") == [{"tests": 3, "pass on nengo": 2, "of those, pass compiled": 1}]
    assert out.table("failures") == [{"test": "t::b", "why": "too far"}]


def test_neuron_speed(run):
    rows = run("neuron_speed", "--queries 1 --max-words 100").table("neuron_speed", "neurons")
    assert {"cortical", "AdaptiveLIF", "LIF, WhiteNoise"} < set(rows)
    for row in rows.values():
        assert row["times LIF"] == pytest.approx(row["ms a step"] / rows["LIF"]["ms a step"])


@pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on the PATH")
def test_gui_speed(run):
    rows = run("gui_speed", "--scenes binding --seconds 1").table("gui_speed", "scene")
    assert set(rows) == {"binding, precise", "binding, cortical"}
    for row in rows.values():
        assert row["times real time"] > 0
        assert row["server CPU (ms a step)"] > 0


def test_paper_tables(run):
    out = run("paper_tables", "--dimensions 256")
    for name, probe, word in [
        ("table2", "luther -1", "martin"),
        ("table2", "rico -1", "puerto"),
        ("table3", "_ king", "luther"),
        ("table4", "the island of _ rico", "puerto"),
    ]:
        ideal, spiking = (side[0] for side in out.raw(name)["ideal and spiking"][probe])
        assert ideal["word"] == spiking["word"] == word
        assert spiking["score"] == pytest.approx(ideal["score"], rel=0.2)
    assert out.table("table1", "probe")["navy, order"]["spiking"].startswith("army")
    assert out.table("table3", "probe")["_ sea"]["ideal"].startswith("missing")


def test_pet_fish(run, trained):
    out = run("pet_fish", "--modifier health --head care --candidates jobs insurance")
    for row in out.raw("pet_fish"):
        direct = cosine(*(trained.vector(word, "meaning") for word in (row["word"], "health")))
        assert row["health"] == pytest.approx(direct, abs=1e-4)
        assert row["tensor"] == pytest.approx(row["health"] * row["care"], abs=1e-4)
    assert out.table("pet_fish", "word")["insurance"]["tensor"] == 1


def test_plausibility(run, trained):
    out = run("plausibility", "--queries 1 --max-words 1500")
    rows, stages = out.table("plausibility", "model"), out.table("by_stage", "model", "stage")
    assert rows["precise decoding"]["neurons"] > rows["precise permutation"]["neurons"]
    assert rows["cortical resonance"]["busiest stage (Hz)"] < 15
    assert rows["precise resonance"]["busiest stage (Hz)"] > 60
    assert stages["cortical decoding", "binding"]["synapses"] == 4 * nl.CORTICAL.per_dimension
    clock, noisy = (stages[f"{n} decoding", "position"]["CV of intervals"] for n in NAMED)
    assert clock < 0.15 < 0.25 < noisy
    assert 0 < rows["precise decoding"]["latency (ms)"] <= 200


def test_ratings(run, trained):
    words = ["health", "care", "jobs", "tax", "army", "navy", "people", "work", "children", "world"]
    pairs = [(a, b) for a in words for b in words if a < b]
    vectors = {s: {w: trained.vector(w, s) for w in words} for s in ("order", "context")}
    scores = {s: [float(cosine(v[a], v[b])) for a, b in pairs] for s, v in vectors.items()}
    lines = [f"{a}\t{b}\t{x:.9f}" for (a, b), x in zip(pairs, scores["order"], strict=True)]
    Path("own.tsv").write_text("\n".join([*lines, "zzz\ttax\t1"]))
    rows = run("ratings", "--ratings own.tsv").table("ratings", "model")
    assert rows["order"]["own"] == pytest.approx(1, abs=1e-3)
    assert rows["context"]["own"] == pytest.approx(spearmanr(*scores.values())[0], abs=1e-3)
    assert all(abs(rows[model]["own"]) < 0.9 for model in ("LSA", "HAL", "skip-gram"))
    assert rows["(pairs covered)"]["own"] == "45 of 46"
    assert rows["predictor"]["own"] != rows["meaning"]["own"]
    out = run("ratings", "--ratings own.tsv --only order --seeds 2")
    first, second = (row["own"] for row in out.table("ratings_seeds"))
    assert first > 0.999 > second
    assert out.table("ratings")[0]["own"] == pytest.approx((first + second) / 2)


def test_reading(run):
    rows = run("reading", "--dimensions 256").table("reading", "phrase")
    for phrase, word in ("the late martin _ king jr", "luther"), ("the island of _ rico", "puerto"):
        row = rows[phrase]
        assert row["ideal"] == row["spiking"] == word
        assert row["score"] == pytest.approx(row["cosine"], rel=0.2)
    assert rows["the … … _ …"]["spiking"] != "puerto"


def test_sentence_contrasts(run):
    pytest.importorskip("en_core_web_sm")
    rows = ["1\tBirds\tbird\t_\t_\t_\t2\t{}\t_\t_", "2\tfly\tfly\t_\t_\t_\t0\troot\t_\t_\n\n"]
    Path("t.conllu").write_text(
        "".join(map("\n".join(rows).format, ["obj", "nsubj", "obj", "obj"]))
    )
    out = run("sentence_contrasts", "--trees t.conllu")
    scores = out.table("sentence_contrasts", "pairs")
    assert scores["another article, least"]["weighted"] > 0.95
    assert scores["role reversal, mean"]["weighted"] < 0.6 < scores["role reversal, mean"]["kernel"]
    assert scores["unrelated, mean"]["weighted"] < 0.1 < scores["unrelated, mean"]["kernel"]
    assert out.table("parser_agreement")[0]["one type"].startswith("50.0%")


def test_sentence_examples(run, trained):
    row = run("sentence_examples").table("sentence_examples")[0]
    alike = cosine(trained.vector("dog", "meaning"), trained.vector("man", "meaning"))
    assert row["tensor"] == pytest.approx(alike**2, abs=1e-4)
    assert row["weighted"] < row["kernel"] < 0.99 < row["addition"]


def test_sentence_ratings(run):
    verbs = {"protect": 7, "defend": 5, "health": 1}
    lines = [f"p1 protect army coasts {verb} {rating} HIGH" for verb, rating in verbs.items()]
    Path("verbs.txt").write_text("\n".join(["participant verb subject object other", *lines]))
    rows = run("sentence_ratings", "--gs2011 verbs.txt --max-words 300 --dimensions 256").table(
        "sentence_ratings", "method"
    )
    for method, passed in {"tensor": 1, "weighted": 1, "kernel": 1, "addition": 0}.items():
        assert rows[method]["GS2011"] == pytest.approx(1)
        assert rows[method]["role reversal"] == passed


def test_sentence_search(run):
    pytest.importorskip("en_core_web_sm")
    rows = run("sentence_search").table("sentence_search", "method")
    assert rows["weighted"]["MRR"] == 1
    assert rows["tfidf"]["MRR"] <= 0.5
    assert rows["weighted"]["lead"] == pytest.approx(1 - rows["tfidf"]["MRR"])


def test_sentence_vectors(run):
    values = run("sentence_vectors", "--queries 2 --stored 20").values("sentence_vectors")
    assert 0 < values["vectors against the kernel, RMS"] < 2 / 64**0.5
    assert 0 < values["spikes against the vectors, RMS over the top five"] < 0.02


def test_simulator_speed(run):
    out = run("simulator_speed", "--max-words 200 --vocabularies 50 --steps 30 --queries 1")
    rows, checks = out.table("simulator_speed", "model"), out.values("checks")
    assert {"decoding", "resonance", "integrator, step()"} <= set(rows)
    for row in rows.values():
        assert row["times faster"] == pytest.approx(row["nengo (ms a step)"] / row["compiled"])
    assert checks["difference in total spikes (%)"] < 0.1
    assert 0 < checks["difference in the filtered probe vector (RMS, % of its own)"] < 5


def test_stages(run):
    rows = run("stages", CURVE).table("stages", "stage", "scale")
    for stage in "representation", "binding", "summation", "clean-up":
        assert 0.1 > rows[stage, 0.125]["error"] > 3 * rows[stage, 2]["error"] > 0


def test_stock_networks(run):
    out = run("stock_networks", "--queries 4 --seeds 1 --dimensions 8 --max-words 12")
    rows = out.table("binding", "network", "per_square")
    assert rows["ours", 80]["neurons"] == rows["Bind", 80]["neurons"]
    assert 0 < rows["ours", 80]["error"] < rows["ours", 20]["error"] < 0.2
    assert rows["ours", 80]["momentary_error"] < rows["Bind", 80]["momentary_error"] < 0.5
    assert all(row["top_word"] >= 0.75 for row in out.table("cleanup") if row["network"] == "ours")


def test_peak_memory_outlasts_the_memory():
    with peak_memory() as peak:
        before = peak()
        block = np.ones(50_000_000)
        assert peak() - before == pytest.approx(0.4, abs=0.1)
        del block
        assert peak() - before > 0.3


def test_a_sweep_resumes_and_gives_the_same_on_a_cluster(run, monkeypatch):
    out = run("stages", CURVE).folder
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


@pytest.fixture(scope="module")
def reading(predicting, tmp_path_factory):
    predicting.save(path := tmp_path_factory.mktemp("reader") / "reader.lexicon")
    return f"--lexicon {path} --participants 1"


def test_reader_priming(run, reading, predicting, tmp_path):
    targets = predicting.words[300:1000:70]
    primes = [predicting.neighbors(word, "meaning", 1)[0].word for word in targets]
    for name, heading, shown, ms in (
        ("related", "Prime", primes, 600),
        ("unrelated", "Unrelated", np.roll(primes, 3), 630),
    ):
        rows = [
            f"{t},{p.upper()},{ms + i},{(ms + i) / 100}"
            for i, (t, p) in enumerate(zip(targets, shown, strict=True))
        ]
        text = "\n".join(
            [f"TargetWord,{heading},LDT 200ms RT,LDT 200ms Z", *rows, "zorblat,war,1,1"]
        )
        (tmp_path / f"{name}.csv").write_text(text)
    written = run("reader_priming", f"{reading} --related related.csv --unrelated unrelated.csv")
    found, raw = written.values("reader_priming"), written.raw("reader_priming")
    assert {row["word"] for row in raw} == set(targets[1::2])
    assert (found["items in the lexicon"], found["people's priming (ms)"]) == (10, 30)
    times = [[row["ms"] for row in raw if row["condition"] == c] for c in ("unrelated", "related")]
    assert found["priming (ms)"] == pytest.approx(np.mean(times[0]) - np.mean(times[1]))
    assert found["priming (ms)"] > 10
    assert found["r with people's raw times"] > 0.5


def test_reader_sentences(run, reading, predicting, speeches, tmp_path, rng):
    sentences = [s[:7] for s in speeches if all(w in predicting for w in s[:7]) and len(s) > 7][:8]
    names = (
        "sent_id,sentence,context_length,cloze_s,RTfirstpass,N400,trigram,rnn,Subtlex_log10,length"
    )
    rows = [
        [
            number,
            " ".join(words).capitalize() + ".",
            place,
            bits,
            200 + 5 * bits,
            -bits,
            *rng.random(4),
        ]
        for number, words in enumerate(sentences, 1)
        for place, bits in enumerate(predicting.surprisal(words))
        if place
    ]
    (tmp_path / "ucl.csv").write_text("\n".join([names, *(",".join(map(str, r)) for r in rows)]))
    written = run("reader_sentences", f"{reading} --data ucl.csv")
    assert {row["item"] for row in written.raw("words")} == {2, 4, 6, 8}
    scores = written.table("reader_sentences", "model")
    assert scores["our reference's surprisal"]["cloze surprisal"] > 0.999
    assert scores["reader's N400"]["people's N400, partial"] < -0.7
    assert abs(scores["the authors' trigram"]["cloze surprisal"]) < 0.65


def test_reader_effects(run, reading, predicting, tmp_path):
    targets = predicting.words[500:1000:60]
    pairs = [f"{word},{predicting.neighbors(word, 'meaning', 1)[0].word}" for word in targets]
    (tmp_path / "primes.csv").write_text("\n".join(["TargetWord,Prime", *pairs]))
    frames = ["president of the united _\tstates", "peace in the middle _\teast"]
    rows = [f"{lead} {frame}\t0.9" for frame in frames for lead in ("a", "the")]
    (tmp_path / "cloze.tsv").write_text("\n".join(["sentence\tresponse\tproportion", *rows]))
    files = "--related primes.csv --cloze cloze.tsv"
    written = run("reader_effects", f"{reading} --neurons precise --items 2 --words 2 {files}")
    found, accuracy = written.table("reader_effects", "effect", "cut"), written.values("accuracy")
    assert accuracy["words recognised"] == accuracy["nonwords rejected"] == 1
    assert accuracy["its SD over one word's trials (ms)"] == 0
    for effect, cut in [
        ("repetition", "meaning and context"),
        ("priming", "meaning and context"),
        ("predictability", "context"),
    ]:
        assert found[effect, "nothing"]["ms"] > 5 + abs(found[effect, cut]["ms"])


def test_reader_generation(run, reading):
    written = run(
        "reader_generation",
        f"{reading} --neurons precise --prompts 3 --words 2 --timed 1",
        plots=False,
    )
    row, raw = written.table("reader_generation")[0], written.raw("reader_generation")
    assert row["steps"] == 6
    assert row["value"] == np.mean([gap == 0 for trial in raw for gap in trial["shortfalls"]])
    assert row["within 0.5 nats"] == 1
    assert row["times real time"] > 0
