import gzip
import io
import json
import lzma
import subprocess
import sys

import numpy as np
import pandas as pd
import pyarrow
import pytest
from xopen import xopen

import nengo_lexicon as nl
from nengo_lexicon.corpus.sources import sentences_of

TEXTS = ["The café doesn’t open at dawn.", 'Gulls cry, "fish" and dive.\nNobody feeds them.']
SENTENCES = ["the café doesn't open at dawn", "gulls cry fish and dive", "nobody feeds them"]
RECORDS = [{"id": i, "text": text, "tag": "x"} for i, text in enumerate([TEXTS[0], None, TEXTS[1]])]
FRAME = pd.DataFrame(RECORDS)
JSON_LINES = "".join(json.dumps(record) + "\n\n" for record in RECORDS)


def conllu(*words):
    return "".join(f"{n}\t{w}\t_\t_\t_\t_\t{h}\tdep\t_\t_\n" for n, w, h in words) + "\n"


CONLLU = (
    conllu(
        *[(1, "The", 2), (2, "café", 5), ("3-4", "doesn't", "_"), (3, "does", 5), (4, "n't", 5)],
        *[(5, "open", 0), ("5.1", "elided", "_"), (6, "at", 7), (7, "dawn", 5)],
    )
    + "# text = Gulls cry! Fish and dive.\n"
    + conllu((1, "Gulls", 2), (2, "cry", 0))
    + conllu((1, "Nobody", 2), (2, "feeds", 0), (3, "them", 2))
)
FILES = {
    "a.jsonl": JSON_LINES,
    "a.ndjson": JSON_LINES.replace('"text"', '"Text"'),
    "lines.json": JSON_LINES,
    "array.json": json.dumps(RECORDS, indent=2),
    "strings.json": json.dumps(TEXTS),
    "a.csv": FRAME.to_csv(),
    "titled.csv": "My texts, 2024;;\n;;\n" + FRAME.to_csv(sep=";", index=False, na_rep="NA"),
    "titled text.csv": "Text\n\n" + FRAME.to_csv(),
    "one column.csv": FRAME[["text"]].to_csv(index=False),
    "quoted.tsv": FRAME.to_csv(sep="\t"),
    "stray.tsv": 'id\ttext\n1\t"The café doesn\'t open at dawn\n2\tGulls cry fish and dive"\n'
    '3\t"Nobody" feeds them\n',
    "a.htm": "<title>No</title><style>p {x: y}</style><h1>The caf&eacute; doesn&#8217;t\nopen "
    "at <b>d</b>awn</h1><script>var a</script><!-- no --><ul><li>Gulls cry fish and dive<sup "
    'class="reference">[a]</sup><li><a href="x">Nobody</a> feeds them</ul><p hidden>No</p>',
    "a.xhtml": '<?xml version="1.0"?><html><head><script src="a"/></head><body><table><tr><td>'
    "The café doesn't open at dawn</td><td>Gulls cry fish and dive<br/>Nobody feeds them</td>"
    "</tr></table></body></html>",
    "a.markdown": "---\ntitle: No\n---\n# The café doesn't open at *dawn*\n```py\nx = 1\n```\n"
    "Gulls [cry][r] `fish`\nand dive[^1] ![no](a.png) <https://example.org/a> $x_i$\n\n"
    "[^1]: Nobody feeds them\n\n[r]: https://example.org\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>The café doesn't</i>\nopen...\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n...at dawn. [bell rings]\n\n3\n00:00:05,000 --> "
    "00:00:06,000\n- ANN: Gulls cry fish and dive.\n- Nobody feeds them.\n",
    "a.vtt": "WEBVTT\n\nNOTE no\n\nfirst\n00:01.000 --> 00:02.000 align:start\n<v Ann>The café "
    "doesn't&nbsp;open\n\nNOTE nor this\n\nsecond\n00:03.000 --> 00:04.000\nat dawn. Gulls cry "
    "fish and dive. Nobody feeds them.\n",
    "rolling.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n \nthe<00:01.100><c> café doesn't open at "
    "dawn</c>\n\n00:02.000 --> 00:03.000\nthe café doesn't open at dawn\ngulls<00:02.100><c> cry "
    "fish and dive</c>\n\n00:03.000 --> 00:04.000\ngulls cry fish and dive\nnobody feeds them\n",
    "a.ass": "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\nFormat: Layer, Start, "
    "End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
    "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{\\i1}The café\\Ndoesn't open\n"
    "Comment: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,No\n"
    "Dialogue: 0,0:00:03.00,0:00:04.00,Default,,0,0,0,,at dawn. Gulls cry, fish and dive.\n"
    "Dialogue: 0,0:00:05.00,0:00:06.00,Default,,0,0,0,,Nobody feeds them.\n",
    "a.cha": "@UTF8\n@Begin\n@Participants:\tCHI Target_Child, MOT Mother\n"
    "*MOT:\t&-uh <the café> [/] the café doesn't\n\topen at da:wn . \x15100_200\x15\n"
    "%mor:\tdet|the n|café\n*CHI:\txxx .\n*CHI:\tgullies [: gulls] cry (.) fish an(d) dive +...\n"
    "@Comment:\tno\n*MOT:\tnobody &=laughs feeds them@c [=! sings] !\n@End\n",
    "a.conllu": CONLLU,
}
FOREIGN = {
    "JSON": [JSON_LINES, json.dumps(RECORDS, indent=1), json.dumps(TEXTS), str(RECORDS)],
    "CoNLL-U": [CONLLU],
    "XML or HTML": ['<doc id="1">\nSome text.\n</doc>', "<p>One.</p>\n<p>Two.</p>\n<p>Six.</p>"],
    "RTF": ["{\\rtf1\\ansi Some text.}"],
    "LaTeX": ["% notes\n\\documentclass{article}\nSome text."],
    "Penn": ["( (S\n  (NP (DT The) (NN dog))\n  (VP (VBD bit) (NP (PRP him))) (. .)))"],
    "tagged": ["The/at dog/nn bit/vbd ./.", "The_DT dog_NN bit_VBD ._.", "a|DET dog|NOUN is|AUX"],
    "vectors": ["2 2\ncat 0.1 -2e-05\ndog 1 0.5\n", "cat 0.1 0.2 -0.3 0.4 0.5 0.6\n" * 3],
    "subtitles": [FILES["a.srt"], FILES["a.vtt"], FILES["a.ass"]],
    "CHAT": [FILES["a.cha"]],
    "table": [FILES["a.csv"], FILES["stray.tsv"], "The\tDT\tthe\ndog\tNN\tdog\nbit\tVBD\tbite\n"],
    "trees": ["bites(subj dog, obj man)\nsleeps(subj cat)\n"],
    "wiki": ["{{Infobox}} A [[dog]] is an [[animal|beast]]."],
    "PDF": ["%PDF-1.4\n1 0 obj\n"],
    "zip": ["PK\x03\x04\x14\0word/document.xml"],
}


