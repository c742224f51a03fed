import subprocess
import sys

import nengo_spa as spa
import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.linalg import circulant
from scipy.spatial.distance import cdist

import nengo_lexicon as nl
from nengo_lexicon.algebra import cosine
from nengo_lexicon.analysis.evaluation import blank_sentences, score_completions


def assert_ranks(matches, lexicon, probe, table, without=()):
    cosines = 1 - cdist([probe], table, "cosine")[0]
    best = [i for i in np.argsort(-cosines) if lexicon.words[i] not in without][:5]
    assert [m.word for m in matches] == [lexicon.words[i] for i in best]
    assert [m.score for m in matches] == pytest.approx(cosines[best], abs=1e-5)


def test_queries_match_their_definitions(real_lexicon):
    lex, row = real_lexicon, real_lexicon.index
    assert_ranks(lex.neighbors("tax"), lex, lex.memory()[row("tax")], lex.memory(), ["tax"])
    for k in lex.settings.offsets:
        probe = np.linalg.solve(circulant(lex.position(k)), lex.memory("order")[row("tax")])
        assert_ranks(lex.decode("tax", k), lex, probe, lex.environment)
    cues = {-1: "the", 1: "of", 2: "the"}
    probe = sum(circulant(lex.position(k)) @ lex.environment[row(w)] for k, w in cues.items())
    assert_ranks(lex.resonate("the _ of the"), lex, probe, lex.memory("order"))


def test_queries_are_normalised_like_the_corpus(lexicon):
    assert lexicon.neighbors("Cat") == lexicon.neighbors(" cat,") == lexicon.neighbors("cat")
    assert lexicon.resonate("The Grey ___.") == lexicon.resonate(["the", "grey", "_"])
    assert lexicon.resonate(["the", None, "_"]) != lexicon.resonate("the _")
    assert len(lexicon.decode("cat", 1, top=10**6)) == len(lexicon)
    assert "the" not in dict(lexicon.neighbors("cat", "context", top=10**6))


@pytest.mark.parametrize(
    ("task", "query", "message"),
    [
        ("neighbors", ["sailrs"], "did you mean 'sailors'"),
        ("neighbors", ["the", "context"], "empty context memory"),
        ("neighbors", ["cat", "colour"], "space must be"),
        ("neighbors", ["cat", "order", 0], "top must be"),
        ("neighbors", ["cat", "order", 5, "cat"], "nothing is left"),
        ("decode", ["cat", 0], "not 0"),
        ("decode", ["cat", 7], "from -6 to 6"),
        ("resonate", ["the cat"], "one blank"),
        ("resonate", ["_ cat _"], "has 2"),
        ("resonate", ["_"], "no word"),
        ("complete", ["zebra _"], "not in the lexicon"),
    ],
)
def test_bad_queries(lexicon, task, query, message):
    with pytest.raises(nl.LexiconError, match=message):
        getattr(lexicon, task)(*query)


def test_queries_change_nothing(lexicon, saved, tmp_path):
    for space in "order", "combined", "meaning":
        lexicon.neighbors("cat", space)
        assert not lexicon.memory(space).flags.writeable
    lexicon.complete("grey _")
    lexicon.save(tmp_path / "after")
    assert (tmp_path / "after").read_bytes() == saved.read_bytes()


@pytest.fixture(scope="module")
def two_senses():
    rng = np.random.default_rng(0)
    topics = (
        ["court", "judge", "lawsuit", "plaintiff", "jury", "verdict"],
        ["shirt", "jacket", "trousers", "tie", "wool", "tailor"],
    )
    text = [
        [*rng.choice(topics[i % 3 == 0], 4, replace=False), *["suit"] * (i % 2)] for i in range(300)
    ]
    return nl.train(text, 512), text, topics


def test_negation(two_senses):
    lex, _, (law, clothes) = two_senses
    assert lex.neighbors("suit", "context")[0].word in law
    assert {m.word for m in lex.neighbors("suit", "context", negate="lawsuit")} < set(clothes)
    left = lex.vector("suit", negate=["judge", "jury"])
    assert cosine(left, np.array([lex.vector("judge"), lex.vector("jury")])) == pytest.approx(
        0, abs=1e-5
    )


