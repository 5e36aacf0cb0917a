"""Workers, each a thread with its own sandbox."""

import contextlib
import copy
import itertools
import queue
import sys
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self, TypeVar

from grader.sandbox.box import Sandbox
from grader.sandbox.command import Tier
from grader.sandbox.tiers import open_sandbox

_T = TypeVar("_T")
_Rank = tuple[int, ...]
_Job = tuple[Callable[[Sandbox], Any], Future[Any]]


class Pool:
    """Runs work in sandboxes, lowest rank first. Closing it ends whatever is still running."""

    def __init__(self, tier: Tier | None, jobs: int, hidden: Collection[Path]) -> None:
        first = open_sandbox(tier, hidden)
        self.tier, self.jobs = first.tier, jobs
        self._sandboxes = [first, *(first.sibling() for _ in range(jobs - 1))]
        self._queue: queue.PriorityQueue[tuple[_Rank, int, _Job | None]] = queue.PriorityQueue()
        self._order = itertools.count()
        self._closed = threading.Event()
        self._rank_first: _Rank = ()
        self._threads = [
            threading.Thread(target=self._work, args=(sandbox,), daemon=True)
            for sandbox in self._sandboxes
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._closed.is_set():
            return
        for _thread in self._threads:
            self._queue.put(((), next(self._order), None))
        for sandbox in self._sandboxes:
            sandbox.interrupt()
        for thread in self._threads:
            thread.join()
        self._closed.set()
        self._cancel_the_rest()

    def behind_the_rest(self) -> Self:
        """Return a view of the pool whose work is started only when no other is waiting. It has
        one job, so that a submission which is judged there holds one sandbox."""
        view = copy.copy(self)
        view.jobs, view._rank_first = 1, (sys.maxsize,)
        return view

    def submit(self, work: Callable[[Sandbox], _T], rank: _Rank = (0,)) -> Future[_T]:
        future: Future[_T] = Future()
        self._queue.put((self._rank_first + rank, next(self._order), (work, future)))
        if self._closed.is_set():
            self._cancel_the_rest()
        return future

    def _cancel_the_rest(self) -> None:
        """Cancel the work in the queue, and wake any thread that waits for it."""
        with contextlib.suppress(queue.Empty):
            while job := self._queue.get_nowait()[2]:
                job[1].cancel()
                job[1].set_running_or_notify_cancel()

    def _work(self, sandbox: Sandbox) -> None:
        while job := self._queue.get()[2]:
            work, future = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work(sandbox))
                except BaseException as error:
                    future.set_exception(error)
        sandbox.close_with_others()
