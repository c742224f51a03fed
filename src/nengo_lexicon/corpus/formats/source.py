"""A file of a corpus, with the options for reading it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nengo_lexicon.corpus.files import lines_of, read_chunks

DEFAULT_FIELD = "text"


class Source(NamedTuple):
    """A file, what messages call it, and how it is read. None is for the reader to decide."""

    path: Path
    name: str
    encoding: str | None = None
    field: str = DEFAULT_FIELD
    in_folder: bool = False

    def chunks(self) -> Iterator[str]:
        """The decoded file, piece by piece."""
        return read_chunks(self.path, self.encoding, self.name)

    def lines(self) -> Iterator[str]:
        """Its lines, without their ends."""
        return lines_of(self.chunks())

    def text(self) -> str:
        """The whole of it."""
        return "".join(self.chunks())
