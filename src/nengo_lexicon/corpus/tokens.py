"""Text to words and sentence ends.

No rule here depends on letter case or on where lines are wrapped, so the same
text gives the same words however it was typed.
"""

import re
import sys
import unicodedata

import numpy as np

#: Stored with a lexicon. Raise it when the same text would give other words or sentences.
TOKENIZER_VERSION = 1

#: Typographic variants of the apostrophe and hyphen, and characters with no width.
_PLAIN = {
    **dict.fromkeys("’‘ʼ", "'"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0e\ufe0f\u034f", ""),
    **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069", ""),
}
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")

#: Emphasis that touches the rest of its word: un*believ*able, _un_important, _Alice_'s.
_EMPHASIS = {
    "*": re.compile(r"\*\*?([^\W\d_]+)\*\*?"),
    "_": re.compile(r"_(?:(?<!\w_)|(?=[^\W_]+_(?!\w)))([^\W_]+)_"),
}

#: A full stop after one of these, or after a single letter other than "i", ends no sentence.
_ABBREVIATIONS = (
    "mr|ms|dr|st|mt|jr|sr|vs|cf|pp|lt|al",
    "mrs|gen|col|gov|sen|rev|hon|sgt|fig|vol|viz",
    "prof|capt",
    "messrs",
)
_SENTENCE_END = re.compile(
    r"[.!?…।॥؟։。！？]"
    + "".join(rf"(?<!\b(?:{words})\.)" for words in _ABBREVIATIONS)
    + r"(?<!(?<![\w'])[^\W\d_i]\.)"
    + r"[\"'’”“»«)\]*_]*(?!\S)"
)

_UNSEEN, _GAP, _LINE_END, _JOINER, _DECIMAL, _LETTER, _DIGIT = range(7)
_kinds = np.zeros(sys.maxunicode + 1, np.uint8)  # By code point; filled as they are met.


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category == "Nd":
        return _DIGIT
    if category[0] in "LM" or category == "Nl":
        return _LETTER
    marks = {"\n": _LINE_END, "-": _JOINER, "'": _JOINER, ".": _DECIMAL, ",": _DECIMAL}
    return marks.get(character, _GAP)


def fold(text: str) -> str:
    """Case-fold and NFC-normalise, with plain apostrophes and no invisible characters."""
    if text.isascii():
        return text.lower()
    if "\n" in text:  # Most lines are usually plain.
        return "\n".join([s.lower() if s.isascii() else fold(s) for s in text.split("\n")])
    text = _FANCY.sub(lambda match: _PLAIN[match[0]], text)
    return unicodedata.normalize("NFC", text.casefold())


def mark_sentence_ends(folded: str) -> str:
    """Put a line end in the place of each sentence's closing punctuation."""
    return _SENTENCE_END.sub("\n", folded)


def split_sentences(line: str) -> list[str]:
    """The sentences of `line` as they were typed, cut where `mark_sentence_ends` would."""
    ends = [match.end() for match in re.finditer(_SENTENCE_END.pattern, line, re.IGNORECASE)]
    return [line[start:end] for start, end in zip([0, *ends], [*ends, len(line)], strict=True)]


def blank_non_words(folded: str) -> str:
    """Replace everything but words and line ends with spaces.

    A word is a run of letters, combining marks and digits. It goes on across a
    single hyphen or apostrophe, and across a point or comma between digits.
    """
    for mark, pattern in _EMPHASIS.items():
        if mark in folded:
            folded = pattern.sub(r"\1", folded)
    points = np.frombuffer(f" {folded} ".encode("utf-32-le", "replace"), "<u4")
    kinds = _kinds.take(points)
    if not kinds.all():
        for point in np.unique(points[kinds == _UNSEEN]):
            _kinds[point] = _kind(chr(point))
        kinds = _kinds.take(points)
    own, around = kinds[1:-1], np.minimum(kinds[:-2], kinds[2:])
    keep = (own >= _LETTER) | (own == _LINE_END)
    keep |= (own == _JOINER) & (around >= _LETTER)
    keep |= (own == _DECIMAL) & (around == _DIGIT)
    blanked = points[1:-1] * keep
    blanked += ~keep * np.uint8(ord(" "))
    return str(blanked.data, "utf-32-le")


def tokenize(text: str) -> list[str]:
    """The words of `text`, normalised as in a corpus."""
    return blank_non_words(fold(text)).split()
