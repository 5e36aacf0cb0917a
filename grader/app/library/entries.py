"""One thing in problems/, as the files that a teacher may read and change."""

import os
import re
import shutil
import tempfile
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from msgspec import Struct

from grader.app.serving.stamps import Stamps, stamps_of
from grader.model.errors import InputError, plain_errors
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.problem.exercises.reading import read_exercise
from grader.problem.extras import EXTRAS
from grader.storage.files import is_os_metadata, read_small_file
from grader.storage.replace import replace_files
from grader.storage.text import clean_text, has_byte_order_mark
from grader.testdata.manifest import MANIFEST, read_manifest
from grader.testdata.plan import has_plan
from grader.testdata.state import STATE_FILE, read_state
from grader.workspace.folders import Workspace, is_shipped, problem_named
from grader.workspace.lists import exercises_in, files_named_in, is_marked

Changes = Mapping[str, bytes | None]  # New contents by path; None removes a file.
MAX_TEXT_BYTES = MIB
_HIDDEN_BUT_NEEDED = (".timelimit", ".gitignore", STATE_FILE)
_PART = re.compile(r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,59}")
_MAX_DEPTH = 16
_NOT_IN_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")


class LibraryEntry(Struct, frozen=True, kw_only=True):
    """A problem's folder, a list's folder, or a list that is a lone YAML file."""

    name: str
    path: Path
    workspace: Workspace

    @property
    def is_shipped(self) -> bool:
        return is_shipped(self.workspace, self.path)

    @property
    def is_lone_file(self) -> bool:
        return self.path.is_file()

    @property
    def top(self) -> Path:
        """The folder at which its files' names start."""
        return (self.path.parent if self.is_lone_file else self.path).resolve()

    @property
    def settings_file(self) -> str:
        return self.path.name if self.is_lone_file else EXTRAS

    def stamps(self) -> Stamps:
        return stamps_of(self.path)

    def files(self) -> dict[str, Path]:
        """List its files by name. Hidden ones are left out, and so are links that lead outside."""
        top = self.top
        found = self._of_lone_file() if self.is_lone_file else _walk(top)
        own = (p for p in found if Path(os.path.realpath(p)).is_relative_to(top) and p.exists())
        named = {os.path.relpath(path, top): path for path in own}
        return {n: named[n] for n in sorted(named) if n.isprintable() and not n.startswith("../")}

    def generated(self) -> set[str]:
        """Name the files that its plan makes. An edit to one would be undone."""
        found: set[str] = set()
        folders = () if self.is_lone_file else (self.top, *self.top.glob("[!.]*/"))
        for folder in filter(has_plan, folders):
            made = {*read_state(folder).files, *(read_manifest(folder) or ()), STATE_FILE}
            names = (MANIFEST, *(f"data/{name}" for name in made))
            found |= {os.path.relpath(folder / name, self.top) for name in names}
        return found

    def checked_name(self, given: str) -> str:
        """Return the name under which a file may be written. Raises InputError."""
        name = unicodedata.normalize("NFC", given.strip().replace("\\", "/"))
        known, parts = self.files(), name.split("/")
        name = given if given in known else name
        is_plain = len(parts) <= _MAX_DEPTH and all(map(_PART.fullmatch, parts))
        if name not in known and not (is_plain and name.isprintable()):
            cause = msg(
                "'{name}' cannot name a file here. Write a path inside the problem's folder, such "
                "as data/secret/1.in, whose parts have up to 60 characters and start with no dot.",
                name=given[:200],
            )
            raise InputError(cause)
        if self.is_lone_file and name not in known and not self._is_in_own_folder(name):
            cause = msg("A new file of this list goes in {folder}/.", folder=self.path.stem)
            raise InputError(cause)
        path = self.top / name
        above = [self.top / each for each in Path(name).parents]
        if path.is_dir() or any(each.is_symlink() or each.is_file() for each in above):
            raise InputError(msg("{path} is in the way. Choose another name.", path=name))
        return name

    def copy_to(self, target: Path, *, as_folder: bool = False) -> None:
        """Copy its files. `as_folder` turns a lone file into a folder's grader.yaml."""
        target.mkdir(parents=True, exist_ok=True)
        for name, path in self.files().items():
            copy = target / (EXTRAS if as_folder and name == self.settings_file else name)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.is_symlink() and not self.is_lone_file:
                copy.symlink_to(_link_of(path))
            else:
                shutil.copyfile(path, copy)
                if path.stat().st_mode & 0o100:
                    copy.chmod(0o755)

    def zipped(self) -> IO[bytes]:
        """Return a zip that can be uploaded again, or given to the command line."""
        file = tempfile.TemporaryFile()  # noqa: SIM115 - The reply closes it.
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name, path in self.files().items():
                inner = f"{self.name}/{EXTRAS if name == self.settings_file else name}"
                if path.is_symlink() and not self.is_lone_file:
                    link = zipfile.ZipInfo(inner)
                    link.create_system, link.external_attr = 3, 0o120777 << 16
                    archive.writestr(link, _link_of(path))
                else:
                    archive.write(path, inner, compresslevel=1)
        file.seek(0)
        return file

    def write(self, changes: Changes) -> None:
        """Make all the changes, or none."""
        with plain_errors(), tempfile.TemporaryDirectory(prefix=".saving-", dir=self.top) as work:
            moves: dict[Path, Path | None] = {}
            # The settings go last, so that they never name a file that is not there yet.
            order = sorted(changes, key=lambda n: (changes[n] is None, n == self.settings_file))
            for number, name in enumerate(order):
                target, staged = self.top / name, Path(work, str(number))
                if (data := changes[name]) is not None:
                    staged.write_bytes(data)
                    if target.is_file():
                        shutil.copymode(target, staged)
                moves[target] = None if data is None else staged
            replace_files(moves, Path(work))
        for removed in (path for path, staged in moves.items() if not staged):
            with suppress(OSError):  # It stops at the first folder that holds anything.
                for above in removed.relative_to(self.top).parents[:-1]:
                    (self.top / above).rmdir()

    def remove(self) -> None:
        """Take it out of problems/. Of a lone file, what lies outside its own folder stays."""
        with plain_errors(), tempfile.TemporaryDirectory(prefix=".", dir=self.path.parent) as bin_:
            if self.is_lone_file and (holder := self._holder()) and holder.is_dir():
                others = (each for each in self.path.parent.glob("*.y*ml") if each != self.path)
                if not any(holder in f.parents for each in others for f in files_named_in(each)):
                    holder.rename(Path(bin_, "files"))
            self.path.rename(Path(bin_, "entry"))

    def _holder(self) -> Path | None:
        """Return the folder that is named as a lone file is, unless it is another problem."""
        folder = self.top / self.path.stem
        return None if is_marked(folder) else folder

    def _is_in_own_folder(self, name: str) -> bool:
        return bool(self._holder()) and name.startswith(f"{self.path.stem}/")

    def _of_lone_file(self) -> set[Path]:
        file, settings = self.top / self.path.name, self.workspace.settings
        found = {file, *files_named_in(file), *(_walk(own) if (own := self._holder()) else ())}
        with suppress(InputError):
            for place in exercises_in(file).values():
                with suppress(InputError):  # Only reading it finds its images.
                    exercise = read_exercise(place, settings.exercises, settings.languages)
                    for source in exercise.sources if exercise else ():
                        found |= {*_walk(source)} if source.is_dir() else {source}
        # What it names in another problem's folder is not its own.
        others = [folder for folder in self.top.iterdir() if is_marked(folder)]
        return {path for path in found if not any(map(path.resolve().is_relative_to, others))}


def entry_named(workspace: Workspace, name: str) -> LibraryEntry | None:
    path = problem_named(workspace, name)
    return LibraryEntry(name=name, path=path, workspace=workspace) if path else None


def text_in(path: Path) -> str | None:
    """Read a file that a text box can hold. None if it is binary, or too large."""
    data = read_small_file(path, MAX_TEXT_BYTES) if path.is_file() else None
    if data is None or (_NOT_IN_TEXT.search(data) and not has_byte_order_mark(data)):
        return None
    return None if data.startswith(b"%PDF") else clean_text(data)


def _walk(folder: Path) -> Iterator[Path]:
    """Yield the files and the links below a folder."""
    for above, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__pycache__"))]
        links = [name for name in folders if os.path.islink(f"{above}/{name}")]
        for name in (*names, *links):
            path, is_hidden = Path(above, name), name.startswith(".") or is_os_metadata(name)
            if (name in _HIDDEN_BUT_NEEDED or not is_hidden) and (path.is_file() or name in links):
                yield path


def _link_of(path: Path) -> str:
    return os.path.relpath(os.path.realpath(path), path.parent)
