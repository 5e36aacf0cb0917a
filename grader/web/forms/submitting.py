"""The form for sending a solution, to be judged or run."""

from pathlib import Path
from typing import Any

from django import forms

from grader.app.serving.admission import Admitted
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.limits import KIB
from grader.model.messages import msg
from grader.storage.text import tidied
from grader.web.forms.base import invalid
from grader.web.forms.given_code import CODE_BOX, GivenCodeForm
from grader.web.forms.uploads import FileSet, Upload
from grader.web.limits import OWN_INPUT_KIB


class SubmitForm(GivenCodeForm):
    """Checks that the problem takes the code. Once it is valid, `admitted` is what was sent.

    `input` is read only if the button was `run`."""

    admitted: Admitted
    input = forms.Field(required=False, widget=forms.Textarea(CODE_BOX | {"rows": 3}))

    def __init__(self, *data: Any, **options: Any) -> None:
        super().__init__(*data, **options)
        names = [(key, each.name) for key, each in self.admission.languages.items()]
        if not self.admission.takes_answers:
            language = self.data.get("language", self.initial["language"])
            self.fields["text"].widget.attrs["data-editor"] = language
        self.fields["language"] = forms.ChoiceField(
            required=False, choices=[("", str(msg("By the file's name"))), *names]
        )

    @property
    def own_input(self) -> str | None:
        """The input to run the code on, or None if it is to be judged."""
        return tidied(self.data.get("input", "")) if "run" in self.data else None

    def clean(self) -> None:
        super().clean()
        if self.own_input is not None:
            self._check_input(self.own_input)
        if self.errors:
            return
        if self.admission.takes_answers:
            return self._admit_set(self.file_set or FileSet("", {}), None)
        chosen = self.admission.languages.get(self.cleaned_data["language"])
        if isinstance(upload := self.chosen_upload, FileSet):
            return self._admit_set(upload, chosen)
        self._admit_source(upload, chosen)

    def _admit_source(self, upload: Upload | None, chosen: Language | None) -> None:
        """Take a file, or with none, the text."""
        admission = self.admission
        if upload:
            data, text, path = upload.data, upload.text, Path(upload.name)
        else:
            if not chosen and isinstance(self.upload, Upload):  # The text is a fix of that file.
                chosen = admission.language_of(Path(self.upload.name))
            text, suffix = self.typed, Path(chosen.source).suffix if chosen else ""
            data, path = text.encode(), Path(f"solution{suffix}")
        if not text.strip():
            raise invalid(msg("There is no code. Write it in the box, or choose its file."))
        if not chosen and not admission.language_of(path):
            return self.refuse(msg("Choose the language."), "language")
        try:
            self.admitted = admission.admit(path, data, chosen)
        except InputError:
            raise invalid(
                msg("The code is larger than the limit of {size} KiB.", size=admission.limit_kib)
            ) from None

    def _check_input(self, text: str) -> None:
        if len(text.encode()) > OWN_INPUT_KIB * KIB:
            why = msg("The input is larger than the limit of {size} KiB.", size=OWN_INPUT_KIB)
            raise invalid(why)
        try:
            self.admission.check_input(text)
        except InputError as error:
            raise invalid(error.message) from None

    def _admit_set(self, sent: FileSet, chosen: Language | None) -> None:
        if not sent.files:
            raise invalid(msg("There are no files. Choose them below."))
        try:
            self.admitted = self.admission.admit_files(sent.name, sent.files, chosen)
        except InputError as error:
            raise invalid(error.message) from None
