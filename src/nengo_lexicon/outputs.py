"""Writing files so that nothing is lost.

A file is written in a hidden folder beside its place, and renamed once it is whole. The
writer holds a lock meanwhile, so such a folder whose lock is free was left by a killed process.
"""

import logging
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import xxhash

from nengo_lexicon.errors import InputError, StorageError
from nengo_lexicon.system import PathLike

log = logging.getLogger(__name__)

_HIDDEN = ".nengo-lexicon-"


class Kind(NamedTuple):
    """A kind of output: what messages call it, and how to tell that a file is one."""

    name: str
    recognises: Callable[[Path], object]


def first_bytes(path: Path, count: int = 1024) -> bytes:
    """The start of a file, by which to tell its kind."""
    with path.open("rb") as file:
        return file.read(count)


def real_path(path: PathLike) -> Path:
    """The file that `path` stands for, with links followed."""
    return Path(os.path.realpath(Path(path).expanduser()))


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def _holding(lock_file: Path, waiting_note: str | None = None) -> Iterator[None]:
    """Hold a lock, and leave no file behind. Without a note, raise `TimeoutError` if it is held."""
    from filelock import FileLock

    lock = FileLock(lock_file, is_singleton=True)
    try:
        lock.acquire(blocking=False)
    except TimeoutError:
        if waiting_note is None:
            raise
        log.warning("%s", waiting_note)
        lock.acquire()
    try:
        yield
    finally:
        if lock.lock_counter == 1:
            shutil.rmtree(lock_file.with_suffix(".part"), ignore_errors=True)
            with suppress(OSError):  # Windows cannot remove an open file.
                lock_file.unlink()
        lock.release()


@contextmanager
def locked(path: PathLike) -> Iterator[Path]:
    """Keep other writers of `path` waiting. Yields the name of its scratch folder."""
    target = real_path(path)
    lock_file = (
        target.parent / f"{_HIDDEN}{xxhash.xxh3_64_hexdigest(os.fsencode(target.name))}.lock"
    )
    with _writing(path):
        hidden = (name for name in os.listdir(target.parent) if name.startswith(_HIDDEN))  # noqa: PTH208
        for name in hidden:
            with suppress(OSError), _holding((target.parent / name).with_suffix(".lock")):
                pass
        with _holding(lock_file, f"waiting for another process to finish writing {path}"):
            yield lock_file.with_suffix(".part")


def _check_replaceable(path: PathLike, kind: Kind | None, force: bool | None) -> None:
    target = real_path(path)
    if target.exists() and not target.is_file():
        raise StorageError(f"cannot write {path}: it is a folder or a device")
    if force or not target.exists() or not target.stat().st_size:
        return
    with suppress(InputError):  # What cannot be read is of no known kind.
        if kind is None or kind.recognises(target):
            if target.stat().st_mode & 0o222:
                return
            raise refusal(path, "is read-only", force)
    raise refusal(path, f"exists and is not {kind.name if kind else 'ours'}", force)


def refusal(path: PathLike, reason: str, force: bool | None = False) -> StorageError:
    """The error for a file that is not to be replaced."""
    remedy = "move it" if force is None else "replace it with --force (force=True)"
    return StorageError(f"{path} {reason}: choose another output, or {remedy}")


def check_writable(path: PathLike, kind: Kind | None = None, force: bool | None = None) -> None:
    """Fail now, not after the work, if `replacing` would."""
    with locked(path):
        _check_replaceable(path, kind, force)


def output_folder(path: PathLike) -> Path:
    """Create the folder `path` if need be, and check that files can be written in it."""
    folder = Path(path).expanduser()
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / "output"):
        return folder


@contextmanager
def replacing(
    path: PathLike, kind: Kind | None = None, force: bool | None = None
) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only once it is whole on disk.

    Parameters
    ----------
    kind
        Only an empty file, or one of this kind, is replaced. None is any kind.
    force
        Replace any file. None says that the caller offers its users no such option.
    """
    target = real_path(path)
    with locked(path) as folder:
        _check_replaceable(path, kind, force)
        # A folder, since libraries put temporary files of their own beside what they write.
        folder.mkdir(exist_ok=True)
        (scratch := folder / "output").touch()
        mode = (target if target.exists() else scratch).stat().st_mode
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.chmod(mode)
        scratch.replace(target)
