"""The files that go with one of a problem's programs, which cannot see any other."""

import importlib.util
import re
import sys
from functools import cache
from pathlib import Path

from grader.languages.sources import Source
from grader.model.limits import KIB
from grader.problem.listing import VALID_NAME
from grader.problem.package import inside
from grader.storage.files import read_capped

MAX_FILE_KIB = 16 * KIB
_LIBRARIES = ("generators", "checker")


def files_it_names(folder: Path, source: Source, args: str) -> dict[str, bytes]:
    """Read the files of its folder that a program or its arguments mention, directly or through one
    another. Editing any other file there regenerates nothing."""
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
        named = {path for path in unclaimed if mention_of(path).search(text)}
        unclaimed -= named
        for path in (file for each in named for file in files_at(inside(folder, each))):
            data = read_capped(inside(folder, path), MAX_FILE_KIB * KIB)
            files[str(path.relative_to(here))] = data
            unread.append(data)
    return files


def files_at(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    below = (each for each in path.rglob("*") if each.is_file() and each.suffix != ".pyc")
    return sorted(
        each for each in below if all(map(VALID_NAME.fullmatch, each.relative_to(path).parts))
    )


def mention_of(path: Path) -> re.Pattern[bytes]:
    """Return a pattern for an import of this file or folder, or for its name."""
    imported = rf"^[ \t]*(?:from|import)\b[^#\n]*\b{re.escape(path.stem)}\b"
    if path.suffix == ".py":
        return re.compile(imported.encode(), re.MULTILINE)
    named = rf"\b{re.escape(path.name)}"
    pattern = f"{imported}|{named}/" if path.is_dir() else rf"{named}\b"
    return re.compile(pattern.encode(), re.MULTILINE)


def libraries_for(text: str, beside: dict[str, bytes]) -> dict[str, bytes]:
    """Return the files of those of our libraries that a Python program may import."""
    texts = [text.encode(), *beside.values()]
    own = {file.partition("/")[0].removesuffix(".py") for file in beside}
    files: dict[str, bytes] = {}
    for name in _LIBRARIES:
        if name not in own and any(name.encode() in each for each in texts):
            files |= _library_files(name)
    return files


@cache
def _library_files(name: str) -> dict[str, bytes]:
    """Read a library's sources without importing it."""
    beside_us = Path(__file__).resolve().parents[2] / name
    spec = None if beside_us.is_dir() else importlib.util.find_spec(name)
    package = Path(spec.origin).parent if spec and spec.origin else beside_us
    return {
        f"{name}/{path.relative_to(package)}": path.read_bytes() for path in package.rglob("*.py")
    }
