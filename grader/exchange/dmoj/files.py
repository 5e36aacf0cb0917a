"""The tests' files, which lie loose in the problem's folder or in its archive."""

from collections.abc import Iterator
from pathlib import Path

from grader.exchange.dmoj.config import Scope, existing
from grader.exchange.importing.binary_tests import WOULD_BE_ALTERED, is_altered
from grader.exchange.importing.draft import ImportSource
from grader.exchange.importing.typed_yaml import TypedNode
from grader.storage.archive import unpack
from grader.storage.text import clean_chunks


class DmojFiles:
    """Finds files by name, and gives their text as DMOJ does."""

    def __init__(self, origin: ImportSource, top: Scope) -> None:
        self._folder, self._work = origin.folder, origin.work.resolve()
        self._unpacked = self._work / "archive"
        self._unpacked.mkdir()
        self._normalised: dict[Path, Path] = {}
        if top["archive"].value:
            unpack(existing(top["archive"], origin.folder), self._unpacked)
        self.empty = self._work / "empty"
        self.empty.touch()

    def archived_names(self) -> list[str]:
        paths = filter(Path.is_file, self._unpacked.rglob("*"))
        return sorted(str(path.relative_to(self._unpacked)) for path in paths)

    def find(self, name: TypedNode) -> Path:
        """Find a file. A loose one hides the archive's."""
        return existing(name, self._folder, self._unpacked)

    def as_judged(self, path: Path, scope: Scope) -> Path:
        """Return a test's file with a line feed at the end of each line, unless it is binary."""
        if scope["binary_data"].value:
            require_unchanged(path, scope)
            return path
        if path not in self._normalised:
            self._normalised[path] = copy = self._work / f"text-{len(self._normalised)}"
            with copy.open("wb") as file:
                file.writelines(_with_line_feeds(path))
        return self._normalised[path]


def require_unchanged(path: Path, scope: Scope) -> None:
    if is_altered(path):
        raise scope["binary_data"].error(WOULD_BE_ALTERED)


def _with_line_feeds(path: Path) -> Iterator[bytes]:
    last = b""
    for chunk in filter(None, clean_chunks(path)):
        yield (last := chunk.replace(b"\r", b"\n"))
    if last and not last.endswith(b"\n"):
        yield b"\n"
