"""Word vectors in word2vec's formats."""

import logging

import numpy as np

from nengo_lexicon.errors import StorageError
from nengo_lexicon.outputs import replacing
from nengo_lexicon.reference.lexicon import Lexicon
from nengo_lexicon.system import PathLike, progress

log = logging.getLogger(__name__)


def export_word2vec(
    lexicon: Lexicon, path: PathLike, space: str = "combined", binary: bool = False
) -> int:
    """Write the vectors of `space`, and return how many. Words with an empty one are left out."""
    table = lexicon.vectors(space)
    rows = np.flatnonzero(table.any(axis=1))
    if spaced := [word for row in rows if len((word := lexicon.words[row]).split()) > 1]:
        raise StorageError(
            f"word2vec files cannot hold a word with a space, such as {spaced[0]!r}; "
            "join its parts with an underscore before training"
        )
    if len(rows) < len(table):
        log.warning("left out %d words whose %s memory is empty", len(table) - len(rows), space)
    numbers = b" ".join([b"%.9g"] * table.shape[1])  # Nine digits give the same float32 back.
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(b"%d %d\n" % (len(rows), table.shape[1]))
        for row in progress(rows, "Exporting", unit=" words"):
            vector = table[row].astype("<f4")
            values = vector.tobytes() if binary else numbers % tuple(vector.tolist())
            file.write(b"%s %s\n" % (lexicon.words[row].encode(errors="replace"), values))
    return len(rows)
