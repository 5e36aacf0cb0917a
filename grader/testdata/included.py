"""include/: files that a problem adds to every submission."""

import re
import sys
from collections.abc import Mapping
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
_DRIVER_NAMES = ("grader", "driver", "stub", "judge")
_IMPORT = re.compile(rb"^(?:from|import)[ \t]+(\w+)", re.MULTILINE)


def with_included(problem: Problem, source: Source) -> Source:
    """An included main file is a driver. The submission then lies beside it, as its module."""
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
    # A Python driver need not be called main: it is the file that imports the submission.
    wanted = {name: _missing_modules(name, files) for name in included if extension == ".py"}
    mains = mains or [name for name in wanted if wanted[name] and Path(name).stem in _DRIVER_NAMES]
    if not mains:
        return with_files(source, files)
    main = mains[0]
    driver = clean_text(files.pop(main) if Path(main).stem.lower() in _MAIN_NAMES else files[main])
    public = jvm.public_class(source.text) if "{class}" in language.source else None
    modules, stem = wanted.get(main, []), source.path.stem
    stem = public or (modules[0] if len(modules) == 1 else stem)
    stem = stem if VALID_NAME.fullmatch(stem) and stem.lower() not in _MAIN_NAMES else "submission"
    files.setdefault(stem + extension, source.text.encode())
    return structs.replace(with_files(source, files), text=driver, driver=main)


def _missing_modules(name: str, files: Mapping[str, bytes]) -> list[str]:
    if not name.endswith(".py"):
        return []
    present = {file.partition("/")[0].removesuffix(".py") for file in files}
    imported = {module.decode() for module in _IMPORT.findall(files[name])}
    return sorted(imported - present - sys.stdlib_module_names)


def _filled_in(problem: Problem, data: bytes) -> bytes:
    """Latin-1 leaves every byte as it is."""
    constants = {
        name: value.encode().decode("latin-1") for name, value in problem.constants.items()
    }
    return with_constants(data.decode("latin-1"), constants).encode("latin-1")
