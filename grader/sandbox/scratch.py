"""Files into and out of the scratch folder: by descriptor, with no link followed."""

import fnmatch
import os
import stat
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath


def put_file(scratch: int, name: str, data: bytes) -> None:
    """Only before a run, while the folder holds nothing but what we put there."""
    for folder in reversed(PurePosixPath(name).parents[:-1]):
        if not os.access(folder, os.F_OK, dir_fd=scratch):
            os.mkdir(folder, dir_fd=scratch)
    fd = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644, dir_fd=scratch)
    with open(fd, "wb") as stream:
        stream.write(data)


def take_files(scratch: int, patterns: Collection[str], max_bytes: int) -> dict[str, bytes] | None:
    """The regular files that match; None where together they pass `max_bytes`."""
    taken = {}
    for name, folder, entry, size in _regular_files(scratch):
        if any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns):
            if (max_bytes := max_bytes - size) < 0:
                return None
            with open(os.open(entry, os.O_RDONLY | os.O_NOFOLLOW, dir_fd=folder), "rb") as stream:
                taken[name] = stream.read(size)
    return taken


def _regular_files(scratch: int) -> Iterator[tuple[str, int, str, int]]:
    for path, _, entries, folder in os.fwalk(dir_fd=scratch):
        for entry in entries:
            facts = os.stat(entry, dir_fd=folder, follow_symlinks=False)
            if stat.S_ISREG(facts.st_mode):
                yield os.path.normpath(f"{path}/{entry}"), folder, entry, facts.st_size
