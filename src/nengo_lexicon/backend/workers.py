"""Sharing stages out over the cores."""

import functools
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from nengo_lexicon.backend.lif import Population
from nengo_lexicon.backend.linear import Array, Stage

#: Handing work to another thread pays once the work takes this many seconds.
_WORTH_SHARING = 2.5e-4
#: For a thread that is already spinning, this many.
_WORTH_HELPING = 1e-5

_blas = functools.cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Idle BLAS threads spin, and would fight ours for the cores."""
    return _blas().limit(limits=1, user_api="blas")


class Workers:
    """The calling thread, and a pool that brings the total to `threads`."""

    def __init__(self, threads: int) -> None:
        self._threads, self._pool = threads, ThreadPoolExecutor(threads)

    def run(self, stage: Stage, values: Array, start: int, stop: int) -> None:
        """Run a stage for a range of steps, on all threads if that pays."""
        if stage.shortcut(values, start, stop):
            return
        shares = self._threads if stage.cost * (stop - start) > _WORTH_SHARING else 1
        if shares == 1:
            stage.run(values, start, stop, 0, 1)
            return
        call = functools.partial(stage.run, values, start, stop)
        others = [self._pool.submit(call, share, shares) for share in range(1, shares)]
        try:
            call(0, shares)
        finally:
            wait(others)
        for other in others:
            other.result()

    def helpers(self, items: list[Any], values: Array) -> tuple[Any, AbstractContextManager[None]]:
        """A loop's neurons and spinning threads for them, if they are most of the loop's work."""
        costs = [item.cost if isinstance(item, Stage) else np.inf for item in items]
        largest = items[int(np.argmax(costs))]
        if isinstance(largest, Population) and 2 * largest.cost > sum(costs):
            shares = min(self._threads, int(largest.cost / _WORTH_HELPING))
            if shares > 1:
                return largest, largest.helped(self._pool, values, shares)
        return None, nullcontext()

    def close(self) -> None:
        """End the threads."""
        self._pool.shutdown()