def read(*paths, **options):
    return [" ".join(sentence) for sentence in nl.read_corpus(*paths, **options)]


@pytest.mark.parametrize("name", FILES)
def test_each_type_gives_its_text(name, tmp_path):
    (tmp_path / name).write_text(FILES[name], "utf-8")
    assert read(tmp_path / name) == SENTENCES
    windows = FILES[name].replace("\n", "\r\n").encode("utf-16")
    (tmp_path / f"{name}.gz".upper()).write_bytes(gzip.compress(windows))
    assert read(tmp_path) == SENTENCES * 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", '<p>It grew<sup><a href="#n">3</a></sup>.<sup>12</sup> It fell.</p>'),
        ("a.md", 'It **grew**{: data-type="term"}\n\nIt fell.\n{: #note}'),
        ("a.qmd", "# It grew {#sec-a}\n\n::: {.note}\nIt fell [see @lee; @wu].\n:::\n{{< x >}}"),
    ],
)
def test_footnotes_and_attributes_are_not_words(name, text, tmp_path):
    (tmp_path / name).write_text(text)
    assert read(tmp_path / name) == ["it grew", "it fell"]


def test_parquet(tmp_path):
    FRAME.rename(columns={"text": "body"}).to_parquet(path := tmp_path / "a.parquet")
    (tmp_path / "B.PARQUET.XZ").write_bytes(lzma.compress(path.read_bytes()))
    assert read(tmp_path, field="body") == SENTENCES * 2
    with pytest.raises(nl.LexiconError, match=r"--field \('id', 'body', 'tag'\)"):
        read(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(nl.LexiconError, match="damaged"):
        read(path)


def test_a_long_cell_and_a_declared_encoding(tmp_path):
    (tmp_path / "a.csv").write_text('text\n"' + "One, two. " * 40_000 + '"')
    assert read(tmp_path / "a.csv") == ["one two"] * 40_000
    (tmp_path / "a.html").write_bytes('<meta charset="iso-8859-2"><p>Śpię'.encode("iso-8859-2"))
    assert read(tmp_path / "a.html") == ["śpię"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '{"body": "a"}', r"no field 'text'.*--field \('body'\)"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "line 2"),
        ("a.jsonl", '{"text": ["a", "b"]}', "line 1: expected text but found a list"),
        ("a.csv", "id,body\n1,a b", r"--field \('id', 'body'\)"),
        ("a.csv", "id,text\n1,a b\n2,a, b", "line 3: 3 cells under 2 headings"),
        ("a.csv", 'id,text\n1,"a b\n2,c\n', "line 2"),
        ("a.srt", "Only words.", "subtitles"),
        ("a.vtt", "Only words.", "subtitles"),
        ("a.cha", "Only words.", "CHAT"),
        ("a.conllu", "1\tdog\n", "line 1: expected 10 fields"),
        ("a.sbv", "0:00:01.000,0:00:02.000\nGo home", "convert them to .srt"),
        ("a.cha", "@Begin\n*MOT:\tgo .\nCHI:\tno .\n@End", "line 3"),
        ("a.DOCX", "a", "formatted document"),
        ("a.tex.gz", "a", "LaTeX"),
    ],
)
def test_faults_are_named(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(nl.LexiconError, match=message):
        read(tmp_path / name)


@pytest.mark.parametrize(("kind", "text"), [(k, t) for k, texts in FOREIGN.items() for t in texts])
def test_markup_under_a_plain_name(kind, text, tmp_path, caplog):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    (tmp_path / "b.txt").write_text("Plain words.")
    with pytest.raises(nl.LexiconError, match=kind):
        read(tmp_path / "a.txt")
    assert read(tmp_path) == ["plain words"]
    assert kind in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "[Illustration]\n\nThe town slept.",
        '["Hello," he said.] And so it began.',
        "Student(s) must come.\nIron(III) is yellow.\nSo is sulphur(ish), I think.",
        "Use and/or, his/her or km/h where you must, since they are all words of a kind.",
        "A page starts with <html> and ends with </html>, as every author of one soon learns.",
        "ANN:\tGood day.\nBOB:\tIs it?\nANN:\tIt is.",
        "\tIndented once.\n\tAnd twice.\n\tAnd again.",
        "the <unk> rose N points in new_york\nthe <unk> fell in los_angeles\nthe <unk> slept",
        "3 1 4 1 5 9 2\n2 7 1 8 2 8 1",
        "1.  It  was  the  year  in  which  the  harbour  froze.",
        "1984\n\nIt was a year.",
        "Well,then\nwe left\nand slept",
    ],
)
def test_prose_is_not_markup(text, tmp_path):
    (tmp_path / "a.txt").write_text(text)
    assert read(tmp_path / "a.txt") == read(tmp_path / "a.txt", format="text") != []


