"""What a running server remembers for LTI. None of it needs to outlast a restart."""

import threading
from typing import Any

from msgspec import Struct, field

from grader.model.messages import NO_MESSAGE, Message


class PlatformKeys(Struct):
    """A platform's public keys, as last fetched. The times are of `time.monotonic`."""

    keys: list[dict[str, Any]] = field(default_factory=list)
    good_until: float = 0
    next_fetch: float = 0
    fault: Message = NO_MESSAGE
    lock: threading.Lock = field(default_factory=threading.Lock)


class LtiState:
    def __init__(self) -> None:
        self.keys: dict[tuple[int, str], PlatformKeys] = {}  # By platform and address.
        self._changed: set[int] = set()
        self._lock = threading.Lock()

    def note_change(self, course: int) -> None:
        """Have a course's grades compared soon with what its LMS was sent."""
        with self._lock:
            self._changed.add(course)

    def take_changes(self) -> set[int]:
        with self._lock:
            changed, self._changed = self._changed, set()
        return changed
