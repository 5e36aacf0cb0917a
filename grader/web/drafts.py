"""What a student's editor holds, and what becomes of it when two editors disagree."""

from collections.abc import Collection, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from grader.app.serving.editing import EditorFile
from grader.web.limits import DRAFT_BYTES, EARLIER_VERSIONS

_Key = Annotated[str, Meta(max_length=200)]


class Code(Struct, frozen=True):
    """The editor's files in one language."""

    language: _Key
    files: Annotated[list[EditorFile], Meta(min_length=1)]


class EarlierCode(Code, frozen=True):
    """Code that something else took the place of."""

    saved: float = 0  # A timestamp.
    refused: _Key = ""  # The id of its version, if that came too late to be the draft.


class DraftVersion(Struct, frozen=True):
    id: _Key  # Chosen by the editor, so that it knows its own even if our reply is lost.
    language: _Key
    codes: list[Code]  # One for each language that the student wrote in.
    input: str = ""
    saved: float = 0

    @property
    def code(self) -> Code | None:
        return next((each for each in self.codes if each.language == self.language), None)


class DraftContent(Struct, frozen=True):
    current: DraftVersion | None = None
    earlier: list[EarlierCode] = []  # The newest first.


class DraftChange(Struct, frozen=True):
    """What an editor sends."""

    version: DraftVersion
    bases: list[_Key]  # The ids of the versions that it continues.
    replaced: list[Code] = []  # What it has put other code in the place of.


def changed(draft: DraftContent, change: DraftChange, now: float) -> tuple[DraftContent, bool]:
    """Apply a change, and tell whether it became the draft. One that continues an older version
    does not, and is kept among the earlier ones."""
    current, version = draft.current, structs.replace(change.version, saved=now)
    added = [EarlierCode(each.language, each.files, now) for each in reversed(change.replaced)]
    is_taken = True
    if current and _files_of(current.codes) == _files_of(version.codes):
        version = structs.replace(version, id=current.id)  # Other editors are still up to date.
    elif current and current.id not in change.bases:
        added[:0] = [EarlierCode(c.language, c.files, now, version.id) for c in version.codes]
        version, is_taken = current, False
    earlier = [
        each for each in draft.earlier if not each.refused or each.refused not in change.bases
    ]
    return DraftContent(version, _newest([*added, *earlier], version.codes)), is_taken


def _files_of(codes: Collection[Code]) -> set[tuple[EditorFile, ...]]:
    return {tuple(each.files) for each in codes}


def _newest(earlier: Sequence[EarlierCode], present: Collection[Code]) -> list[EarlierCode]:
    kept, seen, room = [], _files_of(present), DRAFT_BYTES
    for each in earlier:
        if tuple(each.files) not in seen:
            seen.add(tuple(each.files))
            if (room := room - len(msgspec.msgpack.encode(each))) >= 0:
                kept.append(each)
    return kept[:EARLIER_VERSIONS]
