"""What a student chose to send: one file of code, or several files, a folder or a zip."""

import base64
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from django import forms
from django.core.files.uploadedfile import UploadedFile
from msgspec import Struct

from grader.app.serving.editing import EditorFile
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.web.multipart import path_of
from grader.web.stored import fingerprint_of

_HELD_BYTES = MIB
_LONGEST_NAME = 60  # characters


class _FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    """Any number of files, or those of a folder. Its value is a list."""

    def __init__(self, *, is_folder: bool = False) -> None:
        super().__init__(required=False, widget=_FilesInput({"webkitdirectory": is_folder}))

    def to_python(self, value: Any) -> list[Any]:
        return list(value or ())


class Upload(Struct, frozen=True):
    """A file of code as it was sent, with its `text` for showing and comparing."""

    name: str
    data: bytes
    text: str

    @property
    def fingerprint(self) -> str:
        return self.text


class FileSet(Struct, frozen=True):
    """Files that are one submission, as they were sent. A zip is still packed."""

    name: str
    files: dict[str, bytes]

    @property
    def fingerprint(self) -> str:
        return fingerprint_of("", self.files)

    def to_hold(self) -> "FileSet":
        """Return what a page can carry: all of its files, or none."""
        fits = len(msgspec.msgpack.encode(self.files)) <= _HELD_BYTES
        return self if fits else FileSet(self.name, {})

    def encoded(self) -> str:
        return base64.b64encode(msgspec.msgpack.encode(self.files)).decode()


def held_file_set(name: str, encoded: str) -> FileSet:
    """Read back what `FileSet.encoded` gave. If that was changed, it may have no files."""
    try:
        files = msgspec.msgpack.decode(base64.b64decode(encoded), type=dict[str, bytes])
        return FileSet(_shortened(_clean(name)), _by_path(files.items()))
    except (ValueError, InputError):
        return FileSet("?", {})


def file_set_of(uploads: Sequence["UploadedFile[bytes]"]) -> FileSet:
    """Read the files. A folder gives its name, and its files' paths start inside it."""
    files = _by_path((path_of(each), each.read()) for each in uploads)
    tops = {path.partition("/")[0] for path in files}
    if len(tops) == 1 and all("/" in path for path in files):
        files = {path.partition("/")[2]: data for path, data in files.items()}
    return FileSet(_shortened(", ".join(sorted(tops))), files)


def edited_files(encoded: str) -> Upload | FileSet:
    """Read the editor's tabs, from JSON. A lone text is a file of code, and the rest a project."""
    try:
        tabs = msgspec.json.decode(encoded, type=list[EditorFile])
    except (ValueError, RecursionError):
        raise InputError(msg("The editor's files could not be read.")) from None
    if len(tabs) == 1 and (text := tabs[0].text) is not None:
        return Upload(file_name_of(tabs[0].name), text.encode(), text)
    return file_set_from(tabs)


def file_name_of(path: str) -> str:
    return _clean(path).rpartition("/")[2][-_LONGEST_NAME:]


def file_set_from(tabs: Iterable[EditorFile]) -> FileSet:
    files = _by_path((each.name, each.content) for each in tabs)
    return FileSet(_shortened(", ".join(sorted({path.split("/")[0] for path in files}))), files)


def _by_path(files: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for given, data in files:
        if found.setdefault(path := _clean(given), data) != data:
            raise InputError(
                msg(
                    "Two of the files are called {name}. Send their folder, or a zip of it.",
                    name=path[-200:],
                )
            )
    return dict(sorted(found.items()))


def _clean(path: str) -> str:
    """Make a path relative. It is put in NFC, since macOS sends an accent on its own."""
    text = "".join(filter(str.isprintable, unicodedata.normalize("NFC", path)))
    parts = text.replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", "..")) or "file"


def _shortened(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[: _LONGEST_NAME // 2]}…{name[-_LONGEST_NAME // 2 :]}"
