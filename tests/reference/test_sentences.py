import itertools

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC

import nengo_lexicon as nl
from nengo_lexicon.algebra import normalize
from nengo_lexicon.reference.sentences import kernel
from nengo_lexicon.sentences import gram as compiled

WORDS = ["dog", "cat", "baker", "sailors", "bread", "chases", "sells", "zebra"]
BITES, BITTEN = (
    nl.Tree.parse("chases(subj dog, obj bread)"),
    nl.Tree.parse("chases(subj bread, obj dog)"),
)


def random_tree(rng, most=6):
    size = rng.integers(1, most + 1)
    heads = [-1, *(int(rng.integers(i)) for i in range(1, size))]
    return nl.Tree.from_heads(
        rng.choice(WORDS, size).tolist(), heads, rng.choice(["a", "b"], size).tolist()
    )


def fragments(tree):
    for size in range(1, len(tree) + 1):
        for nodes in itertools.combinations(range(len(tree)), size):
            if all(tree.heads[node] in nodes for node in nodes[1:]):
                yield tree.fragment(nodes)


def terms(lex, tree, other, decay):
    def cos(a, b):
        return (
            float(lex.vector(a, "order") @ lex.vector(b, "order"))
            if a in lex and b in lex
            else float(a == b)
        )

    return [
        np.prod([decay * cos(x, y) for x, y in zip(a, b, strict=True)])
        for a in fragments(tree)
        for b in fragments(other)
        if a.shape == b.shape
    ]


def test_kernel_and_its_largest_terms_against_brute_force(lexicon, rng):
    for _ in range(40):
        a, b, decay = random_tree(rng), random_tree(rng), rng.uniform(0.2, 1)
        scale = np.sqrt(sum(terms(lexicon, a, a, decay)) * sum(terms(lexicon, b, b, decay)))
        expected = np.array(terms(lexicon, a, b, decay)) / scale
        assert nl.sentence_similarity(lexicon, a, b, decay=decay, space="order") == pytest.approx(
            expected.sum(), abs=1e-5
        )
        found = nl.top_fragments(lexicon, a, b, 6, decay, "order")
        assert [abs(f.contribution) for f in found] == pytest.approx(
            np.sort(np.abs(expected))[::-1][:6], abs=1e-5
        )
        assert all(f.left.shape == f.right.shape for f in found)


def test_the_compiled_kernel_equals_the_plain_one(lexicon, rng):
    trees = [random_tree(rng, 12) for _ in range(20)]
    plain = [[kernel.tree_kernel(lexicon, a, b, 0.7) for b in trees] for a in trees]
    assert np.allclose(
        nl.gram_matrix(lexicon, trees, decay=0.7, normalize=False), plain, 1e-10, 1e-12
    )
    assert not np.allclose(nl.gram_matrix(lexicon, trees, decay=0.69, normalize=False), plain)


def test_figure_1_counts(lexicon):
    trees = [
        nl.Tree.parse(t)
        for t in ("x(subj x, obj x(adj x), adv x)", "x(subj x, obj x(adj x, adj x))")
    ]
    assert nl.gram_matrix(lexicon, trees, decay=1, normalize=False).tolist() == [[37, 34], [34, 43]]


def test_gram_matrix_is_a_kernel(lexicon, rng, monkeypatch):
    trees = [random_tree(rng, 9) for _ in range(60)]
    gram = nl.gram_matrix(lexicon, trees)
    assert np.array_equal(gram, gram.T)
    assert np.allclose(gram.diagonal(), 1)
    assert np.linalg.eigvalsh(gram)[0] > -1e-9
    labels = [tree.words[0] in WORDS[:4] for tree in trees]
    assert SVC(C=100, kernel="precomputed").fit(gram, labels).score(gram, labels) > 0.9
    monkeypatch.setattr(compiled, "_CHUNK", 7)
    assert np.allclose(nl.gram_matrix(lexicon, trees), gram)
    assert np.allclose(nl.gram_matrix(lexicon, trees[:9], trees[20:]), gram[:9, 20:])


def test_wide_and_deep_trees(lexicon):
    for text in "dog(" + ", ".join(["r cat"] * 100) + ")", "dog(r " * 200 + "cat" + ")" * 200:
        assert nl.sentence_similarity(lexicon, text, text, decay=1) == pytest.approx(1)
        assert 0 < nl.sentence_similarity(lexicon, text, text.replace("dog", "baker", 1)) < 1


def test_equation_2_against_explicit_tensors(harbour):
    lex = nl.train(harbour, 12, min_count=1)
    other = nl.Tree.parse("sells(subj baker, obj bread)")
    tensors = [nl.tensor_product(lex, tree, "order") for tree in (BITES, other)]
    assert tensors[0].shape == (12, 2, 12, 2, 12)
    assert nl.sentence_similarity(lex, BITES, other, "tensor", space="order") == pytest.approx(
        np.vdot(*tensors), abs=1e-6
    )
    assert np.allclose(
        nl.RoleFiller.bind(lex, other, "order").unbind("subj"), lex.vector("baker", "order")
    )
    with pytest.raises(nl.LexiconError, match="kernel"):
        nl.sentence_similarity(lex, BITES, "chases(subj dog)", "tensor")
    with pytest.raises(nl.LexiconError, match=r"10\^"):
        nl.tensor_product(lex, nl.Tree.parse("dog(" + ", ".join(["r cat"] * 9) + ")"), "order")


def test_only_structure_tells_a_role_reversal(lexicon):
    for method in "addition", "multiplication":
        assert nl.sentence_similarity(lexicon, BITES, BITTEN, method) == pytest.approx(1)
    for method in "kernel", "tensor", "compressed":
        assert nl.sentence_similarity(lexicon, BITES, BITTEN, method) < 0.95


def test_unknown_words_match_only_themselves(lexicon, caplog):
    assert nl.sentence_similarity(lexicon, "zebra", "zebra") == 1
    assert (
        nl.sentence_similarity(lexicon, "zebra", "okapi")
        == nl.sentence_similarity(lexicon, "zebra", "dog")
        == 0
    )
    assert "'okapi'" in caplog.text


def test_vectors_approximate_the_kernel(lexicon, rng):
    trees = [random_tree(rng, 7) for _ in range(40)]
    errors = []
    for size in 64, 1024:
        vectors = normalize(np.array([*map(nl.TreeEncoder(lexicon, size).encode, trees)]))
        errors.append(np.sqrt(np.mean((vectors @ vectors.T - nl.gram_matrix(lexicon, trees)) ** 2)))
    assert errors[1] < 0.03 < errors[0]


def test_search(lexicon, harbour):
    assert nl.search(lexicon, BITTEN, [BITES, BITTEN])[0].word == str(BITTEN)
    texts = [" ".join(sentence) for sentence in harbour]
    assert "lighthouse" in nl.search(lexicon, "keeper climbs lighthouse", texts, "sum")[0].word
    theirs = TfidfVectorizer(analyzer=str.split).fit(texts)
    expected = (
        (theirs.transform(texts) @ theirs.transform(["grey cat the zebra"]).T).toarray().ravel()
    )
    assert [
        m.score for m in nl.search(lexicon, "grey cat the zebra", texts, "tfidf")
    ] == pytest.approx(np.sort(expected)[:-6:-1])
