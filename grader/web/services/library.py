"""Adding problems to a course's library, using them, and taking them out."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from grader.app.library.entries import LibraryEntry
from grader.model.errors import plain_errors
from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.errors import HttpError
from grader.web.models import Contest, ContestKind, Course, Receipt, SubmissionRecord
from grader.web.problems.naming import new_name
from grader.web.problems.ownership import entry_of, give_to, owners_among_courses_of
from grader.web.problems.uses import lists_by_problem
from grader.web.site import Site

_ABANDONED_S = 7 * 24 * 60 * 60
_PREVIEWED = 20  # A contest's pages keep all its problems in memory.


def problems_folder(site: Site) -> Path:
    assert site.session.workspace.folder
    return site.session.workspace.folder / "problems"


@contextmanager
def hidden_folder(site: Site) -> Iterator[Path]:
    """Give a folder in which to make a problem, from which `place` can move it in one step."""
    with plain_errors():
        (problems := problems_folder(site)).mkdir(exist_ok=True)
        for old in problems.glob(".new-*"):  # left by a server that was killed
            with suppress(OSError):
                if time.time() - old.stat().st_mtime > _ABANDONED_S:
                    shutil.rmtree(old)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=problems) as folder:
            yield Path(folder).resolve()


def place(site: Site, access: CourseAccess, title: str, folder: Path, receipt: str = "") -> str:
    """Make a finished folder one of the course's problems, and return its name. That is empty if
    the form with this `receipt` was carried out before."""
    with site.changes.writing():
        if receipt and not Receipt.add_if_new(receipt, access.now):
            return ""
        name = new_name(access.course, title, problems_folder(site))
        give_to(access.course, [name])
    folder.rename(problems_folder(site) / name)  # Only now, or every instructor could see it.
    return name


def duplicate(site: Site, access: CourseAccess, entry: LibraryEntry, receipt: str) -> str:
    with hidden_folder(site) as work:
        with site.registry.editing(entry.name):
            entry.copy_to(work / "copy", as_folder=True)
        return place(site, access, entry.name, work / "copy", receipt)


def delete(site: Site, entry: LibraryEntry) -> None:
    """Remove an entry's files. Its owner's row stays, so that its name is never used again."""
    with site.registry.editing(entry.name), site.changes.writing():
        if entry.name in map(entry_of, lists_by_problem()):
            raise HttpError(409, msg("A list or contest has it, so it cannot be deleted."))
        for preview in Contest.objects.filter(kind=ContestKind.PREVIEW):
            gone = [name for name in preview.problems if entry_of(name) == entry.name]
            SubmissionRecord.objects.filter(contest=preview, problem__in=gone).delete()
            preview.problems = [name for name in preview.problems if name not in gone]
            preview.save(update_fields=["problems"])
        entry.remove()


def add_to_list(site: Site, contest: Contest, names: list[str]) -> None:
    with site.changes.writing():
        contest.refresh_from_db(fields=["problems"])
        contest.problems = [*dict.fromkeys([*contest.problems, *names])]
        contest.save(update_fields=["problems"])
    for name in names:  # So that their tests are ready by the start.
        site.registry.get(name)


def preview_with(site: Site, access: CourseAccess, name: str) -> Contest:
    """Put a problem where the course's teachers can try it as a student would."""
    with site.changes.writing():
        course = _course_that_may_see(access, name)
        found = Contest.objects.filter(course=course, kind=ContestKind.PREVIEW).first()
        preview = found or Contest(course=course, kind=ContestKind.PREVIEW, explains=True)
        preview.title = str(msg("Trying as a student"))
        preview.start = min(found.start, access.now) if found else access.now
        others = [each for each in preview.problems if each != name]
        preview.problems = [name, *others][:_PREVIEWED]
        preview.save()
    return preview


def _course_that_may_see(access: CourseAccess, name: str) -> Course:
    """Choose a course that owns the problem, since all its teachers reach its preview."""
    owners = owners_among_courses_of(access.account).get(entry_of(name), [access.course])
    return access.course if access.course in owners else owners[0]
