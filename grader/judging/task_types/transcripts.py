"""What was said in an interaction, in the form of a package's .interaction files."""

import threading
from collections import deque

FROM_JUDGE, FROM_SUBMISSION = "<", ">"
_LINES_AT_EACH_END = 200
_LINE_BYTES = 1000


class Transcript:
    """The first and last lines of an interaction. Each side writes from a thread of its own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start: list[str] = []
        self._end: deque[str] = deque(maxlen=_LINES_AT_EACH_END)
        self._count = 0
        self._side, self._unended = FROM_JUDGE, b""

    def add(self, side: str, data: bytes) -> None:
        with self._lock:
            if side != self._side:
                self._end_line()
            *lines, rest = (self._unended + data).split(b"\n")
            self._side, self._unended = side, rest[: _LINE_BYTES + 1]
            if len(lines) > 2 * _LINES_AT_EACH_END + 1:  # A flood must not slow us.
                del lines[_LINES_AT_EACH_END + 1 : -_LINES_AT_EACH_END]
            for line in lines:
                self._keep(line)

    def end_pass(self) -> None:
        self._end_line()
        self._side = ""
        self._keep(b"---")

    def text(self) -> str:
        self._end_line()
        gap = ["...\n"] if self._count > 2 * _LINES_AT_EACH_END else []
        return "".join([*self._start, *gap, *self._end])

    def _end_line(self) -> None:
        if self._unended:
            self._keep(self._unended)
        self._unended = b""

    def _keep(self, line: bytes) -> None:
        text = line[:_LINE_BYTES].removesuffix(b"\r").decode(errors="backslashreplace")
        more = "..." if len(line) > _LINE_BYTES else ""
        self._count += 1
        kept = self._start if self._count <= _LINES_AT_EACH_END else self._end
        kept.append(f"{self._side}{text}{more}\n")
