"""From attempts to grades, by the policy. Nothing here does input or output."""

import math
from collections.abc import Iterable, Sequence
from datetime import timedelta

from msgspec import structs

from grader.classroom.gradebook import Attempt, Column, Mark, Override, Row
from grader.classroom.handed_in import Handin, Leftover, Student, plain_name
from grader.classroom.policy import TOTAL, Attempts, Exceptions, Lateness, Policy
from grader.farm.tasks import Prepared
from grader.model.results import Verdict
from grader.problem.package import title_of

# Files saved together are one attempt: copying a folder dates them in no useful order.
_TOGETHER = timedelta(minutes=2)
_DAY = timedelta(days=1)
_DECIMALS = 2


def column_of(prepared: Prepared, policy: Policy) -> Column:
    problem = prepared.problem
    return Column(
        name=problem.name,
        title=title_of(problem) or problem.name,
        weight=policy.weights.get(problem.name, 1),
        suite=prepared.suite,
        interactive=problem.interactive,
    )


def grade_rows(
    students: Iterable[Student],
    attempts: Iterable[Attempt],
    leftovers: Iterable[Leftover],
    columns: Sequence[Column],
    policy: Policy,
) -> tuple[Row, ...]:
    """In the order of their names."""
    own: dict[tuple[str, str | None], list[Attempt]] = {}
    for attempt in attempts:
        own.setdefault((attempt.handin.student, attempt.handin.problem), []).append(attempt)
    left: dict[str | None, list[Leftover]] = {}
    for leftover in leftovers:
        left.setdefault(leftover.student, []).append(leftover)
    rows = []
    for student in sorted(
        students, key=lambda each: (plain_name(each.name), len(each.id), each.id, each.key)
    ):
        exceptions = policy.exceptions.get(student.key, Exceptions())
        late = Lateness() if exceptions.excused else policy.late
        marks = tuple(
            _mark(
                own.get((student.key, c.name), []),
                c,
                policy.attempts,
                late,
                exceptions.points.get(c.name),
            )
            for c in columns
        )
        override = exceptions.points.get(TOTAL)
        total = (
            override.points
            if override
            else total_of([mark.points for mark in marks], columns, policy)
        )
        rows.append(
            Row(
                student=student,
                marks=marks,
                total=_tidy(total),
                override=override,
                note="" if exceptions.points else exceptions.note,
                leftovers=tuple(left.get(student.key, ())),
            )
        )
    return tuple(rows)


def max_total(columns: Sequence[Column], policy: Policy) -> float:
    return _tidy(total_of([column.suite.max_score for column in columns], columns, policy)) or 0


def total_of(
    points: Sequence[float | None], columns: Sequence[Column], policy: Policy
) -> float | None:
    """On a scale, a problem counts by its weight alone, whatever its maximum score."""
    total = 0.0
    for each, column in zip(points, columns, strict=True):
        if column.weight and each is None:
            return None
        if column.weight and each:
            total += column.weight * each / ((column.suite.max_score or 1) if policy.scale else 1)
    return (
        total * policy.scale / sum(column.weight for column in columns) if policy.scale else total
    )


def _mark(
    attempts: list[Attempt],
    column: Column,
    rule: Attempts,
    late: Lateness,
    override: Override | None,
) -> Mark:
    attempts = [
        structs.replace(each, kept=_kept(each.handin, late)) for each in sorted(attempts, key=_age)
    ]
    candidates = _latest(attempts) if rule is Attempts.LAST and attempts else attempts
    graded = [each for each in candidates if each.verdict is not Verdict.JE]
    points, counted = _best(graded)
    if (
        rule is Attempts.BEST_OF_EACH_SUBTASK
        and (mixed := _best_of_each(graded))[0] > points + 1e-6
    ):
        points, counted = mixed
    in_doubt = len(graded) < len(candidates) and points < column.suite.max_score
    if in_doubt:
        counted = [each for each in candidates if each.verdict is Verdict.JE]
    return Mark(
        points=_tidy(override.points if override else None if in_doubt else points),
        attempts=tuple(
            structs.replace(each, counts=any(each is c for c in counted)) for each in attempts
        ),
        override=override,
    )


def _age(attempt: Attempt) -> tuple[int, float, str]:
    handin = attempt.handin
    return handin.resubmission, handin.time.timestamp() if handin.time else 0, handin.path


def _latest(attempts: list[Attempt]) -> list[Attempt]:
    """Those that nothing shows to be older than another. One that is not named for the problem may
    be a helper, so it makes no named one old."""

    def is_older(one: Handin, other: Handin) -> bool:
        if one.named and not other.named:
            return False
        if one.name == other.name and one.resubmission != other.resubmission:
            return one.resubmission < other.resubmission
        if one.late != other.late:
            return other.late
        return bool(one.time and other.time and other.time - one.time > _TOGETHER)

    latest = [a for a in attempts if not any(is_older(a.handin, b.handin) for b in attempts)]
    return latest or attempts[-1:]  # The signs contradict each other.


def _best(attempts: list[Attempt]) -> tuple[float, list[Attempt]]:
    """Of equals, one that compiles, and then the later."""
    best = max(
        reversed(attempts),
        key=lambda a: (a.score * a.kept, a.verdict is not Verdict.CE),
        default=None,
    )
    return (best.score * best.kept, [best]) if best else (0, [])


def _best_of_each(attempts: list[Attempt]) -> tuple[float, list[Attempt]]:
    """Only where a score is the sum of its subtasks'."""
    if not all(
        math.isclose(sum(g.score for g in each.groups), each.score, abs_tol=1e-3)
        for each in attempts
    ):
        return 0, []
    # A problem's groups may have changed between two results, which then cannot be mixed.
    layouts: dict[object, dict[str, tuple[float, Attempt]]] = {}
    for attempt in attempts:
        best = layouts.setdefault(tuple((g.name, g.max_score) for g in attempt.groups), {})
        for group in attempt.groups:
            if (points := group.score * attempt.kept) > best.get(group.name, (0,))[0]:
                best[group.name] = points, attempt
    mixes = (
        (sum(points for points, _ in best.values()), [attempt for _, attempt in best.values()])
        for best in layouts.values()
    )
    return max(mixes, key=lambda mix: mix[0], default=(0, []))


def _kept(handin: Handin, late: Lateness) -> float:
    """Where the time is not known, the LMS's mark counts as one day."""
    days = int(handin.late)
    if late.deadline and handin.time:
        days = max(days, math.ceil((handin.time - late.deadline) / _DAY))
    return max(0, 100 - late.penalty - days * late.per_day) / 100 if days else 1.0


def _tidy(points: float | None) -> float | None:
    """A half rounds up, as a teacher would have it."""
    if points is None or math.isinf(points):
        return points
    rounded = math.floor(round(points * 10**_DECIMALS, 4) + 0.5) / 10**_DECIMALS
    return int(rounded) if rounded.is_integer() else rounded
