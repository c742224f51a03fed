"""Work on a Dask cluster."""

import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from nengo_lexicon.errors import LexiconError, import_extra

_CONNECT_SECONDS = 10


@contextmanager
def connect(scheduler: Any) -> Iterator[Any]:
    """A client for a scheduler's address. A client, or None, is passed through and left open."""
    if not isinstance(scheduler, str):
        yield scheduler
        return
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexiconError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        yield client


def map_in_order(
    client: Any, function: Callable[[Any, Any], Any], shared: Any, items: Iterable[Any]
) -> Iterator[Any]:
    """Yield ``function(shared, item)`` for each item, with few enough under way to bound memory.

    All data travels inside tasks, never by ``scatter``, so that the scheduler
    can redo whatever a dead worker held.
    """
    killed = import_extra("distributed", "dask").KilledWorker

    def submit(*call: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(*call, pure=False)

    _check_installed(client)
    held = submit(lambda: shared)
    futures = (submit(function, held, item) for item in items)
    pending = list(itertools.islice(futures, sum(client.nthreads().values()) + 1))
    while pending:
        try:
            yield pending.pop(0).result()
        except killed as error:
            raise LexiconError(
                "Dask workers keep dying on one task; give them more memory, or lower --max-words"
            ) from error
        pending += itertools.islice(futures, 1)


def _check_installed(client: Any) -> None:
    """The scheduler unpickles tasks too, so it needs the package as much as the workers do."""

    def failure() -> str:  # Nested, so that it travels whole and needs no package itself.
        try:
            __import__("nengo_lexicon.training.encoder")
        except ImportError as error:
            return str(error)
        return ""

    failures = {"scheduler": client.run_on_scheduler(failure)}
    if not failures["scheduler"]:
        client.wait_for_workers(1)
        answers = client.run(failure, on_error="ignore")  # A dying worker is Dask's to replace.
        failures = {f"worker at {address}": answer for address, answer in answers.items()}
    for place, reason in failures.items():
        if reason:
            raise LexiconError(
                f"the Dask {place} cannot import nengo_lexicon ({reason}); "
                "install nengo-lexicon for the scheduler and for every worker"
            )
