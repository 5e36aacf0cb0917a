"""Several files, a folder or a zip as one submission: when they come, and at each judging."""

from collections.abc import Mapping
from pathlib import Path

from grader.judging.admission import admit_files
from grader.languages.projects.reading import unwrapped_files
from grader.languages.projects.selection import is_code, is_never_own, select_files
from grader.languages.submission import Submission
from grader.model.errors import AmbiguousProjectError, InputError, file_error
from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.package import Problem
from grader.programs.reading import Languages
from grader.storage.text import clean_text

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")


def is_packed(name: str) -> bool:
    """Tell whether a file is named as an archive, even one of a kind that is refused."""
    return name.lower().endswith((".zip", *_OTHER_ARCHIVES))


def admit_sent(
    problem: Problem,
    languages: Languages,
    name: str,
    sent: Mapping[str, bytes],
    chosen: Language | None,
    limit_kib: int,
) -> Submission:
    """Admit the files in their own language. `chosen` may be left from another problem, so it only
    settles a doubt, or picks among languages with the same ending. Raises as `admit_files` does."""
    _refuse_other_archives(sent)
    if problem.task.takes_answers:
        return admit_files(problem, languages, Path(name), sent)

    def taken_as(language: Language | None) -> Submission:
        return admit_files(problem, languages, Path(name), sent, language, limit_kib)

    try:
        found = taken_as(None)
    except AmbiguousProjectError as doubt:
        if not chosen:
            raise
        try:
            return taken_as(chosen)
        except InputError:
            raise doubt from None
    is_variant = chosen and _ending(chosen) == _ending(found.language)
    return taken_as(chosen) if is_variant and chosen != found.language else found


def code_among(
    languages: Languages, name: str, sent: Mapping[str, bytes], limit_kib: int
) -> dict[str, str]:
    """Check the limits, and return the code as text. It needs no problem. Raises InputError."""
    _refuse_other_archives(sent)
    with unwrapped_files(Path(name), sent, languages) as files:
        own = select_files(Path(name), files, languages, limit_kib)
    return {path: clean_text(data) for path, data in own.items() if is_code(path, languages)}


def _ending(language: Language) -> str:
    return Path(language.source).suffix


def _lone_archive(sent: Mapping[str, bytes]) -> str | None:
    own = [path for path in sent if not any(map(is_never_own, path.split("/")))]
    return own[0] if len(own) == 1 and is_packed(own[0]) else None


def _refuse_other_archives(sent: Mapping[str, bytes]) -> None:
    if (packed := _lone_archive(sent)) and packed.lower().endswith(_OTHER_ARCHIVES):
        cause = msg("this kind of archive cannot be opened. Send a zip, or the folder itself.")
        raise file_error(packed, cause)