def test_no_speech_is_taken_for_markup():
    speeches = nl.default_corpus()._sources
    corpus = nl.read_corpus(*(source.path for source in speeches))
    assert len(list(corpus.blocks())) >= len(corpus.layouts) == len(speeches)


@pytest.mark.parametrize("suffix", ["gz", "zst", "bz2", "xz"])
def test_damaged_compression(suffix, harbour, tmp_path):
    with xopen(path := tmp_path / f"a.txt.{suffix}", "wt", threads=0) as file:
        file.write("\n".join(map(" ".join, harbour)))
    assert list(nl.read_corpus(path)) == harbour
    whole = path.read_bytes()
    for data in whole[:-30], whole[:12] + b"\xff" * 40 + whole[52:], b"not compressed":
        path.write_bytes(data)
        with pytest.raises(nl.LexiconError, match="damaged"):
            read(path)


def test_commands_share_the_readers(cli, saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.csv").write_text('id,body\n7,"The cat naps. A cat, a dog."\n8,The sea.')
    body = "in", "--field", "body"
    assert "read as: 'the cat naps'" in cli("train", *body, "-o", "x")[2]
    assert cli("update", "x", *body)[0] == 0
    assert nl.Lexicon.load("x").contents.n_tokens == 18
    assert "a cat a dog" in cli("senses", saved, "cat", *body, "--senses", 1)[1]
    assert "1.000  The sea.\n" in cli("search", saved, *body, "the sea", "--method", "tfidf")[1]
    assert cli("compare", saved, "--queries", 1, "--corpus", *body)[0] == 0
    (tmp_path / "in" / "T.CONLLU").write_text(CONLLU, "utf-8")
    assert cli("train", "in", "-o", "x", "--order-encoding", "relation", "--min-count", 1)[0] == 0
    assert nl.Lexicon.load("x").decode("cry", "dep")[0].word == "gulls"


def test_piped_records(tmp_path):
    command = [sys.executable, "-m", "nengo_lexicon", "train", "-o", tmp_path / "x"]
    piped = {"input": JSON_LINES * 2, "text": True, "capture_output": True}
    assert "--format jsonl" in subprocess.run(command, check=False, **piped).stderr
    subprocess.run([*command, "--format", "jsonl"], check=True, **piped)
    assert set(nl.Lexicon.load(tmp_path / "x")) == set(" ".join(SENTENCES).split())


@pytest.mark.parametrize(
    "corpus",
    [
        RECORDS,
        FRAME,
        FRAME["text"],
        FRAME["text"].astype("string"),
        FRAME.to_dict("list"),
        np.array(TEXTS),
        pyarrow.Table.from_pylist(RECORDS),
        [FRAME[:1], FRAME[1:]],
        pd.Series([sentence.split() for sentence in SENTENCES]),
    ],
    ids=lambda corpus: type(corpus).__name__,
)
def test_python_objects(corpus):
    assert [" ".join(sentence) for sentence in sentences_of(corpus)] == SENTENCES


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (["the", "cat", "sat", ".", "the", "new york", "cat"], "flat list"),
        (iter(["the", "cat"] * 5000), "flat list"),
        ({"one": TEXTS[0], "two": TEXTS[1]}, "needs a field 'text'"),
        ([{"body": TEXTS[0]}], "has 'body'"),
        (FRAME[["id", "tag"]], "has 'id', 'tag'"),
        ([(text, "positive") for text in TEXTS], "whole sentences"),
        ([TEXTS], "whole sentences"),
        (JSON_LINES, "JSON"),
        (JSON_LINES.splitlines(), "JSON"),
        (io.StringIO(CONLLU), "CoNLL-U"),
        ("missing.JSONL", "cannot read"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_wrong_object_is_refused(corpus, message):
    with pytest.raises(nl.LexiconError, match=message):
        nl.train(corpus, 16)


def test_trees_from_an_open_file(tmp_path):
    (path := tmp_path / "a.conllu").write_text(CONLLU, "utf-8")
    with path.open(encoding="utf-8") as text, path.open("rb") as raw:
        files = text, raw, io.StringIO(CONLLU), io.BytesIO(CONLLU.encode())
        assert [nl.read_trees(file) for file in files] == [nl.read_trees(path)] * 4
        assert not raw.closed
