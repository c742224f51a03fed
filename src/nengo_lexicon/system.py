"""What the machine offers: cores, memory, safe writes and a progress bar."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nengo_lexicon.errors import StorageError, TooLargeError

PathLike = str | os.PathLike[str]


def cores() -> int:
    """How many cores this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def require_memory(size: float, what: str, remedy: str) -> None:
    """Refuse `what` before it starts if its `size`, in bytes, is more than is free."""
    import psutil

    free = psutil.virtual_memory().available
    if size > free:
        raise TooLargeError(
            f"{what} would need {size / 1e9:,.1f} GB of memory and {free / 1e9:,.1f} GB "
            f"is free; {remedy}"
        )


def progress(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """A progress bar that shows only on a terminal, once the work has taken a second."""
    from tqdm.auto import tqdm

    return tqdm(items, desc=label, disable=None, delay=1, leave=False, **options)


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
