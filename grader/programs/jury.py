"""A problem's own programs, each with the files that go with it."""

from pathlib import Path

from msgspec import Struct, structs

from grader.languages.sources import HEADERS, Source
from grader.languages.toolchain import MissingToolchainError
from grader.model.keys import NotInContentKey, NotInKey
from grader.model.messages import Message
from grader.problem.named_files import FileNames
from grader.problem.package import Problem
from grader.programs.dependencies import files_it_names, libraries_for
from grader.programs.reading import Languages, filled_in, read_program
from grader.storage.files import digest

INPUT_FOLDERS = ("input_validators", "input_format_validators")  # The second is the older name.
_NOT_PROGRAMS = (*HEADERS, "", ".md", ".txt", ".yaml", ".bin", ".exe", ".pyc", ".class", ".o")


class JuryProgram(Struct, frozen=True):
    """A generator, validator, grader or reference solution, with all the files that it needs."""

    source: NotInContentKey[Source]
    key: NotInKey[str]  # Changes with anything that could change what it prints.
    content_key: str  # The same without what is not the problem's: our libraries, its language.
    file_names: FileNames = FileNames()  # For a reference solution that does not use the streams.


class InputValidators(Struct, frozen=True):
    """A problem's input validators."""

    usable: tuple[JuryProgram, ...]
    unusable: dict[Path, Message]  # Why each of the others cannot be run.


def input_validator_paths(problem: Problem) -> list[Path]:
    found = (sorted(problem.folder.glob(f"{place}/[!.]*")) for place in INPUT_FOLDERS)
    return [path for paths in found for path in paths if path.name != "__pycache__"]


def input_validators(problem: Problem, languages: Languages) -> InputValidators:
    programs, unusable = {}, {}
    for path in input_validator_paths(problem):
        if path.is_dir() or path.suffix not in _NOT_PROGRAMS:
            try:
                programs[path] = read_jury_program(problem, path, languages)
            except MissingToolchainError as error:
                unusable[path] = error.message
    used = {name for path in programs if path.is_file() for name, _ in programs[path].source.beside}
    helpers = {name.partition("/")[0] for name in used if name.endswith(".py") or "/" in name}
    return InputValidators(
        tuple(program for path, program in programs.items() if path.name not in helpers),
        {path: why for path, why in unusable.items() if path.name not in used | helpers},
    )


def read_jury_program(
    problem: Problem, path: Path, languages: Languages, args: list[str] | None = None
) -> JuryProgram:
    """Read a generator or a validator. `args` may name files that it opens."""
    source = read_program(problem, path, languages)
    if not path.is_dir():
        named = files_it_names(problem.folder, source, " ".join(args or ()))
        source = structs.replace(source, beside=tuple(named.items()))
    source = filled_in(problem, source)
    files = dict(source.beside)
    own = as_jury_program(structs.replace(source, beside=tuple(sorted(files.items()))))
    if source.language.is_python:
        files |= libraries_for(source.text, files)
    whole = as_jury_program(structs.replace(source, beside=tuple(sorted(files.items()))))
    return structs.replace(whole, content_key=own.content_key)


def as_jury_program(source: Source, names: FileNames | None = None) -> JuryProgram:
    parts = [source.text, *(part for file in source.beside for part in file)]
    parts += [names.input, names.output] if names else []
    key = digest(source.language.key, *parts)
    return JuryProgram(source, key, digest(*parts), names or FileNames())
