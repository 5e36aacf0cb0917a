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
from grader.web.limits import LONGEST_NAME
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
    folders: Mapping[str, str],
    *,
    key: str,
    file_name: str,
) -> Contest:
    """Create the contest, and accounts for its teams, whose slips have this `key`. `folders` has
    each problem's folder in the upload, by its name on the server."""
    title = (wish.title or package.title or file_name.rpartition(".")[0] or file_name)[
        :LONGEST_NAME
    ]
    end = wish.end or wish.start + (package.length or _USUAL_LENGTH)
    order, labels = _arranged(package, folders)
    rows = as_rows(package.teams, str(msg("Teams of {name}", name=title))[:LONGEST_NAME])
    spare = rosters.passwords_for(plan_roster(access, rows)) if rows else []
    with site.changes.writing():
        contest = Contest.objects.create(
            course=access.course,
            category=access.course.category_set.earliest("pk"),
            title=title,
            kind=ContestKind.OBI if package.is_scored else ContestKind.ICPC,
            problems=order,
            labels=as_stored(labels),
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
            # Undoing the teams must not show the contest to the whole course, so nothing is noted.
            enter_teams(contest, plan, accounts, rosters.RosterChanges(), is_theirs_alone=True)
    return contest


def _arranged(
    package: ContestPackage, folders: Mapping[str, str]
) -> tuple[list[str], dict[str, Label]]:
    """Order the problems as the package lists them, with its labels or their folders' own."""
    listed, own = package.in_folders(folders)[0], own_letters([*folders.values()])
    order = [*dict.fromkeys([*listed, *folders])]
    labels: dict[str, Label] = {}
    for at, name in enumerate(order):
        given = listed.get(name)
        letter = (given and given.letter) or own.get(folders[name], "")
        if re.fullmatch(r"[A-Z0-9]{1,3}", letter) and letter not in {
            e.letter for e in labels.values()
        }:
            labels[name] = Label(letter, (given and given.colour) or COLOURS[at % len(COLOURS)])
    return order, labels
