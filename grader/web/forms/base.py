"""What all forms share."""

import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, QueryDict

from grader.model.errors import InputError
from grader.model.messages import Message, msg, verbatim
from grader.storage.files import digest
from grader.storage.text import tidied
from grader.web.limits import LONGEST_COMMENT
from grader.web.models import Course, Group

_LONGEST_FILE_NAME = 60  # characters, which may have four bytes each
_EVERYBODY = msg("All students")
_PLAIN_NUMBER = str.maketrans(",\u2212", ".-")
_YEARS = range(1971, 3000)


class BaseForm(forms.Form):
    """A form whose labels and help are in the templates."""

    @property
    def status(self) -> int:
        return 400 if self.is_bound else 200

    def listed(self, name: str) -> list[str]:
        """Return every value that was sent under a name."""
        return self.data.getlist(name) if isinstance(self.data, QueryDict) else []

    def refuse(self, why: Message, field: str | None = None) -> None:
        self.add_error(field, str(why))


class OnceForm(BaseForm):
    """A form that must not be carried out twice. `ticket` is new on each page, so a double click
    or a reload repeats it, and a deliberate second request does not."""

    ticket = forms.CharField(
        required=False,
        max_length=64,
        widget=forms.HiddenInput,
        initial=lambda: secrets.token_hex(8),
    )

    def receipt(self, *content: object) -> str:
        """Return a key that is the same when this page sends the same `content` again."""
        return digest(self.data.get("ticket") or secrets.token_hex(), *map(repr, content))


_F = TypeVar("_F", bound=BaseForm)


def bound(kind: type[_F], request: HttpRequest, **options: Any) -> _F:
    if request.method != "POST":
        return kind(**options)
    return kind(request.POST, request.FILES, **options)


def invalid(why: Message) -> forms.ValidationError:
    return forms.ValidationError(str(why))


def one_class_or_all(
    courses: Iterable[Course], otherwise: Message = _EVERYBODY
) -> "forms.ModelChoiceField[Group]":
    classes = Group.objects.filter(course__in=courses).order_by("name")
    return forms.ModelChoiceField(classes, required=False, empty_label=str(otherwise))


class NumberField(forms.FloatField):
    """A number with a decimal point or comma, whatever the page's language."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=forms.TextInput({"inputmode": "decimal", "size": 6}), **options)

    def prepare_value(self, value: object) -> object:
        if isinstance(value, int | float):
            return str(msg("{number}", number=float(value)))
        return value

    def to_python(self, value: Any) -> Any:
        return super().to_python(str(value or "").translate(_PLAIN_NUMBER).strip())


class CommentField(forms.CharField):
    """An optional text of several lines."""

    def __init__(self, rows: int = 3, initial: str | None = None) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(required=False, max_length=LONGEST_COMMENT, initial=initial, widget=widget)

    def to_python(self, value: Any) -> str:
        return tidied(super().to_python(value) or "")


class MomentField(forms.Field):
    """A date and time, in this machine's time zone."""

    widget = forms.TextInput({"type": "datetime-local"})

    def prepare_value(self, value: object) -> object:
        if isinstance(value, datetime):
            return value.astimezone().strftime("%Y-%m-%dT%H:%M")
        return value

    def to_python(self, value: str | None) -> datetime | None:
        if not value:
            return None
        try:
            if (moment := datetime.fromisoformat(value.strip())).year in _YEARS:
                return moment.astimezone()
        except ValueError:
            pass
        raise invalid(msg("Give a date and a time, like 2030-12-31 23:59."))


def name_of(upload: "UploadedFile[bytes]") -> str:
    return (upload.name or "file")[-_LONGEST_FILE_NAME:]


@contextmanager
def as_file(upload: "UploadedFile[bytes]") -> Iterator[Path]:
    """Give an upload as a file, for readers that take paths. Their errors then name it as its
    sender knows it."""
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        with (path := Path(folder, name_of(upload))).open("wb") as file:
            file.writelines(upload.chunks())
        try:
            yield path
        except InputError as error:
            raise InputError(verbatim(str(error).replace(f"{folder}/", ""))) from None
