"""Running text to sentences, a block at a time."""

import io
import re
from collections.abc import Iterator
from typing import IO

from nengo_lexicon.corpus.tokens import blank_non_words, fold, mark_sentence_ends, split_sentences
from nengo_lexicon.errors import InputError

LAYOUTS = ("auto", "lines", "prose")
#: Text with no sentence end for this many words is cut into sentences of this length.
MAX_SENTENCE = 1000

_BLOCK = 1 << 18  # Characters; the tokeniser's arrays then stay in cache.
_SAMPLE = 1 << 16  # Characters that decide the layout.
_LAST_WORD = re.compile(r"\s\S+\s*\Z")
_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_WRAPPED_HYPHEN = re.compile(r"(?:-(?<=\w-)|\u00ad)[^\S\n]*\n[^\S\n]*(?=\w)")
#: Thai, Lao, Burmese, Khmer, kana and Han: scripts with no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def is_wrapped(sample: str) -> bool:
    """Whether `sample` is hard-wrapped prose, whose line ends mean nothing.

    It is if it has sentence punctuation (once in 20 lines will do), and most of
    the lines that stop mid-sentence are full: the next word would take them to
    within 15% of the usual width.
    """
    lines = [line.rstrip() for line in fold(sample).split("\n")]
    widths = sorted(len(line) for line in lines if line)
    marked = [mark_sentence_ends(line) for line in lines]
    if not widths or 20 * sum(line.count("\n") for line in marked) < len(widths):
        return False
    width = widths[len(widths) * 9 // 10]
    full = [
        len(line) + 1 + len(following.split(maxsplit=1)[0]) >= 0.85 * width
        for line, ends, following in zip(lines, marked, lines[1:], strict=False)
        if line and following and not ends.endswith("\n")
    ]
    return 2 * sum(full) > len(full)


class SentenceReader:
    """One text, read once, as blocks of whole sentences: a line each, with spaces between words.

    Attributes
    ----------
    layout : {"lines", "prose"}
        Whether line ends close sentences, or only blank lines do. Punctuation always does.
    cuts : int
        How many times, so far, a sentence was cut at `MAX_SENTENCE` words.
    """

    def __init__(self, text: IO[str] | str, layout: str = "auto", name: str = "a text") -> None:
        self._file = io.StringIO(text, newline=None) if isinstance(text, str) else text
        self._name = name
        self._head = self._file.read(_SAMPLE)
        unspaced = 0 if self._head.isascii() else len(_UNSPACED.findall(self._head))
        if unspaced > max(len(self._head) / 2, 12 * self._head.count(" "), 4):
            raise InputError(
                f"{name} is written without spaces between words: segment it first, and "
                "pass token lists to nl.train (or put spaces between the words)"
            )
        if layout == "auto":
            layout = "prose" if "\n" in self._head and is_wrapped(self._head) else "lines"
        self.layout = layout
        self.cuts = 0

    def _blocks(self) -> Iterator[str]:
        """Pieces of text that end just before a word, so that no rule spans two."""
        text = self._head
        while True:
            more = self._file.read(_BLOCK)
            text += more
            if "\0" in text:
                raise InputError(f"{self._name} holds binary data, not text")
            if self.layout == "prose":
                text = _WRAPPED_HYPHEN.sub(lambda match: match[0][0], text)
            if not more:
                yield text + "\n\n"
                return
            last = _LAST_WORD.search(text, max(0, len(text) - 1000))
            cut = last.start() + 1 if last else len(text)
            yield text[:cut]
            text = text[cut:]

    def _unwrapped(self, block: str) -> str:
        if self.layout == "lines":
            return block
        return "\n".join(part.replace("\n", " ") for part in _PARAGRAPH_BREAK.split(block))

    def as_typed(self) -> list[str]:
        """The sentences with their case and punctuation, for showing or parsing."""
        lines = "".join(map(self._unwrapped, self._blocks())).removeprefix("\ufeff").split("\n")
        sentences = (sentence for line in lines for sentence in split_sentences(line))
        return [" ".join(s.split()) for s in sentences if any(map(str.isalnum, s))]

    def __iter__(self) -> Iterator[str]:
        unfinished = ""
        for block in self._blocks():
            text = unfinished + blank_non_words(mark_sentence_ends(fold(self._unwrapped(block))))
            lines = text.split("\n")
            if max(map(len, lines)) > 2 * MAX_SENTENCE:
                text = "\n".join([self._cut(s) if len(s) > 2 * MAX_SENTENCE else s for s in lines])
            end = text.rfind("\n") + 1
            yield text[:end]
            unfinished = text[end:]

    def _cut(self, line: str) -> str:
        words = line.split()
        pieces = [" ".join(words[i : i + MAX_SENTENCE]) for i in range(0, len(words), MAX_SENTENCE)]
        self.cuts += len(pieces[1:])
        return "\n".join(pieces) + " " * line.endswith(" ")


def split_lines(lines: str) -> Iterator[list[str]]:
    """The sentences in a block from `SentenceReader`."""
    return filter(None, map(str.split, lines.split("\n")))
