import gzip
import subprocess
import sys

import numpy as np
import pytest
from gensim.models import KeyedVectors
from matplotlib.figure import Figure

import nengo_lexicon as nl
from nengo_lexicon.analysis.report import save_figure
from nengo_lexicon.analysis.tables import write_csv, write_json
from nengo_lexicon.outputs import locked


@pytest.fixture
def folder(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "books").mkdir()
    for name in "one.txt", "two.txt", "books/b.md", "books/report.html", "demo.lexicon":
        (tmp_path / name).write_text("the cat and the cat")
    (tmp_path / "matrix.txt").write_text("2 2\n1 0\n0 1\n")
    (tmp_path / "link").symlink_to("one.txt")
    for name in "x.lexicon", "y.lexicon", "kept.lexicon":
        (tmp_path / name).write_bytes(saved.read_bytes())
    (tmp_path / "kept.lexicon").chmod(0o444)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "train -o one.txt two.txt",
        "train two.txt -o link",
        "train books -o books/b.md",
        "train two.txt -o kept.lexicon",
        "update x.lexicon two.txt -o one.txt",
        "export x.lexicon -o y.lexicon",
        "export x.lexicon -o matrix.txt",
        "compare x.lexicon --queries 1 --out books",
        "demo --out .",
    ],
)
def test_another_kind_of_file_needs_force(command, cli, folder):
    before = contents(folder)
    status, _, error = cli(*command.split())
    assert (status, error.count("\n"), "--force" in error) == (2, 1, True)
    assert contents(folder) == before
    if not command.startswith("demo"):
        assert cli(*command.split(), "--force")[0] == 0
        assert not before.items() <= contents(folder).items()
        assert cli(*command.split())[0] == (2 if "kept" in command else 0)


def test_the_same_in_python(lexicon, folder):
    before = contents(folder)
    for write in (
        lexicon.save,
        lambda path: nl.export_word2vec(lexicon, path),
        lambda path: write_csv(path, [{"a": 1}]),
        lambda path: write_json(path, [{"a": 1}]),
        lambda path: save_figure(Figure(), path),
    ):
        with pytest.raises(nl.LexiconError, match="exists and is not"):
            write(folder / "link")
        (folder / "new").touch()
        write(folder / "new")
        write(folder / "new")
        (folder / "new").unlink()
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz", "v.txt.gz", "v.vec.bz2"])
def test_exports_by_suffix(name, cli, lexicon, folder):
    for _ in range(2):
        assert cli("export", "x.lexicon", "-o", name)[0] == 0
    theirs = KeyedVectors.load_word2vec_format(name, binary=".bin" in name)
    assert np.array_equal(theirs["cat"], lexicon.memory()[lexicon.index("cat")])
    assert cli("train", name, "-o", "z")[0] == 2
    if name.endswith("gz"):
        assert gzip.decompress((folder / name).read_bytes()).split()[1] == b"256"


def test_two_updates_at_once_keep_both(lexicon, folder):
    command = [sys.executable, "-m", "nengo_lexicon", "update", "x.lexicon"]
    with locked("x.lexicon"):
        runs = [
            subprocess.Popen([*command, name], stderr=subprocess.PIPE, text=True)
            for name in ("one.txt", "two.txt")
        ]
        assert all("waiting" in run.stderr.readline() for run in runs)
    assert all(run.communicate() and run.returncode == 0 for run in runs)
    assert nl.Lexicon.load("x.lexicon").contents.n_tokens == lexicon.contents.n_tokens + 10
    assert not list(folder.glob(".*"))


def test_a_stale_update_is_refused(folder):
    mine, theirs = nl.Lexicon.load("x.lexicon"), nl.Lexicon.load("x.lexicon")
    for text in "the cat", "the dog":
        nl.update(theirs, [text]).save("x.lexicon")
    with pytest.raises(nl.LexiconError, match="changed by someone else"):
        nl.update(mine, ["the sea"]).save("x.lexicon")
    mine.save("x.lexicon", force=True)
