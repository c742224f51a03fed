import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.linalg import circulant

import nengo_lexicon as nl
from nengo_lexicon.corpus.stop_words import ENGLISH
from nengo_lexicon.reference import meaning


def convolve(a, b):
    return circulant(a) @ b


def unit(v):
    return v / np.linalg.norm(v) if np.any(v) else v


def position_order(lex, sentence, i, e):
    near = (j for j in range(len(sentence)) if 0 < abs(j - i) <= lex.settings.window)
    return sum(convolve(lex.position(j - i), e(sentence[j])) for j in near)


def permutation_order(lex, sentence, i, e):
    shuffle = np.eye(lex.dimensions)[lex.encoding.arrays["permutation"]]
    near = (j for j in range(len(sentence)) if 0 < abs(j - i) <= lex.settings.window)
    return sum(np.linalg.matrix_power(shuffle, j - i) @ e(sentence[j]) for j in near)


def ngram_order(lex, sentence, i, e):
    first, second = lex.encoding.arrays["permutations"]
    items = [lex.encoding.arrays["placeholder"] if j == i else e(w) for j, w in enumerate(sentence)]
    total = 0
    for start in range(i + 1):
        for end in range(max(i, start + 1), min(len(sentence), start + lex.settings.window + 1)):
            acc = items[start]
            for following in items[start + 1 : end + 1]:
                acc = convolve(acc[first], following[second])
            total = total + acc
    return total


ORDERS = {
    "position": position_order,
    "powers": position_order,
    "permutation": permutation_order,
    "ngram": ngram_order,
}


def by_the_book(lex, sentences, order_of):
    """Equation 1, as the paper states it."""
    context, order = np.zeros((2, len(lex), lex.dimensions))

    def e(word):
        return (
            lex.environment[lex.index(word)].astype(float)
            if word in lex
            else np.zeros(lex.dimensions)
        )

    for sentence in sentences:
        for i, word in enumerate(sentence):
            if word in lex:
                if word not in ENGLISH:
                    others = [w for j, w in enumerate(sentence) if j != i and w not in ENGLISH]
                    context[lex.index(word)] += unit(sum(map(e, others)))
                order[lex.index(word)] += unit(order_of(lex, sentence, i, e))
    return context, order


def random_text(rng, count=40):
    words = ["the", "of", "and", *(f"w{i}" for i in range(12))]
    text = [rng.choice(words, rng.integers(1, 22)).tolist() for _ in range(count)]
    return [
        [f"rare{i}-{j}" if rng.random() < 0.08 else w for j, w in enumerate(s)]
        for i, s in enumerate(text)
    ]


@pytest.mark.parametrize("encoding", ORDERS)
@pytest.mark.parametrize(("dimensions", "window"), [(64, 6), (37, 2), (130, 1)])
def test_encoders_match_their_definitions(encoding, dimensions, window, rng):
    text = random_text(rng)
    lex = nl.train(text, dimensions, window, order_encoding=encoding)
    context, order = by_the_book(lex, text, ORDERS[encoding])
    assert np.allclose(lex.memory("context"), context, atol=1e-4)
    assert np.allclose(lex.memory("order"), order, atol=1e-4)
    assert np.allclose(lex.memory("combined"), context + order, atol=1e-4)
    # The control: words with no row must keep their places.
    closed_up = [[w for w in sentence if w in lex] for sentence in text]
    assert not np.allclose(
        lex.memory("order"), by_the_book(lex, closed_up, ORDERS[encoding])[1], atol=0.01
    )


@pytest.mark.parametrize("encoding", ORDERS)
def test_every_encoding_retrieves(encoding, harbour):
    lex = nl.train(harbour, 1024, order_encoding=encoding)
    assert lex.decode("grey", 1)[0].word == "cat"
    assert lex.decode("wind", -1)[0].word == "north"
    assert lex.resonate("make _ while the sun")[0].word == "hay"
    sentence = ["make", "hay", "while", "the", "sun"]
    probe = ORDERS[encoding](lex, sentence, 1, lambda w: lex.environment[lex.index(w)])
    assert lex.resonate("make _ while the sun")[0].score == pytest.approx(
        unit(probe) @ lex.vector("hay", "order"), abs=1e-5
    )


def test_pair_counts_match_their_definition(rng):
    text = random_text(rng)
    lex = nl.train(text, 16)
    expected = np.zeros((len(lex), meaning.COLUMNS))
    for sentence in text:
        content = [
            (i, lex.index(w)) for i, w in enumerate(sentence) if w in lex and w not in ENGLISH
        ]
        for i, a in content:
            for j, b in content:
                if i != j:
                    expected[a, lex.contents.columns[b]] += max(0, meaning.SPAN + 1 - abs(i - j))
    assert np.array_equal(lex.contents.sums.pairs.matrix().toarray(), expected)


