"""The SHA-256 of a folder's files, read again only when a file may have changed."""

import contextlib
import os
import stat
import struct
import time
from collections.abc import Iterable, Iterator, Mapping
from hashlib import blake2b
from pathlib import Path

from grader.storage.files import digest, file_digest, write_atomically

# A file can change twice within one tick of its file system's clock; on FAT a tick is 2 s.
_SETTLED_NS = 2_000_000_000
# A file's stamp is its ctime, mtime, inode and size, or empty if there is no such file. It is
# packed, since a problem may have many thousands. Of two stamps, the greater has the later ctime.
_stamp_of = struct.Struct(">qqQQ").pack
Stamps = dict[str, bytes]
_ENTRY = struct.Struct("16s32s")  # Of the record: a digest of a stamp and a name, and the checksum.


def digests_in(folder: Path, names: Iterable[str], cache: Path) -> dict[str, str]:
    """Return each file's SHA-256, by name. Names that are not regular files are left out."""
    return stamped_digests(folder, names, cache)[0]


def stamped_digests(
    folder: Path, names: Iterable[str], cache: Path
) -> tuple[dict[str, str], bytes]:
    """Return what `digests_in` does, and a token that saves a ChecksumWatch its first check."""
    top = f"{folder}/"  # Joining paths would take longer than all the rest.
    stamps = {name: _stamp(name if name.startswith("/") else top + name) for name in names}
    token = _token_of(stamps.values()) if _are_settled(stamps) else b""
    return dict(_digests(folder, stamps, cache)), token


def _token_of(stamps: Iterable[bytes]) -> bytes:
    total = blake2b()
    for stamp in stamps:
        total.update(stamp + b",")
    return total.digest()


def _are_settled(stamps: Stamps) -> bool:
    return max(stamps.values(), default=b"") < _settled_stamp()


def _stamp(path: str) -> bytes:
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    fields = info.st_ctime_ns, info.st_mtime_ns % 2**63, info.st_ino, info.st_size
    return _stamp_of(*fields) if stat.S_ISREG(info.st_mode) else b""


def _digests(folder: Path, stamps: Stamps, cache: Path) -> Iterator[tuple[str, str]]:
    """Hash the files whose stamps are not those in the cache's record, and then update that."""
    record, settled, old = cache / "digests" / digest(str(folder)), _settled_stamp(), b""
    with contextlib.suppress(OSError):
        old = record.read_bytes()
    known, new = dict(_ENTRY.iter_unpack(b"" if len(old) % _ENTRY.size else old)), bytearray()
    for name, stamp in stamps.items():
        if stamp:
            key = blake2b(stamp + name.encode(errors="surrogateescape"), digest_size=16).digest()
            checksum = known.pop(key, None) or bytes.fromhex(file_digest(folder / name))
            new += _ENTRY.pack(key, checksum) if stamp < settled else b""
            yield name, checksum.hex()
    if new != old:
        with contextlib.suppress(OSError):
            write_atomically(record, bytes(new))


def _settled_stamp() -> bytes:
    """Return a stamp above that of any file which cannot change again within its last tick."""
    return _stamp_of(time.time_ns() - _SETTLED_NS, 0, 0, 0)


class ChecksumWatch:
    """Tells whether files held what `checksums` says for the whole of some stretch of time.

    An edit moves a file's ctime even if it is undone, and nobody can set a ctime back.
    """

    def __init__(
        self, folder: Path, checksums: Mapping[str, str], cache: Path, token: bytes = b""
    ) -> None:
        self._folder, self.checksums, self._cache = folder, checksums, cache
        parents = map(Path, {path.rpartition("/")[0] for path in checksums})
        ancestors = {each for path in parents for each in (path, *path.parents)}
        self._folders = {str(each) for each in ancestors if each.is_relative_to(folder)}
        self._verified = token  # Of the stamps at the last check that found no fault.

    def stamps(self) -> Stamps:
        return dict(self._stamped())

    def _stamped(self) -> Iterator[tuple[str, bytes]]:
        yield from ((path, _stamp(path)) for path in self.checksums)
        yield from ((path, _folder_stamp(path)) for path in self._folders)

    def differing(self, stamps: Stamps) -> str | None:
        """Return a file whose content is not the expected one. `stamps` were taken just now."""
        if (token := _token_of(map(stamps.__getitem__, self.checksums))) == self._verified:
            return None
        files = {path: stamps[path] for path in self.checksums}
        is_settled = _are_settled(files)
        found = _digests(self._folder, files, self._cache)
        wrong = [path for path, sha in found if sha != self.checksums[path]]
        wrong += [path for path, stamp in files.items() if not stamp]
        if is_settled and not wrong:
            self._verified = token
        return next(iter(wrong), None)

    def edited_since(self, before: Stamps) -> str | None:
        """Return a file that differs now, or that may have differed at some time since then."""
        touched = next((path for path, now in self._stamped() if now != before[path]), None)
        return touched or self.differing(before)


def _folder_stamp(path: str) -> bytes:
    try:
        info = os.stat(path)
    except OSError:
        return b""
    # Moving a folder away and back sets its ctime alone. An editor's backup in it sets both times,
    # and is of no concern.
    moved = info.st_ctime_ns if info.st_ctime_ns != info.st_mtime_ns else 0
    return _stamp_of(moved, 0, info.st_ino, 0)
