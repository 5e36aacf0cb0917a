"""The `DownloadLayout` interface, its input and output types, and helpers for implementing it."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct, structs

from grader.classroom.intake.matching import NameMatcher, stem_of
from grader.classroom.intake.walking import FoundFile
from grader.grading.students import Student
from grader.model.messages import Message, msg

TIMESTAMP = r"\d{4}(?:-\d\d){5}"
METADATA = msg("It is the LMS's own record, not a student's work.")
MISSING = msg("The LMS lists it, but the download lacks it. Download the class again.")


class Download(Struct, frozen=True, kw_only=True):
    """A download's files, and what a layout needs to read their names."""

    files: Sequence[FoundFile]
    matcher: NameMatcher
    known: Collection[str]  # the `name_key` of each name, login and id on the teacher's lists
    title: str  # the download's own name
    wrapper: str = ""  # the name of the innermost folder that was taken off the paths, if any


class OwnedFile(Struct, frozen=True, kw_only=True):
    """A file, and all that the layout says of it."""

    found: FoundFile
    student: Student | None
    name: str  # what the student called it
    hints: tuple[str, ...]  # names that may say its problem, nearest first
    folder: tuple[str, ...] = ()  # the one that it was in, where the LMS's names hide that
    owner_depth: int = 1  # how many parts of the path lead to the student's own folder or file
    is_in_zip: bool = False  # one of the student's own
    section: str = ""  # the part of the class, where each part may have its own Ana
    teammates: tuple[Student, ...] = ()  # others whose work it also is
    time: datetime | None = None  # as the LMS wrote it
    late: bool = False
    later_attempts: int = 0
    resubmission: int = 0  # the count that Canvas adds to a name that was used before
    pasted: bool = False  # It is a page with what the student typed into the LMS's editor.
    text: str | None = None  # that page, where it is only a part of the file
    note: Message | None = None  # why it is surely not work
    fault: Message | None = None  # why it cannot be judged
    doubt: Message | None = None  # why it is not judged until the teacher says whose it is

    @property
    def is_in_folder(self) -> bool:
        return len(self.found.parts) > self.owner_depth


class DownloadLayout(ABC):
    """One way of laying out a class's files."""

    name_pattern: re.Pattern[str] | None = None  # for `is_own_name`

    @abstractmethod
    def read(self, download: Download) -> list[OwnedFile]:
        """Say whose each file is, or return nothing if the download is not laid out this way."""

    def is_own_name(self, name: str) -> bool:
        """Tell whether a file's or a folder's name is one that this layout gives a student."""
        return bool(self.name_pattern and self.name_pattern.fullmatch(name))


class NamingLayout(DownloadLayout):
    """A layout that writes the student into the name of a file or of a folder, at any depth."""

    metadata: tuple[str, ...] = ()  # the names of the LMS's own files, beside the students'

    @abstractmethod
    def owner(self, found: FoundFile, at: int, download: Download) -> OwnedFile | None:
        """Return the file with its student, if part `at` of its path is a name of this layout's."""

    def refine(self, owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
        """Add what only the files together can tell."""
        return owned

    def read(self, download: Download) -> list[OwnedFile]:
        named, others = list[OwnedFile](), list[OwnedFile]()
        for found in download.files:
            tries = (self.owner(found, at, download) for at in range(len(found.parts)))
            if one := next(filter(None, tries), None):
                # A student's files lie together, though each may have come under its own name.
                folder = (one.student.key if one.student else "", *one.hints[:0:-1])
                named.append(structs.replace(one, folder=folder))
            else:
                others.append(unowned(found, METADATA if found.name in self.metadata else None))
        owner_paths = {each.found.parts[: each.owner_depth] for each in named}
        other_tops = {each.found.parts[0] for each in others if not each.note}
        other_tops -= {path[0] for path in owner_paths}
        if not owner_paths or len(other_tops) > len(owner_paths):
            return []
        named = self.refine(named, download)
        return named and [*named, *others]


def owned_by(
    found: FoundFile, at: int, student: Student | None, original: str | None = None, skip: int = 0
) -> OwnedFile:
    """Give a student a file whose part `at` names them. `original` is the student's own name for
    that part, if it is their file. The next `skip` parts are the LMS's too."""
    own = [*filter(None, [original]), *found.parts[at + 1 + skip :]]
    name = own[-1] if own else found.name
    hints = (stem_of(name), *reversed(own[:-1]), *reversed(found.parts[:at]))
    return OwnedFile(found=found, student=student, name=name, hints=hints, owner_depth=at + 1)


def clone_of(found: FoundFile, at: int, login: str, assignment: str) -> OwnedFile:
    """Give a student a file whose part `at` is a GitHub Classroom clone, `assignment-login`."""
    one = owned_by(found, at, Student(key=f"folder:{login}", name=login, aliases=(login,)))
    return structs.replace(one, hints=(*one.hints, assignment))


def unowned(found: FoundFile, note: Message | None = None) -> OwnedFile:
    hints = (stem_of(found.name), *reversed(found.parts[:-1]))
    return OwnedFile(found=found, student=None, name=found.name, hints=hints, note=note)


def common_starts(names: Collection[str], separator: str) -> list[str]:
    """Return how all the names begin, up to each separator that they share, shortest first."""
    first = min(names, default="")
    starts = (first[:at] for at, character in enumerate(first) if character == separator)
    return [start for start in starts if all(name.startswith(start + separator) for name in names)]


def parse_timestamp(text: str) -> datetime | None:
    """Parse a TIMESTAMP, such as 2030-05-10-23-59-00."""
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def with_later_attempts(
    owned: Sequence[OwnedFile],
    order: Callable[[OwnedFile], Any],
    task: Callable[[OwnedFile], Hashable] = lambda one: None,
) -> list[OwnedFile]:
    """Count each file's later attempts. The files of one attempt have the same `order`. Attempts
    replace each other only within one folder and one `task`."""

    def series(one: OwnedFile) -> Hashable:
        return one.student and one.student.key, one.found.parts[: one.owner_depth - 1], task(one)

    attempts = defaultdict[Hashable, set[Any]](set)
    for one in owned:
        attempts[series(one)].add(order(one))
    later = {
        key: {each: count for count, each in enumerate(sorted(all_of_them, reverse=True))}
        for key, all_of_them in attempts.items()
    }
    return [structs.replace(one, later_attempts=later[series(one)][order(one)]) for one in owned]
