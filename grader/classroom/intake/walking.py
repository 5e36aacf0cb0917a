"""Lists everything in a folder. Links are not followed, and nothing is opened."""

import os
import unicodedata
from collections.abc import Callable, Collection, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import Protocol

from msgspec import Struct, structs

from grader.model.messages import Message
from grader.model.patterns import lazy_pattern
from grader.storage.archive import MAX_DEPTH
from grader.storage.files import is_os_metadata
from grader.storage.text import path_text

_TOOLS = lazy_pattern(
    r"\.(git|github|hg|svn|settings|metadata|gradle|mvn|ipynb_checkpoints|history|cph|devcontainer"
    r"|ccls-cache|cache|config|pythonlibs|upm|tox|\w+_cache)|__pycache__|node_modules|nbproject"
    r"|CMakeFiles|cmake-build-.*|.*\.(dSYM|egg-info|dist-info)|(site|dist)-packages|conda-meta"
)
_EDITORS = lazy_pattern(r"\.(vscode|idea|vs)")
_ENVIRONMENT = lazy_pattern(r"\.?v?env|virtualenv")
_LIBRARIES = ("lib", "lib64", "share", "etc", "man")
_BESIDE_A_CSPROJ = ("bin", "obj", "Properties")  # .NET writes sources of its own in them.
_KOTLIN_TESTS = ("src", "test", "kotlin")  # Only Gradle or Maven runs what is there.
_SCRIPTS = ("bin", "scripts", "include")


class EntryKind(Enum):
    FILE = auto()
    LINK = auto()
    SPECIAL = auto()
    BROKEN = auto()  # an entry of a zip that cannot be read
    TOOL_FOLDER = auto()
    EMPTY_FOLDER = auto()
    CLOSED_FOLDER = auto()
    DEEP_FOLDER = auto()


_NOT_FOLDERS = (EntryKind.FILE, EntryKind.LINK, EntryKind.SPECIAL, EntryKind.BROKEN)


class FoundFile(Struct, frozen=True):
    """A file, or a folder that is not entered."""

    parts: tuple[str, ...]  # its path in the download, as valid text in NFC
    file: Path  # where to read it; for a link to a file, that file
    kind: EntryKind
    cloned: bool = False  # It is within a git clone.
    among_tools: bool = False  # It is a source in a tool's folder.
    fault: Message | None = None  # why it is BROKEN
    climb: int | None = None  # for a link to a file, how many folders it goes up on the way

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_folder(self) -> bool:
        return self.kind not in _NOT_FOLDERS


class Folder(Protocol):
    """A folder on the disk, or in a zip."""

    def children(self) -> "list[tuple[str, Folder | FoundFile]]":
        """Return what it holds, by name. A file's `parts` are left for the caller to fill in."""


def walk(
    folder: Path,
    excluded: Collection[str] = (),
    is_source: Callable[[str], bool] = lambda name: False,
) -> Iterator[FoundFile]:
    """List a folder on the disk, in the order of the names. `excluded` holds real paths."""
    return walk_folder(_DiskFolder(folder, excluded), is_source)


def walk_folder(
    folder: Folder,
    is_source: Callable[[str], bool],
    above: tuple[str, ...] = (),
    cloned: bool = False,
    of_tool: bool = False,
) -> Iterator[FoundFile]:
    """List a folder. A tool's folder is listed once, and not entered.

    Beginners also save their work in .vscode or venv/Scripts. Such a folder is `of_tool`: the
    sources directly in it are listed too."""
    try:
        children = sorted(folder.children(), key=lambda each: each[0])
    except OSError:
        if not above:
            raise
        yield FoundFile(above, Path(), EntryKind.CLOSED_FOLDER)
        return
    names = {name for name, _ in children}
    is_environment = "pyvenv.cfg" in names or bool(above and _ENVIRONMENT.fullmatch(above[-1]))
    is_cache = len(above) > 1 and "CACHEDIR.TAG" in names and ".git" not in names
    cloned = cloned or ".git" in names
    if above and not names and not of_tool:
        yield FoundFile(above, Path(), EntryKind.EMPTY_FOLDER)
    elif len(above) > MAX_DEPTH:
        yield FoundFile(above, Path(), EntryKind.DEEP_FOLDER)
    elif of_tool or (is_cache and not is_environment):
        yield FoundFile(above, Path(), EntryKind.TOOL_FOLDER, cloned)
        for name, child in children:
            if isinstance(child, FoundFile) and is_source(name):
                yield structs.replace(child, parts=(*above, name), cloned=cloned, among_tools=True)
    else:
        is_dotnet = any(name.endswith(".csproj") for name in names)
        for name, child in children:
            parts = (*above, name)
            is_library = is_environment and name.lower() in _LIBRARIES
            is_for_a_build = (is_dotnet and name in _BESIDE_A_CSPROJ) or parts[-3:] == _KOTLIN_TESTS
            if _TOOLS.fullmatch(name) or is_library or is_for_a_build:
                yield FoundFile(parts, Path(), EntryKind.TOOL_FOLDER, cloned)
            elif isinstance(child, FoundFile):
                yield structs.replace(child, parts=parts, cloned=cloned)
            else:
                is_tool = _EDITORS.fullmatch(name) or (is_environment and name.lower() in _SCRIPTS)
                yield from walk_folder(child, is_source, parts, cloned, bool(is_tool))


class _DiskFolder:
    def __init__(self, path: Path, excluded: Collection[str]) -> None:
        self._path, self._excluded = path, excluded

    def children(self) -> list[tuple[str, Folder | FoundFile]]:
        with os.scandir(self._path) as listing:
            entries = sorted(listing, key=lambda each: each.name)
        return [
            (unicodedata.normalize("NFC", path_text(each.name)), self._child(each))
            for each in entries
            if not is_os_metadata(each.name) and each.path not in self._excluded
        ]

    def _child(self, entry: os.DirEntry[str]) -> Folder | FoundFile:
        path = self._path / entry.name
        if entry.is_symlink():
            if not os.path.isfile(target := os.path.realpath(path)):
                return FoundFile((), path, EntryKind.LINK)
            way = Path(os.path.relpath(target, os.path.realpath(self._path)))
            return FoundFile((), Path(target), EntryKind.LINK, climb=way.parts.count(".."))
        if entry.is_dir():
            return _DiskFolder(path, self._excluded)
        return FoundFile((), path, EntryKind.FILE if entry.is_file() else EntryKind.SPECIAL)
