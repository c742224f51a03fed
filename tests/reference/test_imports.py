import bz2
import gzip
import json
import lzma
import pickle
import warnings

import numpy as np
import pytest
from gensim.models import KeyedVectors

import nengo_lexicon as nl
from nengo_lexicon.algebra import cosine
from nengo_lexicon.lexicon import vector_files

WORDS = ["the", "Paris", "café", "1990", "#", "nan", "Apple", "apple", "PARIS", "a\xa0b"]
#: Eighths are exact in text. A binary file of them holds spaces and line ends among its floats.
TABLE = np.random.default_rng(0).integers(-40, 40, (len(WORDS), 5)).astype("<f4") / 8
TABLE[0, 0] = np.frombuffer(b"\n \n?", "<f4")[0]


def text(words=WORDS, header=True, gap=" ", end="\n", table=TABLE):
    rows = [gap.join([w, *map(repr, v.tolist())]) for w, v in zip(words, table, strict=True)]
    return end.join([f"{len(words)} 5"] * header + rows) + end


def binary(words=WORDS, end=b"\n", encoding="utf-8", table=TABLE):
    names = [w if isinstance(w, bytes) else w.encode(encoding) for w in words]
    rows = [b"%s %s%s" % (w, v.tobytes(), end) for w, v in zip(names, table, strict=True)]
    return b"%d 5\n" % len(words) + b"".join(rows)


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(vector_files, "_BATCH", 4)

    def read(contents, **options):
        path = tmp_path / "VECTORS.Dat"
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return nl.import_word2vec(path, **options)

    return read


@pytest.fixture(scope="module")
def own(real_lexicon):
    """Real vectors of a width that 16 does not divide, with much in common, as most have."""
    return nl.Lexicon.from_vectors(
        real_lexicon.words, real_lexicon.memory("meaning")[:, :75] + 0.04
    )


