"""Matches students with the people on a list, by keys made from ids, logins and names."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.roster import Person
from grader.grading.students import Lms, Student, plain_id, plain_name
from grader.model.patterns import lazy_pattern

# Shorter numbers are often equal by chance: a place in the class, a year, an LMS's count.
_LONG_ID = 6
_DIGITS_OF_AN_ID = 3  # With fewer, as in `ana2`, it is a login.
_CANVAS_ALIAS = lazy_pattern(r"canvas\d+")
_Keys = set[str]


def spellings(person: Person) -> set[str]:
    """Return the `name_key` of everything that a person's folder or file may be called."""
    turned = " ".join(reversed(person.name.split(",", 1)))
    ids = [*person.aliases, *([] if person.lms else [person.id])]
    logins = [alias.partition("@")[0] for alias in ids]
    both = [form for each in ids for form in (each + person.name, person.name + each)]
    return {*map(name_key, (person.name, turned, *ids, *logins, *both))} - {""}


def school_id_of(person: Person) -> str:
    return person.school_id if person.lms else person.id


def canvas_alias(number: str) -> str:
    """Write Canvas's id for a student as a login, so that it is not taken for the school's."""
    return f"canvas{number}"


def has_glued_name(student: Student) -> bool:
    """Whether the name is only what Canvas puts in a file's, such as `silvamaria`."""
    return student.lms is Lms.CANVAS and not student.lists


def conflict(student: Student, person: Person) -> bool:
    """Tell whether their ids show that they are two people. A login counts as an id if it is a
    number of the same length as the other's id."""
    own, theirs = plain_id(student.school_id), plain_id(school_id_of(person))
    own_logins, their_logins = _as_ids(student.aliases), _as_ids(person.aliases)
    if (own and own in {theirs, *their_logins}) or theirs in own_logins:
        return False
    in_canvas = [{*filter(_CANVAS_ALIAS.fullmatch, each)} for each in (own_logins, their_logins)]
    if all(in_canvas) and in_canvas[0].isdisjoint(in_canvas[1]):
        return True
    if own and theirs:
        return own.isdigit() == theirs.isdigit() or _have_different_numbers(own, theirs)
    known, logins = (own, their_logins) if own else (theirs, own_logins)
    return known.isdigit() and any(each.isdigit() and len(each) == len(known) for each in logins)


def _have_different_numbers(one: str, other: str) -> bool:
    """Tell two ids apart by their digits: `a0012` is not `1990777`, but `ra1990777` may be."""
    first, second = (re.sub(r"\D", "", each) for each in (one, other))
    numbered = min(len(first), len(second)) >= _DIGITS_OF_AN_ID
    return numbered and first.lstrip("0") != second.lstrip("0")


def is_long_id(text: str) -> bool:
    return text.isdigit() and len(text) >= _LONG_ID


def _as_ids(aliases: Iterable[str]) -> set[str]:
    return {plain_id(alias.partition("@")[0]) for alias in aliases} - {""}


def _student_ids(student: Student) -> _Keys:
    within = re.findall(rf"\d{{{_LONG_ID},}}", student.name)
    return {
        *(f"id {each}" for each in _as_ids([student.school_id, *within])),
        *(f"login {each}" for each in _as_ids(student.aliases)),
        *_id_with_name(student.id, student.name, _student_names(student)),
    }


def _person_ids(person: Person) -> _Keys:
    own = school_id_of(person)
    return {
        *(f"id {each}" for each in _as_ids([own, *person.aliases])),
        *(f"login {each}" for each in _as_ids([own])),
        *_id_with_name(person.id, person.name, _person_names(person)),
    }


def _id_with_name(number: str, name: str, whole_names: _Keys) -> _Keys:
    """Make keys that pair an LMS's id with the name, or a long id with any word of the name. Alone,
    the id may equal another person's school id."""
    words = plain_name(name).split() if is_long_id(number) else []
    return {f"both {number} {each}" for each in (*whole_names, *words) if number and each[2:]}


def _logins(aliases: Iterable[str], side: str, other_side: str) -> _Keys:
    """Make keys by which `ana` matches `ana@a.example`, which does not match `ana@b.example`."""
    keys = set()
    for alias in aliases:
        login, is_address, _ = alias.partition("@")
        if login := name_key(login):
            whole = name_key(alias)
            keys |= {whole, f"{side if is_address else other_side} {login}"}
    return keys


def _student_names(student: Student) -> _Keys:
    name = name_key(student.name)
    return {f"canvas {name}" if has_glued_name(student) else name}


def _person_names(person: Person) -> _Keys:
    """Make keys of a name, in every rotation too, since Canvas starts with the surname."""
    words = person.name.split()
    turns = (name_key("".join(words[at:] + words[:at])) for at in range(len(words)))
    return spellings(person) | {f"canvas {turn}" for turn in turns}


# The most reliable first. Each pair of functions gives a student's keys, and a person's.
MATCH_KEYS: tuple[tuple[Callable[[Student], _Keys], Callable[[Person], _Keys]], ...] = (
    (_student_ids, _person_ids),
    (
        lambda student: _logins(student.aliases, "student's", "person's"),
        lambda person: _logins(person.aliases, "person's", "student's"),
    ),
    (_student_names, _person_names),
)


def candidates(students: dict[str, _Keys], people: dict[int, _Keys]) -> dict[str, set[int]]:
    """Return, for each student, the indexes of the people who share a key with them."""
    holders = defaultdict[str, list[int]](list)
    for at, keys in people.items():
        for key in keys:
            holders[key].append(at)
    return {who: {at for key in keys for at in holders[key]} for who, keys in students.items()}


def unique_pairs(fits: dict[str, set[int]]) -> dict[int, str]:
    """Map a person's index to a student's key, where they match each other and nobody else."""
    claims = Counter(at for found in fits.values() for at in found)
    return {
        at: key for key, found in fits.items() if len(found) == 1 for at in found if claims[at] == 1
    }
