import json
import os
import subprocess
import sys

import pytest

import nengo_lexicon as nl


def test_every_command(cli, root, lexicon, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, trees = root / "corpus" / "harbour.txt", root / "corpus" / "trees.txt"

    def result(*arguments):
        status, out, err = cli(*arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    status, _, notes = cli("train", text, "-o", "h", "--dimensions", 256, "--min-count", 1)
    assert (status, "only wraps" in notes) == (0, True)
    assert result("info", "h") == lexicon.describe()
    assert result("neighbors", "h", "Cat", "--not", "dog") == [
        m._asdict() for m in lexicon.neighbors("cat", negate="dog")
    ]
    assert result("decode", "h", "cat", -1)[0]["word"] == "grey"
    assert (
        result("decode", "h", "grey", "+1", "--spiking", "--simulator", "nengo")[0]["word"] == "cat"
    )
    (few,) = result("decode", "h", "grey", 1, "--neurons", "cortical")
    assert few["word"] == "cat"
    assert result("decode", "h", "grey", 1, "--lexical-access")[0]["word"] == "cat"
    assert result("resonate", "h", "make", "_", "while")[0]["word"] == "hay"
    assert result("complete", "h", "the north _", "--spiking")[0]["word"] == "wind"
    assert sum(s["occurrences"] for s in result("senses", "h", "sun", text)) == 5
    assert result("similarity", "h", "a(r cat)", "a(r cat)", "--fragments", 2)[
        "similarity"
    ] == pytest.approx(1)
    assert result("search", "h", trees, "bites(subj man, obj dog)")[0]["score"] == pytest.approx(1)
    assert result("search", "h", text, "lighthouse", "--method", "tfidf")[0]["sentence"].startswith(
        "The keeper climbs"
    )
    (tmp_path / "r.csv").write_text("cat,dog,3\nsun,net,1\nsea,boats,2\nsea,zebra,0")
    assert "coverage 3 of 4" in cli("evaluate", "h", "r.csv")[1]
    assert cli("export", "h", "-o", "v.txt")[0] == 0
    assert (tmp_path / "v.txt").read_text().startswith(f"{len(lexicon)} 256\nthe ")
    assert "same top word" in cli("compare", "h", "--queries", 3, "--corpus", text)[1]
    assert cli("update", "h", text)[0] == 0
    assert result("info", "h")["tokens"] == 2 * lexicon.contents.n_tokens
    assert cli("train", trees, "-o", "t", "--order-encoding", "relation")[0] == 0
    assert result("decode", "t", "signs", "obj")[0]["word"] == "treaty"


@pytest.mark.parametrize("dash", [["-"], []])
def test_standard_input(dash, tmp_path):
    command = [sys.executable, "-m", "nengo_lexicon", "train", *dash, "-o", tmp_path / "x"]
    subprocess.run(command, input="naïve café\nnaïve café\n".encode("utf-16"), check=True)
    assert nl.Lexicon.load(tmp_path / "x").words == ("café", "naïve")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("neighbors LEX sailrs", "did you mean"),
        ("decode LEX cat 0", "not 0"),
        ("decode LEX cat -7 --spiking", "from -6 to 6"),
        ("decode LEX cat left", "position"),
        ("resonate LEX grey cat", "one blank"),
        ("neighbors LEX cat --top many", "--top"),
        ("neighbors missing cat", "cannot read missing"),
        ("info text.txt", "not a lexicon"),
        ("info .", "cannot read"),
        ("train missing.txt -o x", "cannot read missing.txt"),
        ("train empty.txt -o x --layout lines", "empty"),
        ("train LEX -o x", "binary"),
        ("train text.txt -o x --dimensions 999999999", "dimensions"),
        ("train empty.txt -o nowhere/x", "cannot write"),
        ("train text.txt -o text.txt", "is an input too"),
        ("train text.txt -o x --scheduler nonsense://x", "Dask scheduler"),
        ("train text.txt -o x --epochs -1", "epochs"),
        ("surprisal LEX text.txt -o text.txt", "is an input too"),
        ("surprisal LEX empty.txt -o x --layout lines", "empty"),
        ("export LEX -o LEX", "is an input too"),
        ("demo --out text.txt/report", "cannot write"),
        ("compare LEX --queries 0", "queries"),
        ("similarity LEX a(r b", "expected"),
        ("gui missing --no-browser", "cannot read missing"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, message, cli, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.environ", dict(os.environ))
    (tmp_path / "text.txt").write_text("a b a b")
    (tmp_path / "empty.txt").touch()
    status, out, err = cli(*(saved if word == "LEX" else word for word in command.split()))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert (tmp_path / "text.txt").read_text() == "a b a b"


def test_a_missing_extra_says_how_to_install_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "nengo_gui", None)
    assert 'pip install ".[gui]"' in cli("gui")[2]
