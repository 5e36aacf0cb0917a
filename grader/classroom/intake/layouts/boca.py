"""BOCA's runs, a folder a team. BOCA itself gives one file at a time, so scripts save them as
`team/1_4732_a.c`, where the second number grows with time, or as `team/A/17_YES/a.c`.
Old versions kept `contest1.site1.run17.user1001.problem1.time4732.a.c`."""

from msgspec import structs

from grader.classroom.intake.layouts.base import (
    METADATA,
    Download,
    DownloadLayout,
    OwnedFile,
    owned_by,
    unowned,
    with_later_attempts,
)
from grader.classroom.intake.matching import NameMatcher
from grader.classroom.intake.walking import FoundFile
from grader.grading.students import Student
from grader.model.patterns import lazy_pattern

_FILE = lazy_pattern(r"\d+_(\d+)_(.+)")
_FOLDER = lazy_pattern(r"(\d+)_(?:YES|NO)\w*")
_FLAT = lazy_pattern(r"contest\d+\.site(\d+)\.run(\d+)\.(user\d+)\.problem\d+\.time\d+\.(.+)")
_OUTPUTS = ("stdout.txt", "stderr.txt")


class Boca(DownloadLayout):
    def read(self, download: Download) -> list[OwnedFile]:
        runs, others = dict[tuple[str, ...], tuple[OwnedFile, int]](), []
        for found in download.files:
            if run := _run(found, download.matcher):
                runs[found.parts] = run
            else:
                others.append(_owner(found) if found.parts[1:] else unowned(found))
        if len(runs) <= len(others):
            return []

        def task(one: OwnedFile) -> str:
            # Files that name no problem are not known to be runs of the same one.
            return download.matcher.problem_of(one.hints, "") or one.found.path

        owned = [one for one, _ in runs.values()]
        return [*with_later_attempts(owned, lambda one: runs[one.found.parts][1], task), *others]


def _owner(found: FoundFile) -> OwnedFile:
    return owned_by(found, 0, Student(key=f"folder:{found.parts[0]}", name=found.parts[0]))


def _run(found: FoundFile, matcher: NameMatcher) -> tuple[OwnedFile, int] | None:
    """Read a run's file, with a number that puts it in order."""
    parts = found.parts
    if found.is_folder or matcher.is_problem(parts[0]):
        return None
    if len(parts) == 1 and (flat := _FLAT.fullmatch(parts[0])):
        site, number, user, original = flat.groups()
        student = Student(key=f"boca:{site}:{user}", name=user)
        return owned_by(found, 0, student, original), int(number)
    if len(parts) == 2 and (file := _FILE.fullmatch(parts[1])):
        one = _owner(structs.replace(found, parts=(parts[0], file[2])))
        return structs.replace(one, found=found), int(file[1])
    if len(parts) == 4 and (folder := _FOLDER.fullmatch(parts[2])):
        # The team chose the problem in BOCA, whatever the file's name says.
        hints = (parts[1],) if matcher.is_problem(parts[1]) else _owner(found).hints
        note = METADATA if parts[3] in _OUTPUTS else None
        return structs.replace(_owner(found), hints=hints, note=note), int(folder[1])
    return None
