"""Whose each file is, by the way that the download is laid out."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct, structs

from grader.classroom.handed_in import Lms, Student
from grader.classroom.intake.flat_names import is_copy, split_name, squeezed
from grader.classroom.intake.matching import Matcher, plain_words, stem_of
from grader.classroom.intake.walking import Found, Kind

_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_([a-z]+)(?:_(.*))?", re.DOTALL)
_CANVAS = re.compile(
    r"(\S*?)(_LATE|_late)?_([1-9]\d*)_(?:[1-9]\d*_(.+)|(text\.html|link\.html))", re.DOTALL
)
_ASIDE = re.compile(r"(?i)\..*|(leia-?me|readme|enunciado|lista)[^/]*|.*\.(csv|xlsx|md)")
_SECTION = re.compile(r"(turma|class|classe|section|sala|subturma)s?( \w{1,4}){0,2}")
_LATECOMERS = re.compile(r"atrasad[oa]s|late|reentregas?|entregas|envios|submissions")


class Owned(Struct, frozen=True, kw_only=True):
    """`home` counts the parts of the path that lead to the student's own folder or file. `name` is
    what they called it. `hints` may name a problem, nearest first. `numbered` is Canvas's `-1`."""

    found: Found
    student: Student | None
    name: str
    hints: tuple[str, ...]
    home: int = 0
    late: bool = False
    pasted: bool = False
    numbered: int = 0


