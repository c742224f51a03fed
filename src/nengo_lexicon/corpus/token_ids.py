"""Sentences to token ids, spooled on disk so that a corpus is read only once."""

import itertools
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from nengo_lexicon.algebra import Array
from nengo_lexicon.corpus.interning import Interner
from nengo_lexicon.corpus.marks import END as END
from nengo_lexicon.corpus.marks import UNKNOWN as UNKNOWN
from nengo_lexicon.corpus.sentences import split_lines
from nengo_lexicon.corpus.tokens import TOKENIZER_VERSION, fold
from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.errors import InputError
from nengo_lexicon.system import progress

_BATCH = 1 << 18  # Tokens; a batch ends at the first sentence end past this.
_WORTH_INTERNING = 10_000  # Characters; shorter texts are quicker to split in Python.


class Batch(NamedTuple):
    """Whole sentences.

    Attributes
    ----------
    tokens : (n,) int32
        Rows of the lexicon, `UNKNOWN`, and `END` after each sentence.
    links : (m, 3) int32
        For trees: a dependent's place in `tokens`, its head's place, and the relation's number.
    """

    tokens: Array
    links: Array


class _Numbering(dict[str, int]):
    """Numbers tokens as they are met. Spellings that normalise alike share a number."""

    def __init__(self, version: int) -> None:
        self._version = version
        self.words: list[str] = []

    def __missing__(self, token: str) -> int:
        if not isinstance(token, str):
            raise TypeError(f"a token is a {type(token).__name__}")
        word = fold(token, self._version).strip()
        if not word:
            number = UNKNOWN
        elif word != token:
            number = self[word]
        else:
            number = len(self.words)
            self.words.append(str(token))
        self[token] = number
        return number


class TokenSpool:
    """One pass over `pieces_of` a corpus: counts every word, and keeps the ids in a temporary file.

    Attributes
    ----------
    words, relations : list of str
        Every distinct word, and every relation in trees, in the order met.
    counts : (words,) int64
    n_sentences, n_trees, n_tokens, n_batches : int
    first : str
        The first sentence, as it was read.
    """

    def __init__(self, pieces: Iterable[Any], version: int = TOKENIZER_VERSION) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - closed by __exit__
        self._words, self._relations = _Numbering(version), _Numbering(version=1)
        self.words, self.relations = self._words.words, self._relations.words
        self.counts = np.zeros(0, np.int64)
        self.n_sentences = self.n_trees = self.n_tokens = self.n_batches = 0
        self._tokens, self._links = array("i"), array("i")
        self.first = ""
        interner = Interner(self._words.__getitem__, END)
        with progress(None, "Reading", unit=" words", unit_scale=True) as bar:
            for piece in pieces:
                if not isinstance(piece, str):
                    self._add_sentence(piece)
                elif len(piece) > _WORTH_INTERNING:
                    self._tokens.frombytes(interner(piece).tobytes())
                else:
                    for sentence in split_lines(piece):
                        self._add_sentence(sentence)
                if not self.first:
                    self._note_first(piece)
                if len(self._tokens) >= _BATCH:
                    bar.update(len(self._tokens))
                    self._write()
            self._write()
        del self._words

    def _note_first(self, piece: Any) -> None:
        ids = itertools.takewhile(END.__ne__, itertools.dropwhile(END.__eq__, self._tokens))
        words = (self.words[i] for i in ids if i != UNKNOWN)
        self.first = str(piece) if isinstance(piece, Tree) else " ".join(words)

    def _add_sentence(self, sentence: Any) -> None:
        start = len(self._tokens)
        try:
            self._tokens.fromlist([*map(self._words.__getitem__, sentence), END])
        except TypeError as error:
            raise InputError(f"a sentence must be a text or a list of strings: {error}") from error
        if isinstance(sentence, Tree):
            self.n_trees += 1
            for node in range(1, len(sentence)):
                relation = self._relations[sentence.relations[node]]
                self._links.extend((start + node, start + sentence.heads[node], relation))

    def _write(self) -> None:
        ids, links = np.array(self._tokens, np.int32), np.array(self._links, np.int32)
        self.n_sentences += int(np.count_nonzero(ids == END))
        counts = np.bincount(ids[ids >= 0], minlength=len(self.words))
        self.n_tokens += int(counts.sum())
        counts[: len(self.counts)] += self.counts
        self.counts = counts
        try:
            np.save(self._file, ids)
            np.save(self._file, links.reshape(-1, 3))
        except OSError as error:
            raise InputError(
                f"cannot keep the corpus in {tempfile.gettempdir()} ({error}); set TMPDIR"
            ) from error
        self.n_batches += 1
        del self._tokens[:], self._links[:]

    def batches(self, words: Sequence[str]) -> Iterator[Batch]:
        """The corpus again, with each word as its place in `words`."""
        rows = {word: row for row, word in enumerate(words)}
        # The last two entries are where the negative ids END and UNKNOWN point.
        table = np.array([*(rows.get(w, UNKNOWN) for w in self.words), END, UNKNOWN], np.int32)
        self._file.seek(0)
        for _ in progress(range(self.n_batches), "Training", unit=" batches"):
            yield Batch(table[np.load(self._file)], np.load(self._file))

    def __enter__(self) -> "TokenSpool":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
