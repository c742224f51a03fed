"""What the machine offers: cores, memory and a progress bar."""

import os
from collections.abc import Iterable
from typing import Any

from nengo_lexicon.errors import TooLargeError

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
