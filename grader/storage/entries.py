"""The cache's entries, each a folder: kept while in use, and dropped oldest first past the cap."""

import contextlib
import fcntl
import os
import shutil
import time
import weakref
from pathlib import Path

from grader.storage.files import write_atomically

BUILDS = "builds"
PROBLEMS = "problems"
ARCHIVES = "archives"
RECEIVED = "received"  # the tests that a worker was sent
MEMOS = "memos"  # what a class's last run worked out
_SIZES = "sizes"  # the total at the last count, then a line for each entry added since
_LINES_BETWEEN_COUNTS = 1000
_TRIM_TO = 0.8  # of the cap
_ABANDONED_AFTER_S = 3600


class Lease:
    """Keeps an entry from being dropped, by any process, for as long as this object lives."""

    def __init__(self, entry: Path) -> None:
        fd = os.open(entry, os.O_RDONLY | os.O_DIRECTORY)
        weakref.finalize(self, os.close, fd)
        fcntl.flock(fd, fcntl.LOCK_SH)
        if not os.path.samestat(os.fstat(fd), entry.stat()):
            raise FileNotFoundError(entry)  # It was dropped while we waited.
        os.utime(fd)


def lease_new_or_old(entry: Path) -> Lease:
    with contextlib.suppress(FileNotFoundError, NotADirectoryError):
        return Lease(entry)
    for stray in filter(Path.is_file, (entry.parent, entry)):
        discard(stray)
    entry.mkdir(parents=True, exist_ok=True)
    return Lease(entry)


def note_added(cache: Path, entry: Path) -> None:
    with contextlib.suppress(OSError), (cache / _SIZES).open("a") as sizes:
        sizes.write(f"{_size_of(entry)}\n")


def discard(entry: Path) -> None:
    """Remove an entry. It is moved aside first, so that nobody finds half of it."""
    aside = entry.with_name(f".dropped-{os.urandom(6).hex()}")
    with contextlib.suppress(OSError):
        entry.rename(aside)
        if aside.is_dir():
            shutil.rmtree(aside, ignore_errors=True)
        else:
            aside.unlink()


def trim(cache: Path, max_bytes: int) -> None:
    """Drop the oldest entries if the cache is over its cap. Cheap if it is not, and never fails."""
    with contextlib.suppress(OSError, ValueError):
        sizes = [int(line) for line in (cache / _SIZES).read_bytes().split()]
        if sum(sizes) <= max_bytes and 0 < len(sizes) < _LINES_BETWEEN_COUNTS:
            return
    with contextlib.suppress(OSError):
        entries = _entries(cache)
        total = sum(size for _, size, _ in entries)
        goal = max_bytes * _TRIM_TO if total > max_bytes else max_bytes
        for used, size, entry in sorted(entries):
            # A name with a dot is work in progress, or what a killed run left.
            unfinished = entry.name.startswith(".")
            due = used < time.time() - _ABANDONED_AFTER_S if unfinished else total > goal
            if due and discard_unless_leased(entry):
                total -= size
        write_atomically(cache / _SIZES, b"%d\n" % total)


def _entries(cache: Path) -> list[tuple[float, int, Path]]:
    found = []
    for kind in (BUILDS, PROBLEMS, ARCHIVES, RECEIVED, MEMOS):
        for entry in cache.glob(f"{kind}/*/"):
            with contextlib.suppress(OSError):
                found.append((entry.stat().st_mtime, _size_of(entry), entry))
    return found


def _size_of(entry: Path) -> int:
    total = 0
    for folder, _, names in os.walk(entry):
        for name in (".", *names):
            with contextlib.suppress(OSError):
                total += os.lstat(f"{folder}/{name}").st_blocks * 512
    return total


def discard_unless_leased(entry: Path) -> bool:
    with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
        stack.callback(os.close, fd := os.open(entry, os.O_RDONLY))
        fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if os.path.samestat(os.fstat(fd), entry.stat()):
            discard(entry)
            return True
    return False
