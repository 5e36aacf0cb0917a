"""Moodle's Virtual Programming Lab: `Exemplo Aluna 101 aluna/2030-05-10-23-59-00/soma.c`.

The folder has the surname, the given name, Moodle's internal number and the login; a group's is
`Equipe 1 Group 7`. Each time is a whole attempt, and `TIME.ceg` holds VPL's remarks on it.
"""

import re

from msgspec import structs

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.layouts.base import (
    METADATA,
    TIMESTAMP,
    Download,
    NamingLayout,
    OwnedFile,
    owned_by,
    parse_timestamp,
    with_later_attempts,
)
from grader.classroom.intake.walking import EntryKind, FoundFile
from grader.grading.students import Student
from grader.model.patterns import lazy_pattern

_GROUP = lazy_pattern(r"(.+) Group (\d+) ?")
_PERSON = lazy_pattern(r"(.+) (\d+) (\S+)")
_ATTEMPT = lazy_pattern(rf"({TIMESTAMP})(\.ceg)?")


class Vpl(NamingLayout):
    metadata = ("Report.txt", "Errors.txt")

    def is_own_name(self, name: str) -> bool:
        return bool(_GROUP.fullmatch(name) or re.fullmatch(r"\D+ \D+ \d+ [^\sA-Z]+", name))

    def owner(self, found: FoundFile, at: int, download: Download) -> OwnedFile | None:
        attempt = _ATTEMPT.fullmatch(found.parts[at + 1]) if found.parts[at + 1 :] else None
        time = parse_timestamp(attempt[1]) if attempt else None
        is_empty = found.kind is EntryKind.EMPTY_FOLDER and len(found.parts) == at + 1
        if not (time or is_empty) or not (student := _student(found.parts[at], download)):
            return None
        note = METADATA if attempt and attempt[2] else None
        return structs.replace(owned_by(found, at, student, skip=1), time=time, note=note)

    def refine(self, owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
        attempts = with_later_attempts([one for one in owned if one.time], lambda one: one.time)
        return attempts and [*attempts, *(one for one in owned if not one.time)]


def _student(folder: str, download: Download) -> Student | None:
    """Parse a folder's name. The number is on no teacher's list, so it goes only into the key."""
    if group := _GROUP.fullmatch(folder):
        return Student(key=f"vpl:group:{group[2]}", name=group[1], is_group=True)
    if not (person := _PERSON.fullmatch(folder)):
        return None
    name, number, login = person.groups()
    words = name.split()
    turns = (" ".join(words[at:] + words[:at]) for at in range(1, len(words)))
    known = [turn for turn in turns if name_key(turn) in download.known]
    return Student(key=f"vpl:{number}", name=known[0] if known else name, aliases=(login,))
