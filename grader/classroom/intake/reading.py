"""Reads a class's download: lists its files, finds their students, and classifies each file."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from msgspec import structs

from grader.classroom.handed_in import Intake, SubmittedFile, with_fallbacks_attached
from grader.classroom.intake.classifying import FileClassifier, Item
from grader.classroom.intake.enrolment import enrol, refuse_another_class, rename_students
from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.identities import check_students
from grader.classroom.intake.kinds import DOCUMENT, NOT_A_SOURCE, MayScore, why_not_judged
from grader.classroom.intake.layouts import PLAIN, Download, OwnedFile, by_known_layout, unwrapped
from grader.classroom.intake.listing import files_of
from grader.classroom.intake.mapping import MappingRules
from grader.classroom.intake.matching import NameMatcher
from grader.classroom.intake.opening import ZipOpener
from grader.classroom.intake.people import People, people_of
from grader.classroom.intake.person_matching import spellings
from grader.classroom.intake.reconciling import reconcile
from grader.classroom.intake.related_files import review_together
from grader.classroom.intake.roster import Person, read_roster
from grader.classroom.intake.times import zip_times
from grader.grading.doubts import SkippedFile
from grader.grading.sheets.lms import read_lms_sheet
from grader.grading.students import Student
from grader.languages.sources import language_of
from grader.model.language import Language
from grader.model.messages import msg
from grader.model.progress import Progress, with_steps
from grader.problem.package import Problem
from grader.storage.unpacked import ArchiveCache
from grader.storage.yamlfile import Node


def read_intake(
    path: Path,
    cache: Path,
    *,
    problems: Sequence[Problem],
    languages: Mapping[str, Language],
    mapping: Node,
    roster: Path | None,
    gradebook: Path | None,
    exclude: Path,
    progress: Progress,
) -> Intake:
    """Read a download by the rules of docs/class-files.md. Its files last as long as the result."""

    def is_source(name: str) -> bool:
        return language_of(Path(name), languages) is not None

    progress.step(reading := msg("Reading the download"))
    matcher, archives = NameMatcher(problems), ArchiveCache(cache)
    rules = MappingRules(mapping, matcher.names, languages)
    sheet = read_lms_sheet(gradebook) if gradebook else None
    lists = [people_of(sheet)] if sheet else []
    lists += [read_roster(roster)] if roster else []
    known = {name for people in lists for person in people for name in spellings(person)}
    teachers = (exclude, cache, roster, gradebook, mapping.path, *(p.folder for p in problems))
    sources = (path for each in problems if each.exercise for path in each.exercise.sources)
    excluded = {os.path.realpath(each) for each in (*teachers, *sources) if each}
    files, is_zip = files_of(path, archives, excluded=excluded, known=known, is_source=is_source)
    title = path.resolve().name if path.is_dir() else path.stem
    download = unwrapped(Download(files=files, matcher=matcher, known=known, title=title))
    owned = by_known_layout(download) or check_students(PLAIN.read(download), download, rules)
    owned = [*_with_unique_paths(_without_namesakes(owned, lists))]

    opener = ZipOpener(archives, rules, is_source)
    classifier = FileClassifier(download, languages, archives, rules)
    items = list[Item]()
    for outer in with_steps(progress, reading, owned):
        items += map(classifier.classify, opener.opened(outer))
    items = review_together(items, problems, matcher)

    students = _students(items, is_source)
    if gradebook and sheet:
        refuse_another_class(gradebook, sheet, students)
    rename_students(rules, download, owned, students)
    people = enrol(students, lists, rules, progress)
    dated = zip_times([each.found for each in owned if not each.time]) if is_zip else {}
    results = [each for item in items for each in _per_student(item, people, rules, dated)]
    for node in rules.unused():
        progress.warn(node.at(msg("the download has no '{name}'. Check its name.", name=node.key)))
    people.warn_of_unlisted()
    intake = Intake(
        students=tuple(people.students.values()),
        sources=tuple(each for each in results if isinstance(each, SubmittedFile)),
        skipped=tuple(each for each in results if isinstance(each, SkippedFile)),
        cache_lease=archives,
    )
    intake = reconcile(intake, sheet, progress)
    return structs.replace(intake, sources=with_fallbacks_attached(intake.sources))


def _without_namesakes(owned: list[OwnedFile], lists: list[list[Person]]) -> Iterator[OwnedFile]:
    """Unassign a loose file if a list has two people with the name in it."""
    counts = (Counter(name_key(person.name) for person in people) for people in lists)
    twice = {name for count in counts for name in count if count[name] > 1}
    for one in owned:
        is_loose = one.student and one.student.key.startswith("file:")
        is_either = is_loose and one.student and name_key(one.student.name) in twice
        yield structs.replace(one, student=None) if is_either else one


def _with_unique_paths(owned: Iterable[OwnedFile]) -> Iterator[OwnedFile]:
    """Number repeated paths. Linux can hold a name twice: with its accents composed, and not."""
    seen = Counter[tuple[str, ...]]()
    for one in sorted(owned, key=lambda each: each.found.parts):
        seen[parts := one.found.parts] += 1
        if seen[parts] > 1:
            renamed = (*parts[:-1], f"{parts[-1]} ({seen[parts]})")
            one = structs.replace(one, found=structs.replace(one.found, parts=renamed))
        yield one


def _students(items: Sequence[Item], is_source: Callable[[str], bool]) -> list[Student]:
    keys = {item.one.student.key for item in items if item.one.student}
    is_flat = 2 * sum(key.startswith("file:") for key in keys) > len(keys)
    students: dict[str, Student] = {}
    for item in items:
        if item.one.student and _shows_a_student(item, is_flat, is_source):
            for student in (item.one.student, *item.one.teammates):
                students.setdefault(student.key, student)
    return list(students.values())


def _shows_a_student(item: Item, is_flat: bool, is_source: Callable[[str], bool]) -> bool:
    """Tell whether a file shows that its student exists. It does not if the teacher gives it away
    or ignores the student's whole folder, or if it is a loose file that is nobody's work."""
    one, rule = item.one, item.rule
    if one.student and one.student.lms:
        return True
    if rule.student or (rule.ignore and rule.depth <= one.owner_depth < len(one.found.parts)):
        return False
    if not item.is_only_a_name or item.source:
        return not (rule.ignore and one.found.is_folder and rule.depth <= one.owner_depth)
    why, may_score = item.why, item.may_score
    if rule.ignore:  # To ignore a student's only PDF is to give them 0.
        why, may_score = why_not_judged(one.name, None)
        may_score = MayScore.NO if is_source(one.name) else may_score
    return may_score is MayScore.YES and (is_flat or why not in (DOCUMENT, NOT_A_SOURCE))


def _per_student(
    item: Item, people: People, rules: MappingRules, dated: Mapping[str, datetime]
) -> Iterator[SubmittedFile | SkippedFile]:
    """Yield a file once for each student whose it is, or once for nobody."""
    one, parts = item.one, item.one.found.parts
    owners = (people.current_key(each.key) for each in (one.student, *one.teammates) if each)
    stated = rules.of(parts).student  # Not item.rule's: students were renamed since.
    keys = [people.assignee(stated)] if stated else [k for k in owners if k in people.students]
    times = (_time(each.one, dated) for each in item.dated_by or (item, *item.parts))
    time = max(filter(None, times), default=None)
    for key in dict.fromkeys(keys):
        file = item.source or item.as_skipped()
        yield structs.replace(file, student=key, time=time, stamped=bool(one.time))
    if not keys:
        yield item.as_skipped()


def _time(one: OwnedFile, dated: Mapping[str, datetime]) -> datetime | None:
    """Return when a file came. One in a student's zip has the date of that zip."""
    parts = one.found.parts
    dates = (dated.get("/".join(parts[:depth])) for depth in range(len(parts), 0, -1))
    return one.time or next(filter(None, dates), None)