FILES = {
    "word2vec": text(),
    "GloVe": text(header=False),
    "fastText": text(end=" \n"),
    "tabs": text(header=False, gap="\t"),
    "Windows": "\ufeff" + text(end="\r\n"),
    "UTF-16": text().encode("utf-16"),
    "empty lines": "\n" + text(end="\n\n").rstrip(),
    "numbered columns": "word 0 1 2 3 4\n" + text(header=False),
    "binary": binary(),
    "binary with no line ends": binary(end=b""),
    "gzip": gzip.compress(binary()),
    "bzip2": bz2.compress(text().encode()),
    "xz": lzma.compress(text(header=False).encode()),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same(kind, read):
    for most in None, 3, 100:
        lex = read(FILES[kind], max_words=most)
        assert list(lex.words) == WORDS[:most]
        assert np.array_equal(lex.memory(), TABLE[:most])


@pytest.mark.parametrize("is_binary", [True, False])
def test_against_gensim(is_binary, tmp_path, rng):
    theirs = KeyedVectors(300)
    theirs.add_vectors([f"w{i}" for i in range(4000)], rng.normal(size=(4000, 300)))
    theirs.save_word2vec_format(tmp_path / "v", binary=is_binary)
    for lex in nl.import_word2vec(tmp_path / "v"), nl.Lexicon.from_vectors(theirs):
        assert list(lex.words) == theirs.index_to_key
        assert np.array_equal(lex.memory(), theirs.vectors)
        assert dict(lex.neighbors("w7")) == pytest.approx(dict(theirs.most_similar("w7", topn=5)))
    assert theirs.vectors.flags.writeable


def test_words_with_spaces(read, tmp_path):
    words = ["route 66", ". . .", *WORDS[2:-1], "at name@example.com"]
    lex = read(text(words, header=False))
    assert list(lex.words) == words
    assert np.array_equal(lex.memory(), TABLE)
    nl.export_word2vec(lex, tmp_path / "out.txt")
    assert nl.import_word2vec(tmp_path / "out.txt").words[:2] == ("route_66", "._._.")


def test_bytes_that_are_not_utf8(read, caplog):
    cut = read(binary([*WORDS[:-1], "naïveté".encode()[:-1]]))
    assert cut.words == (*WORDS[:-1], "naïvet\ufffd")
    assert "not valid utf-8" in caplog.text
    western = ["café", "naïve", "déjà", "été", "façade", "über", "señor", "à", "père", "rôle"]
    assert list(read(binary(western, encoding="latin-1")).words) == western
    assert list(read(binary(encoding="latin-1"), encoding="latin-1").words) == WORDS
    with pytest.raises(nl.LexiconError, match="--encoding"):
        read(binary(encoding="latin-1"), encoding="utf-8")


def test_case_and_repeats(read, caplog):
    lex = read(text([*WORDS[:-1], "the"]))
    assert len(lex) == 9
    assert np.array_equal(lex.memory()[0], TABLE[0])
    assert "repeated" in caplog.text
    asked = ["Apple", "apple", "APPLE", "paris", "PARIS", "The"]
    assert [lex.words[lex.index(w)] for w in asked] == [
        *asked[:2],
        "apple",
        "Paris",
        "PARIS",
        "the",
    ]


SPOILED = TABLE + np.float32([0, 0, np.nan, *[0] * 7])[:, None]
BAD = {
    "holds no word vectors": [
        "",
        "0 5\n",
        "some prose here\n",
        text(header=False, gap=","),
        "0.1 0.2 0.3\n",
    ],
    "truncated": [binary()[:-9], text().rsplit("\n", 2)[0], gzip.compress(binary())[:-20]],
    "line 10: expected a word and 5": [
        text(header=False).rsplit(" ", 1)[0],
        text(header=False)[:-1] + " 0.5",
    ],
    "line 1: expected": ["My vectors\n" + text()],
    "goes on past": [text() + "x 1 2 3 4 5", binary() + binary()[5:]],
    "'café' holds NaN": [text(table=SPOILED), binary(table=SPOILED)],
    "32-bit|truncated|goes on": [binary(table=TABLE.astype("<f8"))],
    "fastText model": [b"\xba\x16\x4f\x2f\x0c\0\0\0"],
    "from_vectors": [pickle.dumps(TABLE)],
    "--max-words": ["900000000000 300\nword 1 2"],
}


@pytest.mark.parametrize("message", BAD)
def test_bad_files_are_refused(message, read):
    for contents in BAD[message]:
        with pytest.raises(nl.LexiconError, match=message), warnings.catch_warnings(action="error"):
            read(contents)


def test_from_vectors():
    lex = nl.Lexicon.from_vectors({"a": [1, 0], "b": [1, 1], "c": [0, 0]})
    assert lex.neighbors("a") == [("b", pytest.approx(0.5**0.5))]
    wrong = [(WORDS,), ("ab", TABLE[:2]), (WORDS, TABLE.T), ([1, 2], TABLE[:2]), ([], [])]
    for arguments in *wrong, (["a", "b"], [[1], [1, 2]]), (["a"], [["1", "2"]]), (["a"], [[1]]):
        with pytest.raises(nl.LexiconError):
            nl.Lexicon.from_vectors(*arguments)


def test_what_needs_text_is_refused(own, harbour):
    with nl.SpikingLexicon(own) as brain:
        for source in own, brain:
            for space in "order", "combined":
                for task, query in ("decode", ("tax", 1)), ("resonate", ("the _",)):
                    with pytest.raises(nl.LexiconError, match="imported"):
                        getattr(source, task)(*query, space=space)
            with pytest.raises(nl.LexiconError, match="imported"):
                source.complete("the _")
    for refused in lambda: own.surprisal("the tax"), lambda: nl.update(own, harbour):
        with pytest.raises(nl.LexiconError, match="imported"):
            refused()


def test_sentences(own):
    first, reversal = "protect(subj army, obj city)", "protect(subj city, obj army)"
    other = "approved(subj committee, obj budget)"
    assert nl.sentence_similarity(own, first, other) < 0.1
    assert nl.sentence_similarity(own, first, other, "kernel") > 0.3
    assert nl.sentence_similarity(own, first, reversal) < 0.6
    assert own.shares[0] == pytest.approx(10 * own.shares[9])
    assert own.shares.sum() == pytest.approx(1)
    with nl.SpikingSentences(own, [other, reversal, first], 128) as brain:
        assert brain.most_similar(first)[0].word == str(nl.Tree.parse(first))


def test_the_commands(own, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nl.export_word2vec(own, "v.bin.gz")
    assert cli("import", "v.bin.gz", "-o", "v.bin.gz")[0] == 2
    assert cli("import", "v.bin.gz", "-o", "own", "--max-words", 400)[0] == 0
    assert np.array_equal(nl.Lexicon.load("own").memory(), own.memory()[:400])
    assert (tmp_path / "own").stat().st_size < 1.2 * own.memory()[:400].nbytes

    def result(*arguments):
        return json.loads(cli(*arguments, "--json")[1])

    assert result("info", "own") == {"words": 400, "dimensions": 75, "source": "imported vectors"}
    pairs = [("tax", word) for word in own.words[100:110]]
    rows = [f"{a}\t{b}\t{cosine(own.vector(a), own.vector(b))}\n" for a, b in pairs]
    (tmp_path / "ratings.tsv").write_text("".join(rows))
    assert result("evaluate", "own", "ratings.tsv")[0]["value"] == pytest.approx(1)
    (tmp_path / "text.txt").write_text("a tax on work\nthe tax cuts help\ntax laws of congress\n")
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        assert len(result("senses", "own", "tax", "text.txt")) == 2
    assert cli("compare", "own", "--queries", 5, "--out", "report")[0] == 0
    report = json.loads((tmp_path / "report" / "report.json").read_text())
    assert report["agreement"]["neighbours"]["near_best"]["value"] == 1
    assert "imported vectors" in (tmp_path / "report" / "report.html").read_text()
