"""What was found in a class's download."""

from pathlib import Path

from msgspec import Struct, field, structs

from grader.grading.attempts import Origin
from grader.grading.doubts import Doubt, SkippedFile
from grader.grading.students import Student


class FileChoice(Struct, frozen=True):
    """Some of a student's files, which may make their program. See SubmittedFile."""

    path: str
    name: str
    file: Path
    language: str | None
    files: dict[str, Path]
    paths: frozenset[str]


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
    # We cannot know which files the student built. If these earn more, they count in its place.
    fallbacks: tuple[FileChoice, ...] = ()
    is_extra: bool = False  # It uses another program's files, and may be only a test of them.

    def with_files(self, choice: FileChoice) -> "SubmittedFile":
        return structs.replace(self, **structs.asdict(choice), fallbacks=())


class Intake(Struct, frozen=True, kw_only=True):
    """A download's students and files."""

    students: tuple[Student, ...]  # The roster's too, who may have no file.
    sources: tuple[SubmittedFile, ...]
    skipped: tuple[SkippedFile, ...]
    doubts: tuple[Doubt, ...] = ()
    cache_lease: object = None  # While it lives, so do the files unpacked from zips.
