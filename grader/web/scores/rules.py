"""What turns a list's results into grades: its students, its policy, and the teachers' marks."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from msgspec import Struct, structs

from grader.grading.doubts import Doubt
from grader.grading.finishing import max_total
from grader.grading.gradebook import Column, Override
from grader.grading.grades import with_distinct_titles
from grader.grading.policy import TOTAL, Exceptions, Policy
from grader.grading.reviews import CommentOnLine, Review, Rubric, RubricLine
from grader.grading.students import Student, plain_name
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.web.access import students_of
from grader.web.contest_times import extra_times_in
from grader.web.course_access import students_in
from grader.web.imported import withheld_in
from grader.web.jury.corrections import DISQUALIFY, reasons_for
from grader.web.models import (
    Account,
    Contest,
    Course,
    Criterion,
    LineComment,
    Participation,
    ReviewRecord,
    SubmissionRecord,
    TotalOverride,
)
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import counting_in, student_of
from grader.web.scores.policies import saved_policy

_NO_EXCEPTIONS = Exceptions()


class CourseStudents(Struct, frozen=True):
    """A course's students by their accounts' keys, in the order of their names."""

    accounts: dict[int, Account]
    students: dict[int, Student]


def course_students(course: Course) -> CourseStudents:
    """Read them. Namesakes who have no ids get their user names as ids, for the sheets."""
    named = [(plain_name(each.name), each) for each in students_in(course)]
    named.sort(key=lambda pair: (pair[0], pair[1].username))
    alike = Counter((name, each.roster_id) for name, each in named)
    students = {each.pk: student_of(each) for _, each in named}
    for _, each in (pair for pair in named if alike[pair[0], ""] > 1 and not pair[1].roster_id):
        students[each.pk] = structs.replace(students[each.pk], id=each.username)
    return CourseStudents({each.pk: each for _, each in named}, students)


class ListRules(Struct, frozen=True, kw_only=True):
    contest: Contest
    problems: Sequence[ProblemState]
    columns: list[Column]
    accounts: dict[int, Account]
    students: dict[int, Student]
    policy: Policy
    doubts: list[Doubt]
    excused: set[int]
    is_for_all: bool  # It has all the list's students.

    def exceptions_of(self, student: Student) -> Exceptions:
        return self.policy.exceptions.get(student.key, _NO_EXCEPTIONS)


def rules_of(
    contest: Contest,
    problems: Sequence[ProblemState],
    everybody: CourseStudents | None = None,
    *,
    only: Collection[int] | None = None,
    with_texts: bool = True,
) -> ListRules:
    """Gather them, for all students or `only` some. Without `with_texts`, the marks have no
    comments. Raises InputError for a class.yaml that cannot be used."""
    everybody = everybody or course_students(contest.course)
    taking_part = {*students_of(contest).values_list("pk", flat=True)}
    students = {key: each for key, each in everybody.students.items() if key in taking_part}
    for key, extra in extra_times_in(contest).items():
        if key in students:
            students[key] = structs.replace(students[key], extra_time=extra)
    policy, doubts = saved_policy(contest, problems, [*students.values()])
    policy = _without_withdrawn(contest, policy)
    students = {key: each for key, each in students.items() if only is None or key in only}
    rubrics = rubrics_of(contest)
    columns = [structs.replace(p.column, rubric=rubrics.get(p.name, ())) for p in problems]
    exceptions, excused = dict(policy.exceptions), set()

    def change(key: int, **fields: object) -> None:
        own = exceptions.get(name := students[key].key, _NO_EXCEPTIONS)
        exceptions[name] = structs.replace(own, **fields)

    for key, reviews in _reviews(contest, only, with_texts).items():
        if key in students:
            change(key, reviews=reviews)
    for each in TotalOverride.objects.filter(contest=contest):
        if not (student := students.get(each.account_id)):
            continue
        points = dict(exceptions.get(student.key, _NO_EXCEPTIONS).points)
        if each.share is None:
            excused.add(each.account_id)
            doubts.append(Doubt(student=student.key, why=msg("They are excused from this list.")))
        else:
            points[TOTAL] = Override(each.share * max_total(columns, policy), each.reason)
            own = exceptions.get(student.key, _NO_EXCEPTIONS).adjustments
            rest = {name: amount for name, amount in own.items() if name != TOTAL}
            change(each.account_id, points=points, adjustments=rest)
    for key, note in _disqualified(contest).items():
        if key in students:
            nothing = dict.fromkeys([*contest.problems, TOTAL], Override(0, note))
            change(key, points=nothing, adjustments={})
            excused.discard(key)
    return ListRules(
        contest=contest,
        problems=problems,
        columns=with_distinct_titles(columns),
        accounts={key: everybody.accounts[key] for key in students},
        students=students,
        policy=structs.replace(policy, exceptions=exceptions),
        doubts=[*doubts, *_imported_doubts(contest, students)],
        excused=excused,
        is_for_all=only is None,
    )


def _without_withdrawn(contest: Contest, policy: Policy) -> Policy:
    """Give withdrawn problems no weight. Their columns stay, so that class.yaml may name them."""
    weights = policy.weights | dict.fromkeys(contest.withdrawn, 0.0)
    if contest.withdrawn and not any(weights.get(name, 1) for name in contest.problems):
        raise InputError(msg("Every problem that has a weight is withdrawn. Change the weights."))
    return structs.replace(policy, weights=weights)


def _disqualified(contest: Contest) -> dict[int, str]:
    """Return a note for each disqualified account's grades."""
    out = Participation.objects.filter(contest=contest, is_disqualified=True)
    keys = [*out.values_list("account", flat=True)]
    reasons = reasons_for(contest, DISQUALIFY) if keys else {}
    return {key: str(msg("Disqualified: {why}", why=reasons.get(str(key), ""))) for key in keys}


