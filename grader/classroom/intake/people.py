"""One list of students, from the download, the gradebook, the roster and the mapping."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec import structs

from grader.classroom.handed_in import Lms, Student, plain_name
from grader.classroom.intake.flat_names import squeezed
from grader.classroom.intake.roster import Person
from grader.classroom.sheets.filling import some_of
from grader.classroom.sheets.lms import LmsSheet
from grader.model.errors import suggestion
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.storage.yamlfile import Node


def spellings(person: Person) -> set[str]:
    """What a folder or a file of theirs may be called, squeezed."""
    turned = " ".join(reversed(person.name.split(",", 1)))
    ids = [*person.aliases, *([] if person.lms else [person.id])]
    logins = [alias.partition("@")[0] for alias in ids]
    both = [form for each in ids for form in (each + person.name, person.name + each)]
    return {*map(squeezed, (person.name, turned, *ids, *logins, *both))} - {""}


def people_of(sheet: LmsSheet) -> list[Person]:
    return list(
        {
            each.id: Person(name=each.name, id=each.id, aliases=each.aliases, lms=sheet.lms)
            for each in sheet.entries
        }.values()
    )


class People:
    """A student keeps the download's key. Two are joined only on a sign that fits no third."""

    def __init__(self, students: Iterable[Student], progress: Progress) -> None:
        self.students = {each.key: each for each in students}
        self._progress = progress
        self._present = set(self.students)
        self._listed: set[str] = set()
        self._aliases: dict[str, set[str]] = {}
        self._moved: dict[str, str] = {}
        self._index: dict[str, list[str]] | None = None

    def add_list(self, people: Sequence[Person], held: Collection[str]) -> None:
        """`held` has the keys of those whom the mapping ties."""
        lms = people[0].lms
        keys = [key for key, each in self.students.items() if not lms or each.lms is not lms]
        by_id = {each.id: key for key, each in self.students.items() if lms and each.lms is lms}
        tied = {at: by_id[each.id] for at, each in enumerate(people) if each.id in by_id}
        for signs_of_person, signs_of_student in (
            (_sure_signs, self._sure_signs),
            (_name_signs, self._name_signs),
        ):
            taken = set(tied.values())
            free = {at: signs_of_person(each) for at, each in enumerate(people) if at not in tied}
            pairs = _only_pairs(free, {k: signs_of_student(k) for k in keys if k not in taken})
            tied |= {at: key for at, key in pairs.items() if key not in held}
        for at, person in enumerate(people):
            self._enter(person, tied.get(at))
        self._index = None

    def tie(self, key: str, node: Node) -> None:
        """The teacher says that this student of the download is that one."""
        one = self.students[key := self.now(key)]
        found = self.find(node.text())
        if not (others := [each for each in found if each != key]) and found:
            return
        other = self.students[self._one(others, node)]
        known_by = other if other.lms or not one.lms else one
        stays, goes = (other, one) if other.key in self._present else (one, other)
        self.students[stays.key] = structs.replace(
            known_by, key=stays.key, name=other.name, folder=known_by.folder or one.folder
        )
        del self.students[goes.key]
        self._moved[goes.key] = stays.key
        if goes.key in self._listed:
            self._listed.add(stays.key)

    def named(self, node: Node) -> str:
        """The key of the student to whom the teacher gives a file."""
        self._present.add(key := self._one(self.find(node.text()), node))
        return key

    def now(self, key: str) -> str:
        while key in self._moved:
            key = self._moved[key]
        return key

    def find(self, text: str) -> list[str]:
        """By key, else by id, else by name."""
        if self._index is None:
            self._index = {}
            for each in self.students.values():
                self._note(each)
        signs = (f"key {text}", f"id {text}", f"alias {plain_name(text)}", f"name {squeezed(text)}")
        found = next(filter(None, map(self._index.get, signs)), [])
        return sorted({*map(self.now, found)})

    def warn_of_strangers(self) -> None:
        strangers = [
            f"{each.name} ({each.key})"
            for each in self.students.values()
            if each.key not in self._listed
        ]
        if self._listed and strangers:
            self._progress.warn(
                msg(
                    "These students match nobody on the list, or more than one: {names}. If they "
                    "are on it, say who they are under 'students' in mapping.yaml.",
                    names=some_of(strangers),
                )
            )

    def _one(self, found: list[str], node: Node) -> str:
        name = node.text().strip()
        found = [key for key in found if key in self._listed] or found
        if len(found) > 1:
            cause = msg(
                "several students are '{name}'. Write one of: {ids}",
                name=name,
                ids=", ".join(found),
            )
            raise node.error(cause)
        if found:
            return found[0]
        if self._listed or not squeezed(name):
            hint = suggestion(
                plain_name(name), (plain_name(s.name) for s in self.students.values())
            )
            raise node.error(msg("there is no student '{name}'.{hint}", name=name, hint=hint))
        student = Student(key=f"file:{squeezed(name)}", name=name)
        self._note(self.students.setdefault(student.key, student))
        return student.key

    def _note(self, student: Student) -> None:
        assert self._index is not None
        aliases = (f"alias {each}" for each in self._aliases.get(student.key, ()))
        own = (f"key {student.key}", f"id {student.id}", f"name {squeezed(student.name)}")
        for sign in (*own, *aliases):
            self._index.setdefault(sign, []).append(student.key)

    def _enter(self, person: Person, key: str | None) -> None:
        if key is None:
            key = base = f"{person.lms or 'roster'}:{person.id or squeezed(person.name)}"
            count = 1
            while key in self.students:
                key = f"{base}#{(count := count + 1)}"
            self.students[key] = Student(key=key, name=person.name, id=person.id, lms=person.lms)
        elif person.lms or not self.students[key].lms:
            self.students[key] = structs.replace(
                self.students[key], name=person.name, id=person.id, lms=person.lms
            )
        elif self.students[key].lms is Lms.CANVAS and key not in self._listed:
            self.students[key] = structs.replace(self.students[key], name=person.name)
        self._listed.add(key)
        self._aliases.setdefault(key, set()).update(map(plain_name, person.aliases))

    def _sure_signs(self, key: str) -> set[str]:
        """An LMS's id may equal another person's on the roster, so it counts only with the name."""
        own = self.students[key]
        with_id = {f"{own.id} {sign}" for sign in self._name_signs(key)} if own.id else set()
        return with_id | self._aliases.get(key, set())

    def _name_signs(self, key: str) -> set[str]:
        own = self.students[key]
        is_glued = own.lms is Lms.CANVAS and key not in self._listed
        return {f"canvas {squeezed(own.name)}" if is_glued else squeezed(own.name)}


def _sure_signs(person: Person) -> set[str]:
    return {
        *map(plain_name, person.aliases),
        *(f"{person.id} {sign}" for sign in _name_signs(person)),
    }


def _name_signs(person: Person) -> set[str]:
    """Canvas puts the surname first, and a list does not say where that starts."""
    words = person.name.split()
    turns = (squeezed("".join(words[at:] + words[:at])) for at in range(len(words)))
    return spellings(person) | {f"canvas {turn}" for turn in turns}


def _only_pairs(people: dict[int, set[str]], students: dict[str, set[str]]) -> dict[int, str]:
    """Those who share a sign with each other, and with nobody else."""
    holders: dict[str, list[int]] = {}
    for at, signs in people.items():
        for sign in signs:
            holders.setdefault(sign, []).append(at)
    fits = {
        key: {at for sign in signs for at in holders.get(sign, ())}
        for key, signs in students.items()
    }
    claims = Counter(at for found in fits.values() for at in found)
    return {
        at: key for key, found in fits.items() if len(found) == 1 for at in found if claims[at] == 1
    }
