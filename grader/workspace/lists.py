"""Lists of exercises, and the paths of the form `lista.yaml:name` that name one of them."""

import functools
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.storage.files import is_os_metadata
from grader.storage.text import read_text
from grader.storage.yamlfile import MAX_BYTES, Node, parse_yaml

EXERCISES = "exercises"
LIST_ENDINGS = (".yaml", ".yml")
MAX_EXERCISES = 500
VPL_CASES = "vpl_evaluate.cases"
_MARKERS = ("problem.yaml", "grader.yaml", VPL_CASES)
_PLACE = lazy_pattern(r"(.*\.ya?ml):([^/:]+)", re.IGNORECASE | re.DOTALL)
_NAME = lazy_pattern(r"\w[\w .()+-]{0,59}(?<![ .])")


def split_place(path: Path) -> tuple[Path, str]:
    """Split a path into a list's file and an exercise's name. Any other path has no name."""
    found = None if os.path.lexists(path) else _PLACE.fullmatch(str(path))
    return (Path(found[1]), found[2]) if found else (path, "")


def read_list(file: Path) -> Node:
    return _parsed(read_text(file, MAX_BYTES), file)


@functools.lru_cache(maxsize=8)  # A list is read again for each of its exercises.
def _parsed(text: str, file: Path) -> Node:
    return parse_yaml(text, file)


def exercises_in(path: Path) -> dict[str, Path]:
    """Return a list's exercises, by name, or none if the path is no list.

    A list is a YAML file with the key `exercises`, or a folder whose grader.yaml is one.
    """
    file = path / "grader.yaml" if os.path.isdir(path) else path
    is_package = file != path and os.path.lexists(path / "problem.yaml")
    if is_package or file.suffix.lower() not in LIST_ENDINGS or not os.path.isfile(file):
        return {}
    listed = read_list(file)[EXERCISES]
    if listed and not listed.is_map:
        raise listed.error(
            msg("under 'exercises:', write each one's name, as in 'soma:', with no '-'.")
        )
    if len(entries := listed.entries()) > MAX_EXERCISES:
        raise listed.error(
            msg("the list passes the limit of {count} exercises.", count=MAX_EXERCISES)
        )
    seen: dict[str, str] = {}
    for name, node in entries.items():
        if not _NAME.fullmatch(name):
            cause = msg(
                "'{name}' cannot name an exercise. Use letters, digits, - and _.", name=name
            )
            raise node.error(cause)
        if not node.is_map:
            cause = msg(
                "'{name}' stands where an exercise's name does, but has no keys indented below it. "
                "Check the indentation.",
                name=name,
            )
            raise node.error(cause)
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name.casefold()))
        if (other := seen.setdefault(plain, name)) != name:
            cause = msg(
                "'{name}' and '{other}' differ only in case or accents, and students' files could "
                "be taken for either. Rename one.",
                name=name,
                other=other,
            )
            raise node.error(cause)
    return {name: file.with_name(f"{file.name}:{name}") for name in entries}


def members_of(path: Path) -> dict[str, Path]:
    """Return, by name, a list's exercises or the problems in a folder of several, such as
    `grader import` makes. An exercise of a list in such a folder is `list:exercise`."""
    found = exercises_in(path)
    for folder in _problem_folders_in(path):
        listed = exercises_in(folder).items()
        found |= {f"{folder.name}:{name}": each for name, each in listed} or {folder.name: folder}
    return found


def _problem_folders_in(path: Path) -> list[Path]:
    """List the folders in one that holds only problems and documents. Anything else in it could
    be a problem too, which would be missing from the grades."""
    if is_marked(path) or not os.path.isdir(path):
        return []
    entries = [
        each
        for each in path.glob("[!.]*")
        if not is_os_metadata(each.name) and each.suffix.lower() not in (".md", ".pdf")
    ]
    if len(entries) < 2 or not all(map(is_marked, entries)):
        return []
    return sorted(entries, key=lambda each: re.sub("[0-9]+", lambda n: n[0].zfill(20), each.name))


def is_marked(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in _MARKERS)


def is_list(path: Path) -> bool:
    """Tell whether a path is a list. A YAML file that cannot be read is taken for one."""
    try:
        return bool(exercises_in(path))
    except InputError:
        return os.path.isfile(path)


def name_of(path: Path) -> str:
    """Name a problem, a list or a list's exercise as a workspace does, such as `lista1:soma`."""
    file, exercise = split_place(path)
    if file.name == "grader.yaml":
        file = file.parent
    own = Path(os.path.abspath(file)).name if os.path.isdir(file) else file.stem
    return f"{own}:{exercise}" if exercise else own


def title_of_list(path: Path) -> Node:
    return read_list(path / "grader.yaml" if path.is_dir() else path)["title"]


def files_named_in(file: Path) -> set[Path]:
    """Find the files that a list's values name: its solutions, statements and tests' files."""
    try:
        values = {*scalars_in(read_list(file).plain())}
    except InputError:
        return set()
    paths = (file.parent / each.replace("\\", "/") for each in values if "\n" not in each)
    return {path for path in paths if os.path.isfile(path)}


def scalars_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from scalars_in(each)
