"""A term's grade: several lists, with weights, and the lowest dropped."""

import math
from collections.abc import Sequence

from msgspec import Struct

from grader.grading.finishing import rounded
from grader.grading.gradebook import Override
from grader.grading.students import Student
from grader.model.messages import NO_MESSAGE, Message, msg

_UNBOUNDED = msg("A score with no maximum cannot be part of an average. Give it the weight 0.")


class TermCategory(Struct, frozen=True):
    """Lists that are averaged together, before the categories are."""

    name: str = ""
    weight: float = 1
    drop_lowest: int = 0


class TermList(Struct, frozen=True, kw_only=True):
    title: str
    max_total: float
    weight: float = 1  # Within its category.
    category: int = 0  # Its index.
    is_due: bool = True  # Until it is, it counts for nobody.


class ListGrade(Struct, frozen=True):
    """A student's grade on a list."""

    points: float | None  # None while it is withheld.
    why: Message = NO_MESSAGE  # It is withheld.
    is_late: bool = False
    is_missing: bool = False  # They handed in nothing.
    is_changed: bool = False  # The teacher set or adjusted some of it.
    is_excused: bool = False
    is_open: bool = False  # They may still hand in more.


class CategoryGrade(Struct, frozen=True):
    share: float | None  # Of its highest grade. None if a list in it is withheld.
    counted: tuple[int, ...]  # The indexes of the lists in it that count.
    dropped: tuple[int, ...]


class TermRow(Struct, frozen=True, kw_only=True):
    student: Student
    grades: Sequence[ListGrade | None]  # One for each list; None where it is not for them.
    categories: Sequence[CategoryGrade]
    computed: float | None  # The total before any override.
    override: Override | None = None

    @property
    def total(self) -> float | None:
        return rounded(self.override.points) if self.override else self.computed

    @property
    def dropped(self) -> set[int]:
        return {at for each in self.categories for at in each.dropped}


class TermRules(Struct, frozen=True, kw_only=True):
    lists: Sequence[TermList]
    categories: Sequence[TermCategory] = (TermCategory(),)
    scale: float = 10

    def row(
        self, student: Student, grades: Sequence[ListGrade | None], override: Override | None = None
    ) -> TermRow:
        """Work out a student's total. A category in which nothing counts for them is left out."""
        grades = [*map(_bounded, self.lists, grades)]
        own = [self._category(at, grades) for at in range(len(self.categories))]
        parts = [
            (category.weight, grade.share)
            for category, grade in zip(self.categories, own, strict=True)
            if category.weight and grade.counted
        ]
        share = _average(parts)
        total = None if share is None else rounded(share * self.scale)
        return TermRow(
            student=student, grades=grades, categories=own, computed=total, override=override
        )

    def _category(self, number: int, grades: Sequence[ListGrade | None]) -> CategoryGrade:
        """Average a category's lists, without the lowest percentages. One list always stays."""
        shares: dict[int, float | None] = {}
        for at, (each, grade) in enumerate(zip(self.lists, grades, strict=True)):
            counts = each.category == number and each.is_due and each.weight and each.max_total
            if counts and grade and not grade.is_excused:
                shares[at] = None if grade.points is None else grade.points / each.max_total
        if None in shares.values():
            return CategoryGrade(None, (*shares,), ())
        lowest = sorted(shares, key=lambda at: (shares[at], -self.lists[at].weight))
        dropped = lowest[:-1][: self.categories[number].drop_lowest]
        counted = tuple(at for at in shares if at not in dropped)
        share = _average([(self.lists[at].weight, shares[at]) for at in counted])
        return CategoryGrade(share, counted, tuple(dropped))


class TermBook(Struct, frozen=True):
    rules: TermRules
    rows: Sequence[TermRow]


def _bounded(each: TermList, grade: ListGrade | None) -> ListGrade | None:
    if grade and not grade.is_excused and each.weight and math.isinf(each.max_total):
        return ListGrade(None, _UNBOUNDED)
    return grade


def _average(parts: Sequence[tuple[float, float | None]]) -> float | None:
    """Return the weighted mean, or None if there is no part, or one is not known."""
    total = weights = 0.0
    for weight, share in parts:
        if share is None:
            return None
        total, weights = total + weight * share, weights + weight
    return total / weights if weights else None
