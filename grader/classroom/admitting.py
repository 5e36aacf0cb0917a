"""Reading what a student handed in, as a submission or as text."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from grader.classroom.handed_in import SubmittedFile
from grader.classroom.intake.kinds import read_start
from grader.classroom.intake.projects.outlines import syntax_of
from grader.grading.attempts import Attempt
from grader.judging.admission import admit, admit_files
from grader.languages.projects.selection import MAX_DATA_MIB
from grader.languages.sources import language_named
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.language import ANSWERS, Language
from grader.model.limits import MIB
from grader.problem.package import Problem
from grader.programs.answer_files import MAX_ANSWERS_MIB
from grader.storage.files import read_capped, read_small_file
from grader.storage.memos import value_key
from grader.storage.text import clean_text

_SHOWN_BYTES = MIB
_KEPT_CHARACTERS = 8_000_000


class _FileContents(Mapping[str, bytes]):
    """Reads each file only when it is asked for, since there may be too many."""

    def __init__(self, files: Mapping[str, Path], max_mib: int) -> None:
        self._files, self._max_mib = files, max_mib

    def __getitem__(self, name: str) -> bytes:
        return read_capped(self._files[name], self._max_mib * MIB)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def admit_source(
    source: SubmittedFile, problem: Problem, languages: Mapping[str, Language]
) -> Submission:
    folder = Path(PurePosixPath(source.path).parent.name or source.name)
    if source.language == ANSWERS.key:
        return admit_files(problem, languages, folder, _FileContents(source.files, MAX_ANSWERS_MIB))
    chosen = language_named(source.language, languages) if source.language else None
    if not source.files:
        return admit(problem, languages, Path(source.name), source.file, chosen)
    files = _FileContents(source.files, MAX_DATA_MIB)
    return admit_files(problem, languages, folder, files, chosen)


def identity_of(source: SubmittedFile) -> object:
    """Return all that decides how a source is read."""
    return source.path, source.name, source.language, source.file, *source.files.items()


def is_readable(source: SubmittedFile) -> bool:
    try:
        read_small_file(source.file, 0)
    except InputError:
        return False
    return True


def file_of(attempt: Attempt) -> SubmittedFile:
    assert isinstance(attempt.origin, SubmittedFile)
    return attempt.origin


class SourceTexts:
    """Reads each source's texts once, or whenever they are wanted if there are too many to keep."""

    def __init__(self) -> None:
        self._kept: dict[object, dict[str, str]] = {}
        self._keys: dict[object, bytes] = {}  # Of those that are not kept.
        self._room = _KEPT_CHARACTERS
        self.have_changed = False  # Two readings of a source differed.

    def of_attempt(self, attempt: Attempt) -> dict[str, str]:
        return self.of_file(file_of(attempt))

    def of_file(self, source: SubmittedFile) -> dict[str, str]:
        files = identity_of(source)
        if (texts := self._kept.get(files)) is None:
            texts = _texts_of(source)
            self._room -= sum(map(len, texts.values()))
            if self._room > 0:
                self._kept[files] = texts
            elif self._keys.setdefault(files, key := value_key(texts)) != key:
                self.have_changed = True
        return texts


def _texts_of(source: SubmittedFile) -> dict[str, str]:
    """Return each file of code, the entry first, or each answer."""
    if source.language == ANSWERS.key:
        return {name: _text(file) for name, file in source.files.items()}
    code = {n: file for n, file in source.files.items() if file == source.file or syntax_of(n)}
    return {name: _text(file) for name, file in (code or {source.name: source.file}).items()}


def _text(file: Path) -> str:
    try:
        return clean_text(read_start(file, _SHOWN_BYTES))
    except OSError:  # Its result says so.
        return ""
