"""Sharing the cores among submissions that people wait for: the one due soonest goes first."""

import heapq
import itertools
import threading
import time

from msgspec import Struct

_GRACE = 2  # times the expected cost
_SETBACK = 30  # seconds of precedence lost for each second beyond that


class CoreClaim(Struct):
    """When a submission is due, counted from when it was handed over, and what it has used."""

    first_due_s: float = 0
    expected_s: float = 0
    used_s: float = 0  # It grows as this machine judges it, and not on a cluster.

    @property
    def due_s(self) -> float:
        """It falls due later once it has taken far longer than expected. So an endless loop soon
        gives way, and yet is not stopped."""
        return self.first_due_s + _SETBACK * max(0, self.used_s - _GRACE * self.expected_s)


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
    """One submission's use of a core, which it holds within `with`."""

    def __init__(self, cores: SharedCores, claim: CoreClaim) -> None:
        self._cores, self._claim = cores, claim
        self._start = self._since = time.monotonic()

    def __enter__(self) -> None:
        self._cores.take(self._start + self._claim.due_s)
        self._since = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self._claim.used_s += time.monotonic() - self._since
        self._cores.release()

    def give_way(self) -> None:
        self._claim.used_s += time.monotonic() - self._since
        self._cores.offer(self._start + self._claim.due_s)
        self._since = time.monotonic()
