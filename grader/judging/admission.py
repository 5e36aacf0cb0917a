"""Deciding whether a problem takes a submission at all."""

from collections.abc import Mapping
from pathlib import Path

from grader.languages.sources import read_bytes, source_from
from grader.languages.submission import Submission
from grader.languages.toolchain import MissingToolchainError
from grader.model.errors import InputError, LanguageNotAllowedError
from grader.model.language import ANSWERS, Language
from grader.model.messages import msg
from grader.problem.package import Problem, can_check_rules, is_listed, no_driver, refusal_of
from grader.problem.rules import cannot_check
from grader.programs.reading import Languages
from grader.programs.solutions import read_solution


def admit(
    problem: Problem,
    languages: Languages,
    path: Path,
    content: Path | bytes,
    language: Language | None = None,
    limit_kib: int | None = None,
) -> Submission:
    """Check a file's size and language, and return it as a submission.

    `path` is what the student called it, and tells the language unless that is given. `limit_kib`
    takes the place of the problem's limit. Raises InputError for a file that is not taken, and
    MissingToolchainError where it is the problem that lacks something for that language.
    """
    if problem.task.takes_answers:
        return _answers(
            problem, path, content if isinstance(content, Path) else {path.name: content}
        )
    submission = as_submission(languages, path, content, language, limit_kib or problem.limits.code)
    _require_allowed(problem, path, submission.language)
    return submission


def as_submission(
    languages: Languages,
    path: Path,
    content: Path | bytes,
    language: Language | None,
    limit_kib: int,
) -> Submission:
    """Make those checks of `admit` that need no problem."""
    data = read_bytes(content, limit_kib) if isinstance(content, Path) else content
    language = source_from(data, path, languages, language, limit_kib).language
    assert data is not None  # Else it was refused for its size.
    return Submission(files={path.name: data}, entry=path.name, language=language, path=path)


def admit_files(
    problem: Problem,
    languages: Languages,
    path: Path,
    files: Mapping[str, bytes],
    language: Language | None = None,
    limit_kib: int | None = None,
) -> Submission:
    """Check the files of a folder, a zip or an upload, and return them as one submission.

    `path` names the whole, and `files` are by their paths within it. They may include what tools
    leave behind, which is not read: languages/projects/selection.py has the rules and the limits.
    Raises as `admit` does, and AmbiguousProjectError if they are not clearly one program.
    """
    from grader.programs.projects import read_project

    if problem.task.takes_answers:
        return _answers(problem, path, files)
    submission = read_project(problem, languages, path, files, language, limit_kib)
    _require_allowed(problem, path, submission.language)
    return submission


def admit_path(
    problem: Problem, languages: Languages, path: Path, language: Language | None = None
) -> Submission:
    """Admit a file, a folder or a zip that the user names. A package's own solution gets its
    constants."""
    if problem.task.takes_answers:  # Only a package's own solution may be a program.
        above = path.absolute().parent.resolve().parent
        if above.name != "submissions" or not (above.parent / "problem.yaml").exists():
            return _answers(problem, path, path)
        return read_solution(problem, path, languages, language)
    is_solution = path.is_dir() and _is_a_solution(problem, path.resolve())
    if not is_solution and (path.is_dir() or _is_archive(path)):
        from grader.programs.projects import read_project_at

        submission = read_project_at(problem, languages, path, language)
        _require_allowed(problem, path, submission.language)
        return submission
    if not is_solution:
        submission = admit(problem, languages, path, path, language)
        if path.absolute().parent.resolve().parent != problem.folder / "submissions":
            return submission
    solution = read_solution(problem, path, languages, language)
    _require_allowed(problem, path, solution.language)
    return solution


def _is_a_solution(problem: Problem, folder: Path) -> bool:
    """Tell whether a folder is in a package's submissions/, and not in a student's."""
    above = folder.parent.parent
    in_a_package = above.parent == problem.folder or (above.parent / "problem.yaml").is_file()
    return above.name == "submissions" and in_a_package


def _is_archive(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz") and path.is_file()


def _answers(problem: Problem, path: Path, given: Path | Mapping[str, bytes]) -> Submission:
    from grader.judging.answer_admission import admit_answers  # Few problems need it.

    return admit_answers(problem, path, given)


def _require_allowed(problem: Problem, path: Path, language: Language) -> None:
    if language == ANSWERS:
        raise InputError(msg("{path}: this problem takes a program, not answers.", path=path))
    if not is_listed(problem, language):
        raise LanguageNotAllowedError(
            msg(
                "{path} is in {language}, but problem.yaml allows only: {allowed}.",
                path=path,
                language=language.name,
                allowed=", ".join(problem.languages),
            )
        )
    if cause := refusal_of(problem, language):
        raise MissingToolchainError(msg("{path}: {cause}", path=path, cause=cause))
    if not can_check_rules(problem, language):
        cause = cannot_check(language)
        raise LanguageNotAllowedError(msg("{path}: {cause}", path=path, cause=cause))
    if problem.included.lacks_a_driver(language):
        cause = no_driver(problem, language)
        raise MissingToolchainError(msg("{path}: {cause}", path=path, cause=cause))
