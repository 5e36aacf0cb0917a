"""A program as it was handed in."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, structs

from grader.languages.sources import HEADERS, Source, decode_source
from grader.model.keys import NotInContentKey
from grader.model.language import ANSWERS, Language
from grader.model.messages import msg
from grader.storage.text import clean_text, path_text, start_of

if TYPE_CHECKING:
    from grader.languages.projects.base import Project

_NAMES_SHOWN = 8
_ANSWER_BYTES_SHOWN = 2000


class Submission(Struct, frozen=True, kw_only=True, dict=True):
    """A student's files, unchanged, with their language and entry point.

    Nothing of the problem is in it: a task type adds drivers and included files as it builds.
    """

    files: dict[str, bytes]
    entry: str  # The name of the main file.
    language: NotInContentKey[Language]
    path: Path  # Where the main file came from, for results and messages.
    folder: Path | None = None  # Set where it came as a folder.
    # Compile the main file's own bytes, as the student's compiler did, and not its text in UTF-8.
    as_saved: bool = False
    is_project: bool = False  # It came as a folder, a zip or several files; see docs/projects.md.
    # Code among `files` that is no part of the program, such as the student's own tests.
    left_out: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return path_text((self.folder or self.path).name)

    @property
    def has_several_files(self) -> bool:
        """Tell whether it is a project that cannot be built as its main file alone."""
        count = len(self.files) - len(self.left_out)
        return self.is_project and (count > 1 or self.entry.endswith(".mjs"))

    @cached_property
    def _project(self) -> "Project":
        from grader.languages.projects.kinds import project_of  # One file does not need it.

        files = {name: data for name, data in self.files.items() if name not in self.left_out}
        return project_of(files, self.language, as_saved=self.as_saved)

    @cached_property
    def texts(self) -> dict[str, str]:
        """Return each file of the program's code as text, by name, the entry first."""
        if self.language == ANSWERS:
            return {name: _start_of_answer(data) for name, data in self.files.items()}
        if self.has_several_files:
            names = dict.fromkeys([self.entry, *sorted(self._project.texts)])
            return {name: clean_text(self.files[name]) for name in names}
        endings = (*self.language.extensions, Path(self.language.source).suffix, *HEADERS)
        code = (n for n in self.files if n.lower().endswith(endings) and n not in self.left_out)
        names = dict.fromkeys([self.entry, *sorted(code)])
        return {path_text(name): clean_text(self.files[name]) for name in names}

    @cached_property
    def source(self) -> Source:
        """Return the main file as text, with the others beside it."""
        if self.language == ANSWERS:
            unused = msg("These are named after no test: {names}", names=", ".join(self.left_out))
            text, notes = self.texts[self.entry], (unused,) if self.left_out else ()
            return Source(path=self.path, language=ANSWERS, text=text, notes=notes)
        source = decode_source(self.files[self.entry], self.path, self.language)
        if self.as_saved and source.saved:
            source = structs.replace(source, text=source.saved.decode(errors="surrogateescape"))
        source = structs.replace(source, folder=self.folder)
        if self.is_project:
            return self._as_project(source)
        return source.with_files({n: data for n, data in self.files.items() if n != self.entry})

    def _as_project(self, main: Source) -> Source:
        from grader.languages.projects.kinds import source_of

        read = [decode_source(self.files[n], Path(n), self.language) for n in self._project.texts]
        notes = [*{str(note): note for each in read for note in each.notes}.values()]
        if self.left_out:
            names = ", ".join(self.left_out[:_NAMES_SHOWN])
            more = ", …" if self.left_out[_NAMES_SHOWN:] else ""
            notes.append(msg("Not judged as part of the program: {names}.", names=names + more))
        main = structs.replace(
            main,
            notes=tuple(notes),
            saved=next((each.saved for each in read if each.saved), None),
        )
        if not self.has_several_files:
            return main
        return source_of(self._project, self.entry, self.language, main)

    def with_text(self, text: str) -> "Submission":
        """Return it with another main file, such as a mutant."""
        return structs.replace(self, files=self.files | {self.entry: text.encode()})


def _start_of_answer(data: bytes) -> str:
    more = "..." if len(data) > _ANSWER_BYTES_SHOWN else ""
    return clean_text(start_of(data, _ANSWER_BYTES_SHOWN)) + more
