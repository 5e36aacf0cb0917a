"""A course's grades over all its lists."""

from collections.abc import Collection, Sequence
from datetime import datetime

from msgspec import Struct, structs

from grader.grading.finishing import max_total
from grader.grading.gradebook import Gradebook, Override
from grader.grading.sheets.final import FinalGrade, FinalGrades, final_grades
from grader.grading.students import Student
from grader.grading.term import ListGrade, TermBook, TermCategory, TermList, TermRules
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, msg
from grader.web.access import lists_in, students_of, took_part
from grader.web.course_access import students_in
from grader.web.models import Account, Contest, ContestKind, Course, Membership, TotalOverride
from grader.web.problems.registry import ProblemRegistry
from grader.web.problems.states import ProblemState, states_of
from grader.web.scores.rules import CourseStudents, ListRules, course_students, rules_of
from grader.web.scores.summaries import RowSummary, summaries_of

_MAY_HAND_IN = msg("They have handed in nothing so far, and still may.")


class CourseTerm(Struct, frozen=True):
    book: TermBook
    contests: list[Contest]  # One for each of its lists.
    accounts: list[Account]  # One for each of its rows.
    is_being_read: bool  # Some problem is, so its grades will soon appear.


def term_of(
    course: Course,
    registry: ProblemRegistry,
    now: datetime,
    wait_s: float,
    only: Collection[int] | None = None,
) -> CourseTerm:
    """Work out the term, for all students or `only` some. Wait at most `wait_s` for problems."""
    contests, everybody = [*lists_in(course)], course_students(course)
    in_workspace = (each for each in contests if each.kind != ContestKind.IMPORTED)
    registry.get_current([*{name for each in in_workspace for name in each.problems}], wait_s)
    states = [states_of(each, registry) for each in contests]
    categories = [*course.category_set.order_by("pk")]
    lists, columns = [], []
    for contest, problems in zip(contests, states, strict=True):
        most, grades = _grades_on(contest, problems, everybody, now, only)
        columns.append(grades)
        lists.append(
            TermList(
                title=_title(contest, contests),
                max_total=most,
                weight=contest.weight,
                category=[each.pk for each in categories].index(contest.category_id or 0),
                is_due=_is_due(contest, now),
            )
        )
    rules = TermRules(
        lists=lists,
        categories=[TermCategory(each.name, each.weight, each.drop_lowest) for each in categories],
        scale=course.scale,
    )
    overrides = {
        each.account_id: Override((each.share or 0) * course.scale, each.reason)
        for each in TotalOverride.objects.filter(course=course, contest=None)
    }
    keys = [key for key in graded_in(course, everybody) if only is None or key in only]
    rows = [
        rules.row(everybody.students[key], [each.get(key) for each in columns], overrides.get(key))
        for key in keys
    ]
    is_being_read = any(each.is_being_read for problems in states for each in problems)
    accounts = [everybody.accounts[key] for key in keys]
    return CourseTerm(TermBook(rules, rows), contests, accounts, is_being_read)


def graded_in(course: Course, everybody: CourseStudents) -> list[int]:
    """List the keys of the students who have a row: all but teams, and disabled ones who never
    took part."""
    disabled = [key for key, each in everybody.accounts.items() if not each.is_active]
    found = Account.objects.filter(took_part(contest__course=course), pk__in=disabled)
    idle = {*disabled} - {*found.values_list("pk", flat=True)}
    teams = Membership.objects.filter(course=course, is_team=True)
    left_out = idle | {*teams.values_list("account", flat=True)}
    return [key for key in everybody.accounts if key not in left_out]


def _title(contest: Contest, among: Sequence[Contest]) -> str:
    """Add the class to a title that another list has too."""
    is_shared = any(each.title == contest.title and each != contest for each in among)
    return str(contest) if is_shared else contest.title


def _is_due(contest: Contest, now: datetime) -> bool:
    """Whether its deadline has passed or, if it has none, it has begun. A hidden list that no
    student has used is a draft."""
    if now < (contest.end or contest.start):
        return False
    used = students_in(contest.course).filter(took_part(contest=contest))
    return not contest.is_hidden or used.exists()


def _is_open(contest: Contest, student: Student, now: datetime) -> bool:
    """Whether the list has a last moment, which is still to come for this student."""
    last_moment = contest.late_end or contest.end
    return bool(last_moment and now - student.extra_time < last_moment)


def lms_grades(rules: ListRules, book: Gradebook, now: datetime) -> FinalGrades:
    """Return a list's grades for the LMS, which would take any number as final. So there is none
    for whoever is excused, or has handed in nothing and still may."""
    grades, is_due = final_grades(book), _is_due(rules.contest, now)
    excused = {rules.students[key].key for key in rules.excused}

    def has_none(row: FinalGrade) -> bool:
        still_may = not is_due or _is_open(rules.contest, row.student, now)
        return row.student.key in excused or (still_may and not row.took_part)

    rows = (structs.replace(row, total=None) if has_none(row) else row for row in grades.rows)
    return structs.replace(grades, rows=tuple(rows))


def _grades_on(
    contest: Contest,
    problems: Sequence[ProblemState],
    everybody: CourseStudents,
    now: datetime,
    only: Collection[int] | None,
) -> tuple[float, dict[int, ListGrade]]:
    """Return a list's highest grade, and that of each student whom it is for."""
    try:
        rules = rules_of(contest, problems, everybody, only=only, with_texts=False)
    except InputError as error:
        keys = students_of(contest).values_list("pk", flat=True)
        return 1, dict.fromkeys(keys, ListGrade(None, error.message))
    grades = {key: grade_on_list(rules, key, row, now) for key, row in summaries_of(rules).items()}
    return max_total(rules.columns, rules.policy), grades


def grade_on_list(rules: ListRules, key: int, row: RowSummary, now: datetime) -> ListGrade:
    if key in rules.excused:
        return ListGrade(None, is_excused=True)
    why, is_late, is_missing, is_changed = NO_MESSAGE, False, True, row.is_set
    for cell in row.cells:
        grade = cell.grade
        why = grade.withheld[0] if grade.withheld and why is NO_MESSAGE else why
        is_late, is_changed = is_late or grade.is_late, is_changed or grade.is_changed
        is_missing = is_missing and not cell.tries and grade.points is not None
    is_open = _is_open(rules.contest, rules.students[key], now)
    if is_open and is_missing and not is_changed:
        return ListGrade(None, _MAY_HAND_IN, is_open=True)
    return ListGrade(row.total, why, is_late, is_missing, is_changed, is_open=is_open)
