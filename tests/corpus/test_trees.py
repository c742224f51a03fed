import importlib.util
import os

import pytest

import nengo_lexicon as nl
from nengo_lexicon.errors import TreeError

BITE = nl.Tree.parse("bite(subj dog(det the), obj man(det the))")


def conllu(tmp_path, *rows):
    """Each row is "id form lemma head label"."""
    lines = ["# text = a sentence"]
    for row in rows:
        number, form, lemma, head, label = row.split()
        lines.append("\t".join([number, form, lemma, "_", "_", "_", head, label, "_", "_"]))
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
    assert nl.search(lexicon, passive, ["The man bit the dog.", active])[0].word == active
    with pytest.raises(nl.LexiconError, match="spacy download"):
        nl.parse_sentences([active], model="no_such_model")
