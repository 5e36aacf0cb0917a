"""The forms about a term's grades."""

from collections.abc import Sequence
from typing import Any

from django import forms

from grader.model.messages import msg
from grader.web.forms.base import BaseForm, NumberField
from grader.web.forms.editing import EditForm
from grader.web.limits import LONGEST_COMMENT, LONGEST_NAME
from grader.web.models import Category, Contest, Course, TotalOverride
from grader.web.services.terms import NewTotal

_HEAVIEST = 10**6
_NEW = "new"


class TotalForm(EditForm):
    """Sets a student's whole grade, or excuses them from a list."""

    points = NumberField(required=False, min_value=0)
    is_excused = forms.BooleanField(required=False)
    reason = forms.CharField(required=False, max_length=LONGEST_COMMENT)

    def __init__(
        self, *data: Any, stored: TotalOverride | None, most: float, of_list: bool
    ) -> None:
        super().__init__(*data)
        self._most = most
        self.fields["is_excused"].disabled = not of_list
        if stored:
            points = None if stored.share is None else stored.share * most
            self.initial = {"points": points, "is_excused": points is None, "reason": stored.reason}

    def clean(self) -> None:
        if self.errors:
            return
        new = self.total()
        if new.points is not None and new.is_excused:
            self.refuse(msg("Either give a grade or excuse them, not both."), "points")
        elif new.points is not None and not 0 < self._most < float("inf"):
            self.refuse(msg("This list has no highest grade. Set each problem's points."), "points")
        elif (new.points or 0) > self._most or self.data.get("points", "").strip().startswith("+"):
            self.refuse(msg("Give the whole grade, from 0 to {most}.", most=self._most), "points")
        if (new.points is not None or new.is_excused) and not new.reason:
            self.refuse(msg("Give the reason. The student will read it."), "reason")

    def total(self) -> NewTotal:
        return NewTotal(*(self.cleaned_data[each] for each in ("points", "is_excused", "reason")))


class WeightsForm(EditForm):
    """Has `name-KEY`, `weight-KEY` and `drop-KEY` for each category and for a new one, and
    `category-of-KEY` and `weight-of-KEY` for each list."""

    def __init__(self, *data: Any, course: Course, lists: Sequence[Contest]) -> None:
        super().__init__(*data)
        self.lists, stored = lists, course.category_set.order_by("pk")
        self.known = {str(each.pk): each for each in stored} | {_NEW: Category(course=course)}
        for key, each in self.known.items():
            name = forms.CharField(required=False, max_length=LONGEST_NAME, initial=each.name)
            drop = forms.IntegerField(min_value=0, max_value=1000, initial=each.drop_lowest)
            self.fields |= {f"name-{key}": name, f"drop-{key}": drop}
            self.fields[f"weight-{key}"] = _weight(each.weight)
        choices = [(key, each.name or str(msg("Lists"))) for key, each in self.known.items()]
        choices[-1] = _NEW, str(msg("The new category"))
        for contest in lists:
            field = forms.ChoiceField(choices=choices, initial=str(contest.category_id))
            self.fields[f"category-of-{contest.pk}"] = field
            self.fields[f"weight-of-{contest.pk}"] = _weight(contest.weight)

    def clean(self) -> None:
        if not self.errors and _NEW in self._used() and not self.cleaned_data[f"name-{_NEW}"]:
            self.refuse(msg("Give it a name."), f"name-{_NEW}")

    def categories(self) -> list[Category]:
        """Return those that stay, with their new values. One with no name and no list goes."""
        values, kept = self.cleaned_data, []
        for key, each in self.known.items():
            each.name, each.weight = values[f"name-{key}"], values[f"weight-{key}"]
            each.drop_lowest = values[f"drop-{key}"]
            if each.name or key in self._used():
                kept.append(each)
        return kept or [next(iter(self.known.values()))]

    def places(self) -> dict[Contest, tuple[Category, float]]:
        values = self.cleaned_data
        return {
            each: (self.known[values[f"category-of-{each.pk}"]], values[f"weight-of-{each.pk}"])
            for each in self.lists
        }

    def _used(self) -> set[str]:
        return {self.cleaned_data[f"category-of-{each.pk}"] for each in self.lists}


def _weight(initial: float) -> NumberField:
    return NumberField(min_value=0, max_value=_HEAVIEST, initial=initial)


class SheetForm(BaseForm):
    """Takes an LMS's sheet, and what to fill it in with."""

    sheet = forms.FileField()

    def __init__(self, *data: Any, lists: Sequence[Contest]) -> None:
        super().__init__(*data)
        self._lists = {str(each.pk): each for each in lists}
        self.fields["source"] = forms.ChoiceField(
            required=False,
            choices=[
                ("", str(msg("The list of the same title, or else the term's grade"))),
                ("total", str(msg("The term's grade"))),
                *((key, str(each)) for key, each in self._lists.items()),
            ],
        )

    @property
    def source(self) -> Contest | str:
        chosen: str = self.cleaned_data["source"]
        return self._lists.get(chosen, chosen)
