"""What a roster would do to a course. Nothing here writes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from msgspec import Struct

from grader.app.serving.reports import ListedStudent, ListedTeam
from grader.grading.students import plain_id, plain_name
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.storage.files import digest
from grader.web.accounts import class_key
from grader.web.course_access import CourseAccess, students_in, taught_by, with_work_in
from grader.web.limits import LONGEST_NAME
from grader.web.models import Account, Group, Membership, Role

NEW, SKIP = "new", "skip"
_LONG_ID = 6  # A shorter one may be a place in the class, which every class has.


class PlannedStudent(Struct, kw_only=True):
    """One person of the roster, and what will be done about them."""

    name: str
    id: str
    classes: list[str]
    # An account's key, NEW or SKIP. It is empty while the teacher must still say.
    choice: str = NEW
    candidates: list[Account] = []  # The accounts that they are, or may be.
    doubt: Message = NO_MESSAGE
    team: ListedTeam | None = None

    @property
    def account(self) -> Account | None:
        return next((each for each in self.candidates if str(each.pk) == self.choice), None)


class RosterPlan(Struct, frozen=True):
    students: list[PlannedStudent]
    members: set[int]  # The keys of the accounts that are in the course.
    classes: dict[int, set[str]]  # Each member's classes, as `class_key` gives them.
    known_classes: set[str]
    unlisted: list[Account]  # Those of the roster's classes who are not on it.
    edits_accounts: bool = True  # A matched account gets the row's name and id.

    @property
    def key(self) -> str:
        """A digest that changes if the course has changed in a way that concerns the roster."""
        rows = ((s.name, s.id, s.classes, [a.pk for a in s.candidates]) for s in self.students)
        return digest(*map(repr, rows))

    def edits_for(self, student: PlannedStudent) -> dict[str, str]:
        """Return the fields in which the roster says something new of the student's account."""
        edits: dict[str, str] = {}
        if not (account := student.account) or not self.edits_accounts:
            return edits
        if plain_name(student.name) != plain_name(account.name):
            edits["name"] = student.name
        if student.id and plain_id(student.id) != plain_id(account.roster_id):
            edits["roster_id"] = student.id
        return edits

    def classes_gained(self, student: PlannedStudent) -> list[str]:
        own = self.classes.get(student.account.pk, set()) if student.account else set()
        return [each for each in student.classes if class_key(each) not in own]

    @property
    def new_classes(self) -> list[str]:
        named = (each for s in self.students if s.choice != SKIP for each in s.classes)
        return [
            *{class_key(n): n for n in named if class_key(n) not in self.known_classes}.values()
        ]


def plan_roster(access: CourseAccess, rows: Sequence[ListedStudent]) -> RosterPlan:
    """Match a roster to the course's accounts, past and present, and to those of the teacher's
    other courses."""
    course, students = access.course, _people(rows)
    members = [*Account.objects.filter(membership__course=course).order_by("pk")]
    classes = defaultdict[int, set[str]](set)
    placed = Account.groups.through.objects.filter(group__course=course)
    for account, name in placed.values_list("account", "group__name"):
        classes[account].add(class_key(name))
    others = Membership.objects.filter(course__in=taught_by(access.account), role=Role.STUDENT)
    elsewhere = Account.objects.filter(pk__in=others.values("account"), is_instructor=False)
    own = [*students_in(course).order_by("pk")]
    removed = [*with_work_in(course).exclude(membership__course=course).order_by("pk")]
    matcher = _Matcher([each for each in students if each.choice != SKIP], classes)
    # A team is never taken for a person of that name, nor the other way round.
    teams = {*Membership.objects.filter(is_team=True).values_list("account", flat=True)}
    are_teams, near = (
        any(each.team for each in rows),
        [*members, *elsewhere.exclude(membership__course=course)],
    )
    own, near = ([a for a in each if (a.pk in teams) == are_teams] for each in (own, near))
    matcher.by_name_and_id([*near, *removed])
    matcher.by_name_alone(own)
    matcher.note_doubts([*own, *removed])
    listed = {class_key(name) for each in students for name in each.classes}
    unlisted = [a for a in matcher.free(own) if not listed or listed & classes[a.pk]]
    known = {class_key(each.name) for each in Group.objects.filter(course=course)}
    return RosterPlan(students, {each.pk for each in members}, classes, known, unlisted)


