"""Built programs in the cache, one entry to a key."""

import errno
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from grader.languages.commands import Program
from grader.model.limits import MIB
from grader.storage.entries import (
    BUILDS,
    Lease,
    discard,
    discard_unless_leased,
    lease_new_or_old,
    note_added,
)

_RECORD = "record"  # a checksum, a space and JSON
_LIBRARY = ".library"  # Among the built files: the folder of the build that they load.
_CHECKSUM_UP_TO = 16 * MIB


class _Record(Struct, frozen=True):
    folder: str
    blanks: dict[str, str]
    log: bytes
    stamps: dict[str, str]  # By file name; see _stamps.


def find_build(cache: Path, key: str, unbuilt: Program) -> Program | None:
    """Return a cached build, or None if there is none or its files are not as they were stored."""
    entry = cache / BUILDS / key
    try:
        lease = Lease(entry)
        checksum, _, saved = (entry / _RECORD).read_bytes().partition(b" ")
        if int(checksum) != zlib.crc32(saved):
            return None
        record = msgspec.json.decode(saved, type=_Record)
        folder = entry / record.folder
        if not folder.is_dir() or record.stamps != _stamps(folder):
            return None
        library = _library_of(cache, folder, unbuilt) if _LIBRARY in record.stamps else None
    except (OSError, ValueError, msgspec.DecodeError):
        return None
    log = record.log.decode(errors="replace")
    return structs.replace(
        unbuilt, folder=folder, blanks=record.blanks, log=log, lease=lease, library=library
    )


def note_library(folder: Path, library: Path) -> None:
    """Record that the executable being built in a folder loads another build."""
    (folder / _LIBRARY).write_bytes(os.fsencode(library))


def _library_of(cache: Path, folder: Path, unbuilt: Program) -> Program:
    wanted = Path(os.fsdecode((folder / _LIBRARY).read_bytes()))
    library = find_build(cache, wanted.parent.name, unbuilt)
    if not library or library.folder != wanted:
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(wanted))
    return library


@contextmanager
def new_build(cache: Path) -> Iterator[Path]:
    """Yield an empty folder to fill and give to `store_build`. Its name is never used again, since
    a sandbox may still have an earlier build of the same key mounted."""
    unique = os.urandom(8).hex()
    staged = cache / BUILDS / f".partial-{unique}"
    lease = lease_new_or_old(staged)
    try:
        (staged / unique).mkdir()
        yield staged / unique
    finally:
        discard(staged)
        del lease


def store_build(cache: Path, key: str, built: Program, folder: Path) -> Program:
    entry, staged = cache / BUILDS / key, folder.parent
    lease = Lease(staged)
    record = _Record(folder.name, built.blanks, built.log.encode(errors="replace"), _stamps(folder))
    if _LIBRARY in record.stamps:
        built = structs.replace(built, library=_library_of(cache, folder, built))
    saved = msgspec.json.encode(record)
    (staged / _RECORD).write_bytes(b"%d %b" % (zlib.crc32(saved), saved))
    for attempts_left in (2, 1, 0):
        try:
            staged.rename(entry)
            break
        except OSError:
            if other := find_build(cache, key, built):  # Somebody built it meanwhile.
                return other
            if not attempts_left:
                raise
            if not discard_unless_leased(entry):  # It looks damaged, but somebody is running it.
                entry = entry.with_name(f"{key}-{folder.name}")
    note_added(cache, entry)
    return structs.replace(built, folder=entry / folder.name, lease=lease)


def files_in(folder: Path) -> dict[str, Path]:
    paths = (Path(above, name) for above, _, names in os.walk(folder) for name in names)
    return {str(path.relative_to(folder)): path for path in paths}


def _stamps(folder: Path) -> dict[str, str]:
    """Stamp each file with its ctime, which any edit moves, and a checksum against power cuts.

    A precompiled header is too large for one, but a build that fails with it is tried without.
    """
    stamps, top = {}, str(folder)
    for above, _, names in os.walk(top):  # Path objects would take most of the time.
        for name in names:
            stat = os.stat(path := f"{above}/{name}")
            is_small = stat.st_size <= _CHECKSUM_UP_TO
            checksum = _checksum(path, stat.st_ctime_ns) if is_small else ""
            stamps[path[len(top) + 1 :]] = f"{stat.st_size} {stat.st_ctime_ns} {checksum}"
    return stamps


@lru_cache(maxsize=64)
def _checksum(path: str, _ctime_ns: int) -> int:
    """Read a file once for each of its states: no power cut comes in the life of one process."""
    return zlib.crc32(Path(path).read_bytes())
