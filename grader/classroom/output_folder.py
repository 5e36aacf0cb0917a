"""The files in the output folder, and what each was made from."""

import hashlib
import os
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from itertools import starmap
from pathlib import Path

from msgspec import Struct, structs

from grader.storage.files import write_atomically

_CHUNK = 65_536
_TICK_NS = 20_000_000  # A clock with fractions of a second moves at least so often.


class FileRecord(Struct, frozen=True, array_like=True):
    key: bytes  # Of the values that the file shows.
    checksum: bytes
    stamp: tuple[int, ...]  # While the file has it, it need not be read. It may be empty.


class OutputFolder:
    """Tells which files need no writing. A record is believed only if the file bears it out, so it
    does not matter who has edited the folder since, or how the last run ended."""

    def __init__(self, path: Path, earlier: Mapping[str, FileRecord] = {}) -> None:
        self.path, self._earlier = path, earlier
        self.files: dict[str, FileRecord] = {}  # Those that this run kept or wrote, by path.

    def keeps(self, name: str, key: bytes) -> bool:
        """Tell whether a file was made from the values with this key, and is still as it was."""
        record = self._earlier.get(name)
        if record and record.key == key and self._is_as_it_was(name, record):
            self.files[name] = record
            return True
        return False

    def keeps_all(self) -> bool:
        """Tell whether every file of the earlier run is still as it was."""
        return all(starmap(self._is_as_it_was, self._earlier.items()))

    def write(self, name: str, key: bytes, data: bytes) -> None:
        checksum = hashlib.sha256(data).digest()
        if self._checksum(name) != checksum:  # Replacing a file takes ten times as long.
            write_atomically(f"{self.path}/{name}", data)
        self.files[name] = FileRecord(key, checksum, self._stamp(name))

    def note(self, name: str) -> None:
        """Record a file that shows the whole class, and has just been written."""
        self.files[name] = FileRecord(b"", self._checksum(name) or b"", self._stamp(name))

    def records(self) -> dict[str, FileRecord]:
        """Return the records to keep. A file that is edited within the tick in which it was
        written may keep its stamp, so the newest have none."""
        settled = time.time_ns() - _TICK_NS
        return {
            name: each if each.stamp < (settled,) else structs.replace(each, stamp=())
            for name, each in self.files.items()
        }

    def _is_as_it_was(self, name: str, record: FileRecord) -> bool:
        is_untouched = record.stamp and record.stamp == self._stamp(name)
        return bool(is_untouched) or self._checksum(name) == record.checksum

    def _stamp(self, name: str) -> tuple[int, ...]:
        """Return what any edit changes, or nothing on a disk with a coarse clock, such as FAT."""
        try:
            status = os.lstat(f"{self.path}/{name}")
        except OSError:
            return ()
        stamp = status.st_ctime_ns, status.st_mtime_ns % 2**63, status.st_ino, status.st_size
        return stamp if status.st_ctime_ns % 10_000_000 else ()

    def _checksum(self, name: str) -> bytes | None:
        with suppress(OSError):
            if stat.S_ISREG(os.lstat(path := f"{self.path}/{name}").st_mode):
                total = hashlib.sha256()
                with open(path, "rb", buffering=0) as stream:
                    while chunk := stream.read(_CHUNK):
                        total.update(chunk)
                return total.digest()
        return None
