"""include/: files that a problem adds to every submission."""

from pathlib import Path

from msgspec import structs

from grader.languages import jvm
from grader.languages.sources import Source
from grader.problem.constants import with_constants
from grader.problem.listing import VALID_NAME
from grader.problem.package import Problem
from grader.storage.text import clean_text
from grader.testdata.folders import files_of, with_files

_MAIN_NAMES = ("main", "__main__")


def with_included(problem: Problem, source: Source) -> Source:
    """An included main file is a driver. The submission then lies beside it, by its own name."""
    language, top = source.language, problem.folder / "include"
    codes = (language.key, *language.aliases, "default")
    folder = next((top / code for code in codes if (top / code).is_dir()), None)
    if folder is None:
        return source
    included = {name: _filled_in(problem, data) for name, data in files_of(problem, folder).items()}
    files, extension = dict(source.beside) | included, Path(language.source).suffix
    mains = [
        name
        for name in included
        if "/" not in name
        and name.endswith((extension, *language.extensions))
        and Path(name).stem.lower() in _MAIN_NAMES
    ]
    if not mains:
        return with_files(source, files)
    driver = clean_text(files.pop(mains[0]))
    stem = (
        jvm.public_class(source.text) if "{class}" in language.source else None
    ) or source.path.stem
    stem = stem if VALID_NAME.fullmatch(stem) and stem.lower() not in _MAIN_NAMES else "submission"
    files.setdefault(stem + extension, source.text.encode())
    return structs.replace(with_files(source, files), text=driver, driver=mains[0])


def _filled_in(problem: Problem, data: bytes) -> bytes:
    """Latin-1 leaves every byte as it is."""
    constants = {
        name: value.encode().decode("latin-1") for name, value in problem.constants.items()
    }
    return with_constants(data.decode("latin-1"), constants).encode("latin-1")