def test_random_vectors(real_lexicon, lexicon):
    assert real_lexicon.environment.var() * 256 == pytest.approx(1, abs=0.01)
    assert np.array_equal(
        *(lex.environment[lex.index("children")] for lex in (real_lexicon, lexicon))
    )
    assert np.allclose(np.abs(np.fft.rfft(lexicon.position(-4))), 1)
    powers = nl.train(["a b a b"], 64, order_encoding="powers")
    assert np.allclose(convolve(powers.position(-2), powers.position(5)), powers.position(3))
    ternary = nl.train(["a b a b"], 256, order_encoding="permutation").environment[0]
    assert dict(zip(*np.unique(ternary, return_counts=True), strict=True)) == {
        -0.25: 8,
        0: 240,
        0.25: 8,
    }


def test_same_bytes_in_any_process_on_any_threads(speeches, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(map(" ".join, speeches[:2000])))
    for name, threads, seed in ("a", 1, 0), ("b", 5, 0), ("c", 2, 1):
        command = (
            f"train text.txt -o {name} --dimensions 64 --threads {threads} --seed {seed}".split()
        )
        environment = os.environ | {"PYTHONHASHSEED": str(threads)}
        subprocess.run(
            [sys.executable, "-m", "nengo_lexicon", *command],
            cwd=tmp_path,
            env=environment,
            check=True,
        )
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c


def test_what_python_passes(harbour, lexicon):
    assert set(nl.train(["make hay while the sun shines"] * 2, 16).words) == {
        "make",
        "hay",
        "while",
        "the",
        "sun",
        "shines",
    }
    once = nl.train((sentence for sentence in harbour), 256, min_count=1)
    assert np.array_equal(once.memory(), lexicon.memory())
    assert nl.train([["New York", "a.b"], ["new york", "A.B"]], 16).words == ("a.b", "new york")


def test_word_limits_and_stop_words(harbour, lexicon, tmp_path):
    assert nl.train(harbour, 16, max_words=5).words == lexicon.words[:5]
    assert list(lexicon.counts) == sorted(lexicon.counts, reverse=True)
    assert nl.train(harbour, 16, stop_words=None).memory("context")[0].any()
    (tmp_path / "stop.txt").write_text("# mine\r\nCat, DOG\r\n")
    assert nl.train(harbour, 16, stop_words=tmp_path / "stop.txt").settings.stop_words == {
        "cat",
        "dog",
    }


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([], {}, "empty"),
        (["one two"], {}, "min-count"),
        ([[1, 2]], {}, "strings"),
        ("no/such.txt", {}, "cannot read"),
        (5, {}, "texts or token lists"),
        (["a a"], {"dimensions": 10**9}, "dimensions"),
        (["a a"], {"window": 0}, "window"),
        (["a a"], {"order_encoding": "relation"}, "trees"),
        (
            [[f"w{i}" for i in range(400_000)]],
            {"dimensions": 32768, "min_count": 1},
            "GB.*--max-words",
        ),
    ],
)
def test_refusals(corpus, options, message):
    with pytest.raises(nl.LexiconError, match=message):
        nl.train(corpus, **options)


def test_update_equals_training_at_once(harbour, lexicon):
    first = nl.train(harbour[:7], 256, min_count=1)
    before = first.memory().copy()
    both = nl.update(first, harbour[7:])
    assert both.words == lexicon.words
    assert both.describe() == lexicon.describe()
    assert np.allclose(both.memory(), lexicon.memory(), atol=1e-4)
    assert np.array_equal(first.memory(), before)
    content = np.flatnonzero(lexicon.contents.columns >= 0)
    pairs = [
        lex.contents.sums.pairs.matrix()[:, lex.contents.columns[content]].toarray()
        for lex in (both, lexicon)
    ]
    assert np.array_equal(*pairs)


def test_update_keeps_the_word_limit(caplog):
    capped = nl.train(["a b c a b c a"], 16, max_words=2)
    assert "d" not in nl.update(capped, ["d d d d"])
    assert "--max-words" in caplog.text
    assert nl.update(capped, ["d d d d"], max_words=3).words == ("d", "a", "b")


def test_relations(root):
    trees = nl.read_trees(root / "corpus" / "trees.txt")
    lex = nl.train(trees, 256, min_count=1)
    expected = np.zeros((len(lex), 256))
    for tree in trees:
        sums = np.zeros((len(tree), 256))
        for node in range(1, len(tree)):
            head, relation = tree.heads[node], tree.relations[node]
            sums[head] += convolve(
                lex.position(relation), lex.environment[lex.index(tree.words[node])]
            )
            sums[node] += convolve(
                lex.position(f"{relation}-of"), lex.environment[lex.index(tree.words[head])]
            )
        for word, vector in zip(tree, sums, strict=True):
            expected[lex.index(word)] += unit(vector)
    assert np.allclose(lex.memory("order"), expected, atol=1e-5)
    assert lex.decode("signs", "obj")[0].word == "treaty"
    assert lex.decode("treaty", "obj-of")[0].word == "signs"
    grown = nl.update(nl.train(trees[:1], 256, min_count=1), trees[1:])
    assert np.allclose(grown.memory("order"), expected, atol=1e-5)