def test_senses(two_senses):
    lex, text, topics = two_senses
    senses = nl.word_senses(lex, text, "Suit", space="context")
    assert [sense.occurrences for sense in senses] == [100, 50]
    for sense, topic in zip(senses, topics, strict=True):
        assert set(sense.words[:4]) < set(topic)
        assert set(" ".join(sense.examples).split()) <= {"suit", *topic}


def test_meaning_groups_topics_better_than_the_raw_sums(real_lexicon):
    topics = [
        "health insurance patients medicare",
        "schools teachers students college",
        "nuclear weapons missile iran",
    ]

    def separation(space):
        vectors = np.array(
            [real_lexicon.vector(w, space) for topic in topics for w in topic.split()]
        )
        same = np.kron(np.eye(3), np.ones((4, 4))) - np.eye(12)
        cosines = vectors @ vectors.T
        apart = cosines[(same == 0) & ~np.eye(12, dtype=bool)]
        return np.greater.outer(cosines[same == 1], apart).mean()

    assert separation("meaning") > max(0.95, separation("combined"))


def test_completion_beats_resonance_on_held_out_text(speeches):
    lex = nl.train(speeches[:-400], 512)
    stops = lex.settings.stop_words
    items = blank_sentences(lex, speeches[-400:], stops)
    best = score_completions(lambda phrase: lex.complete(phrase, 10, stops), items, stops)
    assert (
        best.top10
        > 1.4 * score_completions(lambda phrase: lex.resonate(phrase, 200), items, stops).top10
    )
    assert lex.complete("weapons of _ destruction")[0].word == "mass"


@pytest.mark.parametrize("binary", [False, True])
def test_gensim_reads_exports(real_lexicon, binary, tmp_path):
    count = nl.export_word2vec(real_lexicon, tmp_path / "v", "context", binary)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "v", binary=binary)
    assert len(theirs) == count < len(real_lexicon)
    assert np.array_equal(theirs["tax"], real_lexicon.memory("context")[real_lexicon.index("tax")])
    assert [w for w, _ in theirs.most_similar("tax", topn=5)] == [
        w for w, _ in real_lexicon.neighbors("tax", "context")
    ]


def test_export_refuses_a_space_by_name(tmp_path):
    with pytest.raises(nl.LexiconError, match="new york"):
        nl.export_word2vec(nl.train([["new york", "city"]] * 2, 16), tmp_path / "v")
    assert not list(tmp_path.iterdir())


def test_vocabulary():
    words = ["so-called", "so called", "1733", "none", "café", "cafe", "душа", "тело", "identity"]
    lex = nl.train([words] * 2, 32)
    vocabulary = lex.to_vocabulary(words)
    assert [vocabulary.word(key) for key in vocabulary] == words
    stock = spa.Vocabulary(32)
    for word in words:
        stock.add(
            vocabulary.key(word), lex.vector(word, "environment")
        )  # Refuses bad or repeated keys.
        assert np.allclose(vocabulary.parse(vocabulary.key(word)).v, stock[vocabulary.key(word)].v)
    vocabulary.add("EXTRA", lex.position(1))
    assert len(vocabulary.vectors) == len(words) + 1


def test_printing():
    lex = nl.train([["<b>", "x"]] * 2, 16)
    assert "&lt;b&gt;" in lex.neighbors("x")._repr_html_()
    assert str(lex.decode("x", -1, top=1)) == "<b>   1.000"
    assert "2 words" in repr(lex)
    assert "position" in lex._repr_html_()


def test_a_reference_query_loads_nothing_heavy(saved):
    code = (
        "import sys; from nengo_lexicon.cli import main; main(['complete', sys.argv[1], 'grey _']);"
        "assert not {'nengo', 'numba', 'matplotlib', 'scipy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, saved], check=False).returncode == 0
