"""Sharing the cores among submissions that people wait for: the one due soonest goes first."""

import heapq
import itertools
import threading
import time

_GRACE = 2  # times the expected cost
_SETBACK = 10  # seconds of precedence lost for each second beyond that


def setback_s(used_s: float, expected_s: float) -> float:
    """Return how much later a submission falls due, for having taken longer than expected. So an
    endless loop soon gives way, and still gets a tenth of a core."""
    return _SETBACK * max(0, used_s - _GRACE * expected_s)


class SharedCores:
    """A semaphore that admits whoever is due soonest."""

    def __init__(self, count: int) -> None:
        self._free, self._lock, self._order = count, threading.Lock(), itertools.count()
        self._waiting: list[tuple[float, int, threading.Event]] = []

    def take(self, due: float) -> None:
        with self._lock:
            ours = self._queued(due)
            self._admit()
        ours.wait()

    def offer(self, due: float) -> None:
        """Lend the caller's core to any who are due sooner, and return once it has one again."""
        with self._lock:
            ours = self._queued(due)
            self._free += 1
            self._admit()
        ours.wait()

    def release(self) -> None:
        with self._lock:
            self._free += 1
            self._admit()

    def _queued(self, due: float) -> threading.Event:
        heapq.heappush(self._waiting, (due, next(self._order), admitted := threading.Event()))
        return admitted

    def _admit(self) -> None:
        while self._free and self._waiting:
            self._free -= 1
            heapq.heappop(self._waiting)[2].set()


class Turn:
    """One submission's claim to a core, which it holds within `with`."""

    def __init__(self, cores: SharedCores, due_in_s: float, expected_s: float) -> None:
        self._cores, self._expected_s = cores, expected_s
        self._since = time.monotonic()
        self._first_due = self._since + due_in_s
        self.used_s = 0.0

    def __enter__(self) -> None:
        self._cores.take(self._due())
        self._since = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self.used_s += time.monotonic() - self._since
        self._cores.release()

    def give_way(self) -> None:
        self.used_s += time.monotonic() - self._since
        self._cores.offer(self._due())
        self._since = time.monotonic()

    def _due(self) -> float:
        return self._first_due + setback_s(self.used_s, self._expected_s)
