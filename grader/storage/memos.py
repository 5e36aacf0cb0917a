"""Values that one run works out and the next may use, under keys made of what they came from."""

import functools
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Generic, TypeVar

import msgspec

from grader._version import __version__
from grader.storage.entries import MEMOS, lease_new_or_old, note_added
from grader.storage.files import digest, write_atomically
from grader.storage.yamlfile import Node

FORMAT = 1
_PACKAGE = Path(__file__).parent.parent
_LEFT_OUT = ("__pycache__", "shipped", "web")  # Nothing that is remembered comes from these.
_CHECKSUM_BYTES = 32
_Value = TypeVar("_Value")


class Memo(Generic[_Value]):
    """Values by key, in a file of the cache. It is empty if the file is lost or damaged, or if
    other code wrote it. Saving it drops whatever this run did not get or put."""

    def __init__(self, cache: Path, name: str, kind: type[_Value]) -> None:
        self._cache, self._file = cache, cache / MEMOS / digest(name)[:32] / "memo"
        self._stored: dict[bytes, _Value] = {}
        self._used: dict[bytes, _Value] = {}
        with suppress(OSError, msgspec.DecodeError):
            data = memoryview(self._file.read_bytes())
            if data[:_CHECKSUM_BYTES] == _checksum(packed := data[_CHECKSUM_BYTES:]):
                self._stored = msgspec.msgpack.decode(packed, type=dict[bytes, kind])  # type: ignore[valid-type]

    def get(self, key: bytes) -> _Value | None:
        if key not in self._used and key in self._stored:
            self._used[key] = self._stored[key]
        return self._used.get(key)

    def put(self, key: bytes, value: _Value) -> None:
        self._used[key] = value

    def save(self) -> None:
        if self._used != self._stored:
            with suppress(OSError, UnicodeError):  # They will be worked out again.
                _lease = lease_new_or_old(self._file.parent)
                packed = msgspec.msgpack.encode(self._used)
                write_atomically(self._file, _checksum(packed), packed)
                note_added(self._cache, self._file.parent)


def value_key(*values: object) -> bytes:
    """Digest every field of these values. A path stands for its name and not its content, and the
    order of a dict does not count."""
    try:
        packed = _ENCODER.encode(values)
    except (TypeError, ValueError, OverflowError):  # Such as a name that is not valid Unicode.
        packed = ascii(values).encode()
    return hashlib.sha256(packed).digest()[:16]


def _plain(value: object) -> bytes:
    if isinstance(value, PurePath):
        return os.fsencode(value)
    if isinstance(value, Node):
        return ascii(value).encode()
    raise TypeError(value)


_ENCODER = msgspec.msgpack.Encoder(enc_hook=_plain, order="deterministic")


def _checksum(packed: bytes | memoryview) -> bytes:
    total = hashlib.sha256(code_key())
    total.update(packed)
    return total.digest()


@functools.cache
def code_key() -> bytes:
    """Digest the state of our code, templates and translations, of Python and of its packages."""
    libraries = {each for each in sys.path if each.endswith("-packages")}
    libraries.add(os.path.dirname(os.path.dirname(msgspec.__file__)))
    # Installing or removing a package dates the folder that holds it.
    stamps = [
        (each, os.stat(each).st_mtime_ns) for each in sorted(libraries) if os.path.isdir(each)
    ]
    ours = (_stamps_in(str(each)) for each in (_PACKAGE, _PACKAGE.with_name("reference")))
    return value_key(FORMAT, __version__, sys.version, stamps, *map(sorted, ours))


def _stamps_in(folder: str) -> Iterator[tuple[str, int, int]]:
    with os.scandir(folder) as entries:
        for each in entries:
            if not each.is_dir():
                with suppress(OSError):  # An editor's lock file is a link to nothing.
                    yield each.path, each.stat().st_ctime_ns, each.stat().st_size
            elif each.name not in _LEFT_OUT:
                yield from _stamps_in(each.path)
