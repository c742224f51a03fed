"""Files to text: finding, decompressing and decoding."""

import logging
import lzma
import mimetypes
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from nengo_lexicon.errors import InputError
from nengo_lexicon.system import PathLike

log = logging.getLogger(__name__)

#: How much of a file decides its encoding, in bytes.
_SAMPLE = 4 << 20
#: A short sample fits dozens of legacy code pages, so only those in wide use compete.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp1253"),
)


class NotTextError(InputError):
    """A file holds binary data."""


def files_in(folder: Path) -> Iterator[Path]:
    """The files below `folder` in name order, less hidden ones and those named as media."""
    seen = set()
    for parent, folders, names in os.walk(folder, onerror=_refuse_folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            kind = mimetypes.guess_type(path.name)[0] or ""
            if kind.startswith(("image/", "audio/", "video/", "application/pdf")):
                log.warning("%s: skipped, not text", path)
            else:
                yield path


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"cannot read {error.filename}: {error.strerror}")


@contextmanager
def open_text(path: PathLike, encoding: str | None = None, name: str = "") -> Iterator[IO[str]]:
    """Open a possibly compressed text file. Failures while it is read are `InputError`s.

    `name` is what messages call the file, if not its path.
    """
    import chardet
    from xopen import xopen

    name = name or os.fspath(path)
    path = Path(path).expanduser().absolute()
    try:
        if encoding is None:
            with xopen(path, "rb", threads=0) as raw:
                encoding = chardet.detect(
                    raw.read(_SAMPLE),
                    max_bytes=_SAMPLE,
                    include_encodings=_ENCODINGS,
                    no_match_encoding="utf-8",
                )["encoding"]
            if encoding is None:
                raise NotTextError(f"{name} is a binary file, not text")
            encoding = encoding.replace("ascii", "utf-8")
            if not encoding.lower().startswith("utf-8"):
                log.warning("%s: read as %s (--encoding sets another)", name, encoding)
        with xopen(path, "rt", encoding=encoding, threads=0) as text:
            yield text
    except UnicodeError as error:
        raise InputError(
            f"{name} is not valid {encoding}: it is cut short, or needs another --encoding"
        ) from error
    except LookupError as error:
        raise InputError(f"cannot read {name}: {error}") from error
    except (EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{name} is truncated or damaged ({error})") from error
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from error


def read_text(path: PathLike, encoding: str | None = None) -> str:
    """The whole of a text file, with ``\\n`` line ends."""
    with open_text(path, encoding) as file:
        return file.read().removeprefix("\ufeff")
