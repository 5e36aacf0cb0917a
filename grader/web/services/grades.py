"""Saving a contest's policy, and making its downloads."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from grader.app.serving.reports import write_lms_sheet, write_reports
from grader.grading.gradebook import Gradebook
from grader.grading.sheets.writing import write_sheets
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import WarningCollector
from grader.storage.files import anonymous_file, write_atomically
from grader.web.models import Contest
from grader.web.problems.states import ProblemState, states_of
from grader.web.scores.gradebooks import gradebook_of
from grader.web.scores.notices import grade_notices, notices_about
from grader.web.scores.policies import check_policy
from grader.web.site import Site

# How long to wait for a problem that is being read.
PAGE_WAIT_S, _DOWNLOAD_WAIT_S = 3, 30


def save_policy(contest: Contest, text: str, problems: Sequence[ProblemState]) -> None:
    """Save class.yaml, in the transaction in which its form was checked. Raises InputError."""
    check_policy(contest, text, problems)
    contest.policy = text
    contest.save(update_fields=["policy"])


def keep_old_results(site: Site, contest: Contest, edition: str) -> None:
    """Let a problem's outdated results stand for this edition, and not for a later one."""
    for problem in states_of(contest, site.registry, PAGE_WAIT_S):
        if problem.edition == edition:
            with site.changes.writing():
                problem.results_to_keep(contest).update(kept_for=edition)


def download(site: Site, contest: Contest, kind: str, lms_sheet: Path | None) -> IO[bytes]:
    """Make the grades as "csv" or "xlsx", or all the reports as a "zip". Raises InputError."""
    problems, collector = states_of(contest, site.registry, _DOWNLOAD_WAIT_S), WarningCollector()
    if reading := [each.name for each in problems if each.is_being_read]:
        raise InputError(
            msg(
                "{name} is still being read, and may have changed. Download once 'Manage' shows it "
                "as ready.",
                name=reading[0],
            )
        )
    book = gradebook_of(contest, problems, site.settings.limits)
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        write_sheets(book, out := Path(folder), None, collector)
        if lms_sheet:
            write_lms_sheet(book, lms_sheet, out, collector)
        if kind != "zip":
            return (out / f"grades.{kind}").open("rb")
        with site.reporting:  # It takes seconds, and pages must still be served.
            readable = [each.entry.loaded for each in problems if each.entry.loaded]
            write_reports(
                site.session, book, readable, out, collector, shares_repairs=contest.shares_repairs
            )
            if lines := [*_warnings(contest, problems, book), *map(str, collector.warnings)]:
                write_atomically(out / "warnings.txt", "".join(f"{w}\n" for w in lines).encode())
            return _zipped(out)


def _warnings(contest: Contest, problems: Sequence[ProblemState], book: Gradebook) -> Iterator[str]:
    """Yield what the page says above the table."""
    yield from map(str, notices_about(contest, problems))
    for notice in grade_notices(book):
        yield from (f"{cell}: {notice.why}" for cell in notice.cells)


def _zipped(folder: Path) -> IO[bytes]:
    file = anonymous_file(in_memory=False)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in filter(Path.is_file, sorted(folder.rglob("*"))):
            archive.write(path, path.relative_to(folder))
    file.seek(0)
    return file
