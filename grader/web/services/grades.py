"""Saving a contest's policy, and making its downloads."""

import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from django.utils import timezone

from grader.app.lms_sheets import filled_sheet
from grader.app.serving.reports import write_reports
from grader.grading.gradebook import Gradebook
from grader.grading.sheets.final import FinalGrades
from grader.grading.sheets.lms import read_assignments, sheet_for
from grader.grading.sheets.writing import write_sheets
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.model.progress import Progress, WarningCollector
from grader.storage.files import anonymous_file, write_atomically
from grader.web import log
from grader.web.access import ContestAccess
from grader.web.models import Contest
from grader.web.problems.states import ProblemState, states_of
from grader.web.scores.gradebooks import gradebook_of
from grader.web.scores.notices import grade_notices, notices_about
from grader.web.scores.policies import check_policy
from grader.web.scores.rules import ListRules, rules_of
from grader.web.scores.summaries import summaries_of
from grader.web.scores.terms import lms_grades
from grader.web.site import Site

# How long to wait for a problem that is being read.
PAGE_WAIT_S, DOWNLOAD_WAIT_S = 3, 30


def save_policy(access: ContestAccess, text: str, problems: Sequence[ProblemState]) -> None:
    """Save class.yaml, in the transaction in which its form was checked. Raises InputError."""
    check_policy(contest := access.contest, text, problems)
    log.record(access.course_access, [log.FieldChange("policy", contest.policy, text)], contest)
    contest.policy = text
    contest.save(update_fields=["policy"])


def keep_old_results(site: Site, contest: Contest, edition: str) -> None:
    """Let a problem's outdated results stand for this edition, and not for a later one."""
    for problem in states_of(contest, site.registry, PAGE_WAIT_S):
        if problem.edition == edition:
            with site.changes.writing():
                problem.results_to_keep(contest).update(kept_for=edition)


def require_read(problems: Iterable[ProblemState]) -> None:
    if reading := [each.name for each in problems if each.is_being_read]:
        raise InputError(
            msg(
                "{name} is still being read, and may have changed. Download once 'Manage' shows it "
                "as ready.",
                name=reading[0],
            )
        )


def _current_grades(site: Site, contest: Contest) -> tuple[ListRules, Gradebook]:
    require_read(problems := states_of(contest, site.registry, DOWNLOAD_WAIT_S))
    rules = rules_of(contest, problems)
    return rules, gradebook_of(rules, site.settings.limits)


def final_grades_of(site: Site, contest: Contest) -> FinalGrades:
    return lms_grades(*_current_grades(site, contest), timezone.now())


def fill_sheet(site: Site, contest: Contest, path: Path, progress: Progress) -> tuple[str, bytes]:
    """Fill in an LMS's sheet, and return its LMS and content. Raises InputError."""
    sheet = sheet_for(path, read_assignments(path), contest.title)
    return sheet.lms, filled_sheet([(sheet, final_grades_of(site, contest))], progress)


def download(site: Site, contest: Contest, kind: str, lms_sheet: Path | None) -> IO[bytes]:
    """Make the grades as "csv" or "xlsx", or all the reports as a "zip". Raises InputError."""
    (rules, book), collector = _current_grades(site, contest), WarningCollector()
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        write_sheets(book, out := Path(folder), None, collector)
        if lms_sheet:
            sheet = sheet_for(lms_sheet, read_assignments(lms_sheet), contest.title)
            content = filled_sheet([(sheet, lms_grades(rules, book, timezone.now()))], collector)
            write_atomically(out / f"{sheet.lms}.csv", content)
        if kind != "zip":
            return (out / f"grades.{kind}").open("rb")
        with site.reporting:  # It takes seconds, and pages must still be served.
            readable = [each.entry.loaded for each in rules.problems if each.entry.loaded]
            write_reports(
                site.session, book, readable, out, collector, shares_repairs=contest.shares_repairs
            )
            if lines := [*_warnings(rules), *map(str, collector.warnings)]:
                write_atomically(out / "warnings.txt", "".join(f"{w}\n" for w in lines).encode())
            return _zipped(out)


def _warnings(rules: ListRules) -> Iterator[str]:
    """Yield what the page says above the table."""
    yield from map(str, notices_about(rules.contest, rules.problems))
    for notice in grade_notices(rules, summaries_of(rules)):
        yield from (f"{cell}: {notice.why}" for cell in notice.cells)


def _zipped(folder: Path) -> IO[bytes]:
    file = anonymous_file(in_memory=False)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in filter(Path.is_file, sorted(folder.rglob("*"))):
            archive.write(path, path.relative_to(folder))
    file.seek(0)
    return file
