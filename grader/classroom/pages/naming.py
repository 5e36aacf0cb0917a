"""Choosing the file name of each student's page, and its place in feedback.zip."""

import re
from collections import Counter
from collections.abc import Sequence

from grader.grading.students import Student, plain_name
from grader.model.patterns import lazy_pattern
from grader.storage.files import digest

_IN_MOODLE_FOLDER = "feedback.html"
# At four bytes each, these leave room for what a partial file's name adds.
_NAME_CHARACTERS, _ID_CHARACTERS = 38, 14
_WINDOWS_DEVICE = lazy_pattern(r"con|prn|aux|nul|(com|lpt)\d")
_UNSAFE_FOLDER = lazy_pattern(r"[\x00-\x1f\\\ud800-\udfff]|^[A-Za-z]:|(^|/)\.{0,2}(/|$)")


def page_names(students: Sequence[Student]) -> dict[str, str]:
    """Name each student's page, by key: safe on any disk and in a link, and unlike any other."""
    stems = {each.key: _stem(each) for each in students}
    uses = Counter(stems.values())
    return {
        key: f"{stem}.html"
        if stem and uses[stem] == 1 and not _WINDOWS_DEVICE.fullmatch(stem)
        else f"{stem}_{digest(key)[:12]}.html"
        for key, stem in stems.items()
    }


def zip_names(students: Sequence[Student], names: dict[str, str]) -> dict[str, str]:
    """Place each student's page in feedback.zip, by key. A folder that two students claim is given
    to neither: each would get the other's page."""
    folders = {each.key: each.folder.removesuffix("/") for each in students}
    uses = Counter(folders.values())
    return {
        key: names[key]
        if uses[folder] > 1 or _UNSAFE_FOLDER.search(folder)
        else f"{folder}/{_IN_MOODLE_FOLDER}"
        for key, folder in folders.items()
    }


def group_zip_names(students: Sequence[Student]) -> dict[str, list[str]]:
    """Place each group's page in feedback.zip, and list its members' keys. Moodle reads the number
    in a group's folder as the group's, and gives the page to every member."""
    sharers: dict[str, list[Student]] = {}
    for each in students:
        sharers.setdefault(each.folder.removesuffix("/"), []).append(each)
    return {
        f"{folder}/{_IN_MOODLE_FOLDER}": [each.key for each in members]
        for folder, members in sharers.items()
        if len(members) > 1
        and all(each.key in members[0].members for each in members)
        and not _UNSAFE_FOLDER.search(folder)
    }


def _stem(student: Student) -> str:
    name, number = plain_name(student.name), plain_name(student.id)
    return "-".join(re.findall(r"[^\W_]+", f"{name[:_NAME_CHARACTERS]} {number[:_ID_CHARACTERS]}"))
