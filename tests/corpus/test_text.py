import bz2
import gzip
import lzma
import textwrap
import unicodedata

import pytest

import nengo_lexicon as nl
from nengo_lexicon.corpus import sentences as sentences_module
from nengo_lexicon.corpus.sources import pieces_of, sentences_of
from nengo_lexicon.corpus.token_ids import END, TokenSpool

TEXT = (
    "Dr. Müller’s so-called café opened in 1733, and it served a naïve crowd of sailors "
    "from the U.S. coast. “Don’t go,” she said — the tide was turning and the price was "
    "3.50 a cup! Was it worth it? Nobody in the well-known harbour town could say so.\n"
)
SENTENCES = [
    "dr müller's so-called café opened in 1733 and it served a naïve crowd of sailors "
    "from the u s coast",
    "don't go she said the tide was turning and the price was 3.50 a cup",
    "was it worth it",
    "nobody in the well-known harbour town could say so",
]
FORMS = {
    "plain": TEXT.encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 without a bom": TEXT.encode("utf-16-le"),
    "windows-1252": TEXT.encode("cp1252"),
    "decomposed": unicodedata.normalize("NFD", TEXT).encode(),
    "upper case": TEXT.upper().encode(),
    "a sentence a line": TEXT.replace("t. “", "t.\n“").replace("! ", "!\n").encode(),
    **{f"wrapped at {n}": textwrap.fill(TEXT, n).encode() for n in (22, 30, 45, 72)},
    "crlf": textwrap.fill(TEXT, 60).replace("\n", "\r\n").encode(),
    "cr": textwrap.fill(TEXT, 60).replace("\n", "\r").encode(),
}


def read(tmp_path, data, name="my text.txt", **options):
    (tmp_path / name).write_bytes(data)
    return [" ".join(s) for s in nl.read_corpus(tmp_path / name, **options)]


@pytest.mark.parametrize("form", FORMS)
def test_the_same_text_however_saved(form, tmp_path, caplog):
    assert read(tmp_path, FORMS[form]) == SENTENCES
    assert ("read as" in caplog.text) == form.startswith(("utf-16", "windows"))


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed(suffix, module, tmp_path):
    packed = module.compress(TEXT.encode())
    assert read(tmp_path, packed, f"a.txt.{suffix}") == SENTENCES
    with pytest.raises(nl.LexiconError, match="truncated"):
        read(tmp_path, packed[:-20], f"b.txt.{suffix}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("one—two--three – four…five", "one two three four five"),
        ("a\u00a0b\u2009c\u3000d\u200be", "a b c d e"),
        ("hy\u00adphen wo\u2060rd non\u2011stop", "hyphen word non-stop"),
        (
            "_very_ **bold** un*believ*able _un_important _Alice_’s",
            "very bold unbelievable unimportant alice's",
        ),
        ("'quoted' dogs' snake_case_name", "quoted dogs snake case name"),
        ("Мёртвые ДУШИ, Straße; Καλημέρα", "мёртвые души strasse καλημέρα"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
    ],
)
def test_words_stay_whole_and_apart(text, words):
    assert nl.tokenize(text) == words.split()


def test_line_ends(tmp_path):
    lines = ["the dog bit the man", "the man bit the dog", "the cat ran up a tree"]
    data = "\n".join(lines).encode()
    assert read(tmp_path, data) == lines
    assert read(tmp_path, data, layout="prose") == [" ".join(lines)]
    assert len(read(tmp_path, FORMS["wrapped at 30"], layout="lines")) > len(SENTENCES)


def test_encoding_option(tmp_path):
    assert read(tmp_path, "zażółć gęślą".encode("cp1250"), encoding="cp1250") == ["zażółć gęślą"]
    with pytest.raises(nl.LexiconError, match="--encoding"):
        read(tmp_path, FORMS["windows-1252"], encoding="utf-8")
    with pytest.raises(nl.LexiconError, match="unknown encoding"):
        read(tmp_path, b"a b", encoding="klingon")


@pytest.mark.parametrize("block", [17, 64, 101])
def test_block_edges_change_nothing(block, tmp_path, monkeypatch):
    monkeypatch.setattr(sentences_module, "_BLOCK", block)
    monkeypatch.setattr(sentences_module, "_SAMPLE", block)
    data = (textwrap.fill(TEXT, 22) + "\n\nA title\n\n").encode() * 5
    assert read(tmp_path, data, layout="prose") == [*SENTENCES, "a title"] * 5


def test_a_folder_as_people_have_it(tmp_path):
    (tmp_path / "sub folder").mkdir()
    (tmp_path / "sub folder" / "b.txt").write_text("second text")
    (tmp_path / "a.txt").write_text("first text")
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").write_bytes(b"\0\0\0\1Bud1" + bytes(100))
    (tmp_path / "logo.svg").write_text("<svg>not words</svg>")
    (tmp_path / "Thumbs.db").write_bytes(bytes(range(256)) * 9)
    corpus = nl.read_corpus(tmp_path)
    assert list(corpus) == list(corpus) == [["first", "text"], ["second", "text"]]
    with pytest.raises(nl.LexiconError, match="binary"):
        list(nl.read_corpus(tmp_path / "Thumbs.db"))


def test_one_endless_line(tmp_path, caplog):
    words = [f"w{i % 977}" for i in range(1_000_000)]
    (tmp_path / "line.txt").write_text(" ".join(words))
    found = list(nl.read_corpus(tmp_path / "line.txt"))
    assert [word for sentence in found for word in sentence] == words
    assert {len(sentence) for sentence in found} == {1000}
    assert "sentences of 1000 words (999 cuts)" in caplog.text


def test_text_without_spaces():
    with pytest.raises(nl.LexiconError, match="token lists"):
        list(sentences_of("今天天气很好，我们去公园散步吧。"))
    assert list(sentences_of("今天 天气 很 好")) == [["今天", "天气", "很", "好"]]


def test_compiled_numbering_matches_plain_splitting(speeches):
    text = "\n".join(" ".join(sentence) for sentence in speeches)
    with TokenSpool(pieces_of(text)) as spool:
        names = dict(enumerate(spool.words)) | {END: "|"}
        found = [names[i] for batch in spool.batches(spool.words) for i in batch.tokens.tolist()]
    assert found == [word for sentence in sentences_of(text) for word in [*sentence, "|"]]
    assert spool.n_batches > 0
    assert spool.counts[spool.words.index("the")] == found.count("the") > 1000


def test_sentences_as_typed(tmp_path):
    (tmp_path / "a.txt").write_bytes(FORMS["wrapped at 30"])
    typed = nl.read_corpus(tmp_path / "a.txt").as_typed()
    assert typed[2] == "Was it worth it?"
    assert [" ".join(nl.tokenize(sentence)) for sentence in typed] == SENTENCES
