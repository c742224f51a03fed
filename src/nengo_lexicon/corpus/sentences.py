"""Running text to sentences, a block at a time."""

import itertools
import logging
import re
from collections.abc import Iterable, Iterator

from nengo_lexicon.corpus.boundaries import mark_sentence_ends
from nengo_lexicon.corpus.clutter import without_clutter
from nengo_lexicon.corpus.tokens import TOKENIZER_VERSION, blank_non_words, fold
from nengo_lexicon.corpus.wrapping import is_wrapped, unwrap
from nengo_lexicon.errors import InputError

log = logging.getLogger(__name__)

LAYOUTS = ("auto", "lines", "prose")
#: Text with no sentence end for this many words is cut into sentences of this length.
MAX_SENTENCE = 1000

_BLOCK = 1 << 18  # Characters; the tokeniser's arrays then stay in cache.
_SAMPLE = 1 << 16  # Characters that decide the layout.
_TAIL = 1000  # Characters in which a block's end is looked for.
#: Where a block may end, best first. No rule looks across two plain words.
_CUTS = re.compile(r"(?s).*[^\W_]\s+[^\W_]+\s+(?=\w)"), re.compile(r"(?s).*\s(?=\S)")
#: Thai, Lao, Burmese, Khmer, kana and Han: scripts with no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def layout_of(text: str, layout: str = "auto") -> str:
    """`layout`, or for "auto" the one that the start of `text` has."""
    if layout != "auto":
        return layout
    return "prose" if "\n" in text.strip() and is_wrapped(text[:_SAMPLE]) else "lines"


def _blocks(chunks: Iterable[str]) -> Iterator[str]:
    """The same text in pieces that end just before a word, so that no rule spans two."""
    parts: list[str] = []
    size = 0
    for chunk in chunks:
        parts.append(chunk)
        if (size := size + len(chunk)) < _BLOCK:
            continue
        text, start = "".join(parts), 0
        while len(text) - start >= _BLOCK:
            stop = start + _BLOCK
            found = (cut.match(text, max(start, stop - _TAIL), stop) for cut in _CUTS)
            stop = next((match.end() for match in found if match), stop)
            yield text[start:stop]
            start = stop
        parts, size = [text[start:]], len(text) - start
    yield "".join(parts) + "\n\n"


class SentenceReader:
    """One text, read once, as blocks of whole sentences: a line each, with spaces between words.

    Attributes
    ----------
    layout : {"lines", "prose", "sentences"}
        Whether line ends and punctuation close sentences, or blank lines and punctuation,
        or line ends alone.
    """

    def __init__(
        self,
        chunks: Iterable[str],
        layout: str = "auto",
        name: str = "a text",
        version: int = TOKENIZER_VERSION,
    ) -> None:
        blocks = _blocks(chunks)
        first = next(blocks)
        self._blocks, self._version = itertools.chain([first], blocks), version
        head = first[:_SAMPLE].rstrip()
        unspaced = 0 if head.isascii() else len(_UNSPACED.findall(head))
        if unspaced > max(len(head) / 2, 12 * head.count(" "), 4):
            raise InputError(
                f"{name} is written without spaces between words: segment it first, and "
                "pass token lists to nl.train (or put spaces between the words)"
            )
        self.layout = layout_of(head, layout)
        self._name, self._cuts = name, 0

    def _split(self, block: str, keep_marks: bool = False) -> str:
        if self.layout == "sentences":
            return block
        lines = unwrap(block) if self.layout == "prose" else block
        return mark_sentence_ends(without_clutter(lines), keep_marks)

    def as_typed(self) -> list[str]:
        """The sentences with their case and punctuation, for showing or parsing."""
        text = "".join(self._split(block, keep_marks=True) for block in self._blocks)
        return [" ".join(s.split()) for s in text.split("\n") if any(map(str.isalnum, s))]

    def __iter__(self) -> Iterator[str]:
        unfinished, version = "", self._version
        for block in self._blocks:
            text = unfinished + blank_non_words(fold(self._split(block), version), version)
            lines = text.split("\n")
            if max(map(len, lines)) > 2 * MAX_SENTENCE:
                text = "\n".join([self._cut(s) if len(s) > 2 * MAX_SENTENCE else s for s in lines])
            end = text.rfind("\n") + 1
            yield text[:end]
            unfinished = text[end:]
        if self._cuts:
            log.warning(
                "%s: text with no sentence end was cut into sentences of %d words (%d cuts)",
                *(self._name, MAX_SENTENCE, self._cuts),
            )

    def _cut(self, line: str) -> str:
        words = line.split()
        pieces = [" ".join(words[i : i + MAX_SENTENCE]) for i in range(0, len(words), MAX_SENTENCE)]
        self._cuts += len(pieces[1:])
        return "\n".join(pieces) + " " * line.endswith(" ")


def split_lines(lines: str) -> Iterator[list[str]]:
    """The sentences in a block from `SentenceReader`."""
    return filter(None, map(str.split, lines.split("\n")))
