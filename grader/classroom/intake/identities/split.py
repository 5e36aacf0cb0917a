"""Finds the names that were taken for several students, but are or may be one."""

import os
import re
from collections.abc import Hashable

from msgspec import structs

from grader.classroom.intake.flat_names import is_copy, name_key, split_name, without_copy_number
from grader.classroom.intake.identities.common import (
    GENERIC_NAME,
    VERSION,
    grouped,
    is_listed,
    renamed,
    student_of,
    unassigned,
)
from grader.classroom.intake.kinds import SIMILAR_NAMES
from grader.classroom.intake.layouts import Download, OwnedFile
from grader.classroom.intake.layouts.base import with_later_attempts
from grader.classroom.intake.matching import Fit, plain_words, stem_of
from grader.classroom.intake.walking import EntryKind
from grader.model.patterns import lazy_pattern
from grader.storage.files import read_small_file

_NUMBERED = lazy_pattern(r"(?i)(?<=\w)[ _-]+(?:attempt|tentativa|sub|submission)[ _-]?(\d{1,4})$")
_SAME_BYTES = 1 << 20


def without_problems(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Take the problem off the folders' names, if most are like `ana_ex1` and `ana_ex2`."""
    folders = {student_of(one).name for one in owned if one.is_in_folder}
    names = {
        folder: name
        for folder in folders
        if name_key(folder) not in download.known
        and any(each.fit is Fit.EXACT for each in download.matcher.mentions(plain_words(folder)))
        and (name := split_name(folder, download.matcher, download.known)[0])
    }
    if 2 * len(names) <= len(folders):
        return owned
    return [
        structs.replace(renamed(one, names[folder]), hints=(*one.hints, folder))
        if one.is_in_folder and (folder := student_of(one).name) in names
        else one
        for one in owned
    ]


def without_attempt_numbers(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Read `ana_attempt1` and `ana_attempt2` as one student's, if all hers are numbered."""

    def bare(one: OwnedFile) -> str:
        return _NUMBERED.sub("", student_of(one).name)

    def task(one: OwnedFile) -> str | None:
        return download.matcher.problem_of(one.hints, "")

    read = []
    for files in grouped(owned, lambda one: name_key(bare(one))):
        found = {one.found.parts: _NUMBERED.search(student_of(one).name) for one in files}
        numbers = {parts: int(match[1]) for parts, match in found.items() if match}
        if len(numbers) == len(files):
            files = [renamed(one, bare(one)) for one in files]
            files = [structs.replace(one, resubmission=numbers[one.found.parts]) for one in files]
            files = with_later_attempts(files, lambda one: one.resubmission, task)
        read += files
    return read


def merged(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Make one student of `ana/` and `ana.zip`. With `ana (1)/` or `ana_v2/`, it may be two."""
    names = {student_of(one).name for one in owned}
    bases = {name: name if name_key(name) in download.known else _base_name(name) for name in names}
    if len({name_key(base) for base in bases.values()}) == 1 and len(names) > 2:
        bases = {name: name for name in names}  # The number is what tells them apart.
    bases |= _extensions(owned, download)
    merged = list[OwnedFile]()
    for files in grouped(owned, lambda one: name_key(bases[student_of(one).name]) or one.student):
        sections = {one.section for one in files} - {""}
        for same in grouped(files, lambda one: one.section) if len(sections) > 1 else [files]:
            if len(sections) > 1 and not same[0].section:  # It could be any section's Ana.
                merged += map(unassigned, same)
            else:
                merged += _as_one(same, bases[student_of(same[0]).name])
    return merged


def _base_name(name: str) -> str:
    """Take off what may count attempts. `aluno 2` and `ana2` stay as they are."""
    words = re.findall(r"[^\s_-]+", without_copy_number(name))
    kept = [word for word in words if not all(map(VERSION.fullmatch, plain_words(word)))]
    kept = kept or [word for word in words if word.isdigit() and len(word) > 4][:1]  # an id
    if not kept or any(GENERIC_NAME.fullmatch(name_key(word)) for word in kept[-1:]):
        return without_copy_number(name)
    return " ".join(kept)


def _extensions(owned: list[OwnedFile], download: Download) -> dict[str, str]:
    """Map a name to the student's name that it extends. Beside `ana_soma.c` and `bia_soma.c`,
    `ana_vetor.c` is more likely Ana's than Ana Vetor's."""
    loose = [one for one in owned if not one.is_in_folder]
    named = {student_of(o).name for o in loose if download.matcher.problem_of(o.hints[:1], "")}
    starts = {plain_words(name): name for name in named}
    return {
        name: starts[words[:-1]]
        for name in {student_of(one).name for one in loose} - named
        if (words := plain_words(name))[:-1] in starts and name_key(name) not in download.known
    }


def _as_one(files: list[OwnedFile], base: str) -> list[OwnedFile]:
    students = sorted({*map(student_of, files)}, key=lambda each: (len(each.name), each.key))
    if len(students) == 1:
        return files
    folders = {one.found.parts[: one.owner_depth] for one in files if one.is_in_folder}
    side_by_side = len(folders) > len({folder[:-1] for folder in folders})
    if len({name_key(each.name) for each in students}) == 1:
        student = max(students, key=lambda each: (each.key.startswith("folder:"), len(each.key)))
        # `ana_ex1/` and `ana_ex2/` have one name by now, while `Ana/` and `ana/` have two.
        if not side_by_side or len({student_of(o).name for o in files if o.is_in_folder}) == 1:
            return [structs.replace(one, student=student) for one in files]
    plain = next((one for one in files if name_key(student_of(one).name) == name_key(base)), None)
    student = student_of(plain or renamed(files[0], base))
    return [structs.replace(one, student=student, doubt=SIMILAR_NAMES) for one in files]


def with_doubtful_copies(owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
    """Put in doubt `soma - Ana(1).c` beside `soma - Ana.c`: her second upload, or another Ana's? A
    list with one Ana removes the doubt. In `soma (1) - Ana.c` the number is her own."""

    def taken_name(one: OwnedFile) -> Hashable:
        name = one.found.name
        stem = stem_of(name)
        is_marked = not one.is_in_folder and stem.endswith(")") and is_copy(stem[-6:])
        if not is_marked:
            return one.found.parts
        return (*one.found.parts[:-1], stem[: stem.rindex("(")].rstrip() + name[len(stem) :])

    read = []
    for same in grouped(owned, taken_name):
        in_doubt = len(same) > 1 and not is_listed(same[0], download) and _differ(same)
        read += [structs.replace(one, doubt=SIMILAR_NAMES) for one in same] if in_doubt else same
    return read


def _differ(files: list[OwnedFile]) -> bool:
    found = [one.found for one in files]
    if not all(each.kind is EntryKind.FILE and os.access(each.file, os.R_OK) for each in found):
        return True
    contents = {read_small_file(each.file, _SAME_BYTES) for each in found}
    return len(contents) > 1 or None in contents
