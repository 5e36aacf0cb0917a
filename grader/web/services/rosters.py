"""Carrying out a roster's plan, and undoing it."""

from collections.abc import Callable

import msgspec
from django.db.models import Q
from msgspec import Struct

from grader.app.serving.reports import ListedTeam
from grader.model.messages import msg
from grader.web.accounts import class_key, free_username, with_new_password
from grader.web.course_access import CourseAccess, accounts_managed_by, with_work_in
from grader.web.errors import HttpError
from grader.web.limits import LONGEST_NAME
from grader.web.models import (
    Account,
    Contest,
    Course,
    Group,
    Membership,
    Participation,
    Role,
    RosterImport,
)
from grader.web.roster_plan import NEW, SKIP, RosterPlan
from grader.web.site import Site
from grader.web.slips import PasswordSlip, SlipBatch

_Placement = Account.groups.through
_TEAM_FIELDS = ("institution", "members", "location")


class RosterChanges(Struct):
    """What an import changed, by the rows' keys. It is stored as JSON."""

    made: list[int] = []  # Accounts.
    joined: list[int] = []  # Accounts, also those that were made.
    classes: list[int] = []
    placed: list[tuple[int, int]] = []  # A class, and an account.
    edited: list[tuple[int, str, str, str]] = []  # An account, a field, and its old and new value.
    teams: dict[int, dict[str, str]] = {}  # By account, what was stored of a team before.
    guests: list[tuple[int, int]] = []  # A contest, and an account that became its guest.
    narrowed: list[tuple[int, int]] = []  # A contest that was for everybody, and its new class.


def passwords_for(plan: RosterPlan) -> list[PasswordSlip]:
    """Make the new accounts' passwords. Hashing is slow, so call it outside a transaction."""
    return [with_new_password(Account()) for each in plan.students if each.choice == NEW]


def carry_out(
    site: Site,
    access: CourseAccess,
    plan: RosterPlan,
    spare: list[PasswordSlip],
    *,
    receipt: str,
    file_name: str,
    then: Callable[[list[Account | None], RosterChanges], None] | None = None,
) -> list[Account | None]:
    """Do what the plan says, in the transaction in which it was checked. Return each of its
    students' accounts. `then` gets them too, and notes its own changes for undoing."""
    course, changes, slips = access.course, RosterChanges(), []
    classes = {class_key(each.name): each for each in Group.objects.filter(course=course)}
    for name in plan.new_classes:
        classes[class_key(name)] = Group.objects.create(course=course, name=name)
        changes.classes.append(classes[class_key(name)].pk)
    taken = {*Account.objects.values_list("username", flat=True)}
    managed = {*accounts_managed_by(access.account).values_list("pk", flat=True)}
    accounts: list[Account | None] = []
    for student in plan.students:
        account = student.account
        if student.choice == NEW:
            slips.append(slip := spare.pop() if spare else with_new_password(Account()))
            account = slip.account
            account.name, account.roster_id = student.name, student.id
            account.username = free_username(account, taken)
            account.save()
            taken.add(account.username)
            changes.made.append(account.pk)
        elif account and account.pk in managed:
            _update(account, plan.edits_for(student), changes)
        accounts.append(account)
        if account:
            changes.joined += [] if account.pk in plan.members else [account.pk]
            gained = map(class_key, plan.classes_gained(student))
            changes.placed += [(classes[key].pk, account.pk) for key in gained]
    Membership.objects.bulk_create(Membership(course=course, account_id=k) for k in changes.joined)
    for student, account in zip(plan.students, accounts, strict=True):
        if account and student.team:
            _describe(course, account, student.team, changes)
    _Placement.objects.bulk_create(_Placement(group_id=g, account_id=a) for g, a in changes.placed)
    if then:
        then(accounts, changes)
    if changes != RosterChanges():
        RosterImport.objects.create(
            course=course,
            receipt=receipt,
            file_name=file_name,
            made=access.now,
            changes=msgspec.to_builtins(changes, str_keys=True),
        )
    known = sum(each.choice not in (NEW, SKIP) for each in plan.students)
    site.slips.add(SlipBatch(receipt, access.account.pk, access.now, slips, known, course.pk))
    return accounts


def _update(account: Account, edits: dict[str, str], changes: RosterChanges) -> None:
    for field, value in edits.items():
        changes.edited.append((account.pk, field, getattr(account, field), value))
        setattr(account, field, value)
    account.save(update_fields=[*edits])


def _describe(course: Course, account: Account, team: ListedTeam, changes: RosterChanges) -> None:
    """Store what the list says of a team. What it leaves empty stays."""
    member = Membership.objects.filter(course=course, account=account)
    old = dict(zip(_TEAM_FIELDS, member.values_list(*_TEAM_FIELDS).get(), strict=True))
    new = {name: getattr(team, name)[: 5 * LONGEST_NAME] or old[name] for name in _TEAM_FIELDS}
    member.update(is_team=True, **new)
    if new != old:
        changes.teams[account.pk] = old


def last_import(course: Course) -> RosterImport | None:
    return RosterImport.objects.filter(course=course).order_by("-pk").first()


def changes_in(record: RosterImport) -> RosterChanges:
    return msgspec.convert(record.changes, RosterChanges, str_keys=True)


def undo(site: Site, access: CourseAccess, number: int) -> list[Account]:
    """Undo the course's last import. Return those who stay, since they have begun to work."""
    course = access.course
    with site.changes.writing():
        if not (record := last_import(course)) or record.pk != number:
            raise HttpError(409, msg("Only the last import can be undone, and only once."))
        changes = changes_in(record)
        staff = Membership.objects.filter(course=course, role__gt=Role.STUDENT).values("account")
        joined = Account.objects.filter(pk__in=changes.joined)
        staying = [*joined.filter(Q(pk__in=with_work_in(course)) | Q(pk__in=staff))]
        leaving = {*changes.joined} - {each.pk for each in staying}
        managed = accounts_managed_by(access.account)
        for key, field, old, new in changes.edited:
            managed.filter(pk=key, **{field: new}).update(**{field: old})
        for key in changes.teams.keys() - {*changes.joined}:
            Membership.objects.filter(course=course, account=key).update(**changes.teams[key])
        for contest, key in changes.guests:
            if key not in changes.joined or key in leaving:
                Participation.objects.filter(contest=contest, account=key).update(is_guest=False)
        for contest, group in [] if staying else changes.narrowed:
            Contest.objects.filter(pk=contest, group=group).update(group=None)
        for group, key in changes.placed:
            if key in leaving or key not in changes.joined:
                _Placement.objects.filter(group=group, account=key).delete()
        _Placement.objects.filter(group__course=course, account__in=leaving).delete()
        Membership.objects.filter(course=course, account__in=leaving).delete()
        unused = Account.objects.filter(membership=None, is_instructor=False)
        unused.filter(pk__in=leaving & {*changes.made}).exclude(pk__in=with_work_in(None)).delete()
        Group.objects.filter(pk__in=changes.classes, members=None, contest=None).delete()
        record.delete()
    return staying
