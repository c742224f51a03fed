import importlib.util
import os

import pytest

import nengo_lexicon as nl
from nengo_lexicon.errors import TreeError

BITE = nl.Tree.parse("bite(subj dog(det the), obj man(det the))")


def conllu(tmp_path, *rows):
    """Each row is "id form lemma head label", and perhaps a part of speech."""
    lines = ["# text = a sentence"]
    for row in rows:
        number, form, lemma, head, label, tag = [*row.split(), "_"][:6]
        lines.append("\t".join([number, form, lemma, tag, "_", "_", head, label, "_", "_"]))
    (tmp_path / "t.conllu").write_text("\n".join(lines) + "\n\n")
    return nl.read_trees(tmp_path / "t.conllu")[0]


def test_notation_round_trips_in_canonical_order():
    tree = nl.Tree.parse('Drinks(subj John, obj "new, york"(adj strong, adj cold), adv quickly)')
    assert str(tree) == 'drinks(adv quickly, obj "new, york"(adj strong, adj cold), subj john)'
    assert nl.Tree.parse(str(tree)) == tree
    assert tree != nl.Tree.parse(str(tree).replace("strong, adj cold", "cold, adj strong"))


@pytest.mark.parametrize(
    "text", ["", "a(", "a(subj)", "a(subj b", "a(subj b))", "a b", "a(subj b obj c)", "a()", '"a']
)
def test_bad_notation(text):
    with pytest.raises(TreeError, match="expected"):
        nl.Tree.parse(text)


def test_limits():
    assert len(nl.Tree.parse("a(r " * 999 + "a" + ")" * 999)) == 1000
    with pytest.raises(TreeError, match="deep"):
        nl.Tree.parse("a(r " * 1000 + "a" + ")" * 1000)


@pytest.mark.parametrize(
    "rest",
    [
        [
            "2 man man 4 nsubj:pass",
            "3 was be 4 aux:pass",
            "4 bitten bite 0 root",
            "5 by by 7 case",
            "6 the the 7 det",
            "7 dog dog 4 obl:agent",
        ],
        [
            "2 man man 4 nsubj:pass",
            "3 was be 4 aux:pass",
            "4 bitten bite 0 root",
            "5 by by 7 case",
            "6 the the 7 det",
            "7 dog dog 4 obl",
        ],
        [
            "2 man man 4 nsubjpass",
            "3 was be 4 auxpass",
            "4 bitten bite 0 ROOT",
            "5 by by 4 agent",
            "6 the the 7 det",
            "7 dog dog 5 pobj",
        ],
        [
            "2 dog dog 3 nsubj",
            "3 bit bite 0 ROOT",
            "4 the the 5 det",
            "5 man man 3 dobj",
            "6 . . 3 punct",
        ],
    ],
)
def test_passives_and_both_label_schemes(rest, tmp_path):
    assert conllu(tmp_path, "1 The the 2 det", *rest) == BITE


def test_prepositions_and_copulas_agree_between_schemes(tmp_path):
    universal = conllu(
        tmp_path,
        "1 tea tea 3 nsubj",
        "2 is be 3 cop",
        "3 hot hot 0 root",
        "4 in in 5 case",
        "5 may may 3 obl",
    )
    spacy = conllu(
        tmp_path,
        "1 tea tea 2 nsubj",
        "2 is be 0 ROOT",
        "3 hot hot 2 acomp",
        "4 in in 2 prep",
        "5 may may 4 pobj",
    )
    assert universal == spacy == nl.Tree.parse("hot(subj tea, cop be, obl may(case in))")


