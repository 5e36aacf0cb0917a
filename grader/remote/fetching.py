"""Saving a list's problems in a folder, and telling later which problem a file there is for."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from grader.app.serving.materials import EXAMPLES
from grader.model.errors import InputError, file_error
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.remote.connection import ApiClient, RefusedError
from grader.remote.schema import ApiContest, ApiMaterials, ApiProblem
from grader.storage.files import read_capped, write_atomically

MARKER, STARTERS = ".grader-problem.json", "starters"
_NOT_IN_A_NAME = re.compile(r"[^\w.+-]+")


class FetchedProblem(Struct, frozen=True, kw_only=True):
    """What a problem's folder is for. It holds no token, so it may be shared or committed."""

    format: int = 1
    origin: str
    contest: int
    problem: str
    is_runnable: bool
    renewed: list[str]  # The files that each fetch replaces.


def folder_name(text: str) -> str:
    return _NOT_IN_A_NAME.sub("-", text).strip("-.")[:60] or "-"


def problem_path(contest: int, name: str) -> str:
    return f"contests/{contest}/problems/{quote(name, safe='')}"


def fetch(
    client: ApiClient, contest: ApiContest, out: Path, language: str | None
) -> Iterator[tuple[ApiProblem, Path | Message]]:
    """Yield each problem with its folder, or with why it has none."""
    if not (problems := [*client.each(f"contests/{contest.id}/problems", ApiProblem)]):
        raise InputError(msg("{name} has no problems that you can see yet.", name=contest.title))
    offered = sorted({key for each in problems for key in each.languages})
    if language and language not in offered:
        raise InputError(msg("'language' must be one of: {names}.", names=", ".join(offered)))
    stems = [folder_name(each.name.rpartition(":")[2]) for each in problems]
    for problem, stem in zip(problems, stems, strict=True):
        folder = out / (stem if stems.count(stem) == 1 else folder_name(problem.name))
        try:
            found = client.get(f"{problem_path(contest.id, problem.name)}/materials", ApiMaterials)
        except RefusedError as error:
            yield problem, error.message
            continue
        _save(folder, found, language, (client.origin, contest.id, problem.name))
        yield problem, folder


def fetched_around(path: Path) -> tuple[Path, FetchedProblem] | None:
    """Find the problem's folder that a path is, or lies in."""
    for folder in (place := path.absolute().resolve(), *place.parents):
        if found := _marker_in(folder):
            return folder, found
    return None


def _marker_in(folder: Path) -> FetchedProblem | None:
    if not os.path.isfile(path := folder / MARKER):
        return None
    with suppress(ValueError, RecursionError):
        if (found := msgspec.json.decode(read_capped(path, MIB), type=FetchedProblem)).format == 1:
            return found
    raise file_error(
        path, msg("it is damaged, or from a later version. Delete it, and fetch again.")
    )


def _save(
    folder: Path, materials: ApiMaterials, language: str | None, whose: tuple[str, int, str]
) -> None:
    """Write the files. Any that the student may have edited is left as it is."""
    earlier = _marker_in(folder)
    if earlier and (earlier.origin, earlier.contest, earlier.problem) != whose:
        raise file_error(folder, msg("it holds a problem of another list. Give another --out."))
    starters = [each for key, each in materials.starters.items() if language in (None, key)]
    place = f"{STARTERS}/" * (len(starters) > 1)
    files = {each.name: each.content for each in materials.files}
    files |= {place + each.name: each.content for each in starters}
    renewed, before = [*filter(_is_given, files)], earlier.renewed if earlier else []
    for name, content in files.items():
        if name in before or not os.path.lexists(_inside(folder, name)):
            write_atomically(_inside(folder, name), content)
        elif name in renewed and _inside(folder, name).read_bytes() != content:
            renewed.remove(name)  # It is the student's own.
    for name in filter(_is_given, {*before} - {*files}):
        _inside(folder, name).unlink(missing_ok=True)
    marker = FetchedProblem(
        origin=whose[0],
        contest=whose[1],
        problem=whose[2],
        is_runnable=materials.is_runnable,
        renewed=renewed,
    )
    write_atomically(folder / MARKER, msgspec.json.encode(marker))


def _is_given(name: str) -> bool:
    """Tell whether it is a file to read, and not one to edit."""
    return name.startswith(f"{EXAMPLES}/") or name == "statement.html" or name.endswith(".pdf")


def _inside(folder: Path, name: str) -> Path:
    """Refuse a name that leads out of the folder, or to where a tool keeps its settings."""
    parts = name.replace("\\", "/").split("/")
    is_plain = name.isprintable() and all(part and part[0] != "." for part in parts)
    if not is_plain or not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise file_error(folder, msg("'{name}' cannot be saved in it.", name=name[:200]))
    return folder / name
