"""The forms for a problem's files, and for uploading a package."""

from collections.abc import Sequence
from typing import Any

from django import forms

from grader.model.limits import MAX_MIB, MAX_SECONDS, MIN_SECONDS
from grader.model.messages import msg
from grader.web.forms.base import MomentField, OnceForm
from grader.web.forms.editing import EditForm
from grader.web.forms.exercises import TextField
from grader.web.limits import LONGEST_NAME


class TextFileForm(EditForm):
    """One text file. A new one has no `stored` text, and is named in `path`."""

    saved_meanwhile: str | None = None  # The stored text, if it conflicts with the one sent.

    def __init__(self, *data: Any, stored: str | None, editor: str) -> None:
        super().__init__(*data)
        self.initial, self.fields["text"] = {"text": stored or ""}, TextField(22, editor)
        if stored is None:
            self.fields["path"] = forms.CharField(max_length=1000)

    def show_conflict(self, name: str, stored: Sequence[str]) -> None:
        self.saved_meanwhile = "".join(stored)


class PackageForm(OnceForm):
    file = forms.FileField(widget=forms.FileInput({"accept": ".zip,.kpp,.xml,.cases,.yaml,.yml"}))
    time_limit = forms.FloatField(required=False, min_value=MIN_SECONDS, max_value=MAX_SECONDS)
    memory = forms.IntegerField(required=False, min_value=1, max_value=MAX_MIB)


class ContestPackageForm(PackageForm):
    title = forms.CharField(max_length=LONGEST_NAME, required=False)
    start = MomentField()
    end = MomentField(required=False)

    def clean(self) -> None:
        values = self.cleaned_data
        if not self.errors and values["end"] and values["end"] <= values["start"]:
            self.refuse(msg("The end must come after the start."), "end")
