"""Writing to the database, and telling the threads that wait for work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction


class ChangeNotifier:
    """Runs write transactions in turn, and counts them in `revision`."""

    def __init__(self) -> None:
        self.revision = 0
        self._writer = threading.Lock()
        self._condition = threading.Condition()

    @contextmanager
    def writing(self, *, is_news: bool = True) -> Iterator[None]:
        """Run one transaction at a time, so that what it read is still true when it writes.
        SQLite's own lock would do that too, but those who wait for it sleep and are served in no
        order. Without `is_news`, as for a draft, no thread wakes and no scoreboard is made anew."""
        with self._writer, transaction.atomic():
            yield
        if is_news:
            self.changed()

    def changed(self) -> None:
        with self._condition:
            self.revision += 1
            self._condition.notify_all()

    def wait_past(self, revision: int, seconds: float) -> None:
        with self._condition:
            self._condition.wait_for(lambda: self.revision != revision, seconds)
