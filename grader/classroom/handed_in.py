"""What was found in a class's download."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, field, structs

from grader.grading.attempts import Origin
from grader.grading.doubts import Doubt, SkippedFile
from grader.grading.students import Student

Identity = tuple[str, frozenset[str]]  # The paths of a program's entry, and of all its code.


class SubmittedFile(Origin, frozen=True, kw_only=True):
    """A program that was handed in, and is yet to be judged. One of several files goes by the
    file where it starts."""

    student: str
    file: Path
    problem: str | None  # None where only the samples can tell.
    language: str | None = None
    pasted: bool = False  # It was typed into the LMS's editor.
    mapped: bool = False  # mapping.yaml says the problem.
    files: dict[str, Path] = field(default_factory=dict)  # If several, by their paths in it.
    # We cannot know which files the student built, so other choices are tried if this one fails.
    fallbacks: tuple["SubmittedFile", ...] = ()
    # Until its time is settled, a fallback is listed by itself, with its first choice's identity.
    fallback_of: Identity | None = None
    is_extra: bool = False  # It may be only a test or a helper of another program.

    @property
    def identity(self) -> Identity:
        return self.path, self.paths

    def other_choices(self) -> list["SubmittedFile"]:
        """Return the fallbacks, for the problem that this one was found to be for."""
        return [
            structs.replace(
                each,
                problem=self.problem,
                matched_by_samples=self.matched_by_samples,
                named=self.named if self.is_same_work(each) else each.named,
            )
            for each in self.fallbacks
        ]

    def is_same_work(self, other: "SubmittedFile") -> bool:
        """Tell whether `other` is this program or a part of it, and not another attempt."""
        return other.path == self.path or other.paths <= self.paths


def with_fallbacks_attached(sources: Sequence[SubmittedFile]) -> tuple[SubmittedFile, ...]:
    fallbacks = defaultdict[object, list[SubmittedFile]](list)
    for each in sources:
        fallbacks[each.student, each.fallback_of].append(each)
    return tuple(
        structs.replace(each, fallbacks=(*fallbacks[each.student, each.identity],))
        for each in sources
        if not each.fallback_of
    )


class Intake(Struct, frozen=True, kw_only=True):
    """A download's students and files."""

    students: tuple[Student, ...]  # The roster's too, who may have no file.
    sources: tuple[SubmittedFile, ...]
    skipped: tuple[SkippedFile, ...]
    doubts: tuple[Doubt, ...] = ()
    cache_lease: object = None  # While it lives, so do the files unpacked from zips.
