"""Making a contest of an upload's problems, settings and teams."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta

from msgspec import Struct

from grader.app.library.contest_package import ContestPackage
from grader.app.serving.reports import as_rows
from grader.model.messages import msg
from grader.web.course_access import CourseAccess
from grader.web.labels import COLOURS, Label, as_stored, own_letters
from grader.web.limits import LONGEST_NAME, ROSTER_ROWS
from grader.web.models import Contest, ContestKind, Receipt
from grader.web.roster_plan import NEW, plan_roster
from grader.web.services import rosters
from grader.web.services.teams import enter_teams
from grader.web.site import Site

_MINUTE = timedelta(minutes=1)
_USUAL_LENGTH, _USUAL_PENALTY = timedelta(hours=5), timedelta(minutes=20)


class ContestWish(Struct, frozen=True):
    """What the teacher said in the form. It outranks the upload's own settings."""

    title: str
    start: datetime
    end: datetime | None


def make_contest(
    site: Site,
    access: CourseAccess,
    wish: ContestWish,
    package: ContestPackage,
    names: Mapping[str, str],
    *,
    key: str,
    file_name: str,
) -> Contest:
    """Create the contest, and accounts for its teams, whose slips have this `key`. `names` has each
    problem's name on the server, by its folder in the upload."""
    title = (wish.title or package.title or file_name.rpartition(".")[0] or file_name)[
        :LONGEST_NAME
    ]
    end = wish.end or wish.start + (package.length or _USUAL_LENGTH)
    order, labels = _arranged(package, [*names])
    rows = as_rows(
        package.teams[:ROSTER_ROWS], str(msg("Teams of {name}", name=title))[:LONGEST_NAME]
    )
    spare = rosters.passwords_for(plan_roster(access, rows)) if rows else []
    with site.changes.writing():
        contest = Contest.objects.create(
            course=access.course,
            category=access.course.category_set.earliest("pk"),
            title=title,
            kind=ContestKind.OBI if package.is_scored else ContestKind.ICPC,
            problems=[names[each] for each in order],
            labels=as_stored({names[each]: label for each, label in labels.items()}),
            start=wish.start,
            end=end,
            freeze_minutes=min(package.freeze or timedelta(), end - wish.start) // _MINUTE,
            penalty_minutes=(_USUAL_PENALTY if package.penalty is None else package.penalty)
            // _MINUTE,
            shows_scoreboard=True,
        )
        if rows and Receipt.add_if_new(key, access.now):
            plan = plan_roster(access, rows)
            for each in plan.students:  # Nobody is here to say which team it is.
                each.choice = each.choice or NEW
            accounts = rosters.carry_out(
                site, access, plan, spare, receipt=key, file_name=file_name
            )
            enter_teams(contest, plan, accounts, is_theirs_alone=True)
    return contest


def _arranged(package: ContestPackage, folders: list[str]) -> tuple[list[str], dict[str, Label]]:
    """Order the folders as the package lists them, with the labels that it or their names give."""
    known = {each.lower(): each for each in folders}
    listed = {known[e.name.lower()]: e for e in package.problems if e.name.lower() in known}
    order, own = [*dict.fromkeys([*listed, *folders])], own_letters(folders)
    labels: dict[str, Label] = {}
    for at, folder in enumerate(order):
        given = listed.get(folder)
        letter = (given and given.letter) or own.get(folder, "")
        if re.fullmatch(r"[A-Z0-9]{1,3}", letter) and letter not in {
            e.letter for e in labels.values()
        }:
            labels[folder] = Label(letter, (given and given.colour) or COLOURS[at % len(COLOURS)])
    return order, labels