@pytest.mark.parametrize(
    ("text", "universal", "spacy", "tree"),
    [
        (
            "we want to go",
            "2 nsubj,0 root,4 mark,2 xcomp",
            "2 nsubj,0 ROOT,4 aux,2 xcomp",
            "want(subj we, xcomp go(mark to))",
        ),
        (
            "tea be in cups",
            "4 nsubj,4 cop,4 case,0 root",
            "2 nsubj,0 ROOT,2 prep,3 pobj",
            "cups(subj tea, cop be, case in)",
        ),
        (
            "there be tea",
            "2 expl,0 root,2 nsubj",
            "2 expl,0 ROOT,2 attr",
            "be(expl there, subj tea)",
        ),
        (
            "she became queen",
            "2 nsubj,0 root,2 xcomp",
            "2 nsubj,0 ROOT,2 attr",
            "became(subj she, xcomp queen)",
        ),
        (
            "win by trying",
            "0 root,3 mark,1 advcl",
            "0 ROOT,1 prep,2 pcomp",
            "win(advcl trying(mark by))",
        ),
        (
            "fear of flying",
            "0 root,3 mark,1 acl",
            "0 ROOT NOUN,1 prep,2 pcomp",
            "fear(acl flying(mark of))",
        ),
        (
            "ran out of town",
            "0 root,4 case,4 case,1 obl",
            "0 ROOT,1 prep,2 prep,3 pobj",
            "ran(obl town(case out, case of))",
        ),
        (
            "left because of rain",
            "0 root,4 case,2 fixed,1 obl",
            "0 ROOT,1 prep,2 pcomp,2 pobj",
            "left(obl rain(case because, case of))",
        ),
        ("come in", "0 root,1 obl", "0 ROOT,1 prep", "come(obl in)"),
        (
            "he was given books",
            "3 nsubj:pass,3 aux:pass,0 root,3 obj",
            "3 nsubjpass,3 auxpass,0 ROOT,3 dobj",
            "given(iobj he, obj books)",
        ),
        (
            "let me know",
            "0 root,1 obj,1 xcomp",
            "0 ROOT,3 nsubj,1 ccomp",
            "let(obj me, xcomp know)",
        ),
        (
            "ada lovelace wrote",
            "3 nsubj,1 flat,0 root",
            "2 compound,3 nsubj,0 ROOT",
            "wrote(subj lovelace(compound ada))",
        ),
        ("pay $ 5", "0 root,1 obj,2 nummod", "0 ROOT,3 nmod SYM,1 dobj", "pay(obj $(nummod 5))"),
        (
            "on land and at sea",
            "2 case,0 root,5 cc,5 case,2 conj",
            "0 ROOT,1 pobj,1 cc,1 conj,4 pobj",
            "land(case on, conj sea(case at, cc and))",
        ),
    ],
)
def test_constructions_have_one_form(text, universal, spacy, tree, tmp_path):
    for parse in universal, spacy:
        pairs = enumerate(zip(text.split(), parse.split(","), strict=True), 1)
        rows = [f"{i} {word} {word} {link}" for i, (word, link) in pairs]
        assert conllu(tmp_path, *rows) == nl.Tree.parse(tree)


def test_any_labels_leave_a_tree_of_all_the_words(tmp_path, rng):
    labels = [
        "prep",
        "pobj",
        "pcomp",
        "attr",
        "flat",
        "nmod",
        "fixed",
        "case",
        "conj",
        "cc",
        "ccomp",
        "nsubj",
        "expl",
    ]
    for _ in range(300):
        order = rng.permutation(7) + 1
        heads = {word: rng.choice(order[:i]) if i else 0 for i, word in enumerate(order)}
        rows = [
            f"{i} x {rng.choice(['be', 'let'])} {heads[i]} {rng.choice(labels)} SYM"
            for i in range(1, 8)
        ]
        assert len(conllu(tmp_path, *rows)) == 7


def test_multiword_tokens_and_empty_nodes(tmp_path):
    tree = conllu(
        tmp_path,
        "1-2 don't _ _ _",
        "1 do _ 3 aux",
        "2 n't not 3 advmod",
        "3 go go 0 root",
        "3.1 x x _ _",
    )
    assert tree == nl.Tree.parse("go(aux do, adv not)")
    assert tree.text == "a sentence"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["1 a a 0 root", "2 b b 3 obj", "3 c c 2 obj"], "line 3: its heads form a cycle"),
        (["1 a a 0 root", "2 b b 2 obj"], "line 3: its heads form a cycle"),
        (["1 a a 0 root", "2 b b 9 obj"], "line 3: its head is not"),
        (["1 a a 0 root", "2 b b 0 root"], "line 3: the sentence has two roots"),
        (["1 a a _ root"], "line 2: the word has no head"),
        (["1 a a 0 root", "1 b b 1 obj"], "line 3: expected word 2"),
    ],
)
def test_broken_trees_name_their_line(rows, message, tmp_path):
    with pytest.raises(TreeError, match=message):
        conllu(tmp_path, *rows)


@pytest.mark.skipif(
    not importlib.util.find_spec("en_core_web_sm") and not os.environ.get("CI"),
    reason="needs spaCy's English model",
)
def test_spacy(lexicon):
    active, passive = "The dog bit the man.", "The man was bitten by the dog."
    assert nl.parse_sentences([active, passive]) == [BITE, BITE]
    assert nl.sentence_similarity(lexicon, active, passive) == pytest.approx(1)
    for misread in "A dog bit a man.", "The dog bit a man":
        assert nl.sentence_similarity(lexicon, active, misread) == pytest.approx(1)
    assert "appos" in nl.parse_sentences(["A guard dog, the terror of the town"])[0].relations
    assert nl.search(lexicon, passive, ["The man bit the dog.", active])[0].word == active
    with pytest.raises(nl.LexiconError, match="spacy download"):
        nl.parse_sentences([active], model="no_such_model")
