"""From attempts to grades, by the policy. Nothing here does input or output."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import structs

from grader.grading.attempts import Attempt
from grader.grading.doubts import Doubt, Holds, SkippedFile
from grader.grading.finishing import finished, max_total, total_of
from grader.grading.gradebook import Column, Gradebook, Row
from grader.grading.lateness import DeadlineTerms, Lateness
from grader.grading.marks import StudentWork, mark_of
from grader.grading.policy import TOTAL, Exceptions, Policy
from grader.grading.strangers import doubts_from_strangers
from grader.grading.students import Student, plain_name
from grader.judging.snapshot import ProblemSnapshot
from grader.model.messages import msg
from grader.model.results import Result
from grader.problem.package import title_of


def column_of(snapshot: ProblemSnapshot) -> Column:
    problem = snapshot.problem
    return Column(
        name=problem.name,
        title=title_of(problem) or problem.name,
        max_score=snapshot.suite.max_score,
        suite=snapshot.suite,
        hides_input=problem.task.hides_input,
    )


def make_gradebook(
    students: Iterable[Student],
    attempts: Iterable[Attempt],
    columns: Sequence[Column],
    policy: Policy,
    *,
    result_of: Callable[[Attempt], Result],
    texts_of: Callable[[Attempt], Mapping[str, str]],
    skipped: Sequence[SkippedFile] = (),
    doubts: Iterable[Doubt] = (),
) -> Gradebook:
    """Grade the attempts. This is the one way to grades, for `class` and the server alike."""
    rows = grade_rows(students, attempts, skipped, columns, policy, doubts)
    files = [_with_overrides_applied(each, columns, policy) for each in skipped]
    # Each member of a group has its files. They are listed once, as unsettled if any member's is.
    once = {(each.path, repr(each.why)): each for each in files}
    once |= {(each.path, repr(each.why)): each for each in files if each.unsettled}
    return Gradebook(
        columns=tuple(with_distinct_titles(columns)),
        rows=rows,
        max_total=max_total(columns, policy),
        skipped=tuple(once.values()),
        result_of=result_of,
        texts_of=texts_of,
        scaled=bool(policy.scale),
    )


def with_distinct_titles(columns: Sequence[Column]) -> list[Column]:
    """Let problems that share a title, as copies of one package do, go by their names."""
    titles = Counter(each.title for each in columns)
    return [structs.replace(c, title=c.name) if titles[c.title] > 1 else c for c in columns]


def grade_rows(
    students: Iterable[Student],
    attempts: Iterable[Attempt],
    skipped: Iterable[SkippedFile],
    columns: Sequence[Column],
    policy: Policy,
    doubts: Iterable[Doubt] = (),
) -> tuple[Row, ...]:
    """Work out each student's grades, in the order of their names."""
    attempts_of = defaultdict[str, list[Attempt]](list)
    for attempt in attempts:
        attempts_of[attempt.student].append(attempt)
    skipped_of = defaultdict[str | None, list[SkippedFile]](list)
    for file in skipped:
        skipped_of[file.student].append(file)
    students = [*students]
    problems_of = {
        each.key: {attempt.problem for attempt in attempts_of[each.key]}
        | _open_problems(skipped_of[each.key], columns)
        for each in students
    }
    doubts_of = defaultdict[str, list[Doubt]](list)
    for doubt in (*doubts, *doubts_from_strangers(students, problems_of)):
        doubts_of[doubt.student].append(doubt)
    ownerless = _ownerless(skipped_of[None], columns)
    students.sort(key=lambda each: (plain_name(each.name), len(each.id), each.id, each.key))
    rows = []
    for student in students:
        exceptions = policy.exceptions.get(student.key, Exceptions())
        work = StudentWork(
            student=student,
            attempts=attempts_of[student.key],
            unsettled=[each for each in skipped_of[student.key] if each.unsettled],
            doubts=[] if exceptions.accepted else [*doubts_of[student.key], *ownerless],
            terms=terms_of(student, exceptions, policy.late),
        )
        row = _row(work, columns, policy, exceptions)
        own = (_with_overrides_applied(each, columns, policy) for each in skipped_of[student.key])
        rows.append(structs.replace(row, skipped=tuple(own)))
    return tuple(rows)


def _with_overrides_applied(
    file: SkippedFile, columns: Sequence[Column], policy: Policy
) -> SkippedFile:
    """Count a file as settled once the teacher has set every grade that it could change."""
    overrides = policy.exceptions.get(file.student or "", Exceptions()).points.keys()
    is_settled = TOTAL in overrides or _open_problems([file], columns) <= overrides
    return structs.replace(file, unsettled=False) if is_settled else file


def _open_problems(skipped: Sequence[SkippedFile], columns: Sequence[Column]) -> set[str]:
    """Return the problems for which these files might earn points."""
    names = tuple(column.name for column in columns)
    return {name for each in skipped if each.unsettled for name in each.problems or names}


def _ownerless(skipped: Sequence[SkippedFile], columns: Sequence[Column]) -> list[Doubt]:
    """Doubt everyone who lacks a source for a problem that an ownerless file may be for."""
    why = msg(
        "A file with no owner may be this student's. Say whose it is in mapping.yaml, or ignore it."
    )
    problems = _open_problems(skipped, columns)
    doubt = Doubt(student="", why=why, problems=tuple(problems), holds=Holds.UNATTEMPTED)
    return [doubt] if problems else []


def terms_of(student: Student, exceptions: Exceptions, rule: Lateness) -> DeadlineTerms:
    extra_time = student.extra_time if exceptions.extra_time is None else exceptions.extra_time
    return DeadlineTerms(
        rule=structs.replace(rule, penalty=0, per_day=0) if exceptions.excused else rule,
        deadline=exceptions.deadline,
        due=student.due,
        extra_time=extra_time,
        days_late=exceptions.days_late,
    )


def _row(
    work: StudentWork, columns: Sequence[Column], policy: Policy, exceptions: Exceptions
) -> Row:
    marks = tuple(finished(mark_of(work, c, policy.attempts), c, exceptions) for c in columns)
    return Row(
        student=work.student,
        marks=marks,
        total=total_of([mark.points for mark in marks], columns, policy, exceptions),
        override=exceptions.points.get(TOTAL),
        adjustment=exceptions.adjustments.get(TOTAL, 0),
        note="" if exceptions.points else exceptions.note,
    )
