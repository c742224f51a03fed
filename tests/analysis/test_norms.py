import json

import pytest

import nengo_lexicon as nl
from nengo_lexicon.analysis.norms import read_norms

RATINGS = [("cat", "dog", 7.5), ("baker", "bread", 6.25), ("net", "sun", 1.0)]


@pytest.fixture
def table(tmp_path):
    def write(heading, row=None):
        rows = [row.format(*rating, i) for i, rating in enumerate(RATINGS, 1)] if row else []
        (tmp_path / "r.csv").write_text("\n".join([heading, *rows]))
        return tmp_path / "r.csv"

    return write


@pytest.mark.parametrize(
    ("heading", "row", "columns"),
    [
        ("condition,prime,target,rating", "related,{0},{1},{2}", "prime|target|rating"),
        ("word1,word2,judgement,mean_rt", "{0},{1},{2},60{3}", "word1|word2|judgement"),
        ("Word 1,Word 2,Human (mean),1,2", "{0},{1},{2},7,{3}", "Word 1|Word 2|Human (mean)"),
        (
            "word1\tword2\tPOS\tSimLex999\tconc(w1)\tSimAssoc333\tSD(SimLex)",
            "{0}\t{1}\tN\t{2}\t3.5\t1\t0.{3}",
            "word1|word2|SimLex999",
        ),
        ("id,left,right,mean,sd", "{3},{0},{1},{2},0.5", "left|right|mean"),
        ("", "{3},{0},,{1},{2}", "2|4|5"),
        ("word,synonym,score", "{0},{1},{2}", "word|synonym|score"),
        ("My study, by me, draft\nWort1,Wort2,Urteil", "{0},{1},{2}", "Wort1|Wort2|Urteil"),
        ("Similarity ratings from the pilot", "{0} {1} {2}", "1|2|3"),
    ],
)
def test_clear_layouts(heading, row, columns, table):
    norms = read_norms(table(heading, row))
    assert (norms, norms.columns) == (RATINGS, columns.split("|"))


@pytest.mark.parametrize(
    ("heading", "row", "columns"),
    [
        ("set,left,right,rating", "related,{0},{1},{2}", "Left, right, rating"),
        ("word1,word2,fit,mean_rt", "{0},{1},{2},60{3}", "word1,word2,fit"),
        ("w1,w2,Mean RT", "{0},{1},{2}", "1,2,3"),
        ("prime,target,LDT.RT_msec", "{0},{1},{2}", "1,2,3"),
        ("mot,autre,note", "{0},{1},{2}", "mot,autre,note"),
        ("w1,w2,similarity,relatedness", "{0},{1},{2},{3}", ["w1", 2, 3]),
        ("", "{0} {1} V {2} SYNONYMS", "1,2,4"),
        ("", "i\t{0}\t{1}\t{2}", "2,3,4"),
    ],
)
def test_doubtful_layouts_need_names(heading, row, columns, table):
    with pytest.raises(nl.LexiconError, match="--columns"):
        read_norms(table(heading, row))
    assert read_norms(table(heading, row), columns=columns) == RATINGS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word1,word2,score\ncat,dog,7,5\nnet,sun,1,25", "line 2"),
        ("word,pos,rating\ncat,N,7\nnet,V,1", "which two columns"),
        ("id,word1,word2\n1,cat,dog\n2,net,sun", "ratings are missing"),
        ("big,small,large,large\nfast,slow,quick,quik\nold,new,aged,aged", "line 2"),
        ("word,a,b,answer\nbig,small,large,large\nfast,slow,quick,quik", "line 3"),
        ("word,choice1,choice2\nbig,small,large", "head one column 'answer'"),
        ("a,b,c,d\ncat,kitten,dog,puppy", "analogies"),
        (": capitals\nparis france rome italy\n", "analogies"),
        ("cat kitten dog puppy\ncat kitten cow calf\n", "analogies"),
        ("cat kitten dog puppy\nhen chick cow calf\n", "analogies.*head the columns"),
        ("cat,kitten,dog,puppy\ndog,puppy,cat,kitten\n", "analogies"),
        ("a,b,c,answer\ncat,kitten,dog,puppy\nhen,chick,cow,calf", "analogies"),
        *((f"cat,dog,{typo}\nnet,sun,1\nsea,oar,4", "line 1") for typo in ("mid", "7.o", "n/a")),
    ],
)
def test_refusals(text, message, table):
    with pytest.raises(nl.LexiconError, match=message):
        read_norms(table(text))


def test_what_is_assumed_of_bare_questions_is_said(table, caplog):
    assert read_norms(table("big,large,wet,red\nfast,quick,wet,red"))[1].answer == "quick"
    assert "its synonym in column 2" in caplog.text


def test_numbered_answers(table):
    path = table("word,choice1,choice2,correct_choice\nbig,small,large,2.0\nfast,quick,slow,1")
    assert read_norms(path) == [("big", "large", ["small"]), ("fast", "quick", ["slow"])]


def test_the_columns_are_printed(cli, saved, table):
    command = "evaluate", saved, table("a,b,x,y", "{0},{1},{2},{3}"), "--columns", "a,b,4"
    assert cli(*command)[1].endswith("from columns a, b, y\n")
    assert json.loads(cli(*command, "--json")[1])[0]["columns"] == ["a", "b", "y"]