def is_lms_name(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def with_owners(
    files: Sequence[Found], matcher: Matcher, known: Collection[str], title: str
) -> list[Owned]:
    """Folders that only wrap the class are taken off the paths. `title` is the download's name."""
    while inner := _unwrapped(files):
        name = next(each.parts[0] for each in files if each.parts[1:])
        if not _is_class(inner, name, matcher, known, title):
            break
        files = inner
    return _owners(files, matcher, known)


def _unwrapped(files: Sequence[Found]) -> list[Found]:
    real = [each for each in files if len(each.parts) > 1 or not _ASIDE.fullmatch(each.parts[0])]
    if len({each.parts[0] for each in real}) != 1 or any(len(each.parts) < 2 for each in real):
        return []
    return [structs.replace(each, parts=each.parts[1:] or each.parts) for each in files]


def _is_class(
    inner: list[Found], name: str, matcher: Matcher, known: Collection[str], title: str
) -> bool:
    """Whether a lone folder holds the class, or is its only student."""
    if is_lms_name(name) or squeezed(name) in known or matcher.is_problem(name):
        return False
    if name == title or any(is_copy(each.parts[0]) for each in inner):
        return True
    if any(each.parts == (".git",) for each in inner):
        return False
    owned = [
        each for each in _owners(inner, matcher, known) if each.found.kind is not Kind.TOOL_FOLDER
    ]
    named = [each for each in owned if each.student and each.student.name not in ("src", "bin")]
    return len(named) * 2 > len(owned) or len({each.student for each in named}) > 1


def _owners(files: Sequence[Found], matcher: Matcher, known: Collection[str]) -> list[Owned]:
    for reader in (_from_moodle, _from_canvas):
        if owned := _by_lms(files, reader):
            return owned
    tops = {
        each.parts[0] for each in files if len(each.parts) > 1 or each.kind is Kind.EMPTY_FOLDER
    }
    for_problems = set(filter(matcher.is_problem, tops))
    inside = {
        top: {stem_of(f.parts[1]) for f in files if f.parts[1:] and f.parts[0] == top}
        for top in for_problems
    }
    theirs = set().union(*inside.values())
    rest = [stem_of(f.parts[1]) for f in files if f.parts[1:] and f.parts[0] not in for_problems]
    # A folder a problem. The others, if they name the same people, are for problems not asked for.
    depth = int(bool(for_problems) and 2 * sum(name in theirs for name in rest) >= len(rest))
    flat = _by_side([stem_of(each.parts[-1]) for each in files if len(each.parts) == depth + 1])
    owned, first = [], dict[str, Student]()
    for each in files:
        top = " ".join(plain_words(each.parts[0])) if each.parts[1:] else ""
        is_section = not depth and squeezed(top) not in known and bool(_SECTION.fullmatch(top))
        holds_several = is_section or (not depth and bool(_LATECOMERS.fullmatch(top)))
        one = _from_plain(
            each, min(depth + holds_several, len(each.parts) - 1), matcher, known, flat
        )
        if (
            depth
            and each.parts[0] in tops
            and (not each.parts[1:] or each.parts[0] not in for_problems)
        ):
            one = _unowned(each)
        if one.student and is_section:  # Each section may have its own Ana.
            key = f"{one.student.key} ({each.parts[0]})"
            one = structs.replace(one, student=structs.replace(one.student, key=key))
        if one.student:
            one = structs.replace(one, student=first.setdefault(one.student.key, one.student))
        owned.append(one)
    return owned


def _by_side(stems: Sequence[str]) -> set[str]:
    """What follows a dash in several names, and so is no student's: `Eva - fib` and `Gil - fib`."""
    pairs = {
        (squeezed(a), squeezed(b)) for a, dash, b in (s.rpartition(" - ") for s in stems) if dash
    }
    before, after = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    return {b for a, b in pairs if after[b] > 1 and len(before) > len(after) == 1}


def _by_lms(files: Sequence[Found], reader: Callable[[Found, int], Owned | None]) -> list[Owned]:
    """Nothing, unless that LMS named most of the download."""
    read = [
        next(filter(None, (reader(each, at) for at in range(len(each.parts)))), None)
        for each in files
    ]
    named = [each for each in read if each and each.student]
    homes = {each.found.parts[: each.home] for each in named}
    others = {file.parts[0] for file, each in zip(files, read, strict=True) if not each}
    people = {(each.student.id, each.student.name) for each in named if each.student}
    if not homes or len(others - {home[0] for home in homes}) > len(homes):
        return []
    if reader is _from_canvas and len(people) > 1.5 * len({number for number, _ in people}):
        return []  # The number is a year, as in ana_2030_1_estojo.c.
    return [each or _unowned(file) for file, each in zip(files, read, strict=True)]


def _from_moodle(found: Found, at: int) -> Owned | None:
    if not (match := _MOODLE.fullmatch(found.parts[at])):
        return None
    name, number, plugin, original = match.groups()
    tail = "" if original is None else "_"
    student = Student(
        key=f"moodle:{number}",
        name=name.strip() or number,
        id=number,
        lms=Lms.MOODLE,
        folder=f"{name}_{number}_assignsubmission_file{tail}",
    )
    own = [*filter(None, [original]), *found.parts[at + 1 :]]
    pasted = plugin == "onlinetext" and found.parts[-1].endswith("onlinetext.html")
    return structs.replace(_within(found, at, student, own), pasted=pasted)


def _from_canvas(found: Found, at: int) -> Owned | None:
    if not (match := _CANVAS.fullmatch(found.parts[at])):
        return None
    name, late, number, original, typed = match.groups()
    if at and not re.search(r"_\d+_\d{4,}_|_\d{4,}_\w+\.html$", match[0]):
        return None  # As in ana/lista_1_2_estojo.c.
    student = Student(key=f"canvas:{number}", name=name or number, id=number, lms=Lms.CANVAS)
    again = re.fullmatch(r"(.+)-([1-9]\d?)((?:\.[^.]+){0,2})", original := original or typed)
    own = [again[1] + again[3] if again else original, *found.parts[at + 1 :]]
    return structs.replace(
        _within(found, at, student, own),
        late=bool(late),
        pasted=typed == "text.html",
        numbered=int(again[2]) if again else 0,
    )


def _from_plain(
    found: Found, at: int, matcher: Matcher, known: Collection[str], tasks: Collection[str]
) -> Owned:
    top = found.parts[at]
    if top.startswith(".") or (found.kind is Kind.TOOL_FOLDER and len(found.parts) == at + 1):
        return _unowned(found)
    if found.is_folder or len(found.parts) > at + 1:
        task, _, login = top.partition("-")
        if found.cloned and login and matcher.is_problem(task):  # As GitHub Classroom names them.
            student = Student(key=f"folder:{login}", name=login)
            owned = _within(found, at, student, found.parts[at + 1 :])
            return structs.replace(owned, hints=(*owned.hints, task))
        student = Student(key=f"folder:{top}", name=top.strip() or top)
        return _within(found, at, student, found.parts[at + 1 :])
    name, rest = split_name(stem := stem_of(top), matcher, known)
    if (
        squeezed(name) in tasks
        and squeezed(name) not in known
        and not matcher.mentions(plain_words(rest))
    ):
        name, rest = rest.strip(), name
    forms = stem.endswith(f" - {name}")
    return Owned(
        found=found,
        student=Student(key=f"file:{squeezed(name) or name}", name=name) if name else None,
        name=_original(rest, top.strip()[len(stem) :]) if forms else top,
        hints=(rest, *reversed(found.parts[:at])),
        home=at + 1,
    )


def _original(stem: str, ending: str) -> str:
    return stem if stem.endswith(ending) else stem + ending


def _within(found: Found, at: int, student: Student | None, own: Sequence[str]) -> Owned:
    name = own[-1] if own else found.parts[-1]
    hints = (stem_of(name), *reversed(own[:-1]), *reversed(found.parts[:at]))
    return Owned(found=found, student=student, name=name, hints=hints, home=at + 1)


def _unowned(found: Found) -> Owned:
    return _within(found, 0, None, found.parts)
