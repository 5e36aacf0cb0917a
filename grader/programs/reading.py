"""One of a problem's programs, as a source: a file, or a folder of them."""

import ast
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

from msgspec import structs

from grader.languages.sources import HEADERS, Source, language_of, read_source
from grader.languages.toolchain import MissingToolchainError
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.limits import KIB
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.problem.constants import with_constants
from grader.problem.package import Problem, inside
from grader.programs.dependencies import MAX_FILE_KIB, files_at, mention_of
from grader.programs.scripts import SCRIPTS, scripted
from grader.storage.files import read_capped
from grader.storage.text import clean_text

_MAIN_FUNCTION = lazy_pattern(rb"\b(?:int|void|signed|auto|int32_t|fn|func)\s+main\s*\(")
Languages = Mapping[str, Language]
_PYTHON_2 = lazy_pattern(r"#!.*\bpython2")
_PYTHON_3 = lazy_pattern(r"#!.*\b(?:python|pypy)3")
_PYTHON_2_ERRORS = ("Missing parentheses", "multiple exception", "leading zeros")
_ONLY_IN_PYTHON_2 = lazy_pattern(r"\b(?:raw_input|xrange)\(")


def read_program(
    problem: Problem,
    path: Path,
    languages: Languages,
    chosen: Language | None = None,
    entry: str | None = None,
) -> Source:
    """Read a file, or a folder whose main file `entry` may name."""
    if not path.is_dir():
        return _read_file(problem, path, languages, chosen)
    top = problem.folder if path.is_relative_to(problem.folder) else path.resolve()
    files = {
        str(file.relative_to(path)): read_capped(inside(top, file), MAX_FILE_KIB * KIB)
        for file in files_at(inside(top, path))
    }
    if any(script in files for script in SCRIPTS):
        return scripted(path, files, languages)
    named = (name for name in files if entry and entry in (name, Path(name).stem))
    main = next(named, None) or _main_file(path, files, languages)
    source = _read_file(problem, path / main, languages, chosen)
    del files[main]
    return structs.replace(source.with_files(files), folder=path)


def no_language_for(path: Path) -> MissingToolchainError:
    return MissingToolchainError(msg("config.yaml has no language for {name}.", name=path.name))


def _read_file(
    problem: Problem, path: Path, languages: Languages, chosen: Language | None
) -> Source:
    if path.is_relative_to(problem.folder):
        inside(problem.folder, path)
    if not chosen and path.is_file() and not language_of(path, languages):
        raise no_language_for(path)
    source = read_source(path, languages, chosen, MAX_FILE_KIB)
    if chosen or not (source.language.is_python and _is_python_2(problem, source.text)):
        return source
    if "python2" not in languages:
        raise MissingToolchainError(
            msg(
                "{path} is in Python 2. Port it to Python 3, or add a language called python2 to "
                "config.yaml.",
                path=path,
            )
        )
    return structs.replace(source, language=languages["python2"])


def _is_python_2(problem: Problem, text: str) -> bool:
    """Recognise Python 2. In old packages, a .py file that does not say so often is."""
    if _PYTHON_2.match(text) or _PYTHON_3.match(text) or not problem.format.may_have_python_2:
        return bool(_PYTHON_2.match(text))
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        return error.msg.startswith(_PYTHON_2_ERRORS) or "print " in (error.text or "")
    except (ValueError, RecursionError, MemoryError):
        return False
    return bool(_ONLY_IN_PYTHON_2.search(text)) and not re.search(r"\b(raw_input|xrange) *=", text)


def _main_file(folder: Path, files: Mapping[str, bytes], languages: Languages) -> str:
    sources = [name for name in files if "/" not in name and language_of(Path(name), languages)]
    for fitting in (
        sources,
        [name for name in sources if Path(name).stem.lower() in ("main", "__main__")],
        [name for name in sources if _MAIN_FUNCTION.search(files[name])],
        [name for name in sources if name.endswith(".py") and not _is_imported(name, files)],
    ):
        if len(fitting) == 1:
            return fitting[0]
    if not sources:
        raise MissingToolchainError(
            msg("{path} holds no source in a known language. Add one, or remove it.", path=folder)
        )
    raise InputError(
        msg(
            "{path} holds several programs: {names}. Keep one, or call the main file 'main'.",
            path=folder,
            names=", ".join(sources),
        )
    )


def _is_imported(name: str, files: Mapping[str, bytes]) -> bool:
    others = (data for other, data in files.items() if other != name)
    return name == "__init__.py" or any(map(mention_of(Path(name)).search, others))


def filled_in(problem: Problem, source: Source) -> Source:
    """Fill in the constants, and clean the other sources of what an editor added, like the main."""
    code = (*HEADERS, *source.language.extensions)
    beside = tuple(
        (name, with_constants(clean_text(data), problem.constants).encode())
        if name.endswith(code)
        else (name, data)
        for name, data in source.beside
    )
    text = with_constants(source.text, problem.constants)
    return structs.replace(source, text=text, beside=beside)
