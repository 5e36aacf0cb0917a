"""Builds one list of students from the download, the gradebook, the roster and the mapping."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import structs

from grader.classroom.intake.flat_names import name_key
from grader.classroom.intake.person_matching import (
    MATCH_KEYS,
    candidates,
    conflict,
    has_glued_name,
    is_long_id,
    school_id_of,
    unique_pairs,
)
from grader.classroom.intake.roster import Person
from grader.grading.sheets.filling import some_of
from grader.grading.sheets.lms import LmsSheet
from grader.grading.students import Student, plain_name
from grader.model.errors import suggestion
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.storage.yamlfile import Node


def people_of(sheet: LmsSheet) -> list[Person]:
    people = {
        each.id: Person(
            name=each.name,
            id=each.id,
            aliases=each.aliases,
            lms=sheet.lms,
            school_id=each.school_id,
            group=each.group,
        )
        for each in sheet.entries
    }
    return [*people.values()]


def only_key(keys: list[str], name: str, node: Node) -> str:
    if len(keys) > 1:
        ids = ", ".join(keys)
        why = msg("several students are '{name}'. Write one of: {ids}", name=name, ids=ids)
        raise node.error(why)
    return keys[0]


class People:
    """The class's students, merged with each list in turn. A student keeps the download's key. Two
    are merged only on a match that fits no third, and never if their ids conflict."""

    def __init__(self, students: Iterable[Student], progress: Progress) -> None:
        self.students = {
            each.key: structs.replace(
                each,
                from_lms=bool(each.lms),
                school_id="" if each.lms or each.is_group else each.id,
            )
            for each in students
        }
        self._progress = progress
        self._present = set(self.students)  # the keys of those who have files
        self._lists = 0  # how many were added
        self._teams: dict[str, list[str]] = {}  # members' keys, by the worksheet's group
        self._moved: dict[str, str] = {}  # the key into which each one was merged
        self._index: dict[str, list[str]] | None = None

    def add_list(self, people: Sequence[Person], reserved: Collection[str]) -> list[str]:
        """Merge a list's people with the students, and return each one's key. Only the mapping may
        match `reserved` keys."""
        tied, alike = self._matches(people, reserved)
        keys = [self._enter(person, tied.get(at)) for at, person in enumerate(people)]
        for key, found in alike.items():
            student = self.students[key]
            resembles = (*student.resembles, *(keys[at] for at in sorted(found)))
            self.students[key] = structs.replace(student, resembles=resembles)
        for key, person in zip(keys, people, strict=True):
            self._teams.setdefault(person.group, []).append(key)
        self._lists += 1
        self._index = None
        return keys

    def _matches(
        self, people: Sequence[Person], reserved: Collection[str]
    ) -> tuple[dict[int, str], dict[str, set[int]]]:
        """Return the key of each matched person, and whom each unmatched student resembles."""
        lms = people[0].lms
        students = [each for each in self.students.values() if not each.is_group]
        by_id = {each.id: each.key for each in students if lms and each.lms is lms}
        tied = {at: by_id[each.id] for at, each in enumerate(people) if each.id in by_id}
        free = {each.key: each for each in students if not lms or each.lms is not lms}
        long_ids = {each.id for each in people if is_long_id(each.id)}

        def fits(student: Student, person: Person) -> bool:
            has_another_row = student.school_id in long_ids and student.school_id != person.id
            return not has_another_row and not conflict(student, person)

        alike: dict[str, set[int]] = {key: set() for key in free}
        for of_student, of_person in MATCH_KEYS:
            shared = candidates(
                {key: of_student(each) for key, each in free.items()},
                {at: of_person(each) for at, each in enumerate(people)} if free else {},
            )
            possible = {
                key: {at for at in found if at not in tied and fits(free[key], people[at])}
                for key, found in shared.items()
            }
            for at, key in unique_pairs(possible).items():
                if key not in reserved:
                    tied[at] = key
                    del free[key]
            for key in free:
                alike[key] |= shared[key]
        return tied, {key: alike[key] for key in free}

    def add_team(self, key: str, name: str) -> None:
        """Make a group's members those whom the worksheet puts in the team of that name."""
        members = tuple(map(self.current_key, self._teams[name]))
        self.students[key] = structs.replace(self.students[key], group=name, members=members)

    def add_members(self, key: str, names: Sequence[Node]) -> None:
        """Share one student's or group's work with the students whom the mapping names."""
        owner = self.students[key := self.current_key(key)]
        members = [key] if owner.lists else []
        members += [self._resolve(self.find(node.text()), node) for node in names]
        self.students[key] = structs.replace(owner, members=tuple(dict.fromkeys(members)))

    def tie(self, key: str, node: Node) -> None:
        """Merge a student of the download with the one whom the mapping names. To name the same
        student says that they are nobody else on a list."""
        one = self.students[key := self.current_key(key)]
        found = self.find(node.text())
        if not (others := [each for each in found if each != key]) and found:
            self.students[key] = structs.replace(one, lists=frozenset(range(self._lists)))
            return
        other = self.students[self._resolve(others, node)]
        known_by = other if other.lms or not one.lms else one
        stays, goes = (other, one) if other.key in self._present else (one, other)
        self.students[stays.key] = structs.replace(
            known_by,
            key=stays.key,
            name=other.name,
            folder=known_by.folder or one.folder,
            aliases=(*one.aliases, *other.aliases),
            school_id=other.school_id or one.school_id,
            lists=one.lists | other.lists,
            from_lms=stays.from_lms,
        )
        del self.students[goes.key]
        self._moved[goes.key] = stays.key

    def assignee(self, node: Node) -> str:
        """Return the key of the student to whom the mapping gives a file."""
        self._present.add(key := self._resolve(self.find(node.text()), node))
        return key

    def current_key(self, key: str) -> str:
        while key in self._moved:
            key = self._moved[key]
        return key

    def find(self, text: str) -> list[str]:
        """Return the keys that match by key, else by id, else by alias, else by name."""
        if self._index is None:
            self._index = {}
            for each in self.students.values():
                self._add_to_index(each)
        lookups = f"key {text}", f"id {text}", f"alias {plain_name(text)}", f"name {name_key(text)}"
        found = next(filter(None, map(self._index.get, lookups)), [])
        return sorted({*map(self.current_key, found)})

    def warn_of_unlisted(self) -> None:
        unlisted = [
            f"{each.name} ({each.key})"
            for each in self.students.values()
            if not each.lists and not each.members
        ]
        if self._lists and unlisted:
            self._progress.warn(
                msg(
                    "These students match nobody on the list, or more than one: {names}. If they "
                    "are on it, say who they are under 'students' in mapping.yaml.",
                    names=some_of(unlisted),
                )
            )

    def _resolve(self, found: list[str], node: Node) -> str:
        name = node.text().strip()
        if found := [key for key in found if self.students[key].lists] or found:
            return only_key(found, name, node)
        if self._lists or not name_key(name):
            names = (plain_name(each.name) for each in self.students.values())
            hint = suggestion(plain_name(name), names)
            raise node.error(msg("there is no student '{name}'.{hint}", name=name, hint=hint))
        student = Student(key=f"file:{name_key(name)}", name=name)
        self._add_to_index(self.students.setdefault(student.key, student))
        return student.key

    def _add_to_index(self, student: Student) -> None:
        assert self._index is not None
        aliases = (f"alias {plain_name(each)}" for each in student.aliases)
        own = (f"key {student.key}", f"id {student.id}", f"name {name_key(student.name)}")
        for lookup in (*own, *aliases):
            self._index.setdefault(lookup, []).append(student.key)

    def _enter(self, person: Person, key: str | None) -> str:
        """Add what the list says to the student of that key, or to a new one."""
        if key is None:
            key = base = f"{person.lms or 'roster'}:{person.id or name_key(person.name)}"
            count = 1
            while key in self.students:
                key = f"{base}#{(count := count + 1)}"
        known = self.students.get(key, Student(key=key, name=""))
        if person.lms or not known.lms:
            known = structs.replace(
                known, name=person.name, id=person.id or known.id, lms=person.lms
            )
        elif has_glued_name(known):
            known = structs.replace(known, name=person.name)
        self.students[key] = structs.replace(
            known,
            aliases=tuple(dict.fromkeys((*known.aliases, *person.aliases))),
            school_id=school_id_of(person) or known.school_id,
            lists=known.lists | {self._lists},
        )
        return key
