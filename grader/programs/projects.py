"""A student's files, read as one submission to a problem."""

from collections.abc import Mapping
from pathlib import Path

from grader.languages.projects.selection import select_files
from grader.languages.sources import language_of
from grader.languages.submission import Submission
from grader.model.errors import AmbiguousProjectError, InputError
from grader.model.language import Language
from grader.problem.package import Problem
from grader.programs.reading import Languages, _main_file


def read_project(
    problem: Problem,
    languages: Languages,
    path: Path,
    given: Mapping[str, bytes],
    chosen: Language | None,
    limit_kib: int | None,
) -> Submission:
    files = select_files(path, given, languages, limit_kib or problem.limits.code)
    try:
        entry = _main_file(path, files, languages)
    except InputError as error:
        raise AmbiguousProjectError(error.message) from None
    language = chosen or language_of(Path(entry), languages)
    assert language
    return Submission(
        files=files, entry=entry, language=language, path=path / entry, folder=path, is_project=True
    )
