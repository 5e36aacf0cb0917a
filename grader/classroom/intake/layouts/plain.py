"""What a teacher gathers by hand: a folder a student, a folder a problem, or one flat folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from msgspec import structs

from grader.classroom.intake.flat_names import name_key, split_name
from grader.classroom.intake.layouts.base import (
    Download,
    DownloadLayout,
    OwnedFile,
    clone_of,
    owned_by,
    unowned,
)
from grader.classroom.intake.matching import plain_words, stem_of
from grader.classroom.intake.walking import EntryKind, FoundFile
from grader.grading.students import Student
from grader.model.messages import msg

_SHIFT = "manha|tarde|noite|matutino|vespertino|noturno|diurno|morning|afternoon|evening"
_SECTION = re.compile(
    rf"(turma|class|classe|section|secao|sala|subturma|turno)s?( (\w{{1,4}}|{_SHIFT})){{0,4}}"
    rf"|{_SHIFT}"
)
_LATE = re.compile(r"(entregas |envios )?atrasad[oa]s|late( submissions)?")
_BATCH = re.compile(r"reentregas?|entregas|envios|submissions|(submitted|working) files")


class Plain(DownloadLayout):
    def read(self, download: Download) -> list[OwnedFile]:
        owned = [*_read(download.files, 0, download, may_be_by_problem=True)]
        # Of the spellings that give one key, the first is the student's name.
        first = {one.student.key: one.student for one in reversed(owned) if one.student}
        return [structs.replace(o, student=first[o.student.key]) if o.student else o for o in owned]


def _read(
    files: Sequence[FoundFile], at: int, download: Download, *, may_be_by_problem: bool
) -> Iterator[OwnedFile]:
    """Read a folder that holds several students. Their names are part `at` of the paths."""
    folders = defaultdict[str, list[FoundFile]](list)
    for each in files:
        if each.parts[at + 1 :]:
            folders[each.parts[at]].append(each)
    loose = [each for each in files if not each.parts[at + 1 :]]
    for name in [name for name in folders if _holds_several(name, folders[name], at, download)]:
        yield from _of_section(name, folders.pop(name), at, download, may_be_by_problem)
    if may_be_by_problem and (by_problem := [*_by_problem(folders, at, download)]):
        yield from by_problem
        yield from (unowned(each) for each in loose if each.is_folder)
        folders.clear()
        loose = [each for each in loose if not each.is_folder]
    tasks = _common_endings([stem_of(each.name) for each in loose])
    for each in (*loose, *(each for inside in folders.values() for each in inside)):
        yield _owner(each, at, download, tasks)


def _holds_several(name: str, inside: Sequence[FoundFile], at: int, download: Download) -> bool:
    """Tell whether a folder holds several students, by its name or by those listed within it."""
    if name_key(name) in download.known or download.matcher.is_problem(name):
        return False
    words = " ".join(plain_words(name))
    if any(form.fullmatch(words) for form in (_SECTION, _LATE, _BATCH)):
        return True
    if not download.known or any(each.cloned for each in inside):
        return False
    names = {
        name_key(split_name(stem_of(each.parts[at + 1]), download.matcher, download.known)[0])
        for each in inside
    }
    listed = {each for each in names if each in download.known and not each.isdigit()}
    return len(listed) > 1 and 2 * len(listed) > len(names)


def _of_section(
    name: str, inside: Sequence[FoundFile], at: int, download: Download, may_be_by_problem: bool
) -> Iterator[OwnedFile]:
    words = " ".join(plain_words(name))
    for one in _read(inside, at + 1, download, may_be_by_problem=may_be_by_problem):
        if _LATE.fullmatch(words):
            one = structs.replace(one, late=True)
        elif one.student and _SECTION.fullmatch(words):
            student = structs.replace(one.student, key=f"{one.student.key} ({name})")
            one = structs.replace(one, student=student, section=f"{name}/{one.section}")
        yield one


def _names_in(inside: Sequence[FoundFile], at: int) -> list[str]:
    return [stem_of(each.parts[at + 1]) for each in inside]


def _by_problem(
    folders: dict[str, list[FoundFile]], at: int, download: Download
) -> Iterator[OwnedFile]:
    """Read each folder as a problem's, or yield nothing. Folders that are not named for a problem
    must mostly hold the same names as those that are."""
    matcher = download.matcher
    asked = set(filter(matcher.is_problem, folders))
    theirs = {name for top in asked for name in _names_in(folders[top], at)}
    rest = [name for top in folders.keys() - asked for name in _names_in(folders[top], at)]
    if not asked or 2 * sum(name in theirs for name in rest) < len(rest):
        return
    has_all = {matcher.problem_of([top], "") for top in asked} >= set(matcher.names)
    for top, inside in folders.items():
        if top in asked:
            yield from _read(inside, at + 1, download, may_be_by_problem=False)
            continue
        is_other = has_all and not matcher.mentions(plain_words(top))
        for each, name in zip(inside, _names_in(inside, at), strict=True):
            why = msg("It is in the folder of a problem that is not being graded.")
            yield unowned(each, why if is_other and name in theirs else None)


def _common_endings(stems: Sequence[str]) -> set[str]:
    """Find what ends several names, and so is no student's, as in `Eva - fib` and `Gil - fib`."""
    pairs = {
        (name_key(a), name_key(b)) for a, dash, b in (s.rpartition(" - ") for s in stems) if dash
    }
    before, after = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    return {b for a, b in pairs if after[b] > 1 and len(before) > len(after) == 1}


def _owner(found: FoundFile, at: int, download: Download, tasks: Collection[str]) -> OwnedFile:
    top, matcher, known = found.parts[at], download.matcher, download.known
    is_loose = len(found.parts) == at + 1
    if top.startswith(".") or (found.kind is EntryKind.TOOL_FOLDER and is_loose):
        return unowned(found)
    if found.is_folder or not is_loose:
        task, _, login = top.partition("-")
        if found.cloned and login and matcher.is_problem(task):  # As GitHub Classroom names them.
            return clone_of(found, at, login, task)
        return owned_by(found, at, Student(key=f"folder:{top}", name=top.strip() or top))
    name, rest = split_name(stem := stem_of(top), matcher, known)
    is_task = name_key(name) in tasks and name_key(name) not in known
    if is_task and not matcher.mentions(plain_words(rest)):
        name, rest = rest.strip(), name
    is_from_a_form = bool(re.search(rf" - {re.escape(name)}(\s*\(\d+\))?$", stem))
    ending = top.strip()[len(stem) :]
    return OwnedFile(
        found=found,
        student=Student(key=f"file:{name_key(name) or name}", name=name) if name else None,
        name=rest.removesuffix(ending) + ending if is_from_a_form else top,
        hints=(rest, *reversed(found.parts[:at])),
        owner_depth=at + 1,
    )
