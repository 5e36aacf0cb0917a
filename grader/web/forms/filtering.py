"""The form for choosing among submissions."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from grader.feedback.verdict_names import VERDICT_NAMES
from grader.model.messages import msg
from grader.web.access import lists_in
from grader.web.forms.base import BaseForm, one_class_or_all
from grader.web.models import Account, Course

_LARGEST_KEY = 10**15


class FilterForm(BaseForm):
    """Chooses among submissions. A condition that is not valid is left out."""

    verdict = forms.ChoiceField(
        required=False,
        choices=lambda: [
            ("", str(msg("All"))),
            *((verdict.value, str(name)) for verdict, name in VERDICT_NAMES.items()),
        ],
    )
    before = forms.IntegerField(required=False, min_value=0, max_value=_LARGEST_KEY)
    number = forms.IntegerField(required=False, min_value=1, max_value=_LARGEST_KEY)

    def __init__(self, *data: Any, titles: Mapping[str, str], students: Sequence[Account]) -> None:
        super().__init__(*data)
        people = ((str(each.pk), str(each)) for each in students)
        for name, choices in (("problem", titles.items()), ("student", people)):
            self.fields[name] = forms.ChoiceField(
                required=False, choices=[("", str(msg("All"))), *choices]
            )

    def conditions(self) -> dict[str, object]:
        self.is_valid()
        lookups = {"student": "account", "before": "pk__lt", "number": "pk"}
        return {
            lookups.get(name, name): value for name, value in self.cleaned_data.items() if value
        }


class CourseFilterForm(BaseForm):
    """Narrows a course's page to a class or a list. A condition that is not valid is left out."""

    before = forms.IntegerField(required=False, min_value=0, max_value=_LARGEST_KEY)

    def __init__(self, *data: Any, course: Course) -> None:
        super().__init__(*data)
        self.fields["group"] = one_class_or_all([course], msg("All classes"))
        self.fields["list"] = forms.ModelChoiceField(
            lists_in(course), required=False, empty_label=str(msg("All"))
        )

    def chosen(self, name: str) -> Any:
        self.is_valid()
        return self.cleaned_data.get(name)

    def members(self) -> set[int] | None:
        """Return the keys of the chosen class's accounts, or None if no class is chosen."""
        group = self.chosen("group")
        return {*group.members.values_list("pk", flat=True)} if group else None
