"""A problem's own programs: generators, input validators and the reference solution."""

import importlib.util
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, structs

from grader.languages.sources import Source, language_of, read_source
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.limits import KIB
from grader.model.messages import msg
from grader.problem.listing import VALID_NAME
from grader.problem.package import inside
from grader.storage.files import digest, read_capped
from grader.testdata.plan import Plan

_LIBRARY = "generators"
_MAX_FILE_KIB = 16 * KIB
_OTHER_VALIDATORS = (".ctd", ".viva")


class Tool(Struct, frozen=True):
    """`key` changes with anything that could change what the program prints."""

    source: Source
    key: str


class Tools(Struct, frozen=True, kw_only=True):
    generators: dict[Path, Tool]
    validators: tuple[Tool, ...]
    reference: Tool


def read_tools(folder: Path, plan: Plan, languages: Mapping[str, Language]) -> Tools:
    library = _library_files()

    def tool(path: Path, *, alone: bool = False) -> Tool:
        source = read_source(inside(folder, path), languages, None, _MAX_FILE_KIB)
        args = " ".join(
            a for case in plan.cases if case.generator == path for a in case.generator_args
        )
        beside = {} if alone else _files_it_names(folder, source, args)
        texts = [source.text.encode(), *beside.values()]
        if source.language.source.endswith(".py") and any(_LIBRARY.encode() in t for t in texts):
            beside |= library
        files = tuple(sorted(beside.items()))
        key = digest(source.language.key, source.text, *(part for f in files for part in f))
        return Tool(structs.replace(source, beside=files), key)

    generators = dict.fromkeys(case.generator for case in plan.cases if case.generator)
    candidates = [tool(path) for path in _validators(folder, languages)]
    helpers = {
        name for each in candidates for name, _ in each.source.beside if name.endswith(".py")
    }
    return Tools(
        generators={path: tool(path) for path in generators},
        validators=tuple(each for each in candidates if each.source.path.name not in helpers),
        reference=tool(plan.reference, alone=True),
    )


def _validators(folder: Path, languages: Mapping[str, Language]) -> list[Path]:
    found = []
    for path in sorted(folder.glob("input_validators/*")):
        if path.name.startswith((".", "__pycache__")):
            continue
        if path.is_dir() or path.suffix in _OTHER_VALIDATORS:
            raise InputError(
                msg(
                    "{path}: this version of grader runs only validators of one source file.",
                    path=path,
                )
            )
        if language_of(path, languages):
            found.append(path)
    return found


def _files_it_names(folder: Path, source: Source, args: str) -> dict[str, bytes]:
    """The files of its folder that it or its arguments mention, directly or through one another.
    Editing any other file there regenerates nothing."""
    here = source.path.parent
    unclaimed = {
        path
        for path in here.iterdir()
        if VALID_NAME.fullmatch(path.name)
        and path.name not in (source.path.name, source.language.source, "plan.yaml", "tests.sha256")
        # A generator called random.py must not be taken for Python's own module.
        and path.name.removesuffix(".py") not in sys.stdlib_module_names
    }
    files: dict[str, bytes] = {}
    unread = [source.text.encode(), args.encode()]
    while unread:
        text = unread.pop()
        named = {path for path in unclaimed if re.search(_mention_of(path), text, re.MULTILINE)}
        unclaimed -= named
        for path in (file for each in named for file in _files_at(inside(folder, each))):
            data = read_capped(inside(folder, path), _MAX_FILE_KIB * KIB)
            files[str(path.relative_to(here))] = data
            unread.append(data)
    return files


def _files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    below = (each for each in path.rglob("*") if each.is_file() and each.suffix != ".pyc")
    return [each for each in below if VALID_NAME.fullmatch(each.name)]


def _mention_of(path: Path) -> bytes:
    imported = rf"^[ \t]*(?:from|import)\b[^#\n]*\b{re.escape(path.stem)}\b"
    if path.suffix == ".py":
        return imported.encode()
    named = rf"\b{re.escape(path.name)}"
    return (f"{imported}|{named}/" if path.is_dir() else rf"{named}\b").encode()


def _library_files() -> dict[str, bytes]:
    """Found, not imported. A program gets a copy, since it cannot see where we are installed."""
    beside_us = Path(__file__).resolve().parents[2] / _LIBRARY
    spec = None if beside_us.is_dir() else importlib.util.find_spec(_LIBRARY)
    package = Path(spec.origin).parent if spec and spec.origin else beside_us
    return {
        f"{_LIBRARY}/{path.relative_to(package)}": path.read_bytes()
        for path in package.rglob("*.py")
    }
