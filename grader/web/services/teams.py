"""Importing teams into a contest."""

from grader.web.accounts import class_named
from grader.web.models import Account, Contest, Participation
from grader.web.roster_plan import RosterPlan


def enter_teams(
    contest: Contest, plan: RosterPlan, accounts: list[Account | None], *, is_theirs_alone: bool
) -> None:
    """Mark the guests among teams that were just imported, in the same transaction. With
    `is_theirs_alone`, a contest for the whole course becomes one for their class."""
    for student, account in zip(plan.students, accounts, strict=True):
        if account and student.team and student.team.is_guest:
            Participation.objects.update_or_create(
                {"is_guest": True}, contest=contest, account=account
            )
    names = [name for student in plan.students for name in student.classes]
    if is_theirs_alone and names and not contest.group_id:
        Contest.objects.filter(pk=contest.pk).update(group=class_named(contest.course, names[0]))
