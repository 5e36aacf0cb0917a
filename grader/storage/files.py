"""Careful reads and atomic writes."""

import hashlib
import io
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from grader.model.errors import InputError, describe_os_error
from grader.model.limits import KIB, MIB
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern

_OS_METADATA = lazy_pattern(
    r"__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|\._.*|.*[:\uf03a]Zone\.Identifier", re.DOTALL
)


def read_small_file(path: Path, max_bytes: int) -> bytes | None:
    """Read a file, or return None if it is too large. Anything but a readable, regular file is an
    InputError."""
    try:
        # Checked before opening, which would block on a named pipe.
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise InputError(msg("{path} is not a regular file. Name a file.", path=path))
        with open(path, "rb") as stream:
            data = stream.read(min(max_bytes, os.fstat(stream.fileno()).st_size) + 1)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(msg("{path} does not exist. Check its name.", path=path)) from None
    except OSError as error:
        raise InputError(describe_os_error(error)) from None
    return data if len(data) <= max_bytes else None


def read_capped(path: Path, max_bytes: int) -> bytes:
    data = read_small_file(path, max_bytes)
    if data is None:
        raise InputError(
            msg("{path} is larger than the limit of {size} KiB.", path=path, size=max_bytes // KIB)
        )
    return data


def raw_chunks(path: str | Path) -> Iterator[bytes]:
    with open(path, "rb") as stream:
        while chunk := stream.read(MIB):
            yield chunk


def write_atomically(path: Path | str, *parts: bytes) -> None:
    """Write a file as `replacing` does, but in a third of the time: a class has thousands."""
    partial = _partial_of(path)
    try:
        try:
            stream = open(partial, "wb")  # noqa: SIM115
        except (FileNotFoundError, NotADirectoryError):
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            stream = open(partial, "wb")  # noqa: SIM115
        with stream:
            stream.writelines(parts)
        os.replace(partial, path)
    except BaseException as error:
        if isinstance(error, OSError) and error.filename in (None, partial):
            error.filename = Path(path)  # the name that the reader knows
        with suppress(OSError):
            os.unlink(partial)
        raise


def _partial_of(path: Path | str) -> str:
    folder, slash, name = os.fspath(path).rpartition("/")
    return f"{folder}{slash}.{name[:200]}.{os.urandom(6).hex()}.partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, which replaces `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(_partial_of(path))
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.filename is None or os.fspath(error.filename) == os.fspath(partial):
            error.filename = path  # the name that the reader knows
        raise
    finally:
        partial.unlink(missing_ok=True)


def anonymous_file(*, in_memory: bool = True) -> IO[bytes]:
    """Open a file with no name, which is gone when it is closed."""
    if in_memory and hasattr(os, "memfd_create"):
        return open(os.memfd_create("grader"), "w+b", buffering=io.DEFAULT_BUFFER_SIZE)
    return tempfile.TemporaryFile()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(*parts: str | bytes) -> str:
    """Return a SHA-256 of these parts, in this order."""
    total = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        total.update(b"%d:%b" % (len(data), data))
    return total.hexdigest()


def is_os_metadata(name: str) -> bool:
    """Tell whether it is one of the files that macOS and Windows leave beside people's own."""
    return bool(_OS_METADATA.fullmatch(name))
