"""Pooling a word's forms in the meaning space."""

import numpy as np
import pytest

from nengo_lexicon.algebra import normalize
from nengo_lexicon.reference.forms import pool_forms

STEMS = [f"{letter}at" for letter in "bcdfghjklmnprstvw"]


def test_only_regular_and_alike_forms_lend(rng):
    senses = normalize(rng.standard_normal((len(STEMS), 400)))
    words = [*STEMS, *(f"{stem}s" for stem in STEMS), "battle"]
    truth = np.vstack([senses, senses, senses[0]])
    truth[2 * len(STEMS) - 1] *= -1  # "wats" is no form of "wat".
    vectors = normalize(truth + normalize(rng.standard_normal(truth.shape)))
    counts = np.full(len(words), 5)
    counts[1] = 10**8
    pooled = pool_forms(vectors, words, counts)
    unchanged = np.isclose(pooled, vectors, atol=1e-4).all(axis=1)
    assert {*np.array(words)[unchanged]} == {"cat", "wat", "wats", "battle"}
    assert np.vecdot(pooled - vectors, truth)[~unchanged].min() > 0.05
    assert np.linalg.norm(pooled, axis=1) == pytest.approx(1)


@pytest.mark.parametrize("words", [["a"], ["cat", "cats", "猫", "猫たち"]])
def test_a_few_words_are_left_alone(words):
    vectors = normalize(np.eye(len(words), dtype=np.float32) + 1)
    assert pool_forms(vectors, words, np.ones(len(words), int)) == pytest.approx(vectors)