def counting_for(rules: ListRules) -> QuerySet[SubmissionRecord]:
    """Select the submissions that count. Some may be of nobody in `rules`. Sort them by key
    afterwards: asked to do that, SQLite passes over the index of accounts."""
    found = counting_in(rules.contest).order_by()
    return found if rules.is_for_all else found.filter(account__in=rules.accounts)


def rubrics_of(contest: Contest) -> dict[str, Rubric]:
    rubrics: dict[str, Rubric] = {}
    for each in Criterion.objects.filter(contest=contest).order_by("pk"):
        line = RubricLine(str(each.pk), each.title, each.worth)
        rubrics[each.problem] = (*rubrics.get(each.problem, ()), line)
    return rubrics


def _reviews(
    contest: Contest, only: Collection[int] | None, with_texts: bool
) -> dict[int, dict[str, Review]]:
    """Read the marks, by account and problem."""
    records = ReviewRecord.objects.filter(contest=contest)
    comments = LineComment.objects.filter(submission__contest=contest)
    if only is not None:
        records = records.filter(account__in=only)
        comments = comments.filter(submission__account__in=only)
    reviews, decode = defaultdict[int, dict[str, Review]](dict), cache(json.loads)
    numbers = "account", "problem", "last_seen", Cast("shares", TextField()), "adjustment", "points"
    for account, problem, last_seen, shares, adjustment, points in records.values_list(*numbers):
        reviews[account][problem] = Review(
            last_seen=last_seen, shares=decode(shares), adjustment=adjustment, points=points
        )
    if with_texts:
        on_lines = _line_comments(comments)
        for key, name, why, text in records.values_list("account", "problem", "reason", "comment"):
            if review := reviews[key].get(name):
                reviews[key][name] = structs.replace(
                    review, reason=why, comment=text, line_comments=(*on_lines[key, name],)
                )
    return reviews


def _line_comments(found: QuerySet[LineComment]) -> Mapping[tuple[int, str], list[CommentOnLine]]:
    comments = defaultdict[tuple[int, str], list[CommentOnLine]](list)
    for each in found.select_related("submission").order_by("submission", "file", "line", "pk"):
        comment = CommentOnLine(str(each.submission_id), each.file, each.line, each.text)
        comments[each.submission.account_id, each.submission.problem].append(comment)
    return comments


def _imported_doubts(contest: Contest, students: Mapping[int, Student]) -> Iterator[Doubt]:
    for key, reasons in withheld_in(contest).items():
        for problem, why in reasons if key in students else ():
            told = msg("When it was graded: {why} Here, set its points by hand.", why=why)
            yield Doubt(student=students[key].key, why=told, problems=(problem,))
