"""A list's grades without its attempts, fast enough for a term of 100,000 submissions.

They come from the same `mark_of` and `finished` as a `Gradebook`'s. The time is saved by leaving
out the attempts that cannot matter, and by grading each distinct case once."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct, structs

from grader.grading.doubts import Doubt
from grader.grading.finishing import finished, needs_marking, total_of
from grader.grading.gradebook import Column, Mark
from grader.grading.lateness import DeadlineTerms, Lateness
from grader.grading.marks import StudentWork, mark_of
from grader.grading.policy import TOTAL, AttemptRule, Exceptions
from grader.grading.students import Student
from grader.model.messages import Message
from grader.web.scores.outcomes import Outcome, Sent, attempts_like, deciding, outcomes_in
from grader.web.scores.rules import ListRules

_ANYBODY = Student(key="", name="")
_SETTLED = DeadlineTerms(rule=Lateness())  # An outcome has its own lateness.


class CellGrade(Struct, frozen=True):
    """What `Mark` tells, for all the students whose case is the same."""

    points: float | None
    tests_points: float | None
    withheld: tuple[Message, ...]
    remarks: tuple[Message, ...]
    needs_marking: bool
    is_late: bool
    is_changed: bool


class CellSummary(Struct, frozen=True, gc=False):
    """A student on a problem."""

    grade: CellGrade
    tries: int = 0
    marked: int = 0  # The key of the submission to mark.
    last: int = 0  # That of the last one.
    has_review: bool = False  # Even an unfinished one, or one of older work.


class RowSummary(Struct, frozen=True, gc=False):
    cells: list[CellSummary]
    total: float | None
    is_set: bool  # The teacher set or adjusted the total.


def summaries_of(rules: ListRules) -> dict[int, RowSummary]:
    """Grade each student, by their account's key."""
    sent, columns, policy = outcomes_in(rules), rules.columns, rules.policy
    graders = [(_CellGrader(each, policy.attempts).grade, sent[each.name]) for each in columns]
    doubts = defaultdict[str, list[Doubt]](list)
    for doubt in rules.doubts:
        doubts[doubt.student].append(doubt)
    rows = {}
    for key, student in rules.students.items():
        own = rules.exceptions_of(student)
        held = () if own.accepted else doubts.get(student.key, ())
        cells = [grade(theirs.get(key, []), own, held) for grade, theirs in graders]
        total = total_of([cell.grade.points for cell in cells], columns, policy, own)
        rows[key] = RowSummary(cells, total, TOTAL in own.points or TOTAL in own.adjustments)
    return rows


class _CellGrader:
    def __init__(self, column: Column, rule: AttemptRule) -> None:
        self._column, self._rule = column, rule
        self._marks: dict[tuple[Outcome, ...], tuple[Mark, int, CellGrade]] = {}
        self._changed: dict[tuple[object, ...], CellGrade] = {}

    def grade(self, sent: Sent, own: Exceptions, doubts: Sequence[Doubt]) -> CellSummary:
        kept, name = deciding(sent, self._rule), self._column.name
        case = tuple([outcome for _, outcome in kept])
        if doubts or not (found := self._marks.get(case)):
            found = self._work_out(case, doubts)
            if not doubts:
                self._marks[case] = found
        mark, number, grade = found
        marked = kept[number - 1][0] if number else 0
        review, override = own.reviews.get(name), own.points.get(name)
        if review or override or name in own.adjustments:
            is_seen = bool(review and marked <= review.last_seen)
            given = review and (is_seen, review.adjustment, review.points, *review.shares.items())
            changes = case, given, override, own.adjustments.get(name)
            if doubts or not (known := self._changed.get(changes)):
                # The attempts in `mark` are numbered from 1, and not by their keys.
                renumbered = review and structs.replace(review, last_seen=number * is_seen)
                reviews = {name: renumbered} if renumbered else {}
                known = self._finished(mark, structs.replace(own, reviews=reviews))
            grade = known if doubts else self._changed.setdefault(changes, known)
        return CellSummary(grade, len(sent), marked, sent[-1][0] if sent else 0, review is not None)

    def _work_out(
        self, case: Sequence[Outcome], doubts: Sequence[Doubt]
    ) -> tuple[Mark, int, CellGrade]:
        """Return the tests' mark, the number of the attempt to mark, and the unchanged grade."""
        attempts = attempts_like(case)
        work = StudentWork(
            student=_ANYBODY, attempts=attempts, unsettled=(), doubts=doubts, terms=_SETTLED
        )
        mark = mark_of(work, self._column, self._rule)
        number = mark.marked_attempt.number if mark.marked_attempt else 0
        return mark, number, self._finished(mark, Exceptions())

    def _finished(self, mark: Mark, own: Exceptions) -> CellGrade:
        mark = finished(mark, self._column, own)
        return CellGrade(
            mark.points,
            mark.tests_points,
            mark.withheld,
            mark.remarks,
            needs_marking(mark, self._column),
            mark.is_late,
            bool(mark.override or mark.adjustment),
        )
