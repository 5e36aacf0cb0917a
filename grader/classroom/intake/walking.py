"""Everything in a folder. Links are not followed, and nothing is opened."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterator
from enum import Enum, auto
from pathlib import Path

from msgspec import Struct

from grader.storage.archive import MAX_DEPTH, is_litter
from grader.storage.text import path_text

_TOOLS = re.compile(
    r"\.(git|hg|svn|idea|vscode|vs|settings|metadata|gradle|venv|ipynb_checkpoints|history|cph"
    r"|ccls-cache|\w+_cache)|__pycache__|node_modules|nbproject|CMakeFiles|cmake-build-.*|.*\.dSYM"
)
_TOOL_MARKS = ("pyvenv.cfg", "CACHEDIR.TAG")


class Kind(Enum):
    FILE = auto()
    LINK = auto()
    SPECIAL = auto()
    TOOL_FOLDER = auto()
    EMPTY_FOLDER = auto()
    CLOSED_FOLDER = auto()
    DEEP_FOLDER = auto()


class Found(Struct, frozen=True):
    """`parts` are valid text, in NFC. `cloned` says that it is within a git clone."""

    parts: tuple[str, ...]
    file: Path
    kind: Kind
    cloned: bool = False

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_folder(self) -> bool:
        return self.kind not in (Kind.FILE, Kind.LINK, Kind.SPECIAL)


def walk(
    folder: Path, excluded: Collection[str] = (), above: tuple[str, ...] = (), cloned: bool = False
) -> Iterator[Found]:
    """In the order of their names. `excluded` holds real paths."""
    try:
        with os.scandir(folder) as listing:
            entries = [(_text(each.name), each) for each in listing if not is_litter(each.name)]
    except OSError:
        if not above:
            raise
        yield Found(above, folder, Kind.CLOSED_FOLDER)
        return
    names = {name for name, _ in entries}
    if above and not names:
        yield Found(above, folder, Kind.EMPTY_FOLDER)
    elif len(above) > 1 and not names.isdisjoint(_TOOL_MARKS) and ".git" not in names:
        yield Found(above, folder, Kind.TOOL_FOLDER)
    elif len(above) > MAX_DEPTH:
        yield Found(above, folder, Kind.DEEP_FOLDER)
    else:
        cloned = cloned or ".git" in names
        for name, entry in sorted(entries, key=lambda each: (each[0], each[1].name)):
            if entry.path in excluded:
                continue
            parts, file = (*above, name), folder / entry.name
            if entry.is_symlink():
                yield Found(parts, file, Kind.LINK, cloned)
            elif not entry.is_dir():
                yield Found(parts, file, Kind.FILE if entry.is_file() else Kind.SPECIAL, cloned)
            elif _TOOLS.fullmatch(name):
                yield Found(parts, file, Kind.TOOL_FOLDER, cloned)
            else:
                yield from walk(file, excluded, parts, cloned)


def _text(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", path_text(name))
