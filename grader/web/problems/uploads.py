"""The uploads that are being imported, and the reports of the last ones."""

import threading
from collections.abc import Sequence

from msgspec import Struct

from grader.model.messages import NO_MESSAGE, Message

_REPORTS_KEPT = 200


class UploadReport(Struct, kw_only=True):
    course: int
    file_name: str
    done: bool = False
    fault: Message = NO_MESSAGE  # Why nothing was imported.
    entries: Sequence[str] = ()  # The names of what it made.
    contest: int | None = None  # The one that it made.
    has_teams: bool = False  # Their slips have the report's key.
    lost: Sequence[Message] = ()
    left_out: Sequence[Message] = ()


class RecentUploads:
    """Reports, by a key for their addresses. They are kept in memory."""

    def __init__(self) -> None:
        self.importing = threading.Lock()  # One is imported at a time.
        self._reports: dict[str, UploadReport] = {}
        self._lock = threading.Lock()

    def add(self, key: str, report: UploadReport) -> bool:
        """Tell whether the key is new. A form that is sent again has the same one."""
        with self._lock:
            is_new = self._reports.setdefault(key, report) is report
            if len(self._reports) > _REPORTS_KEPT:
                del self._reports[next(iter(self._reports))]
        return is_new

    def of(self, course: int) -> dict[str, UploadReport]:
        with self._lock:
            return {key: each for key, each in self._reports.items() if each.course == course}
