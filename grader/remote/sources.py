"""Reading what a student names, and telling their own files from those that were fetched."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from grader.app.serving.materials import EXAMPLES
from grader.languages.projects.reading import LazyFiles, folder_files, zip_files
from grader.languages.projects.selection import is_code, is_never_own, select_files
from grader.model.errors import InputError, file_error
from grader.model.language import Language
from grader.model.limits import KIB, MIB
from grader.model.messages import msg
from grader.remote.marker import MARKER, FetchedProblem, content_digest, fetched_around, marker_from
from grader.storage.files import read_capped
from grader.storage.text import clean_text, path_text

MOST_MIB = 5  # In base64, more would pass the server's limit for a request.
_LOADING_LINE = re.compile(r"(?m)^.{0,200}?\b(?:import|require|include|mod)\b.{0,200}")


def fetched_for(paths: Sequence[Path]) -> FetchedProblem | None:
    """Find the problem whose folder the paths lie in, or hold. Raises InputError if several."""
    found = [around[1] for each in paths if (around := fetched_around(each))]
    with _listed(paths, opens_zip=True) as listed:
        found += [marker_from(listed[name], paths[0] / name) for name in _markers_in(listed)]
    if len({each.whose for each in found}) > 1:
        why = msg(
            "These files are of several problems: {names}. Send one problem at a time.",
            names=", ".join(sorted({each.problem for each in found})),
        )
        raise InputError(why)
    return found[0] if found else None


def files_at(
    paths: Sequence[Path],
    languages: Mapping[str, Language],
    fetched: FetchedProblem | None,
    *,
    takes_answers: bool = False,
    is_trial: bool = False,
) -> dict[str, bytes]:
    """Read the files to send. Of a folder with code, only what would be judged is taken."""
    first = paths[0]
    is_whole = len(paths) == 1 and (first.is_dir() or bool(fetched and _is_zip(first)))
    with _listed(paths, opens_zip=is_whole) as listed:
        names = [*listed]
        if is_whole:
            names = [n for n in names if not any(map(is_never_own, n.split("/")))]
        if is_whole and takes_answers:
            names = [n for n in names if not is_code(n, languages) and not n.endswith(".in")]
        if fetched and (is_whole or len(paths) > 1 or not is_trial):
            names = _own_names(listed, names, fetched, languages)
            if not names:
                cause = msg("nothing in it has changed since it was fetched. Save your work first.")
                raise file_error(os.path.abspath(first), cause)
        own = LazyFiles({name: partial(listed.__getitem__, name) for name in names})
        selects = is_whole and any(is_code(name, languages) for name in names)
        files = select_files(first, own, languages, MOST_MIB * KIB) if selects else dict(own)
    if not files:
        raise file_error(first, msg("it has no file to send."))
    if sum(map(len, files.values())) > MOST_MIB * MIB:
        cause = msg("it passes the limit of {size} MiB. Send only your code.", size=MOST_MIB)
        raise file_error(first, cause)
    return {path_text(name): data for name, data in files.items()}


@contextmanager
def _listed(paths: Sequence[Path], *, opens_zip: bool) -> Iterator[Mapping[str, bytes]]:
    if len(paths) == 1 and paths[0].is_dir():
        yield folder_files(paths[0])
    elif folders := [each for each in paths if each.is_dir()]:
        raise file_error(folders[0], msg("it is a folder. Give it alone, or give only files."))
    elif len(paths) == 1 and opens_zip and _is_zip(paths[0]):
        with zip_files(paths[0]) as files:
            yield files
    else:
        top = Path(os.path.commonpath([os.path.abspath(each.parent) for each in paths]))
        yield {os.path.relpath(each, top): read_capped(each, MOST_MIB * MIB) for each in paths}


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def _markers_in(listed: Mapping[str, bytes]) -> list[str]:
    return [name for name in listed if PurePosixPath(name).name == MARKER]


def _is_example(name: str) -> bool:
    return name.startswith(f"{EXAMPLES}/")


def _own_names(
    listed: Mapping[str, bytes],
    names: Sequence[str],
    fetched: FetchedProblem,
    languages: Mapping[str, Language],
) -> list[str]:
    """Leave out what is still as it was fetched, unless the student's code needs it. Fetched code
    is known by its content, since it may have been copied or renamed."""
    tops = [name.removesuffix(MARKER) for name in _markers_in(listed)] or [""]
    names = [n for n in names if not any(_is_example(n.removeprefix(top)) for top in tops)]
    code = {name: content_digest(listed[name]) for name in names if is_code(name, languages)}
    given = {*fetched.files.values(), *fetched.starters}
    own = [name for name, found in code.items() if found not in given]
    if not own:
        untouched = [
            top + name
            for top in tops
            for name, found in fetched.files.items()
            if top + name in names and content_digest(listed[top + name]) == found
        ]
        return [name for name in names if name not in code and name not in untouched]
    # Those that the examples hold too are provided, so the judge has them.
    needless = {*fetched.starters, *(v for k, v in fetched.files.items() if _is_example(k))}
    spare = {name for name, found in code.items() if found in given - needless}
    for name in own:  # It grows, since a library may load another.
        text = clean_text(listed[name])
        loading = text if name.endswith(".java") else " ".join(_LOADING_LINE.findall(text))
        words = {*re.findall(r"\w+", loading)}
        own += (used := [each for each in sorted(spare) if PurePosixPath(each).stem in words])
        spare -= {*used}
    return [name for name in names if name not in code or name in own]
