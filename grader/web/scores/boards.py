"""A cache of rendered scoreboards, since a whole room looks at the same one."""

import threading
import time
from collections.abc import Callable, Hashable

from markupsafe import Markup
from msgspec import Struct

_REUSED_FOR = 10  # times as long as it took to draw, so a board takes at most a tenth of a core
_KEPT = 64


class _Board(Struct, frozen=True):
    markup: Markup
    revision: int
    good_until: float


class BoardCache:
    def __init__(self) -> None:
        self._boards: dict[Hashable, _Board] = {}
        self._drawing = threading.Lock()

    def clear(self) -> None:
        with self._drawing:
            self._boards.clear()

    def get(self, key: Hashable, revision: int, draw: Callable[[], Markup]) -> Markup:
        """Return the cached board, or draw it. `key` has all that decides what may be shown.
        Results may be a moment old."""
        board = self._boards.get(key)
        if board and (board.revision == revision or time.monotonic() < board.good_until):
            return board.markup
        if board and self._drawing.locked():  # Nobody waits for another's drawing.
            return board.markup
        with self._drawing:
            if (latest := self._boards.get(key)) and latest is not board:
                return latest.markup
            start, markup = time.monotonic(), draw()
            end = time.monotonic()
            self._boards[key] = _Board(markup, revision, end + _REUSED_FOR * (end - start))
            if len(self._boards) > _KEPT:
                del self._boards[min(self._boards, key=lambda each: self._boards[each].good_until)]
            return markup
