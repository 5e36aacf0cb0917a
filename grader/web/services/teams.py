"""Importing teams into a contest."""

from grader.web.accounts import class_named
from grader.web.models import Account, Contest, Participation
from grader.web.roster_plan import RosterPlan
from grader.web.services.rosters import RosterChanges


def enter_teams(
    contest: Contest,
    plan: RosterPlan,
    accounts: list[Account | None],
    changes: RosterChanges,
    *,
    is_theirs_alone: bool,
) -> None:
    """Mark the guests among teams that were just imported, in the same transaction. With
    `is_theirs_alone`, a contest for the whole course becomes one for their class."""
    for student, account in zip(plan.students, accounts, strict=True):
        if account and student.team and student.team.is_guest:
            part, _ = Participation.objects.get_or_create(contest=contest, account=account)
            if Participation.objects.filter(pk=part.pk, is_guest=False).update(is_guest=True):
                changes.guests.append((contest.pk, account.pk))
    names = [name for student in plan.students for name in student.classes]
    narrows = is_theirs_alone and names and not contest.group_id
    if narrows and (group := class_named(contest.course, names[0])):
        Contest.objects.filter(pk=contest.pk).update(group=group)
        changes.narrowed.append((contest.pk, group.pk))
