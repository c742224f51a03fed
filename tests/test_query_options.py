"""Each option and edge of the reference's queries, against the maths written out."""

import numpy as np
import pytest

from nengo_lexicon.algebra import bind, cosine, unbind
from nengo_lexicon.reference.ranking import rank


def assert_best(matches, lexicon, cosines):
    rows = np.argsort(-cosines)[:5]
    assert [match.word for match in matches] == [lexicon.words[row] for row in rows]
    assert [match.score for match in matches] == pytest.approx(cosines[rows], abs=1e-5)


@pytest.mark.parametrize("space", ["order", "combined", "context"])
def test_decoding_and_resonance_use_their_space(space, lexicon):
    memory, row = lexicon.memory(space), lexicon.index("cat")
    probe = unbind(memory[row], lexicon.position(-1))
    assert_best(lexicon.decode("cat", -1, space=space), lexicon, cosine(lexicon.environment, probe))
    probe = bind(lexicon.environment[row], lexicon.position(1))
    assert_best(lexicon.resonate("_ cat", space=space), lexicon, cosine(memory, probe))


def test_a_phrase_reaches_to_the_edge_of_the_window(lexicon):
    gap = [None] * (lexicon.settings.window - 1)
    cues = lexicon.cues(["sun", "cat", *gap, "_", *gap, "dog", "sea"])
    assert cues == {-len(gap) - 1: lexicon.index("cat"), len(gap) + 1: lexicon.index("dog")}


def test_a_negated_word_is_never_a_neighbour(lexicon):
    everyone = {word for word, _ in lexicon.neighbors("cat", top=len(lexicon))}
    rest = {word for word, _ in lexicon.neighbors("cat", top=len(lexicon), negate="dog")}
    assert everyone - rest == {"dog"}


def test_ties_go_to_the_more_frequent_word():
    assert [word for word, _ in rank("abcde", np.array([1.0, 2, 1, 2, 1]), 3)] == ["b", "d", "a"]