def _people(rows: Iterable[ListedStudent]) -> list[PlannedStudent]:
    """Make one person of the rows that have the same name and id, with all their classes."""
    people: dict[object, PlannedStudent] = {}
    for number, row in enumerate(rows):
        name, own = row.name[:LONGEST_NAME], row.id[:LONGEST_NAME]
        new = PlannedStudent(name=name, id=own, classes=[], team=row.team)
        if not row.is_student:
            new.choice, new.doubt = SKIP, msg("This does not look like a student.")
        person = people.setdefault((plain_name(name), plain_id(own) or number), new)
        if row.class_name and class_key(row.class_name) not in map(class_key, person.classes):
            person.classes.append(row.class_name[:LONGEST_NAME])
    return [*people.values()]


class _Matcher:
    """Pairs people with accounts, by the surest sign first."""

    def __init__(self, students: list[PlannedStudent], classes: dict[int, set[str]]) -> None:
        self._students, self._classes = students, classes
        self._taken: set[int] = set()

    def free(self, accounts: Iterable[Account]) -> list[Account]:
        return [each for each in accounts if each.pk not in self._taken]

    def by_name_and_id(self, accounts: Sequence[Account]) -> None:
        """An id counts only with the name, since two classes may both number from 1."""
        known = _grouped(accounts, lambda a: (plain_name(a.name), plain_id(a.roster_id)))
        for each in (each for each in self._students if plain_id(each.id)):
            if same := self.free(known[plain_name(each.name), plain_id(each.id)]):
                self._pair(each, same[0])

    def by_name_alone(self, accounts: Sequence[Account]) -> None:
        """Pair those of one name whom neither ids nor classes tell apart, as when a roster comes
        again with a column more. Namesakes are paired only if that changes nothing."""
        named = _grouped(self.free(accounts), lambda a: plain_name(a.name))
        rows = defaultdict[str, list[PlannedStudent]](list)
        for each in self._unpaired():
            rows[plain_name(each.name)].append(each)
        for name, people in rows.items():
            fits = [(p, [a for a in named[name] if self._agree(p, a)]) for p in people]
            for person, found in fits:
                rivals = [p for p, theirs in fits if any(each in found for each in theirs)]
                is_same = all(self._is_unchanged(p, a) for p in rivals for a in found)
                if self.free(found) and (len(found) == len(rivals) == 1 or is_same):
                    self._pair(person, self.free(found)[0])

    def note_doubts(self, accounts: Sequence[Account]) -> None:
        named = _grouped(self.free(accounts), lambda a: plain_name(a.name))
        numbered = _grouped(self.free(accounts), lambda a: plain_id(a.roster_id))
        for each in self._unpaired():
            own, namesakes = plain_id(each.id), named[plain_name(each.name)]
            same_id = [
                account
                for account in (numbered[own] if own else ())
                if len(own) >= _LONG_ID or self._may_share_a_class(each, account)
            ]
            each.candidates = [*same_id, *namesakes]
            if same_id:
                each.choice = ""
                each.doubt = msg("This id is already {name}'s.", name=same_id[0].name)
            elif any(self._agree(each, account) for account in namesakes):
                each.choice = ""
                each.doubt = msg("Nothing tells which student of this name it is.")
            elif namesakes:
                each.doubt = msg("A student of this name has another id or class.")

    def _unpaired(self) -> list[PlannedStudent]:
        return [each for each in self._students if not each.candidates]

    def _pair(self, student: PlannedStudent, account: Account) -> None:
        student.choice, student.candidates = str(account.pk), [account]
        self._taken.add(account.pk)

    def _agree(self, student: PlannedStudent, account: Account) -> bool:
        return not (student.id and account.roster_id) and self._may_share_a_class(student, account)

    def _may_share_a_class(self, student: PlannedStudent, account: Account) -> bool:
        own, listed = self._classes[account.pk], {*map(class_key, student.classes)}
        return not own or not listed or not own.isdisjoint(listed)

    def _is_unchanged(self, student: PlannedStudent, account: Account) -> bool:
        return not student.id and {*map(class_key, student.classes)} <= self._classes[account.pk]


def _grouped(
    accounts: Iterable[Account], key: Callable[[Account], Hashable]
) -> defaultdict[Hashable, list[Account]]:
    groups = defaultdict[Hashable, list[Account]](list)
    for account in accounts:
        groups[key(account)].append(account)
    return groups
