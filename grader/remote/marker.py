"""The file that says which problem a fetched folder is for, and what was put in it."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.model.errors import file_error
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.files import digest, read_capped
from grader.storage.text import clean_text

MARKER = ".grader-problem.json"


class FetchedProblem(Struct, frozen=True, kw_only=True):
    """What a problem's folder is for. It holds no token, so it may be shared or committed."""

    format: int = 1
    origin: str
    contest: int
    problem: str
    is_runnable: bool
    is_lenient: bool  # As in ApiMaterials.
    files: dict[str, str]  # The `content_digest` of each file that the judge gave, by name.
    starters: list[str]  # Those of the starter code.

    @property
    def whose(self) -> tuple[str, int, str]:
        return self.origin, self.contest, self.problem


def content_digest(data: bytes) -> str:
    """Digest a file. An editor or git may change a text's encoding and line ends unasked."""
    is_text = len(data) <= MIB and b"\0" not in data
    return digest(clean_text(data).rstrip() if is_text else data)


def fetched_around(path: Path) -> tuple[Path, FetchedProblem] | None:
    """Find the problem's folder that a path is, or lies in."""
    for folder in (place := path.absolute().resolve(), *place.parents):
        if found := marker_in(folder):
            return folder, found
    return None


def marker_in(folder: Path) -> FetchedProblem | None:
    if not os.path.isfile(path := folder / MARKER):
        return None
    return marker_from(read_capped(path, 8 * MIB), path)


def marker_from(data: bytes, path: Path) -> FetchedProblem:
    with suppress(ValueError, RecursionError):
        if (found := msgspec.json.decode(data, type=FetchedProblem)).format == 1:
            return found
    raise file_error(
        path, msg("it is damaged, or from a later version. Delete it, and fetch again.")
    )
