"""The teacher's folder, from which an exercise's files are read."""

import os
import re
import unicodedata
from pathlib import Path

from grader.model.errors import suggestion
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.files import read_small_file
from grader.storage.text import clean_text, has_byte_order_mark
from grader.storage.yamlfile import Node

MAX_FILE_MIB = 32
MAX_TOTAL_MIB = 128
_LONGEST_PATH = 4096
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")


class ExerciseFolder:
    """Finds and reads the files that an exercise names, within the folder and the size limits."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.used: list[Path] = []
        self._total = 0

    def has(self, name: str) -> bool:
        return os.path.isfile(path := self._path_of(name)) and self._holds(path)

    def find(self, node: Node, *, or_folder: bool = False) -> Path:
        """Return the file that a value names, or with `or_folder`, a folder below this one."""
        # Too long a name is no file's, and resolving it would take minutes.
        path = self._path_of(name := node.text()[:_LONGEST_PATH])
        if re.match(r"[A-Za-z]:[\\/]|~/", name) or not self._holds(path):
            cause = msg(
                "{name} is outside {folder}. Copy it there, and write its path from there.",
                name=name,
                folder=self.path,
            )
            raise node.error(cause)
        is_below = os.path.isdir(path) and Path(os.path.realpath(path)) != self.path
        if not (os.path.isfile(path) or (or_folder and is_below)):
            beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []
            near = [each for each in beside if each != path.name]
            hint = suggestion(path.name[:255], near) or msg(" Check its name.")
            raise node.error(msg("there is no file {path}.{hint}", path=path, hint=hint))
        self.used.append(path)
        return path

    def read(self, node: Node) -> bytes:
        if (data := read_small_file(path := self.find(node), MAX_FILE_MIB * MIB)) is None:
            size = MAX_FILE_MIB * MIB // 1024
            cause = msg("{path} is larger than the limit of {size} KiB.", path=path, size=size)
            raise node.error(cause)
        return self.counted(node, data)

    def read_data(self, node: Node) -> bytes:
        """Read a test's file. Text becomes UTF-8 with LF line ends, however it was saved."""
        data = self.read(node)
        is_text = has_byte_order_mark(data) or not _NOT_IN_TEXT.search(data)
        return clean_text(data).encode() if is_text else data

    def read_all(self, node: Node) -> dict[str, bytes]:
        """Read the file or the list of files that a value names, by their names alone."""
        items = [node] if node.is_text else node.items()
        return {self.find(item).name: self.read(item) for item in items}

    def counted(self, node: Node, data: bytes) -> bytes:
        """Add the data to the exercise's size, and return it."""
        self._total += len(data)
        if self._total > MAX_TOTAL_MIB * MIB:
            cause = msg("the exercise passes the limit of {size} MiB.", size=MAX_TOTAL_MIB)
            raise node.error(cause)
        return data

    def _path_of(self, name: str) -> Path:
        # macOS stores an accent in a file's name as a character of its own.
        name = name.replace("\\", "/")
        paths = [self.path / unicodedata.normalize(form, name) for form in ("NFC", "NFD")]
        return next(filter(os.path.lexists, paths), self.path / name)

    def _holds(self, path: Path) -> bool:
        """A downloaded exercise must not hand the teacher's other files to a program."""
        return Path(os.path.realpath(path)).is_relative_to(self.path)
