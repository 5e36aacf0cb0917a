"""The files of an exercise's solution, which is one file or a folder."""

import os
from pathlib import Path

from grader.model.errors import file_error
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.files import is_os_metadata, read_capped

_MAX_FILE_MIB = 1
_MAX_FILES = 1000
_OF_TOOLS = ("node_modules", "__pycache__", "CMakeFiles")
_MARKS_OF_TOOLS = ("pyvenv.cfg", "CACHEDIR.TAG")
_BUILT = (".o", ".exe", ".class", ".jar", ".pyc", "")


def solution_files(solution: Path) -> dict[str, bytes]:
    """Read its files, by paths that start with its own name. What tools made is left out."""
    if not solution.is_dir():
        return {solution.name: read_capped(solution, _MAX_FILE_MIB * MIB)}
    files = {}
    for above, folders, names in os.walk(solution):
        if any(mark in names for mark in _MARKS_OF_TOOLS):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _OF_TOOLS)
        for path in (Path(above, name) for name in sorted(names) if not is_os_metadata(name)):
            if path.suffix not in _BUILT and not path.is_symlink():
                name = str(path.relative_to(solution.parent))
                files[name] = read_capped(path, _MAX_FILE_MIB * MIB)
            if len(files) > _MAX_FILES:
                cause = msg("it passes the limit of {count} files. Split it.", count=_MAX_FILES)
                raise file_error(solution, cause)
    return files
