"""Gradescope: `submission_123/soma.c`, beside `submission_metadata.yml`, which says whose it is."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import yaml
from msgspec import Struct, structs

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.layouts.base import (
    METADATA,
    MISSING,
    Download,
    DownloadLayout,
    OwnedFile,
    owned_by,
    unowned,
)
from grader.classroom.intake.walking import EntryKind, FoundFile
from grader.grading.students import Student
from grader.model.errors import InputError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.storage.files import read_capped
from grader.storage.text import decode

INDEX = "submission_metadata.yml"
_MAX_MIB = 256  # It holds the autograder's output on every attempt.
_DEEPEST = 4  # a submission, its submitters, one of them, and their name


class _SubmissionMetadata(Struct, frozen=True):
    students: tuple[Student, ...]
    time: datetime | None


class Gradescope(DownloadLayout):
    name_pattern = re.compile(r"submission_\d+")

    def read(self, download: Download) -> list[OwnedFile]:
        indexes = {each.parts[:-1]: each for each in download.files if each.name == INDEX}
        listed = {
            (*folder, name): submission
            for folder, index in indexes.items()
            if len(folder) < 2 and not any(map(self.is_own_name, folder))
            for name, submission in _submissions(index)
        }
        if not listed:
            return []
        paths = {each.parts[:depth] for each in download.files for depth in (1, 2)}
        lacking = [
            FoundFile(path, Path(), EntryKind.BROKEN) for path in listed if path not in paths
        ]
        return [
            *(_owner(each, listed) for each in download.files),
            *(structs.replace(_owner(each, listed), fault=MISSING) for each in lacking),
        ]


def _owner(found: FoundFile, listed: dict[tuple[str, ...], _SubmissionMetadata]) -> OwnedFile:
    for at in (0, 1):
        if (submission := listed.get(found.parts[: at + 1])) and submission.students:
            return structs.replace(
                owned_by(found, at, submission.students[0]),
                teammates=submission.students[1:],
                time=submission.time,
            )
    why = msg("{name} does not say whose this is.", name=INDEX)
    return structs.replace(unowned(found, METADATA if found.name == INDEX else None), doubt=why)


def _submissions(index: FoundFile) -> Iterator[tuple[str, _SubmissionMetadata]]:
    if index.kind is not EntryKind.FILE:
        return
    try:
        text = decode(read_capped(index.file, _MAX_MIB * MIB))
        root = _value(yaml.parse(text, yaml.CSafeLoader))
    except (InputError, yaml.YAMLError, StopIteration):
        return
    for name, fields in _fields(root).items():
        people = _fields(fields).get("submitters")
        students = [_student(_fields(each)) for each in people] if isinstance(people, list) else []
        time = _time(str(_fields(fields).get("created_at")))
        yield name, _SubmissionMetadata(tuple(filter(None, students)), time)


def _value(events: Iterator[yaml.Event], depth: int = 0, first: yaml.Event | None = None) -> object:
    """Build the next value, with every scalar as text: an id such as 0123 must stay as it is.
    What lies deeper than we need is skipped, since it is the autograder's, and may be anything."""
    event = first or next(events)
    while not isinstance(event, yaml.NodeEvent):
        event = next(events)
    if not isinstance(event, yaml.CollectionStartEvent):
        return getattr(event, "value", "")
    items, unclosed = [], 1
    for inner in events:
        if isinstance(inner, yaml.CollectionEndEvent):
            if (unclosed := unclosed - 1) == 0:
                break
        elif depth < _DEEPEST:
            items.append(_value(events, depth + 1, inner))
        elif isinstance(inner, yaml.CollectionStartEvent):
            unclosed += 1
    if isinstance(event, yaml.SequenceStartEvent):
        return items
    # Ruby writes its keys as symbols, such as `:name`.
    return {str(k).removeprefix(":"): v for k, v in zip(items[::2], items[1::2], strict=False)}


def _fields(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _student(fields: dict[str, object]) -> Student | None:
    texts = (str(fields.get(key, "")).strip() for key in ("name", "sid", "email"))
    name, sid, email = ("" if text in ("~", "null") else text for text in texts)
    if not (name or sid or email):
        return None
    return Student(
        key=f"gradescope:{email.lower() or sid or name_key(name)}",
        name=name or email or sid,
        id=sid,
        aliases=(email,) if email else (),
    )


def _time(text: str) -> datetime | None:
    """Read a time as Ruby writes it: `2030-05-10 23:59:00.123456000 Z`, or with `-07:00`."""
    try:
        return datetime.fromisoformat(re.sub(r" (?=Z$|[+-]\d)", "", text).replace(" UTC", "Z"))
    except ValueError:
        return None
