"""GitHub Classroom: `lista-1-submissions/lista-1-aluna/soma.c`, a clone for each login or team."""

import re

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.layouts.base import (
    Download,
    DownloadLayout,
    OwnedFile,
    clone_of,
    common_starts,
    unowned,
)
from grader.classroom.intake.matching import is_filler, plain_words
from grader.classroom.intake.walking import FoundFile
from grader.model.messages import msg

_SUFFIX = "-submissions"
_NO_COINCIDENCE = 4  # Two or three logins may begin alike, as ana-sa and ana-luz do.


class GitHubClassroom(DownloadLayout):
    def read(self, download: Download) -> list[OwnedFile]:
        paths = {each.parts[: _depth(each) + 1] for each in download.files if each.parts[1:]}
        clones = {each.parts[0] for each in download.files if each.cloned and each.parts[1:]}
        common = _common_slug(clones, download)
        slugs = {path: _slug(path, common, download) for path in paths}
        if 2 * sum(map(bool, slugs.values())) <= len(paths):
            return []
        return [_owner(each, slugs) for each in download.files]


def _depth(found: FoundFile) -> int:
    """Return which part of a path is the clone: the second, within a folder of `gh classroom`."""
    # Several assignments may lie side by side, each in such a folder.
    return 1 if found.parts[0].endswith(_SUFFIX) and len(found.parts) > 2 else 0


def _owner(found: FoundFile, slugs: dict[tuple[str, ...], str]) -> OwnedFile:
    at = _depth(found)
    if not (slug := slugs.get(found.parts[: at + 1])):
        return unowned(found)
    if not (login := found.parts[at][len(slug) + 1 :]):
        return unowned(found, msg("It is the code that you handed out."))
    return clone_of(found, at, login, slug)


def _slug(path: tuple[str, ...], common: str, download: Download) -> str:
    """Return the assignment's part of a repository's name, or nothing."""
    name = path[-1]
    folders = (*path[:-1], download.wrapper, download.title)
    stated = [each.removesuffix(_SUFFIX) for each in folders if each.endswith(_SUFFIX)]
    return next((s for s in (*stated, common) if s and f"{name}-".startswith(f"{s}-")), "")


def _common_slug(clones: set[str], download: Download) -> str:
    """Return how the clones' names all begin, if that is the name of an assignment."""
    clones = {name for name in clones if not any(o.startswith(f"{name}-") for o in clones)}
    starts = common_starts(clones, "-")
    for start in starts:
        if all(name_key(name[len(start) :]) in download.known for name in clones):
            return start
    if any(name_key(name) in download.known for name in clones) or not starts:
        return ""
    if any(re.fullmatch(r"\d\d?", name[len(starts[-1]) + 1 :]) for name in clones):
        return ""  # As in aluno-1 and aluno-2.
    for start in reversed(starts):
        last = plain_words(start)[-1:]
        if download.matcher.is_problem(start) or any(w.isdigit() or is_filler(w) for w in last):
            return start
    is_task = any(map(is_filler, plain_words(starts[-1])))
    return starts[-1] if is_task or len(clones) >= _NO_COINCIDENCE else ""
