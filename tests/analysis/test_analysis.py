import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.stats import spearmanr

import nengo_lexicon as nl
from nengo_lexicon.analysis import plots
from nengo_lexicon.analysis.agreement import Comparison, proportion, summarize
from nengo_lexicon.analysis.norms import read_norms
from nengo_lexicon.analysis.queries import Query, random_resonances

RATINGS = [
    ("cat", "dog", 7.5),
    ("baker", "bread", 6.25),
    ("net", "sun", 1.0),
    ("sea", "boats", 6.25),
    ("cat", "zebra", 3.0),
]
QUESTIONS = [("cat", "dog", ["sun", "oven"]), ("baker", "miller", ["sea", "wind"])]


def table(separator=",", heading="word1,word2,score\n", row="{0},{1},{2}\n"):
    return (heading + "".join(row.format(*r, i) for i, r in enumerate(RATINGS))).replace(
        ",", separator
    )


FORMS = {
    "csv": table().encode(),
    "tsv with no heading": table("\t", "").encode(),
    "spaces": table(" ").encode(),
    "european": table(";").replace(".", ",").encode("cp1252"),
    "unicode text": table("\t").upper().replace("\n", "\r\n").encode("utf-16"),
    "title and gaps": ("My ratings,,\n,,\n" + table(row="{0},{1},{2}\n,,\n")).encode("utf-8-sig"),
    "quoted, with spare columns": table(row='"{0}", "{1}",{2},,\n').encode(),
    "an index and more numbers": table(
        heading=",Word 1,Word 2,POS,SD,Human (mean)\n", row="{3},{0},{1},N,0.5,{2}\n"
    ).encode(),
    "score first": table(heading="sep=,\nrating,w1,w2\n", row="{2},{0},{1}\n").encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_ratings_as_spreadsheets_save_them(form, tmp_path):
    (tmp_path / "r.csv").write_bytes(FORMS[form])
    assert read_norms(tmp_path / "r.csv") == RATINGS


@pytest.mark.parametrize(
    "text",
    [
        "cat,dog,sun,oven\nbaker,miller,sea,wind",
        "Word;Answer;Distractor 1;Distractor 2\nCat;dog;sun;oven\nbaker;miller;sea;wind",
        "id,question,a,b,c,answer\n1,cat,sun,dog,oven,B\n2,baker,sea,wind,miller,c",
        "question,a,b,c,key\ncat,sun,dog,oven,2\nbaker,sea,wind,miller,3",
        "cat\tsun\tdog\toven\tdog\nbaker\tsea\twind\tmiller\tmiller",
    ],
)
def test_questions(text, tmp_path):
    (tmp_path / "q.csv").write_text(text)
    assert read_norms(tmp_path / "q.csv") == QUESTIONS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("word1,word2,score", "no ratings"),
        (table().replace("7.5", "high"), "line 2"),
        (table(heading="").replace("7.5", "n/a"), "line 1"),
        (table() + "sun,moon,n/a\n", "line 7"),
        (table(heading="a,b,x,y\n", row="{0},{1},{2},{3}\n"), "--column.*x, y"),
        ("zebra,okapi,1\ncat,dog,2\nx,y,3", "1 of 3 items are covered"),
    ],
)
def test_ambiguous_files_name_the_cause(text, message, lexicon, tmp_path):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(nl.LexiconError, match=message):
        nl.evaluate(lexicon, tmp_path / "r.csv")


def test_scores_come_with_coverage(lexicon, tmp_path):
    (tmp_path / "r.csv").write_text(table())
    cosines = [lexicon.vector(a) @ lexicon.vector(b) for a, b, _ in RATINGS[:4]]
    expected = spearmanr(cosines, [r[2] for r in RATINGS[:4]]).statistic
    assert nl.evaluate(lexicon, tmp_path / "r.csv", "combined")[1:] == (
        pytest.approx(expected),
        4,
        5,
    )
    near, *_, far = (match.word for match in lexicon.neighbors("cat", top=50))
    (tmp_path / "q.csv").write_text(f"cat,{near},{far}\ncat,{far},{near}\ncat,{near},zebra")
    assert nl.evaluate(lexicon, tmp_path / "q.csv", "combined") == ("accuracy", 0.5, 2, 3)


def test_agreement_counts_ties_and_misses():
    ideal = [nl.Match("a", 0.5), nl.Match("b", 0.5)]
    answers = {"b": 0.5}, {"c": 0.497}, {"d": 0.1, "a": 0.5}, {}
    summary = summarize(
        [
            Comparison(
                Query("decode", ("x", 1)),
                ideal,
                [nl.Match(w, s + 0.1) for w, s in a.items()],
                [*a.values()],
                1,
                1,
            )
            for a in answers
        ]
    )
    assert [summary[name].value for name in ("top_word", "near_best", "top5_overlap")] == [
        0.25,
        0.5,
        0.25,
    ]
    assert summary["score_rms"] == pytest.approx(0.1)
    assert proportion([1] * 9 + [0]) == pytest.approx((0.9, 0.596, 0.982), abs=1e-3)


def test_random_phrases_cover_every_length(real_lexicon, speeches):
    queries = random_resonances(real_lexicon, speeches, 200)
    assert {len(real_lexicon.cues(query.arguments[0])) for query in queries} == set(range(1, 13))


def test_few_perfect_queries_leave_doubt():
    answer = [nl.Match("a", 0.5)]
    summary = summarize([Comparison(Query("decode", ("x", 1)), answer, answer, [0.5], 1, 1)] * 10)
    assert summary["top5_overlap"] == pytest.approx((1, 0.722, 1), abs=1e-3)


def test_plots_draw_on_the_axes_given(lexicon):
    ax, answer = Figure().subplots(), lexicon.decode("grey", 1)
    assert plots.plot_top_words(answer, answer[:2], ax) is ax
    assert np.allclose(
        [bar.get_width() for bar in ax.patches], [m.score for m in answer + answer[:2]]
    )
