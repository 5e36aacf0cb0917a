"""The SHA-256 of a folder's files, read again only when a file may have changed."""

import contextlib
import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec

from grader.storage.files import digest, file_digest, write_atomically

# A file can change twice within one tick of its file system's clock; on FAT a tick is 2 s.
_SETTLED_NS = 2_000_000_000
_Known = dict[str, tuple[str, str]]


def digests_in(folder: Path, names: Iterable[str], cache: Path) -> dict[str, str]:
    """Leaves out the names that are not regular files."""
    record = cache / "digests" / digest(str(folder))
    try:
        known = msgspec.json.decode(record.read_bytes(), type=_Known)
    except (OSError, ValueError, msgspec.DecodeError):
        known = {}
    found: dict[str, str] = {}
    settled: _Known = {}
    for name in names:
        try:
            facts = os.stat(folder / name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        if not stat.S_ISREG(facts.st_mode):
            continue
        stamp = f"{facts.st_ino} {facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"
        is_settled = time.time_ns() - facts.st_ctime_ns > _SETTLED_NS
        old_stamp, checksum = known.get(name, ("", ""))
        found[name] = checksum if stamp == old_stamp else file_digest(folder / name)
        if is_settled:
            settled[name] = (stamp, found[name])
    if settled != known:
        with contextlib.suppress(OSError):
            write_atomically(record, msgspec.json.encode(settled))
    return found
