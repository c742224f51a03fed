"""The Corpus: files, folders and standard input, each through the reader for its type."""

import itertools
import logging
import os
import shutil
import sys
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, TypeVar

from nengo_lexicon.corpus import formats
from nengo_lexicon.corpus.files import NotTextError, files_in, plain_line_ends, suffixes_of
from nengo_lexicon.corpus.formats import foreign
from nengo_lexicon.corpus.formats.source import Source
from nengo_lexicon.corpus.sentences import LAYOUTS, SentenceReader, layout_of, split_lines
from nengo_lexicon.corpus.tokens import TOKENIZER_VERSION
from nengo_lexicon.corpus.tree import Tree
from nengo_lexicon.corpus.treebanks import holds_trees, iterate_trees
from nengo_lexicon.corpus.wrapping import unwrap
from nengo_lexicon.errors import InputError, check_choice
from nengo_lexicon.system import PathLike

log = logging.getLogger(__name__)

_LAYOUT_NOTES = {
    "lines": "line ends close sentences in %d of %d text files (--layout prose overrides this)",
    "prose": "line ends are only wraps in %d of %d text files (--layout lines overrides this)",
}

T = TypeVar("T")


class Corpus:
    """Sentences, as lists of words, read from files anew on each iteration.

    Attributes
    ----------
    layouts : dict
        For each plain text file read so far, "lines" if its line ends closed sentences,
        else "prose".
    """

    def __init__(
        self, paths: Iterable[PathLike], layout: str, encoding: str | None, field: str, format: str
    ) -> None:
        check_choice("layout", layout, LAYOUTS)
        check_choice("format", format, formats.FORMATS)
        self._layout, self._format = layout, format
        found = (source for path in paths for source in self._find(path))
        self._sources = [s._replace(encoding=encoding, field=str(field)) for s in found]
        self.layouts: dict[str, str] = {}

    def _find(self, given: PathLike) -> list[Source]:
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"read_corpus takes paths, not a {type(given).__name__}")
        if given == "-":
            return [Source(self._keep(sys.stdin.buffer), "standard input")]
        path = Path(given).expanduser()
        try:
            path.stat()
            if path.is_dir():
                return [Source(file, str(file), in_folder=True) for file in files_in(path)]
            if path.is_fifo():
                with path.open("rb") as pipe:
                    return [Source(self._keep(pipe), str(path))]
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        return [Source(path, str(path))]

    def _keep(self, stream: IO[bytes]) -> Path:
        """Copy a stream that can be read only once to a file that lives as long as the corpus."""
        with tempfile.NamedTemporaryFile(delete=False) as copy:
            weakref.finalize(self, Path(copy.name).unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)

    def _format_of(self, source: Source) -> str:
        """The format that was given, or else the suffix's; "auto" if it has none."""
        if self._format != "auto":
            return self._format
        if format := formats.BY_SUFFIX.get(suffixes_of(source.name)[0]):
            return format
        foreign.check_name(source.name)
        return "auto"

    def _reader(self, source: Source, version: int = TOKENIZER_VERSION) -> SentenceReader:
        format = self._format_of(source)
        if format in ("auto", "text"):
            chunks = source.chunks()
            head = next(chunks)
            if format == "auto":
                foreign.check_text(head, source.name)
            chunks = itertools.chain([head], chunks)
            reader = SentenceReader(chunks, self._layout, source.name, version)
            self.layouts[source.name] = reader.layout
            return reader
        texts = map(plain_line_ends, formats.documents(source, format))
        lines = (f"{unwrap(t) if layout_of(t, self._layout) == 'prose' else t}\n" for t in texts)
        layout = "sentences" if format in formats.OF_SENTENCES else "lines"
        return SentenceReader(lines, layout, source.name, version)

    def _each(self, read: Callable[[Source], Iterable[T]]) -> Iterator[T]:
        for source in self._sources:
            try:
                yield from read(source)
            except NotTextError as error:
                if not source.in_folder:
                    raise
                log.warning("skipped: %s", error)
        for layout, count in Counter(self.layouts.values()).items():
            if self._layout == "auto":
                log.info(_LAYOUT_NOTES[layout], count, len(self.layouts))

    def _holds_trees(self, source: Source) -> bool:
        format = self._format_of(source)
        return format == "conllu" or (format == "auto" and holds_trees(next(source.chunks())))

    def __iter__(self) -> Iterator[list[str]]:
        return itertools.chain.from_iterable(map(split_lines, self.blocks()))

    def blocks(self, version: int = TOKENIZER_VERSION) -> Iterator[str]:
        """The text, tokenised by that version's rules, in blocks with a sentence to a line."""
        return self._each(lambda source: self._reader(source, version))

    def trees(self) -> Iterator[Tree]:
        """The trees of files in CoNLL-U or bracket notation."""

        def read(source: Source) -> Iterator[Tree]:
            if source.in_folder and not self._holds_trees(source):
                raise NotTextError(f"{source.name} holds no trees")
            return iterate_trees(source.lines(), source.name)

        return self._each(read)

    def as_typed(self) -> list[Tree | str]:
        """The trees of files that hold trees, and the others' sentences as they were typed."""

        def read(source: Source) -> Iterable[Tree | str]:
            if self._holds_trees(source):
                return iterate_trees(source.lines(), source.name)
            return self._reader(source).as_typed()

        return list(self._each(read))

    def __repr__(self) -> str:
        return f"<Corpus of {len(self._sources):,} files>"
