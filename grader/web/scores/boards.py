"""Scoreboards that were drawn lately, since a whole room looks at the same one."""

import threading
import time
from collections.abc import Callable, Hashable

from markupsafe import Markup
from msgspec import Struct

_REST = 10  # times as long as it took to draw, so boards take at most a tenth of a core each
_KEPT = 64


class _Board(Struct, frozen=True):
    markup: Markup
    revision: int
    good_until: float


class Boards:
    def __init__(self) -> None:
        self._boards: dict[Hashable, _Board] = {}
        self._drawing = threading.Lock()

    def get(self, key: Hashable, revision: int, draw: Callable[[], Markup]) -> Markup:
        """`key` has all that decides what may be shown. Results may be a moment old."""
        with self._drawing:
            board, start = self._boards.pop(key, None), time.monotonic()
            if not board or (board.revision != revision and start > board.good_until):
                markup, now = draw(), time.monotonic()
                board = _Board(markup, revision, now + _REST * (now - start))
            self._boards[key] = board
            if len(self._boards) > _KEPT:
                del self._boards[next(iter(self._boards))]
            return board.markup
