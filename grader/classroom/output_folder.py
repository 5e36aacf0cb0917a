"""The files in the output folder, and what each was made from."""

import hashlib
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from grader.model.limits import MIB
from grader.storage.files import write_atomically

# By a file's path in the folder: the key of the values that it shows, and its checksum.
FileRecords = dict[str, tuple[bytes, bytes]]


class OutputFolder:
    """Tells which files need no writing. A record is believed only if the file's content bears it
    out, so it does not matter who has edited the folder since, or how the last run ended."""

    def __init__(self, path: Path, earlier: Mapping[str, tuple[bytes, bytes]] = {}) -> None:
        self.path, self._earlier = path, earlier
        self.records: FileRecords = {}  # Of the files that were kept or written in this run.

    def keeps(self, name: str, key: bytes) -> bool:
        """Tell whether a file was made from the values with this key, and is still as it was."""
        record = self._earlier.get(name)
        if record and record[0] == key and self._checksum(name) == record[1]:
            self.records[name] = record
            return True
        return False

    def keeps_all(self) -> bool:
        """Tell whether every file of the earlier run is still as it was."""
        return all(
            self._checksum(name) == checksum for name, (_, checksum) in self._earlier.items()
        )

    def write(self, name: str, key: bytes, data: bytes) -> None:
        checksum = hashlib.sha256(data).digest()
        if self._checksum(name) != checksum:  # Replacing a file takes ten times as long.
            write_atomically(f"{self.path}/{name}", data)
        self.records[name] = key, checksum

    def note(self, name: str) -> None:
        """Record a file that shows the whole class, and has just been written."""
        self.records[name] = b"", self._checksum(name) or b""

    def _checksum(self, name: str) -> bytes | None:
        with suppress(OSError):
            fd = os.open(f"{self.path}/{name}", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            try:
                if stat.S_ISREG((status := os.fstat(fd)).st_mode):
                    total = hashlib.sha256()
                    for _ in range(status.st_size // MIB + 1):
                        total.update(os.read(fd, min(status.st_size, MIB)))
                    return total.digest()
            finally:
                os.close(fd)
        return None
