"""Canvas: `exemploaluna_LATE_11_901_soma.c`, or `LATE_anon_aB3xZ_901_soma.c` for anonymous grading.

The numbers are the student's and the file's. A group's work is there once, under the group's name
and one member's number. The zip holds only each student's current submission.
"""

import re
from collections import defaultdict

from msgspec import structs

from grader.classroom.intake.layouts.base import Download, NamingLayout, OwnedFile, owned_by
from grader.classroom.intake.matching import NameMatcher, stem_of
from grader.classroom.intake.walking import FoundFile
from grader.grading.students import Lms, Student
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern

_FILE = r"_(?:(?P<file>[1-9]\d*)_(?P<original>.+)|(?P<typed>text|link)\.html)"
_ANONYMOUS = lazy_pattern(rf"(?P<late>LATE_)?(?P<name>anon_[A-Za-z0-9]{{5}}){_FILE}", re.DOTALL)
_NAMED = re.compile(rf"(?P<name>\S*?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*){_FILE}", re.DOTALL)
# Canvas adds a count to a name that the student has used before, and a UUID after seven counts.
_COUNT = lazy_pattern(r"(?<=.)-(?:([1-9]\d?)|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.|$)")
_UUID_COUNT = 100  # The count that a UUID stands for: after any other.


class Canvas(NamingLayout):
    def is_own_name(self, name: str) -> bool:
        match = _match(name)
        return bool(match and re.search(r"[^\W\d]", match["name"]))

    def owner(self, found: FoundFile, at: int, download: Download) -> OwnedFile | None:
        if not (match := _match(found.parts[at])):
            return None
        number = match.groupdict().get("id", "")
        if at and match.re is _NAMED and len(match["file"] or number) <= 3:
            return None  # Short numbers are the student's own, as in ana/lista_1_2_estojo.c.
        if at and match["name"].isdigit():
            return None  # As in team/1_4732_5521_a.c.
        student = Student(
            key=f"canvas:{number or match['name']}",
            name=match["name"] or number,
            id=number,
            lms=Lms.CANVAS,
        )
        link = msg("It is a link to a web page. Ask for the source, or grade it yourself.")
        return structs.replace(
            owned_by(found, at, student, match["original"] or f"{match['typed']}.html"),
            late=bool(match["late"]),
            pasted=match["typed"] == "text",
            fault=link if match["typed"] == "link" else None,
        )

    def refine(self, owned: list[OwnedFile], download: Download) -> list[OwnedFile]:
        people = {(one.student.key, one.student.name) for one in owned if one.student}
        if len(people) > 1.5 * len({key for key, _ in people}):
            return []  # The number is a year, as in ana_2030_1_estojo.c.
        if len(people) > 1.5 * len({name for _, name in people}) and len(people) > 2:
            return []  # The number is an exercise's, as in ana_1_2_estojo.c.
        names = defaultdict[Student | None, set[str]](set)
        for one in owned:
            names[one.student].add(one.name)
        return [_counted(one, names[one.student], download.matcher) for one in owned]


def _match(name: str) -> re.Match[str] | None:
    return _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)


def _counted(one: OwnedFile, theirs: set[str], matcher: NameMatcher) -> OwnedFile:
    """Take Canvas's count off a name, unless the number is the student's own, as in questao-2.c."""
    if one.is_in_folder or not one.student or not (count := _COUNT.search(one.name)):
        return one
    bare, number = _COUNT.sub("", one.name, 1), int(count[1] or _UUID_COUNT)
    with_it, without = (
        matcher.problem_of([stem_of(name)], one.student.name) for name in (one.name, bare)
    )
    if with_it and with_it != without:
        # It is ex-2.c, or soma-2.c where both soma and soma-2 are problems.
        is_only_name = len(matcher.names) == 1 or not without
        return one if is_only_name else structs.replace(one, hints=())
    versions = {name for name in theirs if _COUNT.sub("", name, 1) == bare}
    before = bare if number == 1 else _COUNT.sub(f"-{number - 1}", one.name, 1)
    is_series = without or (bare in versions and before in versions)
    if not is_series and len(versions) > 1:
        return one
    return structs.replace(
        one, name=bare, hints=(stem_of(bare), *one.hints[1:]), resubmission=number
    )
