"""Hard-wrapped text: telling it from a sentence a line, and joining its lines."""

import itertools
import re

from nengo_lexicon.corpus.boundaries import mark_sentence_ends
from nengo_lexicon.corpus.clutter import without_clutter
from nengo_lexicon.corpus.tokens import fold, tokenize

#: Lines that decide the layout.
_SAMPLE_LINES = 1000
#: Text is seldom wrapped to fewer characters, and a toy grammar's sentences are seldom longer.
_NARROWEST = 50
#: Lines any longer are paragraphs.
_WIDEST = 200
#: In a text with this many distinct words, some that a typesetter split would also occur whole.
_ENOUGH_WORDS = 500
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_BREAK_IN_WORD = r"(?<=\w.)[^\S\n]*\n[^\S\n]*(?=(\w+)(-?))"
_WORD = re.compile(r"[\w-]*")
_FIRST_LETTER = re.compile(r"[^\W\d_]")
#: Words that start compounds far more often than they are a longer word's first syllable.
_COMPOUNDING = re.compile(
    "well|self|so|non|half|ill|all|long|high|low|anti|(twen|thir|for|fif|six|seven|eigh|nine)ty"
)


def is_wrapped(sample: str) -> bool:
    """Whether `sample` is hard-wrapped prose, whose line ends mean nothing.

    It must have sentence marks, and lines that stop without one. In text whose sentences
    start with capitals, the lines after those then mostly start without. In other text, most
    marks fall inside a line or at a paragraph's end, as they would by chance.
    """
    lines = [line.strip() for line in without_clutter(sample).split("\n")[:_SAMPLE_LINES]]
    marked = [mark_sentence_ends(line) for line in lines]
    rows = [row for row in zip(lines, marked, [*lines[1:], ""], strict=True) if row[0]]
    running = [(line, after) for line, ends, after in rows if after and ends[-1] != "\n"]
    closed = [after for _, ends, after in rows if after and ends[-1] == "\n"]
    last = [ends[-1] == "\n" for _, ends, after in rows if not after]
    inner = [start for ends in marked for start in ends.split("\n")[1:] if start]
    if 10 * len(running) <= len(closed) or 20 * (len(inner + closed) + sum(last)) < len(rows):
        return False
    width = sorted(len(line) for line, _, _ in rows)[len(rows) * 9 // 10]
    if width > _WIDEST:
        return False
    openings = [line for before, line in itertools.pairwise(["", *lines]) if line and not before]
    if (
        _lower_share(inner + closed + openings) < 0.2
        and _lower_share([a for _, a in running]) > 0.5
    ):
        return True
    # How long each line would be with the next word. Proportional type wraps less evenly.
    longer = sorted(len(line) + 1 + len(after.split()[0]) for line, after in running)
    fullness = longer[len(longer) // 5] / width
    if inner and len(inner) + sum(last) > 2 * len(closed):
        has_paragraphs = 2 * sum(last) > len(last) > len(rows) / 30
        return fullness >= 0.85 or (has_paragraphs and len(running) > len(closed))
    return fullness > 1 and width >= _NARROWEST and any(line.endswith(".") for line in lines)


def _lower_share(texts: list[str]) -> float:
    letters = [match[0] for match in map(_FIRST_LETTER.search, texts) if match]
    return sum(map(str.islower, letters)) / max(1, len(letters))


def _halves(match: re.Match[str]) -> tuple[str, str]:
    """The two parts of a word that is split at a line end."""
    before = match.string[max(0, match.start() - 40) : match.start()]
    return _WORD.findall(before[::-1])[0][::-1], match[1]


def _mend_hyphens(text: str) -> str:
    """Join the words that are split at a line end, spelling each as the rest of `text` does.

    A word that occurs nowhere else follows the others: a typesetter splits at syllables, and a
    text editor only at hyphens.
    """
    if not text.isascii():
        text = re.sub("\u00ad" + _BREAK_IN_WORD, "", text).replace("\u2010", "-")
    splits = [*map(_halves, re.finditer("-" + _BREAK_IN_WORD, text))]
    if not splits:
        return text
    words = set(tokenize(text))
    whole = sum(fold(left + right) in words for left, right in splits)
    hyphenated = sum(fold(f"{left}-{right}") in words for left, right in splits)
    is_typeset = whole >= hyphenated and (whole > 0 or len(words) < _ENOUGH_WORDS)

    def mend(match: re.Match[str]) -> str:
        left, right = _halves(match)
        if fold(f"{left}-{right}") in words:
            return "-"
        if fold(left + right) in words:
            return ""
        if right in ("and", "or", "und", "oder") and not match[2]:  # pre- and post-war
            return " "
        is_one_word = (left + right).isalpha() and (right.islower() or (left + right).isupper())
        return "" if is_typeset and is_one_word and not _COMPOUNDING.fullmatch(fold(left)) else "-"

    return re.sub("-" + _BREAK_IN_WORD, mend, text)


def unwrap(text: str) -> str:
    """Wrapped text with a paragraph to a line."""
    paragraphs = _PARAGRAPH_BREAK.split(_mend_hyphens(text))
    return "\n".join([paragraph.replace("\n", " ") for paragraph in paragraphs])
