"""Changes to a program's text."""

from collections.abc import Iterable

from msgspec import Struct


class Edit(Struct, frozen=True, order=True):
    """Replaces `source[start:end]` with `text`. Positions count characters."""

    start: int
    end: int
    text: str


class Patch(Struct, frozen=True):
    """Edits that are tried together. They do not overlap."""

    edits: tuple[Edit, ...]
    cost: float = 1.0  # Lower is tried first. A change of one likely token costs about 1.
    is_borrowed: bool = False  # It holds code of the reference, or of a classmate.


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    for edit in sorted(edits, reverse=True):
        source = source[: edit.start] + edit.text + source[edit.end :]
    return source
