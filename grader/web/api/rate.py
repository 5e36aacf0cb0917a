"""The limit on how often an account's programs may ask."""

import threading
import time
from collections import Counter

from grader.model.messages import msg
from grader.web.errors import HttpError
from grader.web.limits import API_REQUESTS_A_MINUTE


class RequestRate:
    def __init__(self) -> None:
        self._minute, self._counts, self._lock = 0, Counter[int](), threading.Lock()

    def count(self, account: int) -> None:
        """Count a request in this minute, or refuse it."""
        minute, second = divmod(int(time.monotonic()), 60)
        with self._lock:
            if minute != self._minute:
                self._minute, self._counts = minute, Counter()
            self._counts[account] += 1
            if self._counts[account] > API_REQUESTS_A_MINUTE:
                why = msg(
                    "The limit is {count} a minute. Send it again in {seconds} s.",
                    count=API_REQUESTS_A_MINUTE,
                    seconds=60 - second,
                )
                raise HttpError(429, why)
