"""Text to words.

A lexicon keeps the `version` of these rules that it was trained with. Version 1 leaves a
combining dot on the i of a Turkish İ, and takes c# and c++ for c.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator

import numpy as np

#: Stored with a lexicon. Raise it when the same text would give other words or sentences.
TOKENIZER_VERSION = 2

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

#: A letter that its marks make another word: c#, c++.
_MARKED_LETTER = {
    mark: re.compile(rf"{re.escape(mark)}(?<=(?<![\w'])[a-z]{re.escape(mark)})(?![^\W\d]|[#+])")
    for mark in ("#", "++")
}
#: What may stand around a word in a query without making it another.
_OPENING, _CLOSING = "\"'“„«»‹›([{¿¡", "\"'”“»«›‹)]}.,;:!?…।؟،。！？"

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


def fold_case(text: str) -> str:
    """Case-fold and NFC-normalise, with plain apostrophes and no invisible characters.

    Every version's `fold` starts so. It suits words whose lexicon is not yet known.
    """
    if text.isascii():
        return text.lower()
    if "\n" in text:  # Most lines are usually plain.
        return "\n".join([s.lower() if s.isascii() else fold_case(s) for s in text.split("\n")])
    text = _FANCY.sub(lambda match: _PLAIN[match[0]], text)
    return unicodedata.normalize("NFC", text.casefold())


def fold(text: str, version: int = TOKENIZER_VERSION) -> str:
    """`text` as a lexicon spells it."""
    folded = fold_case(text)
    if version > 1 and "\u0307" in folded:
        return unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))
    return folded


def spellings(word: str, version: int) -> Iterator[str]:
    """What a query's word may be in a lexicon: itself, or itself less quotes and punctuation."""
    yield (word := fold(word, version).strip())
    if version == 1:
        yield from words if len(words := tokenize(word, version)) == 1 else ()
        return
    word = word.lstrip(_OPENING)
    closing = _CLOSING + "*_" * word.startswith(("*", "_"))
    word = word.lstrip("*_")
    for end in range(len(word), max(len(word.rstrip(closing)), 1) - 1, -1):
        yield word[:end].strip()


def blank_non_words(folded: str, version: int = TOKENIZER_VERSION) -> str:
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
    for mark, pattern in _MARKED_LETTER.items():
        for match in pattern.finditer(folded) if version > 1 and mark[0] in folded else ():
            keep[match.start() : match.end()] = True
    blanked = points[1:-1] * keep
    blanked += ~keep * np.uint8(ord(" "))
    return str(blanked.data, "utf-32-le")


def tokenize(text: str, version: int = TOKENIZER_VERSION) -> list[str]:
    """The words of `text`, normalised as in a corpus."""
    return blank_non_words(fold(text, version), version).split()
