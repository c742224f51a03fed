"""The plain equation against the trainer, and encodings written outside the package."""

import numpy as np
import pytest

import nengo_lexicon as nl
from nengo_lexicon.corpus import token_ids
from nengo_lexicon.reference import vectors
from nengo_lexicon.reference.encodings import Sentence
from nengo_lexicon.reference.memory import Encoder
from nengo_lexicon.reference.rivals import ENCODINGS


class RollEncoding(nl.Encoding):
    def order_vector(self, around):
        return sum(np.roll(e, k) for k, e in around.items())

    def unbind(self, memory, role):
        return np.roll(memory, -role)


class SidesEncoding(nl.PositionEncoding):
    """One position vector for all that is before a word, and one for all that is after."""

    def draw(self):
        sides = [str(k > 0) for k in self.roles]
        size = self.settings.dimensions, self.settings.seed
        return {"positions": vectors.unitaries(sides, *size, "sides")}


@pytest.fixture
def corpus_for(root, harbour, monkeypatch):
    monkeypatch.setattr(token_ids, "_BATCH", 20)
    trees = nl.read_trees(root / "corpus" / "trees.txt")
    trees += [nl.Tree.parse("cat(adj big, adj grey, adj once)"), nl.Tree.parse("cat")] * 2
    trees += [nl.Tree.parse("cat(adj unheard)")]
    return lambda name: trees if name == "relation" else harbour


def plainly(lex, corpus):
    encoder = Encoder(lex.encoding, lex.environment, lex.settings.is_content(lex))
    memories = np.zeros((2, len(lex), lex.dimensions))
    for words in corpus:
        rows = np.array([lex.index(word) if word in lex else -1 for word in words])
        nodes = range(1, len(words)) if isinstance(words, nl.Tree) else []
        links = [(node, words.heads[node], words.relations[node]) for node in nodes]
        encoder.add(Sentence(rows, links), *memories)
    return memories


@pytest.mark.parametrize("name", ENCODINGS)
def test_the_trainer_equals_equation_1(name, corpus_for):
    corpus = corpus_for(name)
    lex = nl.train(corpus, 70, 3, order_encoding=name)
    assert lex.settings.order_encoding == name
    trained = [lex.memory("context"), lex.memory("order")]
    assert np.allclose(trained, plainly(lex, corpus), atol=1e-4)
    for ours, wrong in zip(trained, plainly(lex, corpus[3:]), strict=True):
        assert not np.allclose(ours, wrong, atol=0.01)


@pytest.mark.parametrize("name", ENCODINGS)
def test_a_subclass_trains_by_its_own_order_vector(name, corpus_for):
    class Negated(ENCODINGS[name]):
        def order_vector(self, around):
            return -super().order_vector(around)

    ours, usual = (nl.train(corpus_for(name), 70, 3, order_encoding=e) for e in (Negated, name))
    assert np.allclose(ours.memory("order"), -usual.memory("order"), atol=1e-4)
    assert np.array_equal(ours.memory("context"), usual.memory("context"))


def test_an_own_encoding_answers_updates_and_is_saved(harbour, tmp_path, cli):
    whole = nl.train(harbour, 512, min_count=1, order_encoding=RollEncoding)
    assert whole.decode("grey", 1)[0].word == "cat"
    assert whole.resonate("make _ while the sun")[0].word == "hay"
    assert whole.neighbors("cat", "meaning")
    with pytest.raises(nl.LexiconError, match="roll encoding has no position vectors"):
        whole.complete("make _")

    nl.train(harbour[:7], 512, min_count=1, order_encoding=RollEncoding).save(tmp_path / "own")
    grown = nl.update(nl.Lexicon.load(tmp_path / "own", RollEncoding), harbour[7:])
    assert np.allclose(grown.memory(), whole.memory(), atol=1e-4)
    for wrong in None, SidesEncoding, nl.PositionEncoding:
        with pytest.raises(nl.errors.StorageError, match=r"'roll' encoding.*order_encoding="):
            nl.Lexicon.load(tmp_path / "own", wrong)
    status, _, error = cli("info", tmp_path / "own")
    assert status == 2
    assert "'roll' encoding" in error


def test_own_position_vectors_are_saved_and_run_in_spikes(harbour, tmp_path):
    nl.train(harbour, 256, 1, order_encoding=SidesEncoding).save(tmp_path / "own")
    lex = nl.Lexicon.load(tmp_path / "own", SidesEncoding)
    with nl.SpikingLexicon(lex) as brain:
        assert brain.decode("grey", 1)[0].word == lex.decode("grey", 1)[0].word == "cat"
        assert brain.resonate("grey _")[0].word == lex.resonate("grey _")[0].word
    options = {"dimensions": 64, "window": 2, "min_count": 1, "order_encoding": SidesEncoding}
    learned, ideal = (train(harbour[:2], **options) for train in (nl.train_spiking, nl.train))
    assert nl.algebra.cosine(learned.memory("order"), ideal.memory("order")).mean() > 0.9


@pytest.mark.parametrize(
    ("name", "result", "message"),
    [
        ("Short", np.ones(1), "16 finite numbers"),
        ("Broken", np.full(16, np.nan), "16 finite numbers"),
        ("PowersEncoding", np.ones(16), "built-in"),
        ("Mute", np.ones(16), "cannot decode"),
    ],
)
def test_refusals(name, result, message):
    kind = type(name, (nl.Encoding,), {"order_vector": lambda self, around: result})
    with pytest.raises(nl.LexiconError, match=message):
        nl.train(["a b a b"], 16, order_encoding=kind).decode("a", 1)
