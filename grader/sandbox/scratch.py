"""Copying files into and out of the scratch folder, by descriptor and with no link followed."""

import fnmatch
import os
import shutil
import stat
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath

_PIECE = 1 << 20
Content = bytes | Path | Iterator[bytes]


def put_file(scratch: int, name: str, content: Content) -> None:
    """Write a file, or an empty folder if the name ends in a slash. This is safe only before a run,
    while the scratch folder holds nothing but what we put there."""
    for folder in reversed(PurePosixPath(f"{name}_").parents[:-1]):
        if not os.access(folder, os.F_OK, dir_fd=scratch):
            os.mkdir(folder, dir_fd=scratch)
    if name.endswith("/"):
        return
    if isinstance(content, Path):
        content = content.read_bytes()
    fd = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o755, dir_fd=scratch)
    with open(fd, "wb") as stream:
        stream.writelines([content] if isinstance(content, bytes) else content)


def read_files(scratch: int, names: Collection[str], max_bytes: int) -> dict[str, bytes]:
    found = {}
    for name, folder, entry, _ in _regular_files(scratch):
        if name in names:
            with open(os.open(entry, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb") as stream:
                found[name] = stream.read(max_bytes)
    return found


def read_tree(scratch: int, top: str) -> dict[str, bytes]:
    """Read the regular files under `top`, and list its folders as `put_file` names them."""
    folders = (f"{os.path.normpath(path)}/" for path, *_ in os.fwalk(dir_fd=scratch))
    found = {name: b"" for name in folders if name.startswith(top)}
    files = {name for name, *_ in _regular_files(scratch) if name.startswith(top)}
    return found | read_files(scratch, files, -1)


def read_named(scratch: int, names: Iterable[str], max_bytes: int) -> dict[str, bytes]:
    """Read the start of those that are regular files, whatever permissions a program left on them.
    No folder is entered. This is safe only after every process of the run has ended."""
    if ~os.fstat(scratch).st_mode & stat.S_IRWXU:
        os.fchmod(scratch, stat.S_IRWXU)
    found = {}
    for name in names:
        try:
            mode = os.stat(name, dir_fd=scratch, follow_symlinks=False).st_mode
        except FileNotFoundError:
            continue
        if not stat.S_ISREG(mode):
            continue
        if not mode & stat.S_IRUSR:  # As after open(name, O_CREAT) with no mode.
            os.chmod(name, stat.S_IRUSR, dir_fd=scratch)
        flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
        with open(os.open(name, flags, dir_fd=scratch), "rb") as stream:
            found[name] = stream.read(min(max_bytes, os.fstat(stream.fileno()).st_size))
    return found


def take_files(scratch: int, patterns: Collection[str], max_bytes: int, into: Path) -> int | None:
    """Copy out the regular files that match. Return their count, or None past `max_bytes`."""
    taken = 0
    for name, folder, entry, size in _regular_files(scratch):
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns):
            if (max_bytes := max_bytes - size) < 0:
                return None
            (target := into / name).parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            fd = os.open(entry, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder)
            with open(fd, "rb") as made, target.open("wb") as copy:
                shutil.copyfileobj(made, copy, _PIECE)
            target.chmod(0o555)
            taken += 1
    return taken


def _regular_files(scratch: int) -> Iterator[tuple[str, int, str, int]]:
    """Yield each one's path, its folder's descriptor, its name in that folder, and its size."""
    for path, _, entries, folder in os.fwalk(dir_fd=scratch):
        for entry in entries:
            status = os.stat(entry, dir_fd=folder, follow_symlinks=False)
            if stat.S_ISREG(status.st_mode):
                yield os.path.normpath(f"{path}/{entry}"), folder, entry, status.st_size
