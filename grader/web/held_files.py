"""Files that the server holds between two of a teacher's requests."""

import secrets
import tempfile
import threading
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path

from msgspec import Struct

from grader.web.limits import HELD_FILES, HELD_MINUTES


class _Held(Struct, frozen=True):
    owner: int
    made: datetime
    folder: "tempfile.TemporaryDirectory[str]"
    path: Path


class HeldFiles:
    """Keeps each account's latest few, for a while, in private temporary folders."""

    def __init__(self) -> None:
        self._held: dict[str, _Held] = {}
        self._lock = threading.Lock()

    def add(self, owner: int, now: datetime, name: str, chunks: Iterable[bytes]) -> str:
        """Store a file, and return its key."""
        folder, key = tempfile.TemporaryDirectory(prefix="grader-"), secrets.token_hex(16)
        with (path := Path(folder.name, name)).open("wb") as file:
            file.writelines(chunks)
        with self._lock:
            self._held[key] = _Held(owner, now, folder, path)
            own = [key for key, each in self._held.items() if each.owner == owner]
            old = [key for key, each in self._held.items() if _has_expired(each, now)]
            for stale in {*own[:-HELD_FILES], *old}:
                self._held.pop(stale).folder.cleanup()
        return key

    def get(self, owner: int, now: datetime, key: str) -> Path | None:
        held = self._held.get(key)
        return held.path if held and held.owner == owner and not _has_expired(held, now) else None


def _has_expired(held: _Held, now: datetime) -> bool:
    return now - held.made > timedelta(minutes=HELD_MINUTES)
