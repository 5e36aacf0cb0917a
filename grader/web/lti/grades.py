"""The grades that an LMS may have now: those of its sheet, less what students may not see yet."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct

from grader.grading.gradebook import Gradebook, Row
from grader.grading.sheets.final import FinalGrade
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.access import students_of
from grader.web.models import Contest, ContestKind, SubmissionRecord
from grader.web.problems.states import states_of
from grader.web.scores.gradebooks import gradebook_of
from grader.web.scores.rules import rules_of
from grader.web.scores.terms import lms_grades
from grader.web.site import Site

_UNRELEASED = msg("It waits for the marks to be released.")
_NOTHING_YET = msg("They have handed in nothing so far, and still may.")


class LmsGrade(Struct, frozen=True):
    points: float | None
    why_none: Message = NO_MESSAGE
    is_passing: bool = False  # The doubt ends by itself in a moment, so the LMS keeps what it has.


class LmsGrades(Struct, frozen=True):
    by_account: dict[int, LmsGrade]
    most: float = 1
    pause: Message = NO_MESSAGE  # Why nothing is sent or taken back for now.
    is_being_read: bool = False


def grades_for_lms(
    site: Site, contest: Contest, now: datetime, only: Collection[int] | None = None
) -> LmsGrades:
    """Work them out, for all the list's students or `only` some."""
    if contest.is_hidden or now < contest.start:
        return LmsGrades(
            {}, pause=msg("Nothing is sent while the list is hidden or has not begun.")
        )
    problems = states_of(contest, site.registry)
    if any(each.is_being_read for each in problems):
        why = msg("The problem is being read, and may have changed. Wait a moment.")
        return LmsGrades({}, pause=why, is_being_read=True)
    # Before and after, since a submission may be judged, or arrive, in between.
    judging = _being_judged(contest)
    try:
        rules = rules_of(contest, problems, only=only, with_texts=False)
        book = gradebook_of(rules, site.settings.limits)
    except InputError as error:
        keys = students_of(contest).values_list("pk", flat=True)
        return LmsGrades(dict.fromkeys(keys, LmsGrade(None, error.message)))
    judging |= _being_judged(contest)
    accounts = {student.key: key for key, student in rules.students.items()}
    grades = {}
    for row, final in zip(book.rows, lms_grades(rules, book, now).rows, strict=True):
        key = accounts[row.student.key]
        grades[key] = _grade(contest, book, row, final, key in judging)
    return LmsGrades(grades, book.max_total)


def _being_judged(contest: Contest) -> set[int]:
    waiting = SubmissionRecord.objects.filter(waiting__isnull=False, contest=contest, trial=False)
    return {*waiting.values_list("account", flat=True)}


def _grade(
    contest: Contest, book: Gradebook, row: Row, final: FinalGrade, is_judging: bool
) -> LmsGrade:
    if not contest.marks_released and (
        contest.kind == ContestKind.IMPORTED or _is_by_hand(book, row)
    ):
        return LmsGrade(None, _UNRELEASED)
    if final.total is None:
        why = next((why for mark in row.marks for why in mark.withheld), _NOTHING_YET)
        return LmsGrade(None, why, is_judging)
    # A sheet is made when its teacher says so. Here, a list with no end would give 0 on opening it.
    if not final.took_part and not contest.end and not contest.marks_released:
        return LmsGrade(None, _NOTHING_YET)
    return LmsGrade(final.total)


def _is_by_hand(book: Gradebook, row: Row) -> bool:
    """Whether the total has anything in it but what the tests gave."""
    return bool(row.override or row.adjustment) or any(
        mark.override or mark.adjustment or (column.rubric and mark.attempts)
        for column, mark in zip(book.columns, row.marks, strict=True)
    )
