"""The forms about accounts."""

import re
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet

from grader.model.messages import msg
from grader.web.accounts import account_like, as_username
from grader.web.course_access import accounts_managed_by, known_to, taught_by
from grader.web.forms.base import BaseForm, OnceForm, invalid, one_class_or_all
from grader.web.forms.courses import ROLE_NAMES
from grader.web.forms.editing import EditForm
from grader.web.limits import LONGEST_NAME, LONGEST_PASSWORD, LONGEST_USERNAME
from grader.web.models import Account, Course, Group, Membership, Role

_AS_TYPED = {"autocapitalize": "none", "spellcheck": "false", "autocomplete": "username"}


def _username(*, required: bool = True) -> forms.CharField:
    widget = forms.TextInput(_AS_TYPED)
    return forms.CharField(max_length=LONGEST_USERNAME, required=required, widget=widget)


def _password(kind: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": f"{kind}-password"})
    return forms.CharField(max_length=LONGEST_PASSWORD, widget=widget)


def _free_username(typed: str, own: int | None) -> str:
    username = as_username(typed)
    if typed and not re.fullmatch(rf"[a-z0-9._@-]{{1,{LONGEST_USERNAME}}}", username):
        raise invalid(msg("Use only letters, digits and . _ @ -"))
    if Account.objects.filter(username=username).exclude(pk=own or 0).exists():
        raise invalid(msg("Another account has this user name."))
    return username


class SignInForm(BaseForm):
    username = _username()
    password = _password("current")


class _NewPassword(BaseForm):
    password = _password("new")
    again = _password("new")

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password)
        return password

    def clean_again(self) -> None:
        again = self.cleaned_data["again"]
        if self.cleaned_data.get("password", again) != again:
            raise invalid(msg("The two passwords differ."))


class PasswordForm(_NewPassword):
    current = _password("current")


class SetupForm(_NewPassword):
    name = forms.CharField(max_length=LONGEST_NAME)
    username = _username()
    course = forms.CharField(max_length=LONGEST_NAME, required=False)

    def clean_username(self) -> str:
        return _free_username(self.cleaned_data["username"], None)


class JoinForm(BaseForm):
    code = forms.CharField(
        max_length=32, widget=forms.TextInput(_AS_TYPED | {"autocomplete": "off"})
    )


class JoinWithAccountForm(JoinForm, _NewPassword):
    name = forms.CharField(max_length=LONGEST_NAME)
    roster_id = forms.CharField(max_length=LONGEST_NAME, required=False)


class _AccountFields(BaseForm):
    name = forms.CharField(max_length=LONGEST_NAME)
    username = _username(required=False)
    roster_id = forms.CharField(max_length=LONGEST_NAME, required=False)

    def offer_classes(self, classes: QuerySet[Group]) -> None:
        self.fields["groups"] = forms.MultipleChoiceField(
            choices=[
                (each.pk, f"{each.name} · {each.course}")
                for each in classes.select_related("course").order_by("-course", "name")
            ],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )


class AccountForm(EditForm, _AccountFields):
    is_instructor = forms.BooleanField(required=False)
    is_admin = forms.BooleanField(required=False)
    is_active = forms.BooleanField(required=False)

    def __init__(self, *data: Any, account: Account, editor: Account) -> None:
        super().__init__(*data)
        self._account, rights = account, ("is_instructor", "is_admin", "is_active")
        self.classes = Group.objects.filter(
            course__in=taught_by(editor), course__membership__account=account
        )
        self.offer_classes(self.classes)
        self.initial = {k: getattr(account, k) for k in ("name", "username", "roster_id", *rights)}
        self.initial["groups"] = [each.pk for each in self.classes.filter(members=account)]
        for name in rights:  # So there is always one administrator.
            self.fields[name].disabled = account == editor
        self.fields["is_admin"].disabled |= not editor.is_admin

    def clean_username(self) -> str:
        return _free_username(self.cleaned_data["username"], self._account.pk)

    def clean(self) -> None:
        values = self.cleaned_data
        if not values["is_instructor"] and (values["is_admin"] or taught_by(self._account)):
            why = msg("An administrator, or a teacher of a course, must be an instructor.")
            self.refuse(why, "is_instructor")


class NewAccountForm(OnceForm, _AccountFields):
    """Makes a member of a course or, with the role INSTRUCTOR, one who will have their own."""

    INSTRUCTOR = "instructor"
    new_group = forms.CharField(max_length=LONGEST_NAME, required=False)

    def __init__(self, *data: Any, course: Course) -> None:
        super().__init__(*data)
        self._course = course
        self.offer_classes(Group.objects.filter(course=course))
        roles = [(str(role.value), str(name)) for role, name in ROLE_NAMES.items()]
        outside = str(msg("Not in this course: an instructor with courses of their own"))
        self.fields["role"] = forms.ChoiceField(
            choices=[*roles, (self.INSTRUCTOR, outside)],
            initial=roles[0][0],
            required=False,
            widget=forms.RadioSelect,
        )

    def clean_username(self) -> str:
        return _free_username(self.cleaned_data["username"], None)

    def clean_role(self) -> Role | None:
        chosen = self.cleaned_data["role"]
        return None if chosen == self.INSTRUCTOR else Role(int(chosen or Role.STUDENT))

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors or values["username"]:
            return
        if same := account_like(known_to(self._course), values["name"], values["roster_id"]):
            why = msg(
                "{account} already has an account. If this is another person, give them a user "
                "name.",
                account=same,
            )
            self.refuse(why, "username")


class PasswordsForm(OnceForm):
    """Asks for new passwords: for one account, or for many students, which must be confirmed."""

    unused = forms.BooleanField(required=False, initial=True)
    sure = forms.BooleanField(required=False)

    def __init__(self, *data: Any, editor: Account, course: Course | None = None) -> None:
        super().__init__(*data)
        self.initial = {"course": course}
        self._managed, self._courses = accounts_managed_by(editor), taught_by(editor)
        self.fields["account"] = forms.ModelChoiceField(self._managed, required=False)
        self.fields["course"] = forms.ModelChoiceField(
            self._courses, required=False, widget=forms.HiddenInput
        )
        self.fields["group"] = one_class_or_all([course] if course else self._courses)

    def clean(self) -> None:
        if not self.errors and not self.cleaned_data["account"] and not self.cleaned_data["sure"]:
            self.refuse(msg("Tick this to go on."), "sure")

    @property
    def course(self) -> Course | None:
        values = self.cleaned_data
        chosen: Course | None = values["group"].course if values["group"] else values["course"]
        return chosen

    def accounts(self) -> QuerySet[Account]:
        values = self.cleaned_data
        if values["account"]:
            return Account.objects.filter(pk=values["account"].pk)
        courses = [self.course] if self.course else self._courses
        students = Membership.objects.filter(course__in=courses, role=Role.STUDENT)
        found = self._managed.filter(
            pk__in=students.values("account"), is_instructor=False, is_active=True
        )
        found = found.filter(groups=values["group"]) if values["group"] else found
        return found.filter(last_login=None) if values["unused"] else found


class TokenForm(BaseForm):
    name = forms.CharField(max_length=LONGEST_NAME)
    current = _password("current")
