"""A problem's own programs: generators, validators and solutions. Each is a file or a folder."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, structs

from grader.languages.sources import Source, language_of, read_source
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.limits import KIB
from grader.model.messages import msg
from grader.problem.constants import with_constants
from grader.problem.package import Problem, inside, unsupported
from grader.storage.files import digest, read_capped
from grader.storage.text import clean_text
from grader.testdata.neighbours import MAX_FILE_KIB, files_at, files_it_names, libraries_for
from grader.testdata.plan import Plan

_OTHER_VALIDATORS = (".ctd", ".viva")
_SCRIPTS = ("build", "run")
_HEADERS = (".h", ".hh", ".hpp")
_MAIN_FUNCTION = re.compile(rb"\b(?:int|void|signed|auto|int32_t|fn|func)\s+main\s*\(")
Languages = Mapping[str, Language]


class Tool(Struct, frozen=True):
    """`key` changes with anything that could change what the program prints."""

    source: Source
    key: str

    @property
    def data_files(self) -> dict[str, bytes]:
        """What it may open by name, from its working folder."""
        code = (".py", *_HEADERS, *self.source.language.extensions)
        return {name: data for name, data in self.source.beside if not name.endswith(code)}


class Tools(Struct, frozen=True, kw_only=True):
    """An interactive problem's answers are empty, so it has no `reference` here."""

    generators: dict[Path, Tool]
    validators: tuple[Tool, ...]
    reference: Tool | None


def read_tools(problem: Problem, plan: Plan, languages: Languages) -> Tools:
    args: dict[Path, list[str]] = {}
    for case in plan.cases:
        if case.generator:
            args.setdefault(case.generator, []).extend(case.generator_args)
    reference = None if problem.interactive else read_solution(problem, plan.reference, languages)
    return Tools(
        generators={path: read_tool(problem, path, languages, args[path]) for path in args},
        validators=input_validators(problem, languages),
        reference=as_tool(reference) if reference else None,
    )


def input_validators(problem: Problem, languages: Languages) -> tuple[Tool, ...]:
    candidates = []
    for path in sorted(problem.folder.glob("input_validators/*")):
        if path.name.startswith((".", "__pycache__")):
            continue
        if path.suffix in _OTHER_VALIDATORS:
            raise InputError(msg("{path}: {cause}", path=path, cause=unsupported(path.suffix)))
        if path.is_dir() or language_of(path, languages):
            candidates.append(path)
    tools = {p: read_tool(problem, p, languages) for p in candidates if not p.is_dir()}
    helpers = {
        name.partition("/")[0]
        for tool in tools.values()
        for name, _ in tool.source.beside
        if name.endswith(".py") or "/" in name
    }
    return tuple(
        tools.get(path) or read_tool(problem, path, languages)
        for path in candidates
        if path.name not in helpers
    )


def read_tool(
    problem: Problem, path: Path, languages: Languages, args: list[str] | None = None
) -> Tool:
    """A generator or a validator. `args` may name files that it opens."""
    source = _read_program(problem, path, languages, None)
    beside = dict(source.beside)
    if not path.is_dir():
        beside = files_it_names(problem.folder, source, " ".join(args or ()))
    source = _with_constants(problem, structs.replace(source, beside=tuple(beside.items())))
    beside = dict(source.beside)
    if source.language.source.endswith(".py"):
        beside |= libraries_for(source.text, beside)
    return as_tool(structs.replace(source, beside=tuple(sorted(beside.items()))))


def read_solution(
    problem: Problem, path: Path, languages: Languages, chosen: Language | None = None
) -> Source:
    return _with_constants(problem, _read_program(problem, path, languages, chosen))


def as_tool(source: Source) -> Tool:
    parts = (part for file in source.beside for part in file)
    return Tool(source, digest(source.language.key, source.text, *parts))


def _read_program(
    problem: Problem, path: Path, languages: Languages, chosen: Language | None
) -> Source:
    if not inside(problem.folder, path).is_dir():
        return read_source(path, languages, chosen, MAX_FILE_KIB)
    files = {
        str(file.relative_to(path)): read_capped(inside(problem.folder, file), MAX_FILE_KIB * KIB)
        for file in files_at(path)
    }
    for script in filter(files.__contains__, _SCRIPTS):
        raise InputError(msg("{path}: {cause}", path=path / script, cause=unsupported(script)))
    main = _main_file(path, files, languages)
    source = read_source(path / main, languages, chosen, MAX_FILE_KIB)
    del files[main]
    language = source.language
    units = [name for name in files if language.multi_file and name.endswith(language.extensions)]
    return structs.replace(source, folder=path, beside=tuple(files.items()), units=tuple(units))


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
        raise InputError(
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
    imported = rf"(?m)^[ \t]*(?:from|import)\b[^#\n]*\b{re.escape(Path(name).stem)}\b".encode()
    others = (data for other, data in files.items() if other != name)
    return name == "__init__.py" or any(re.search(imported, data) for data in others)


def _with_constants(problem: Problem, source: Source) -> Source:
    """The other sources of a program are also cleaned of what an editor added, as the main is."""
    code = (*_HEADERS, *source.language.extensions)
    beside = tuple(
        (name, with_constants(clean_text(data), problem.constants).encode())
        if name.endswith(code)
        else (name, data)
        for name, data in source.beside
    )
    text = with_constants(source.text, problem.constants)
    return structs.replace(source, text=text, beside=beside)
