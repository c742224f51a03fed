"""Holding BLAS to one thread, since its idle threads spin and would fight ours for the cores.

Some libraries have a limit for each thread. Others have one for the process, which threadpoolctl
lets only the thread that set it undo. So that overlapping runs neither lift it early nor leave it
on, a keeper thread holds it from the start of the first to the end of the last.
"""

import functools
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

from threadpoolctl import ThreadpoolController

_controller = functools.cache(ThreadpoolController)


def _limit() -> Any:
    return _controller().limit(limits=1, user_api="blas")


class _Keeper:
    def __init__(self) -> None:
        self.lock, self.limit = threading.Lock(), ExitStack()
        self.runs: set[object] = set()

    def begin(self, run: object) -> None:
        with self.lock:
            self.runs.add(run)
            if len(self.runs) == 1:
                self.thread = ThreadPoolExecutor(1)
                self.thread.submit(lambda: self.limit.enter_context(_limit())).result()

    def end(self, run: object) -> None:
        with self.lock:
            last = self.runs == {run}
            self.runs.discard(run)
            if last:
                with self.thread:
                    self.thread.submit(self.limit.close)


_keeper = _Keeper()


def _after_fork() -> None:
    global _keeper
    _keeper.limit.close()  # The runs that held it are the parent's.
    _keeper = _Keeper()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold this thread's calls to BLAS to one thread."""
    run = object()
    try:
        _keeper.begin(run)
        with _limit():
            yield
    finally:
        _keeper.end(run)
