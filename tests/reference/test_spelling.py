import pytest

import nengo_lexicon as nl

#: What release 0.1.0 trained the fixture on.
TEXT = ["İzmir is far. I write c# and iyi İyi words.", ["new_york", "is", "new"], "york is old"] * 2


def found(lex, word):
    return lex.words[lex.index(word)] if word in lex else None


def cues(lex, phrase):
    return {offset: lex.words[row] for offset, row in lex.cues(phrase).items()}


def test_a_word_is_not_taken_for_another():
    lex = nl.train(["c and a net", ["new_york", "u.s.", "san jose", "İzmir"]] * 2, 16)
    assert [found(lex, word) for word in ("c#", "C++", "a*", ".net", "$c")] == [None] * 5
    assert [found(lex, word) for word in ("“C,”", "*c*", "(c)?")] == ["c"] * 3
    assert found(lex, "İZMİR") == found(lex, "izmir") == "izmir"
    assert cues(lex, "New_York, _ (U.S.) San Jose c/a") == {
        -1: "new_york", 1: "u.s.", 2: "san jose", 3: "c", 4: "a",
    }  # fmt: skip
    with pytest.raises(nl.LexiconError, match="'c#' is not in"):
        lex.resonate("c# _")


def test_an_earlier_tokenisers_lexicon_keeps_its_words(root, tmp_path):
    path = root / "tests" / "fixtures" / "tokeniser-1.lexicon"
    old = nl.Lexicon.load(path)
    old.save(tmp_path / "again")
    before, old = old, nl.Lexicon.load(tmp_path / "again")  # It is now in the latest format.
    assert (old.words, old.describe()) == (before.words, before.describe())
    for name, array in before.contents.arrays().items():
        assert old.contents.arrays()[name].tobytes() == array.tobytes()
    nl.update(old, TEXT).save(tmp_path / "grown")
    grown = nl.Lexicon.load(tmp_path / "grown")
    assert (grown.words, grown.counts.tolist()) == (old.words, (2 * old.counts).tolist())
    for lex in old, grown:
        words = [found(lex, word) for word in ("İzmir", "izmir", "İyi", "iyi", "c#")]
        assert words == ["i\u0307zmir", None, "i\u0307yi", "iyi", "c"]
        assert cues(lex, "new_york _ c#") == {-2: "new", -1: "york", 1: "c"}
        assert nl.unknown_words(lex, [nl.Tree.parse("far(subj İzmir)")], "order") == []
        assert nl.search(lex, "İzmir", ["old", "İzmir"], "sum", space="order")[0].word == "İzmir"
        assert nl.word_senses(lex, TEXT, "İzmir", 1, space="order")[0].occurrences == 2
        assert lex.to_vocabulary("İzmir").key("İzmir") == "IZMIR"
