"""Says whose each file is, by the way that the download is laid out.

To add a layout, implement `DownloadLayout` in a module of its own, and list it here.
"""

from collections.abc import Sequence

from msgspec import structs

from grader.classroom.intake.flat_names import is_copy, name_key
from grader.classroom.intake.layouts.autolab import Autolab
from grader.classroom.intake.layouts.base import Download, DownloadLayout, OwnedFile
from grader.classroom.intake.layouts.blackboard import Blackboard
from grader.classroom.intake.layouts.boca import Boca
from grader.classroom.intake.layouts.brightspace import Brightspace
from grader.classroom.intake.layouts.canvas import Canvas
from grader.classroom.intake.layouts.github import GitHubClassroom
from grader.classroom.intake.layouts.gradescope import Gradescope
from grader.classroom.intake.layouts.moodle import Moodle
from grader.classroom.intake.layouts.plain import Plain
from grader.classroom.intake.layouts.vpl import Vpl
from grader.classroom.intake.walking import EntryKind, FoundFile
from grader.model.patterns import lazy_pattern

__all__ = ["PLAIN", "Download", "OwnedFile", "by_known_layout", "is_lms_name", "unwrapped"]

# The most distinctive come first: Canvas's names are little more than two numbers.
LAYOUTS: tuple[DownloadLayout, ...] = (
    Moodle(),
    Gradescope(),
    Vpl(),
    Blackboard(),
    Brightspace(),
    Autolab(),
    Canvas(),
    GitHubClassroom(),
    Boca(),
)
PLAIN = Plain()  # It takes any download, so its students are only a guess.
_ASIDE = lazy_pattern(r"(?i)\..*|(leia-?me|readme|enunciado|lista)[^/]*|.*\.(csv|xlsx|md)")


def is_lms_name(name: str) -> bool:
    return any(layout.is_own_name(name) for layout in LAYOUTS)


def by_known_layout(download: Download) -> list[OwnedFile]:
    """Read the download by the first layout that it fits, or return nothing."""
    return next(filter(None, (layout.read(download) for layout in LAYOUTS)), [])


def unwrapped(download: Download) -> Download:
    """Take the folders that only wrap the class off the paths."""
    while files := _within_lone_folder(download.files):
        name = next(each.parts[0] for each in download.files if each.parts[1:])
        inner = structs.replace(download, files=files, wrapper=name)
        if not _is_class(download, inner):
            break
        download = inner
    return download


def _within_lone_folder(files: Sequence[FoundFile]) -> list[FoundFile]:
    """Return the files with their common top folder taken off, or nothing if there is none."""
    real = [each for each in files if len(each.parts) > 1 or not _is_aside(each)]
    if len({each.parts[0] for each in real}) != 1 or any(len(each.parts) < 2 for each in real):
        return []
    return [structs.replace(each, parts=each.parts[1:] or each.parts) for each in files]


def _is_aside(found: FoundFile) -> bool:
    return bool(_ASIDE.fullmatch(found.parts[0])) and not is_lms_name(found.parts[0])


def _is_class(outer: Download, inner: Download) -> bool:
    """Tell whether a lone folder holds the class, or is its only student."""
    name = inner.wrapper
    if name_key(name) in inner.known or inner.matcher.is_problem(name):
        return False
    if any(one.student and one.owner_depth == 1 for one in by_known_layout(outer)):
        return False
    if name == inner.title or any(is_copy(each.parts[0]) for each in inner.files):
        return True
    if any(each.parts == (".git",) for each in inner.files):
        return False
    if by_known_layout(inner):
        return True
    owned = [each for each in PLAIN.read(inner) if each.found.kind is not EntryKind.TOOL_FOLDER]
    named = [each for each in owned if each.student and each.student.name not in ("src", "bin")]
    return len(named) * 2 > len(owned) or len({each.student for each in named}) > 1
