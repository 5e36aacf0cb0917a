"""Telling which code a student gave last, of a form's text, its files and those that it held."""

import base64
from collections.abc import Callable, Collection
from typing import Any

from django import forms
from django.http import QueryDict

from grader.app.serving.admission import Admission
from grader.app.serving.sent_files import is_packed
from grader.model.errors import InputError
from grader.model.limits import KIB, MIB
from grader.model.messages import Message, msg
from grader.storage.files import digest
from grader.storage.text import clean_text, tidied
from grader.web.forms.base import OnceForm, invalid, name_of
from grader.web.forms.uploads import (
    FileSet,
    FilesField,
    Upload,
    edited_files,
    file_set_of,
    held_file_set,
)
from grader.web.limits import REQUEST_BYTES, REQUEST_FILES

CODE_BOX = {
    "rows": 14,
    "class": "code",
    "spellcheck": "false",
    "autocapitalize": "none",
    "wrap": "off",
}
_TEXT, _FILE = "text", "file"


class GivenCodeForm(OnceForm):
    """Takes a text, a file or a set of files. It finds which came last, or asks.

    A form can come with both a text and a file, as when the browser restores the file on Back.
    These hidden fields tell which came last:

    - `shown` is the digest of the text that the page came with, so an edit can be told.
    - `use` is set by the page's script, or by the student in answer to our question.
    - `held` and `held_name` carry the file of a refused form, since no page can fill in a file
      field. It is older than any edit of the text and any new file. `held_files` carries a set.

    The editor sends its tabs as `project`, which takes the place of the text.
    """

    text = forms.Field(required=False, widget=forms.Textarea(CODE_BOX))
    file = FilesField()
    folder = FilesField(is_folder=True)
    shown = forms.CharField(required=False, widget=forms.HiddenInput)
    use = forms.CharField(required=False, widget=forms.HiddenInput)
    held = forms.CharField(required=False, widget=forms.HiddenInput)
    held_files = forms.CharField(required=False, widget=forms.HiddenInput)
    held_name = forms.CharField(required=False, max_length=255, widget=forms.HiddenInput)

    def __init__(
        self,
        *data: Any,
        initial: dict[str, str],
        admission: Admission,
        sent_from: Callable[[str], Collection[str]],
        offered_again: FileSet | None = None,
        is_too_large: bool = False,
    ) -> None:
        """`sent_from` gives the fingerprints of what was taken from the page with a given ticket.
        With `is_too_large`, the request's files were dropped."""
        super().__init__(*data)
        self.initial = initial | {"shown": _digest_of(initial.get("text", ""))}
        self._is_too_large = is_too_large
        self.admission = admission
        self._sent_from = sent_from
        self._choice: str | None = _TEXT
        self.upload: Upload | FileSet | None = None
        if offered_again and (held := offered_again.to_hold()).files:
            self.upload = held
            self.initial |= {"held_files": held.encoded(), "held_name": held.name}
            self.fields["text"].widget.attrs["rows"] = 3  # The files' listings come after it.
        self.replaced_text = ""

    @property
    def chosen_upload(self) -> Upload | FileSet | None:
        """The files that are the student's code, or None where the text is."""
        return self.upload if self._choice == _FILE else None

    @property
    def uploaded(self) -> bytes:
        """The file's own bytes, or none where the text was taken."""
        return self.chosen_upload.data if isinstance(self.chosen_upload, Upload) else b""

    @property
    def typed(self) -> str:
        return "" if self.admission.takes_answers else tidied(self.data.get("text", ""))

    @property
    def file_set(self) -> FileSet | None:
        return self.upload if isinstance(self.upload, FileSet) else None

    @property
    def too_large(self) -> Message:
        mend = msg(
            "Send only your own files, without folders such as .git, node_modules or target."
        )
        if self.admission.takes_answers:
            mend = msg("Send only the outputs, in a zip.")
        return msg(
            "Nothing was sent: the limit is {size} MiB and {count} files at a time. {mend}",
            size=REQUEST_BYTES // MIB,
            count=REQUEST_FILES,
            mend=mend,
        )

    @property
    def is_asking(self) -> bool:
        """Whether the student must choose between the text and `upload`."""
        return self._choice is None

    def clean(self) -> None:
        try:
            self.upload = upload = self._read_upload()
        except InputError as error:
            self.upload, self._choice = FileSet("", {}), _FILE
            raise invalid(error.message) from None
        self._choice = self._last_given(self.typed, upload) if upload else _TEXT
        if self.is_asking:
            raise invalid(
                msg("Nothing was sent yet: there is both a file and a text. Which is your code?")
            )

    def prepare_to_resend(self) -> None:
        """After a refusal, make the form hold the code that was refused, and no older code.

        A file's text takes the place of the box's, which moves to `replaced_text`."""
        assert isinstance(self.data, QueryDict)
        self.data = data = self.data.copy()
        text, upload = self.typed, self.upload if self._choice != _TEXT else None
        data["use"] = data["held"] = data["held_files"] = ""
        if isinstance(upload, FileSet):  # It cannot go in the box, so a text there is asked about.
            self.upload = kept = upload.to_hold()
            self._choice = None if text.strip() else _FILE
            data["shown"] = "" if self.is_asking else _digest_of(text)
            data["held_files"], data["held_name"] = kept.encoded(), kept.name
            return
        # A file that cannot be a source is not held, so choosing it leaves no code to send.
        most = self.admission.limit_kib * KIB
        fits = upload and "\0" not in upload.text and len(upload.text) <= most
        held = upload if upload and fits else Upload(upload.name if upload else "", b"", "")
        if upload and self._choice == _FILE:
            self.replaced_text = text if text.strip() != upload.text.strip() else ""
            text = held.text
        data["text"] = text
        data["shown"] = "" if self.is_asking else _digest_of(text)
        data["held"], data["held_name"] = base64.b64encode(held.data).decode(), held.name
        self.upload = held if upload else None

    def _read_upload(self) -> Upload | FileSet | None:
        """Read the new files, or else those that the page held. Raises InputError."""
        values = self.cleaned_data
        files, folder = values["file"], values["folder"]
        if self._is_too_large:
            raise InputError(self.too_large)
        if files and folder:
            raise InputError(
                msg("Nothing was sent: there are both files and a folder. Choose only one of them.")
            )
        is_source = len(files) == 1 and not is_packed(name_of(files[0]))
        if folder or (files and (self.admission.takes_answers or not is_source)):
            return file_set_of(folder or files)
        if files:
            name, data = name_of(files[0]), files[0].read()
        elif self.data.get("project"):
            return edited_files(self.data["project"])
        elif values.get("held_files"):
            return held_file_set(values.get("held_name", ""), values["held_files"])
        elif name := values.get("held_name", ""):
            try:
                data = base64.b64decode(values.get("held", ""))
            except ValueError:
                data = b""
        else:
            return None
        return Upload(name, data, clean_text(data))

    def _last_given(self, text: str, upload: Upload | FileSet) -> str | None:
        """Tell which of the two the student gave last, or None where that cannot be known."""
        values = self.cleaned_data
        if self.data.get("project") and not values["file"] and not values["folder"]:
            return _FILE
        if (use := values.get("use")) in (_TEXT, _FILE):
            return str(use)
        if _digest_of(text) == values.get("shown") or text.strip() == upload.fingerprint.strip():
            return _FILE
        if not values["file"] and not values["folder"]:
            return _TEXT if values.get("shown") else None
        if not text.strip() or self.admission.is_starter(text):
            return _FILE
        # What this very page has sent before is older than what it has not.
        sent = self._sent_from(values.get("ticket", ""))
        if (upload.fingerprint in sent) != (text in sent):
            return _FILE if text in sent else _TEXT
        return None


def _digest_of(text: str) -> str:
    return digest(text.strip())[:16]
