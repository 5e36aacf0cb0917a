"""The forms for registering an LMS, and for tying its courses and activities to ours."""

from collections.abc import Sequence
from typing import Any

from django import forms

from grader.model.messages import msg
from grader.web.access import lists_in
from grader.web.forms.base import BaseForm, OnceForm, invalid
from grader.web.forms.editing import EditForm
from grader.web.limits import LONGEST_LTI_ID, LONGEST_NAME, LONGEST_URL
from grader.web.lti.platforms import origin_of
from grader.web.models import Course, Group, LtiContext, LtiPlatform

_AS_TYPED = {"autocapitalize": "none", "spellcheck": "false"}


def _text(longest: int, *, required: bool = True) -> forms.CharField:
    return forms.CharField(max_length=longest, required=required, widget=forms.TextInput(_AS_TYPED))


def _checked(url: str) -> str:
    if not origin_of(url) or "#" in url:
        raise invalid(msg("{url} is not an address like https://lms.example.org.", url=url))
    return url


class NewPlatformForm(OnceForm):
    name = forms.CharField(max_length=LONGEST_NAME)


class PlatformForm(EditForm):
    name = forms.CharField(max_length=LONGEST_NAME)
    issuer = _text(LONGEST_URL)
    client_id = _text(LONGEST_LTI_ID)
    deployments = _text(100 * LONGEST_LTI_ID)
    keys_url = _text(LONGEST_URL)
    token_url = _text(LONGEST_URL)
    auth_url = _text(LONGEST_URL)
    more_origins = _text(LONGEST_URL, required=False)

    def __init__(self, *data: Any, platform: LtiPlatform) -> None:
        super().__init__(*data)
        stored = {name: getattr(platform, name) for name in self.fields if name != "version"}
        self.initial = {k: " ".join(v) if isinstance(v, list) else v for k, v in stored.items()}
        # Another LMS's user 5 is another person.
        self.fields["issuer"].disabled = (
            platform.ltiuser_set.exists() or platform.lticontext_set.exists()
        )

    def clean_deployments(self) -> list[str]:
        return self._words("deployments")

    def clean_more_origins(self) -> list[str]:
        return [origin_of(_checked(each)) for each in self._words("more_origins")]

    def clean_keys_url(self) -> str:
        return _checked(self.cleaned_data["keys_url"])

    def clean_token_url(self) -> str:
        return _checked(self.cleaned_data["token_url"])

    def clean_auth_url(self) -> str:
        return _checked(self.cleaned_data["auth_url"])

    def _words(self, name: str) -> list[str]:
        return [*dict.fromkeys(self.cleaned_data[name].replace(",", " ").split())]


class ContextForm(BaseForm):
    """Asks which course, and which of its classes, an LMS's course is."""

    sure = forms.BooleanField(required=False)
    is_shared = False  # The chosen course has another already.

    def __init__(self, *data: Any, courses: Sequence[Course]) -> None:
        super().__init__(*data)
        self._places: dict[str, tuple[Course, Group | None]] = {}
        for course in courses:
            self._places[str(course.pk)] = course, None
            for group in course.group_set.order_by("name"):
                self._places[f"{course.pk}-{group.pk}"] = course, group
        self.fields["place"] = forms.ChoiceField(
            choices=[(key, f"{c} · {g}" if g else str(c)) for key, (c, g) in self._places.items()],
            widget=forms.RadioSelect,
        )

    def clean(self) -> None:
        if self.errors:
            return
        others = LtiContext.objects.filter(course=self.place()[0]).values_list("title", flat=True)
        self.is_shared = bool(others)
        if others and not self.cleaned_data["sure"]:
            why = msg(
                "That course is already tied to {titles}. For a new term, copy the course in its "
                "settings, and choose the copy.",
                titles=", ".join(others),
            )
            self.refuse(why)

    def place(self) -> tuple[Course, Group | None]:
        return self._places[self.cleaned_data["place"]]


class ListChoiceForm(BaseForm):
    """Asks for a list or, where `may_be_none`, for the course's own page."""

    def __init__(self, *data: Any, course: Course, may_be_none: bool) -> None:
        super().__init__(*data)
        self.lists = {str(each.pk): each for each in lists_in(course)}
        choices = [(key, str(each)) for key, each in self.lists.items()]
        if may_be_none:
            choices.append(("course", str(msg("The course's page, with no grade"))))
        self.fields["list"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)
