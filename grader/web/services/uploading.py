"""Importing an upload in the background."""

import threading
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from django.db import connection

from grader.app.library.uploading import contest_in, import_upload
from grader.app.serving.advice import for_browser
from grader.web.course_access import CourseAccess
from grader.web.database import describe
from grader.web.limits import ROSTER_ROWS
from grader.web.problems.ownership import entry_of
from grader.web.problems.uploads import UploadReport
from grader.web.services.contest_import import ContestWish, make_contest
from grader.web.services.library import hidden_folder, place
from grader.web.site import Site


def start_import(
    site: Site,
    access: CourseAccess,
    key: str,
    name: str,
    chunks: Iterable[bytes],
    limits: tuple[float | None, int | None],
    wish: ContestWish | None = None,
) -> None:
    """Store a file, and begin its import, whose report has this `key`. With a `wish`, its problems
    then become a contest."""
    report = UploadReport(course=access.course.pk, file_name=name)
    with ExitStack() as stack:
        file = stack.enter_context(hidden_folder(site)) / (name.lstrip(".") or "upload")
        with file.open("wb") as stream:
            stream.writelines(chunks)
        if site.registry.uploads.add(key, report):
            arguments = site, access, report, file, limits, stack.pop_all(), key, wish
            threading.Thread(target=_import, args=arguments, daemon=True).start()


def _import(
    site: Site,
    access: CourseAccess,
    report: UploadReport,
    file: Path,
    limits: tuple[float | None, int | None],
    cleaning: ExitStack,
    key: str,
    wish: ContestWish | None,
) -> None:
    try:
        with cleaning, site.registry.uploads.importing:
            package = contest_in(site.session, file, ROSTER_ROWS) if wish else None
            made = import_upload(site.session, file, *limits)
            report.lost, report.left_out = made.lost, made.left_out
            for folder in made.folders:
                report.entries = [*report.entries, place(site, access, folder.name, folder)]
            if wish and package is not None:
                entries = zip(made.folders, report.entries, strict=True)
                folders = _folders_of(site, {entry: folder.name for folder, entry in entries})
                report.lost = [*package.in_folders(folders)[1], *made.lost]
                contest = make_contest(
                    site, access, wish, package, folders, key=key, file_name=report.file_name
                )
                report.contest, report.has_teams = contest.pk, bool(package.teams)
    except Exception as error:
        report.fault = for_browser(describe(error), site.session)
    report.done = True
    connection.close()  # this thread's own


def _folders_of(site: Site, entries: dict[str, str]) -> dict[str, str]:
    """Give each imported problem's folder in the upload, by its name. Two may have the same. A list
    gives each of its exercises."""
    known = [*site.registry.folders()]
    return {
        name: name.partition(":")[2] or folder
        for entry, folder in entries.items()
        for name in known
        if entry_of(name) == entry
    }
