"""A teacher's marking of one student's work on one problem."""

from collections.abc import Mapping

from msgspec import Struct


class RubricLine(Struct, frozen=True):
    key: str
    title: str
    worth: float  # Percent of the problem's points.


Rubric = tuple[RubricLine, ...]


class CommentOnLine(Struct, frozen=True):
    attempt: str  # Its key.
    file: str
    line: int
    text: str


class Review(Struct, frozen=True, kw_only=True):
    """What a marker gave. It holds no result, so it outlasts a rejudge."""

    last_seen: int = 0  # The `number` of the student's last attempt, when it was marked.
    shares: Mapping[str, float] = {}  # What was earned of each rubric line, from 0 to 1, by key.
    adjustment: float = 0
    points: float | None = None  # They replace all the rest.
    reason: str = ""  # For `adjustment` or `points`.
    comment: str = ""
    line_comments: tuple[CommentOnLine, ...] = ()

    def fills(self, rubric: Rubric) -> bool:
        return all(line.key in self.shares for line in rubric)


def tests_share(rubric: Rubric) -> float:
    """Return the part of a problem's points that is left to its tests, from 0 to 1."""
    return max(0, 1 - sum(line.worth for line in rubric) / 100)
