"""From what the tests gave to a grade: the rubric, the teacher's changes, and the total."""

import math
from collections.abc import Sequence

from msgspec import structs

from grader.grading.gradebook import Column, Mark, Override
from grader.grading.policy import TOTAL, Exceptions, Policy
from grader.grading.reviews import Review, tests_share
from grader.model.messages import Message, msg

_DECIMALS = 2
_NOT_MARKED = msg("It has not been marked yet.")
_CHANGED = msg("It was marked, but newer work counts now. Mark it again.")


def finished(mark: Mark, column: Column, exceptions: Exceptions) -> Mark:
    """Apply the marking, and then class.yaml's overrides, to what `mark_of` gave."""
    review = exceptions.reviews.get(column.name)
    mark = structs.replace(mark, tests_points=mark.points, review=review)
    override = exceptions.points.get(column.name)
    if not override and review and review.points is not None:
        override = Override(min(review.points, column.max_score), review.reason)
    if override:
        points = rounded(override.points)
        return structs.replace(mark, points=points, override=override, withheld=(), remarks=())
    if why := _why_unmarked(mark, column, review):
        return structs.replace(mark, points=None, withheld=(*mark.withheld, why), remarks=())
    adjustment = exceptions.adjustments.get(column.name, 0) + (review.adjustment if review else 0)
    points = _adjusted(_with_rubric(mark, column), adjustment, column.max_score)
    return structs.replace(mark, points=points, adjustment=adjustment)


def needs_marking(mark: Mark, column: Column) -> bool:
    """Whether the work that counts has not been looked at, or lacks a line of the rubric."""
    if not (attempt := mark.marked_attempt):
        return False
    review = mark.review
    if not review or attempt.number > review.last_seen:
        return True
    return review.points is None and not review.fills(column.rubric)


def _why_unmarked(mark: Mark, column: Column, review: Review | None) -> Message | None:
    """Say why there can be no points before somebody marks it. Points that were given for older
    work are not carried over to newer."""
    if not (column.rubric or (review and review.adjustment)) or not needs_marking(mark, column):
        return None
    attempt = mark.marked_attempt
    return _CHANGED if review and attempt and attempt.number > review.last_seen else _NOT_MARKED


def _with_rubric(mark: Mark, column: Column) -> float | None:
    attempt, review = mark.marked_attempt, mark.review
    if mark.points is None or not (column.rubric and attempt and review):
        return mark.points
    earned = sum(line.worth * review.shares[line.key] for line in column.rubric) / 100
    return mark.points * tests_share(column.rubric) + earned * column.max_score * attempt.kept


def max_total(columns: Sequence[Column], policy: Policy) -> float:
    return rounded(_sum([column.max_score for column in columns], columns, policy)) or 0


def total_of(
    points: Sequence[float | None], columns: Sequence[Column], policy: Policy, own: Exceptions
) -> float | None:
    """Add up a student's finished marks, and apply the teacher's changes to the total."""
    override = own.points.get(TOTAL)
    total = override.points if override else _sum(points, columns, policy)
    if adjustment := own.adjustments.get(TOTAL):
        return _adjusted(total, adjustment, max_total(columns, policy))
    return rounded(total)


def _sum(points: Sequence[float | None], columns: Sequence[Column], policy: Policy) -> float | None:
    """Add up a row. On a scale, a problem counts by its weight alone, whatever its maximum."""
    total, weights = 0.0, [policy.weights.get(column.name, 1) for column in columns]
    for each, column, weight in zip(points, columns, weights, strict=True):
        if weight and each is None:
            return None
        if weight and each:
            total += weight * each / ((column.max_score or 1) if policy.scale else 1)
    return total * policy.scale / sum(weights) if policy.scale else total


def _adjusted(points: float | None, adjustment: float, most: float) -> float | None:
    if points is not None and adjustment:
        points = min(max(points + adjustment, 0), most)
    return rounded(points)


def rounded(points: float | None) -> float | None:
    """Round to two decimals. A half rounds up, as a teacher would have it."""
    if points is None or math.isinf(points):
        return points
    rounded = math.floor(round(points * 10**_DECIMALS, 4) + 0.5) / 10**_DECIMALS
    return int(rounded) if rounded.is_integer() else rounded
