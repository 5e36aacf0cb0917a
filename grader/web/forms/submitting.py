"""The forms for sending a solution, and for choosing among submissions."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from django import forms

from grader.feedback.words import WORDS
from grader.languages.sources import Source, language_of, source_from
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.storage.text import clean_text
from grader.web.forms.base import Form, invalid, name_of
from grader.web.models import Account

_LARGEST_KEY = 10**15
_EDITOR = {
    "rows": 14,
    "class": "code",
    "spellcheck": "false",
    "autocapitalize": "none",
    "wrap": "off",
}


class SubmitForm(Form):
    """Once it is valid, `source` is what was sent. `ticket` is new on each page."""

    source: Source
    text = forms.Field(required=False, widget=forms.Textarea(_EDITOR))
    file = forms.FileField(required=False, allow_empty_file=True)
    ticket = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)

    def __init__(
        self,
        *data: Any,
        initial: dict[str, str],
        languages: Mapping[str, Language],
        limit_kib: int,
        has_samples: bool,
    ) -> None:
        super().__init__(*data)
        self.initial = initial
        self._languages, self.limit_kib, self.has_samples = languages, limit_kib, has_samples
        names = [(key, each.name) for key, each in languages.items()]
        endings = " ".join(f"{k}:{end}" for k, v in languages.items() for end in _endings(v))
        self.fields["language"] = forms.ChoiceField(
            required=False,
            choices=[("", str(msg("By the file's name"))), *names],
            widget=forms.Select({"data-endings": endings}),
        )

    def clean(self) -> None:
        if self.errors:
            return
        upload, chosen = (
            self.cleaned_data["file"],
            self._languages.get(self.cleaned_data["language"]),
        )
        data = upload.read() if upload is not None else (self.cleaned_data["text"] or "").encode()
        if not clean_text(data).strip():
            raise invalid(msg("There is no code. Paste it, or choose its file."))
        suffix = Path(chosen.source).suffix if chosen else ""
        path = Path(name_of(upload) if upload is not None else f"solution{suffix}")
        if not chosen and not language_of(path, self._languages):
            return self.refuse(msg("Choose the language."), "language")
        try:
            self.source = source_from(data, path, self._languages, chosen, self.limit_kib)
        except InputError:
            raise invalid(
                msg("The code is larger than the limit of {size} KiB.", size=self.limit_kib)
            ) from None


def _endings(language: Language) -> list[str]:
    return [*dict.fromkeys([*language.extensions, Path(language.source).suffix])]


class FilterForm(Form):
    """A condition that is not valid is left out."""

    verdict = forms.ChoiceField(
        required=False,
        choices=lambda: [("", str(msg("All"))), *((v.value, str(WORDS[v])) for v in Verdict)],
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
