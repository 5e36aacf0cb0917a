"""A program as it was handed in."""

from functools import cached_property
from pathlib import Path

from msgspec import Struct, structs

from grader.languages.sources import HEADERS, Source, decode_source
from grader.model.keys import NotInContentKey
from grader.model.language import ANSWERS, Language
from grader.model.messages import msg
from grader.storage.text import clean_text, path_text, start_of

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

    @cached_property
    def texts(self) -> dict[str, str]:
        """Return each file of the program's code as text, by name, the entry first."""
        if self.language == ANSWERS:
            return {name: _start_of_answer(data) for name, data in self.files.items()}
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
        others = {name: data for name, data in self.files.items() if name != self.entry}
        return structs.replace(source.with_files(others), folder=self.folder)

    def with_text(self, text: str) -> "Submission":
        """Return it with another main file, such as a mutant."""
        return structs.replace(self, files=self.files | {self.entry: text.encode()})


def _start_of_answer(data: bytes) -> str:
    more = "..." if len(data) > _ANSWER_BYTES_SHOWN else ""
    return clean_text(start_of(data, _ANSWER_BYTES_SHOWN)) + more
