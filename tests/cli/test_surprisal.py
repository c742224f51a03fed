import csv
from pathlib import Path

import pytest

import nengo_lexicon as nl


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.txt").write_text("The grey cat. Make zzz while the sun shines!\n")


def test_a_row_for_each_word(cli, root):
    harbour = root / "corpus" / "harbour.txt"
    options = ["--dimensions", "64", "--min-count", "1", "--epochs", "5", "--no-store-meaning"]
    assert "with a predictor" in cli("train", harbour, "-o", "h", *options)[1]
    status, out, _ = cli("surprisal", "h", "text.txt", "-o", "bits.csv")
    assert (status, out) == (0, "bits.csv: 9 words, of which the lexicon lacks 1\n")
    head, *rows = csv.reader(Path("bits.csv").read_text("utf-8-sig").splitlines())
    assert head == ["sentence", "position", "word", "surprisal"]
    assert rows[4] == ["2", "2", "zzz", ""]
    lex = nl.Lexicon.load("h")
    expected = [*lex.surprisal("the grey cat"), *lex.surprisal("make zzz while the sun shines")]
    assert [float(row[3] or "nan") for row in rows] == pytest.approx(
        expected, abs=1e-4, nan_ok=True
    )
    assert (lex.settings.epochs, lex.contents.meaning) == (5, None)
    assert "train again" in cli("update", "h", "text.txt")[2]


def test_it_replaces_only_its_own_table(cli, saved):
    command = "surprisal", saved, "text.txt", "-o", "bits.csv"
    assert [cli(*command)[0], cli(*command)[0]] == [0, 0]
    stimuli = "\ufeffsentence,condition\r\nthe grey cat,a\r\n".encode()
    Path("bits.csv").write_bytes(stimuli)
    assert (cli(*command)[0], Path("bits.csv").read_bytes()) == (2, stimuli)
    assert cli(*command, "--force")[0] == 0
    assert "condition" not in Path("bits.csv").read_text("utf-8")
