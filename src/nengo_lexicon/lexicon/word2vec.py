"""Word vectors in word2vec's formats."""

import logging
import os
import re
from pathlib import Path

import numpy as np

from nengo_lexicon.corpus.files import read_bytes, suffixes_of
from nengo_lexicon.errors import InputError, StorageError, check_integer
from nengo_lexicon.lexicon import Lexicon
from nengo_lexicon.lexicon.imported import contents_of
from nengo_lexicon.lexicon.vector_files import HEAD, read_vectors
from nengo_lexicon.outputs import Kind, replacing
from nengo_lexicon.system import PathLike, progress

log = logging.getLogger(__name__)

#: What would end a word in a file. Other kinds of space do not.
_GAP = re.compile(r"[ \t\r\n]|^$")


def _is_word2vec(path: Path) -> bool:
    """Whether a file starts with a count and a width, and then a word with that many numbers."""
    head = next(read_bytes(path, first=HEAD))
    if not (start := re.match(rb"\d+ (\d{1,6})\r?\n(?:\S+ |\Z)", head)):
        return False
    width, rest = int(start[1]), head[start.end() :]
    numbers = rest.partition(b"\n")[0].split()
    as_text = len(numbers) == width and all(re.fullmatch(rb"-?\d[\d.e+-]*", n) for n in numbers)
    as_bytes = rest[4 * width : 4 * width + 1] == b"\n" and not rest[: 4 * width].isascii()
    return not rest or as_text or as_bytes


WORD2VEC = Kind("a word2vec file", _is_word2vec)


def import_word2vec(
    path: PathLike, max_words: int | None = None, encoding: str | None = None
) -> Lexicon:
    """A lexicon of the vectors in a word2vec, GloVe or fastText ``.vec`` file, compressed or not.

    Only the first `max_words` are read, if it is given. See `Lexicon.from_vectors`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            "import_word2vec takes a path; for anything else, see Lexicon.from_vectors"
        )
    most = None if max_words is None else check_integer("max_words", max_words, 1)
    return Lexicon(contents_of(*read_vectors(path, most, encoding)))


def export_word2vec(
    lexicon: Lexicon,
    path: PathLike,
    space: str = "combined",
    binary: bool | None = None,
    *,
    force: bool = False,
) -> int:
    """Write the vectors of `space`, and return how many. Words with an empty one are left out.

    The name decides the compression and, by default, the format: ``.bin`` and ``.bin.gz`` are
    binary. Without `force`, no file is replaced but another in word2vec's format.
    """
    from xopen import xopen

    suffix, compression = suffixes_of(path)
    binary = suffix == "bin" if binary is None else binary
    table = lexicon.vectors(space)
    rows = np.flatnonzero(table.any(axis=1))
    names = [_GAP.sub("_", word) for word in lexicon.words]
    if spaced := [lexicon.words[row] for row in rows if names[row] != lexicon.words[row]]:
        fault = f"word2vec files cannot hold a word with a space, such as {spaced[0]!r}"
        if lexicon.contents.sums:
            raise StorageError(f"{fault}; join its parts with an underscore before training")
        log.warning("%s, so %d are joined with underscores", fault, len(spaced))
    if len(rows) < len(table):
        log.warning("left out %d words whose %s memory is empty", len(table) - len(rows), space)
    numbers = b" ".join([b"%.9g"] * table.shape[1])  # Nine digits give the same float32 back.
    with (
        replacing(path, WORD2VEC, force) as scratch,
        xopen(scratch, "wb", threads=0, format=compression) as file,
    ):
        file.write(b"%d %d\n" % (len(rows), table.shape[1]))
        for row in progress(rows, "Exporting", unit=" words"):
            vector = table[row].astype("<f4")
            values = vector.tobytes() if binary else numbers % tuple(vector.tolist())
            file.write(b"%s %s\n" % (names[row].encode(errors="replace"), values))
    return len(rows)
