import random
import textwrap

import pytest

import nengo_lexicon as nl
from nengo_lexicon.corpus.sources import sentences_of
from nengo_lexicon.corpus.stop_words import stop_list
from nengo_lexicon.corpus.tree import is_brackets


def split(text):
    return "|".join(map(" ".join, sentences_of([text])))


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("It grew.[1] It fell.[2][3] We left.", "it grew|it fell|we left"),
        ("It grew.[4, 5] It fell.[citation needed] We left.² So.", "it grew|it fell|we left|so"),
        (
            "It was late.Then we left!Émile stayed.I slept.",
            "it was late|then we left|émile stayed|i slept",
        ),
        ("It grew.12 Trade fell.3,4 We left.¹So on.[a] No.", "it grew|trade fell|we left|so on|no"),
        ("See Fig.3 Left, at 3.50 Euros or v.2 Beta.", "see fig 3 left at 3.50 euros or v 2 beta"),
        ("<h2>It grew</h2>It <code>fell", "it grew|it fell"),
        ("See example.org or Mr.Smith, Ph.D. in art.", "see example org or mr smith ph d in art"),
        (
            'He said "No!" and left. "Why?" Ann asked. "Go!" He went.',
            "he said no and left|why ann asked|go|he went",
        ),
        ("Take plan B. They agreed with J. A. Smith.", "take plan b|they agreed with j a smith"),
        (
            "On Jan. 5 came figs, etc. for all, etc. Ann ate.",
            "on jan 5 came figs etc for all etc|ann ate",
        ),
        (
            "See No. 5, e.g. The Owl. I said no. Ann left.",
            "see no 5 e g the owl|i said no|ann left",
        ),
        ("Acme Inc. grew in the U.S. It fell.", "acme inc grew in the u s|it fell"),
        ("<b>So</b> good<br /><br />I don&#39;t \x1b[1mlie\x1b[0m, a<b", "so good|i don't lie a b"),
        ("I waited... and waited… Then I left.", "i waited and waited|then i left"),
        ("it grew. it fell! did it? yes.", "it grew|it fell|did it|yes"),
        ("İstanbul ve istanbul, C# and C++ or c + #1.", "istanbul ve istanbul c# and c++ or c 1"),
    ],
)
def test_sentence_ends(text, sentences):
    assert split(text) == sentences


@pytest.mark.parametrize(
    ("broken", "word"),
    [
        ("har-\nbour", "harbour"),
        ("well-\nfed", "well-fed"),
        ("forty-\ntwo", "forty-two"),
        ("Anglo-\nSaxon", "anglo-saxon"),
        ("sea-\nwall by the sea-wall", "sea-wall by the sea-wall"),
        ("so-\nber or sober", "sober or sober"),
        ("sea-\nwall, sea-wall and salt-\nmarsh", "sea-wall sea-wall and salt-marsh"),
        ("pre-\nand post-war", "pre and post-war"),
        ("har\u00ad\nbour", "harbour"),
    ],
)
def test_hyphens_at_a_line_end(broken, word):
    assert split(f"We came. We saw the {broken} town.") == f"we came|we saw the {word} town"


@pytest.mark.parametrize("case", [str.lower, str.capitalize])
@pytest.mark.parametrize("mark", ["?", "."])
@pytest.mark.parametrize(("words", "share"), [(3, 0.1), (5, 0.5), (12, 0.2)])
def test_a_toy_grammar_keeps_its_lines(case, mark, words, share):
    rng = random.Random(0)
    lines = [" ".join(rng.choices(["dog", "bites", "girl", "sees"], k=words)) for _ in range(200)]
    typed = [case(line) + mark * (rng.random() < share) for line in lines]
    assert split("\n".join(typed)) == "|".join(lines)


@pytest.mark.parametrize("case", [str, str.lower])
@pytest.mark.parametrize("end", ["\n", "\r\r\n"])
def test_ragged_prose(case, end, root, harbour):
    rng, lines = random.Random(0), []
    for paragraph in (root / "corpus" / "harbour.txt").read_text("utf-8").split("\n\n"):
        words = paragraph.split()
        while words:
            lines.append(" ".join(words[: (count := rng.randint(2, 12))]))
            del words[:count]
        lines.append("")
    assert list(sentences_of([case(end.join(lines))])) == harbour


def test_wrapping_changes_no_sentence(speeches):
    text = " ".join(" ".join(sentence).capitalize() + "." for sentence in speeches[:500])
    assert split(textwrap.fill(text, 60, break_on_hyphens=False)) == split(text)


@pytest.mark.parametrize(
    "text",
    [
        " | Function words\nthe | an article\nof\n",
        "# mine\nthe # an article\n// more\nof ; a preposition",
        "word,count\nthe,1200\nof,800\n",
        "1. the\t0.07\n2. of\t0.03\n",
        "the|of|the",
        "Words left out of study 1:\nthe\nof",
        "stop_word\nthe\nof",
        "word,lexicon\nthe,SMART\nof,snowball",
        '["the", "of"]',
    ],
)
def test_stop_word_files(text, tmp_path):
    (tmp_path / "stop.txt").write_text(text)
    assert stop_list(tmp_path / "stop.txt") == {"the", "of"}


@pytest.mark.parametrize("method", ["sum", "tfidf"])
def test_prose_is_never_a_tree(method, lexicon, tmp_path):
    lines = ["Student(s) must bring bread.", "Iron(III) oxide(s)", "f(x, y) is a cat", "Yes,"]
    assert not any(map(is_brackets, lines))
    assert all(map(is_brackets, ["a(r b)", "bites(subj dog, obj man", "a(r b(s c)"]))
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert nl.read_corpus(tmp_path / "a.txt").as_typed() == lines
    assert nl.search(lexicon, "Baker(s) bread", lines, method)[0].word == lines[0]
    assert nl.sentence_similarity(lexicon, "Cat,", "cat") == pytest.approx(1)
