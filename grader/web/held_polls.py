"""Polls that are answered when there is news, and not on a timer.

A page that awaits a result is given a permit, which its next poll sends in X-Hold. That request
then waits here, holding no thread, and is afterwards served like any other. So a hold decides only
when a page is answered, never what it shows. The permit is signed, since the moment of another's
verdict could tell something of it.
"""

import hmac
import random
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

HOLD_S = 15  # At most. Each hold is cut by chance, so that a room's polls do not come all at once.


class _Held(NamedTuple):
    awaited: str
    since: float
    most_s: float
    serve: Callable[[], None]


def submission_key(number: int) -> str:
    return f"submission-{number}"


def run_key(token: str) -> str:
    return f"run-{token}"


class HeldPolls:
    def __init__(self) -> None:
        self._key, self._lock = secrets.token_bytes(32), threading.Lock()
        self._held: list[_Held] = []
        # When there last was news of each thing, for a poll that is still on its way.
        self._news = OrderedDict[str, float]()
        self._news_of_all = 0.0

    def permit(self, awaited: str, since: datetime) -> str:
        """Let a poll wait for news of something. `since` is from before its state was read."""
        return self._signed(f"{awaited} {since.timestamp()}")

    def hold(self, permit: str, serve: Callable[[], None]) -> bool:
        """Call `serve` when there is news, or its time is up. Return False, and never call it,
        if that is so already or the permit is not ours."""
        text = permit.rpartition(" ")[0]
        if not permit.isascii() or not hmac.compare_digest(permit, self._signed(text)):
            return False
        awaited, since = text.split()
        held = _Held(awaited, float(since), random.uniform(HOLD_S / 2, HOLD_S), serve)
        with self._lock:
            if is_held := not self._is_ready(held):
                self._held.append(held)
        return is_held

    def tell(self, awaited: str) -> None:
        """Answer those who await this. Call it once the news is committed."""
        with self._lock:
            self._news[awaited] = time.time()
            self._news.move_to_end(awaited)
        self.release()

    def tell_all(self) -> None:
        self._news_of_all = time.time()
        self.release()

    def release(self) -> None:
        """Serve the polls that need wait no longer."""
        with self._lock:
            ready, kept = list[_Held](), list[_Held]()
            for each in self._held:
                (ready if self._is_ready(each) else kept).append(each)
            self._held = kept
            while self._news and next(iter(self._news.values())) < time.time() - HOLD_S:
                self._news.popitem(last=False)
        for each in ready:
            each.serve()

    def _is_ready(self, held: _Held) -> bool:
        last_news = max(self._news.get(held.awaited, 0), self._news_of_all)
        return last_news >= held.since or not 0 <= time.time() - held.since < held.most_s

    def _signed(self, text: str) -> str:
        return f"{text} {hmac.digest(self._key, text.encode(), 'sha256')[:16].hex()}"
