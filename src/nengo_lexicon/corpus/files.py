"""Files to text: finding, decompressing and decoding."""

import codecs
import logging
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from nengo_lexicon.corpus.charsets import bad_byte, encoding_of
from nengo_lexicon.errors import InputError
from nengo_lexicon.system import PathLike

log = logging.getLogger(__name__)

COMPRESSIONS = ("gz", "bz2", "xz", "zst")
#: A path, or a file that is open as text or as bytes.
File = PathLike | IO[Any]

#: How much of a file decides its encoding, in bytes.
_SAMPLE = 4 << 20
_CHUNK = 1 << 18
#: A file opened as text on Windows gains a carriage return each time that it is written.
_LINE_END = re.compile(r"\r+\n|\r")
_BINARIES = {
    b"%PDF-": "a PDF file: save its text as plain text",
    b"PK\x03\x04": "a zip archive, such as a .docx or .epub: unpack it, or save it as plain text",
    b"\xd0\xcf\x11\xe0": "an Office document: save it as plain text or CSV",
    b"PAR1\x15": "a Parquet file: give --format parquet",
}


class NotTextError(InputError):
    """A file holds no text that can be read. In a folder, it is skipped."""


def name_of(file: File) -> str:
    """What messages call a file."""
    return str(file if isinstance(file, str | os.PathLike) else getattr(file, "name", "the file"))


def suffixes_of(path: PathLike) -> tuple[str, str | None]:
    """A file's type and compression, by its name: ``("csv", "gz")`` for ``A.CSV.GZ``."""
    parts = ["", "", *Path(path).name.lower().split(".")[1:]]
    return (parts[-2], parts[-1]) if parts[-1] in COMPRESSIONS else (parts[-1], None)


def files_in(folder: Path) -> Iterator[Path]:
    """The files below `folder` in name order, less hidden ones."""
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=_refuse_folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"cannot read {error.filename}: {error.strerror}")


def read_bytes(file: File, name: str = "", first: int = _SAMPLE) -> Iterator[bytes]:
    """A file's bytes, decompressed, in chunks. The first is up to `first` long."""
    from xopen import xopen

    name = name or name_of(file)
    given: Any = Path(file).expanduser().absolute() if isinstance(file, str | os.PathLike) else file
    try:
        raw = xopen(given, "rb", threads=0)
        try:
            yield raw.read(first)
            yield from iter(lambda: raw.read(_CHUNK), b"")
        finally:
            if raw is not file:
                raw.close()
    except Exception as error:  # Each decompressor has an error class of its own.
        if reason := getattr(error, "strerror", None):
            raise InputError(f"cannot read {name}: {reason}") from error
        raise InputError(f"{name} is truncated or damaged ({error}): get a new copy") from error


def _decoded(file: File, encoding: str | None, name: str) -> Iterator[str]:
    chunks = read_bytes(file, name)
    chunk, read, line = next(chunks), 0, 1
    for magic, what in _BINARIES.items():
        if chunk.startswith(magic):
            raise NotTextError(f"{name} is {what}")
    if not encoding:
        if not (encoding := encoding_of(chunk, is_whole=len(chunk) < _SAMPLE)):
            raise NotTextError(f"{name} is a binary file, not text")
        if encoding != "utf-8":
            log.warning("%s: read as %s (--encoding sets another)", name, encoding)
    try:
        "".encode(encoding)  # Refuses codecs that are not for text, too.
        decoder = codecs.getincrementaldecoder(encoding)()
        while chunk:
            read += len(chunk)
            yield decoder.decode(chunk)
            line += chunk.count(b"\n")
            chunk = next(chunks, b"")
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        raise InputError(bad_byte(name, encoding, error, read - len(error.object), line)) from error
    except (LookupError, UnicodeError) as error:
        raise InputError(f"cannot read {name}: {error}; give another --encoding") from error


def _already_decoded(file: IO[str], name: str) -> Iterator[str]:
    try:
        yield from iter(lambda: file.read(_CHUNK), "")
    except UnicodeError as error:
        raise InputError(f"{name} was opened with the wrong encoding: pass its path") from error


def plain_line_ends(text: str) -> str:
    """`text` with ``\\n`` line ends."""
    if "\r" not in text:
        return text
    return (
        _LINE_END.sub("\n", text)
        if "\r\r" in text
        else text.replace("\r\n", "\n").replace("\r", "\n")
    )


def read_chunks(file: File, encoding: str | None = None, name: str = "") -> Iterator[str]:
    """The text of a possibly compressed file, piece by piece, with ``\\n`` line ends.

    `name` is what messages call the file, if not its path. Failures are `InputError`s.
    """
    name = name or name_of(file)
    if not isinstance(file, str | os.PathLike) and not hasattr(file, "read"):
        raise InputError(f"expected a path or an open file, not a {type(file).__name__}")
    if isinstance(file, str | os.PathLike) or isinstance(file.read(0), bytes):
        chunks = _decoded(file, encoding, name)
    else:
        chunks = _already_decoded(file, name)
    returns = ""
    for i, chunk in enumerate(chunks):
        text = returns + (chunk if i else chunk.removeprefix("\ufeff"))
        if "\0" in text:
            raise InputError(f"{name} holds binary data, not text")
        whole = plain_line_ends(kept := text.rstrip("\r"))
        returns = text[len(kept) :]
        yield from (whole[start : start + _CHUNK] for start in range(0, len(whole), _CHUNK))
    yield plain_line_ends(returns)


def lines_of(chunks: Iterable[str]) -> Iterator[str]:
    """The lines of `read_chunks`, without their ends."""
    unfinished: list[str] = []
    for chunk in chunks:
        *lines, rest = chunk.split("\n")
        if lines:
            lines[0], unfinished = "".join([*unfinished, lines[0]]), []
            yield from lines
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield last


def read_text(path: File, encoding: str | None = None) -> str:
    """The whole of a text file, with ``\\n`` line ends."""
    return "".join(read_chunks(path, encoding))
