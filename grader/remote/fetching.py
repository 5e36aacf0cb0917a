"""Saving a list's problems in a folder."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec

from grader.model.errors import InputError, file_error
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.remote.connection import ApiClient, RefusedError
from grader.remote.marker import MARKER, FetchedProblem, content_digest, fetched_around, marker_in
from grader.remote.schema import ApiContest, ApiMaterials, ApiProblem
from grader.storage.files import write_atomically

_STARTERS = "starters"
_NOT_IN_A_NAME = re.compile(r"[^\w.+-]+")


def folder_name(text: str) -> str:
    return _NOT_IN_A_NAME.sub("-", text).strip("-.")[:60] or "-"


def problem_path(contest: int, name: str) -> str:
    return f"contests/{contest}/problems/{quote(name, safe='')}"


def usual_folder(client: ApiClient, contest: ApiContest) -> Path:
    """Return the list's folder if we are in it, and else a folder that is named after it."""
    for each in (Path(), *(marker.parent for marker in Path().glob(f"*/{MARKER}"))):
        with suppress(InputError):
            around = fetched_around(each)
            if around and around[1].whose[:2] == (client.origin, contest.id):
                return Path(os.path.relpath(around[0].parent))
    return Path(folder_name(contest.title))


def fetch(
    client: ApiClient, contest: ApiContest, out: Path, language: str | None, progress: Progress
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
        for name in _save(folder, found, language, (client.origin, contest.id, problem.name)):
            why = msg(
                "{path} is not the judge's copy, and was left as it is. To get that one, move "
                "yours away and fetch again.",
                path=folder / name,
            )
            progress.warn(why)
        yield problem, folder


def _save(
    folder: Path, materials: ApiMaterials, language: str | None, whose: tuple[str, int, str]
) -> list[str]:
    """Write the files, but over none that the student has changed. Return the names of those,
    other than the starter code."""
    earlier = marker_in(folder)
    if earlier and earlier.whose != whose:
        raise file_error(folder, msg("it holds a problem of another list. Give another --out."))
    chosen = [each for key, each in materials.starters.items() if language in (None, key)]
    place = f"{_STARTERS}/" * (len(chosen) > 1)
    starters = {place + each.name: each.content for each in chosen}
    files = {each.name: each.content for each in materials.files} | starters
    digests = {name: content_digest(content) for name, content in files.items()}
    before, changed = earlier.files if earlier else {}, []
    for name in before | digests:
        path = _inside(folder, name)
        found = content_digest(path.read_bytes()) if path.is_file() else ""
        if os.path.lexists(path) and found not in (before.get(name), digests.get(name)):
            changed.append(name)
        elif name in files:
            write_atomically(path, files[name])
        else:
            path.unlink(missing_ok=True)
    known = {content_digest(each.content) for each in materials.starters.values()}
    marker = FetchedProblem(
        origin=whose[0],
        contest=whose[1],
        problem=whose[2],
        is_runnable=materials.is_runnable,
        is_lenient=materials.is_lenient,
        files=digests,
        starters=sorted(known.union(earlier.starters if earlier else ())),
    )
    write_atomically(folder / MARKER, msgspec.json.encode(marker))
    return [name for name in changed if name in files and name not in starters]


def _inside(folder: Path, name: str) -> Path:
    """Refuse a name that leads out of the folder, or to where a tool keeps its settings."""
    parts = name.replace("\\", "/").split("/")
    is_plain = name.isprintable() and all(part and part[0] != "." for part in parts)
    if not is_plain or not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise file_error(folder, msg("'{name}' cannot be saved in it.", name=name[:200]))
    return folder / name
