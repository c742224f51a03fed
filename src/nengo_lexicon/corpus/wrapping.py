"""Hard-wrapped text: telling it from a sentence a line, and joining its lines."""

import itertools
import re
from functools import cache

from nengo_lexicon.corpus.boundaries import mark_sentence_ends, without_citations
from nengo_lexicon.corpus.tokens import fold, tokenize

#: Lines that decide the layout.
_SAMPLE_LINES = 1000
#: Text is seldom wrapped to fewer characters, and a toy grammar's sentences are seldom longer.
_NARROWEST = 50
#: Lines any longer are paragraphs.
_WIDEST = 200
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_BREAK_IN_WORD = r"(?<=\w.)[^\S\n]*\n[^\S\n]*(?=(\w+))"
_WORD = re.compile(r"[\w-]*")
_FIRST_LETTER = re.compile(r"[^\W\d_]")
#: Words that start compounds far more often than they are a longer word's first syllable.
_COMPOUNDING = {"well", "self", "so", "non", "half", "ill", "all", "long", "high", "low", "anti"}


def is_wrapped(sample: str) -> bool:
    """Whether `sample` is hard-wrapped prose, whose line ends mean nothing.

    It must have sentence marks, and lines that stop without one. In text whose sentences
    start with capitals, the lines after those then mostly start without. In other text, most
    marks fall inside a line or at a paragraph's end, as they would by chance.
    """
    lines = [line.strip() for line in without_citations(sample).split("\n")[:_SAMPLE_LINES]]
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
    full = sum(len(line) + 1 + len(after.split()[0]) >= 0.85 * width for line, after in running)
    are_full, end_in_marks = full > 0.8 * len(running), 2 * sum(last) > len(last)
    if inner and len(inner) + sum(last) > 2 * len(closed):
        return are_full or (
            end_in_marks and len(running) > len(closed) and len(rows) < 30 * len(last)
        )
    return are_full and width >= _NARROWEST and any(line.endswith(".") for line in lines)


def _lower_share(texts: list[str]) -> float:
    letters = [match[0] for match in map(_FIRST_LETTER.search, texts) if match]
    return sum(map(str.islower, letters)) / max(1, len(letters))


def _mend_hyphens(text: str) -> str:
    """Join the words that are split at a line end, with a hyphen if `text` suggests one."""

    @cache
    def words() -> set[str]:
        return set(tokenize(re.sub(r"\w+-\s*\n\s*\w+", " ", text)))

    def mend(match: re.Match[str]) -> str:
        before = _WORD.match(text[max(0, match.start() - 40) : match.start()][::-1])
        left, right = before[0][::-1] if before else "", match[1]
        head, tail = fold(left), fold(right)
        if f"{head}-{tail}" in words():
            return "-"
        if head + tail in words():
            return ""
        if tail in ("and", "or", "und", "oder"):  # pre- and post-war
            return " "
        is_split = (left + right).isalpha() and (right.islower() or (left + right).isupper())
        is_compound = head in _COMPOUNDING or (len(head) > 2 and {head, tail} <= words())
        return "" if is_split and not is_compound else "-"

    if not text.isascii():
        text = re.sub("\u00ad" + _BREAK_IN_WORD, "", text).replace("\u2010", "-")
    return re.sub("-" + _BREAK_IN_WORD, mend, text)


def unwrap(text: str) -> str:
    """Wrapped text with a paragraph to a line."""
    paragraphs = _PARAGRAPH_BREAK.split(_mend_hyphens(text))
    return "\n".join([paragraph.replace("\n", " ") for paragraph in paragraphs])
