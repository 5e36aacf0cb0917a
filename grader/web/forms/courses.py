"""The forms about a course and its people."""

from typing import Any

from django import forms
from django.db.models import Q

from grader.model.messages import msg
from grader.web.course_access import CourseAccess, accounts_seen_by, known_to
from grader.web.forms.base import BaseForm, NumberField, OnceForm, invalid, one_class_or_all
from grader.web.forms.editing import EditForm
from grader.web.limits import LONGEST_NAME
from grader.web.models import Account, Course, Role

ROLE_NAMES = {
    Role.STUDENT: msg("Student"),
    Role.ASSISTANT: msg("Assistant"),
    Role.TEACHER: msg("Teacher"),
}
_YEARS = range(1971, 2900)


class NewCourseForm(OnceForm):
    name = forms.CharField(max_length=LONGEST_NAME)
    term = forms.CharField(max_length=LONGEST_NAME, required=False)


class CopyCourseForm(NewCourseForm):
    first_day = forms.DateField(widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def clean_first_day(self) -> object:
        if (day := self.cleaned_data["first_day"]).year not in _YEARS:
            raise invalid(msg("Give a date, like 2030-03-01."))
        return day


class CourseForm(EditForm):
    name = forms.CharField(max_length=LONGEST_NAME)
    term = forms.CharField(max_length=LONGEST_NAME, required=False)
    scale = NumberField(min_value=0.001, max_value=10**6)
    shows_term = forms.BooleanField(required=False)
    SETTINGS = ("name", "term", "scale", "shows_term")

    def __init__(self, *data: Any, course: Course) -> None:
        super().__init__(*data)
        self.initial = {name: getattr(course, name) for name in self.SETTINGS}


class ClassNameForm(BaseForm):
    name = forms.CharField(max_length=LONGEST_NAME)


class RoleForm(BaseForm):
    """Gives a role to an instructor, or to somebody of the teacher's own courses."""

    role = forms.TypedChoiceField(
        choices=lambda: [(role.value, str(name)) for role, name in ROLE_NAMES.items()],
        coerce=lambda value: Role(int(value)),
        initial=Role.ASSISTANT.value,
    )

    def __init__(self, *data: Any, access: CourseAccess) -> None:
        super().__init__(*data)
        known = Q(is_instructor=True) | Q(pk__in=accounts_seen_by(access.account))
        known |= Q(pk__in=known_to(access.course))  # So one who was removed can come back.
        accounts = Account.objects.filter(known, is_active=True).exclude(pk=access.account.pk)
        self.fields["account"] = forms.ModelChoiceField(
            accounts.order_by("-is_instructor", "name"), empty_label=""
        )


class MembersForm(BaseForm):
    """Chooses members, to be moved to a class or removed."""

    def __init__(self, *data: Any, course: Course) -> None:
        super().__init__(*data)
        self.fields["members"] = forms.ModelMultipleChoiceField(
            Account.objects.filter(membership__course=course),
            error_messages={"required": str(msg("Tick at least one person."))},
        )
        self.fields["group"] = one_class_or_all([course], msg("No class"))
