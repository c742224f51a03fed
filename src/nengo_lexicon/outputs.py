"""Writing files so that nothing is lost."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nengo_lexicon.errors import StorageError
from nengo_lexicon.system import PathLike


@contextmanager
def _scratch_beside(target: Path) -> Iterator[Path]:
    scratch = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        if target.exists() and not target.is_file():
            raise StorageError(f"cannot write {target}: it is a folder or a device")
        scratch.touch()
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"cannot write {target}: {error.strerror or error}") from error


def check_writable(path: PathLike) -> None:
    """Fail now, not after the work, if the file `path` cannot be written."""
    with _scratch_beside(Path(path).expanduser().resolve()):
        pass


def output_folder(path: PathLike) -> Path:
    """Create the folder `path` if need be, and check that files can be written in it."""
    folder = Path(path).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(f"cannot write to {folder}: {error.strerror}") from error
    check_writable(folder / "output")
    return folder


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only once it is whole on disk."""
    target = Path(path).expanduser().resolve()
    with _scratch_beside(target) as scratch:
        mode = (target if target.exists() else scratch).stat().st_mode
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.chmod(mode)
        scratch.replace(target)
