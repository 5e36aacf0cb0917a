"""A submission together with the files that its problem's include/ adds to it."""

import re
from pathlib import Path

from msgspec import structs

from grader.languages import jvm
from grader.languages.sources import HEADERS, Source
from grader.languages.submission import Submission
from grader.languages.toolchain import MissingToolchainError
from grader.model.language import Language
from grader.problem.drivers import MAIN_NAMES, Driver
from grader.problem.listing import VALID_NAME
from grader.problem.package import EXERCISE, Problem, no_driver
from grader.storage.text import clean_text

_SPARE_NAME = "submission"


def require_driver(problem: Problem, language: Language) -> None:
    """Raise MissingToolchainError if the problem has drivers, but none for this language."""
    if problem.included.lacks_a_driver(language):
        raise MissingToolchainError(no_driver(problem, language))


def assembled(problem: Problem, submission: Submission) -> Source:
    """Return a submission with the problem's files. For a project, see provided.py."""
    language, included = submission.language, problem.included
    is_given_files = included.folder_for(language) is not None
    # A cluster's worker is not sent `problem.exercise`.
    is_plain_exercise = problem.format == EXERCISE and not (included.drivers or submission.folder)
    if is_given_files and (submission.is_project or is_plain_exercise):
        from grader.programs.provided import with_provided  # Few problems need it.

        require_driver(problem, language)
        is_for_a_driver = included.drivers and not submission.has_several_files
        if not is_for_a_driver and (source := with_provided(problem, submission)):
            return structs.replace(source, allows_habits=problem.conduct.allows_habits)
    return with_included(problem, submission.source)


def with_included(problem: Problem, source: Source) -> Source:
    """Add the included files. A driver takes the submission's place, which then lies beside it."""
    language, included = source.language, problem.included
    require_driver(problem, language)
    source = structs.replace(source, allows_habits=problem.conduct.allows_habits)
    if (folder := included.folder_for(language)) is None:
        return source
    files, driver = dict(source.beside) | included.files[folder], included.driver_for(language)
    if driver is None or _is_linked(driver, source):
        return source.with_files(files)
    # A Python submission may import its driver, which therefore keeps its own name too.
    keeps_name = language.is_python and Path(driver.name).stem.lower() not in MAIN_NAMES
    text = clean_text(files[driver.name] if keeps_name else files.pop(driver.name))
    names = [*driver.submission_names] or [_own_name(source, text)]
    if language.source in names:  # The driver is saved under that name.
        spare = _SPARE_NAME + Path(language.source).suffix
        if language.is_python:  # A package is imported before a module of the same name.
            spare = f"{Path(language.source).stem}/__init__.py"
        text = _renamed(text, language.source, spare)
        names[names.index(language.source)] = spare
    files = dict.fromkeys(names, source.text.encode(errors="surrogateescape")) | files
    driven = source.with_files(files)
    units = tuple(unit for unit in driven.units if unit not in names or not driver.submission_names)
    return structs.replace(driven, text=text, driver=driver.name, units=units)


def _is_linked(driver: Driver, source: Source) -> bool:
    """Tell whether it is simply compiled with the submission, or is a header of the submission."""
    language, name = source.language, Path(driver.name)
    if name.suffix in HEADERS:
        return True
    is_main = name.stem.lower() in MAIN_NAMES or "{class}" in language.source
    return language.multi_file and not is_main and not driver.submission_names


def _own_name(source: Source, driver: str) -> str:
    """Name the submission's file, where the driver does not."""
    language, stem = source.language, source.path.stem
    is_usable = VALID_NAME.fullmatch(stem) and stem.lower() not in MAIN_NAMES
    stem = stem if is_usable else _SPARE_NAME
    if "{class}" in language.source:
        stem = jvm.public_class(source.text) or stem
        if stem == (jvm.public_class(driver) or jvm.DEFAULT_CLASS):
            stem = _SPARE_NAME
    return stem + Path(language.source).suffix


def _renamed(driver: str, old: str, new: str) -> str:
    """Change a file's name where the driver quotes it."""
    stem = Path(old).stem
    quoted = rf"""(?<=["'/]){re.escape(old)}(?=["'])|(?<=["']\./){re.escape(stem)}(?=["'])"""
    return re.sub(quoted, new, driver)
