"""Bringing in a download that `grader class` graded, as a list that can be marked."""

import secrets
from collections.abc import Sequence

import msgspec
import yaml

from grader.app.serving.downloads import (
    BundledMark,
    BundledRow,
    BundleReader,
    ClassGrades,
    owners_of,
    school_id_in,
)
from grader.grading.policy import FORMAT, TOTAL
from grader.model.messages import msg
from grader.web.access import students_of
from grader.web.course_access import CourseAccess
from grader.web.imported import WithheldGrades
from grader.web.limits import LONGEST_NAME
from grader.web.models import (
    Account,
    Contest,
    ContestKind,
    Details,
    Group,
    ImportedDownload,
    ReviewRecord,
    SubmissionRecord,
)
from grader.web.roster_plan import NEW, PlannedStudent, RosterPlan
from grader.web.scores.rules import course_students
from grader.web.stored import result_fields

_OWNERLESS = msg("They are not in the download, which has files with no owner.")
_MOST_OFFERED = 200  # accounts, for a student of the download who matches none


def plan_download(access: CourseAccess, grades: ClassGrades, group: Group | None) -> RosterPlan:
    """Match the download's students to the course's. No account's name or id is changed."""
    known = course_students(access.course)
    by_key = {known.students[key].key: account for key, account in known.accounts.items()}
    owners = owners_of(grades.rows, [*known.students.values()])
    members = {*group.members.all()} if group else {*by_key.values()}
    free = [each for key, each in by_key.items() if key not in owners and each in members]
    students = []
    for row, owner in zip(grades.rows, owners, strict=True):
        name, own_id = row.student.name[:LONGEST_NAME], school_id_in(row)[:LONGEST_NAME]
        student = PlannedStudent(name=name, id=own_id, classes=[], choice=NEW)
        if owner:
            student.choice, student.candidates = str(by_key[owner].pk), [by_key[owner]]
        elif free:
            student.choice, student.candidates = "", free[:_MOST_OFFERED]
            student.doubt = msg("They match none of the course's students, or several.")
        students.append(student)
    return RosterPlan(students, {*known.accounts}, {}, set(), free, edits_accounts=False)


def bring_in(
    access: CourseAccess,
    bundle: BundleReader,
    accounts: Sequence[Account | None],
    title: str,
    group: Group | None,
) -> Contest:
    """Make the list, in the caller's transaction. `accounts` has one for each of the bundle's rows
    that is taken. Its grades are then those that `grader class` gave. Raises InputError."""
    grades = bundle.grades
    rows = [(a, row) for a, row in zip(accounts, grades.rows, strict=True) if a]
    if group:  # So that those who handed in nothing are in the list too.
        group.members.add(*(a for a, _ in rows if not a.groups.filter(course=access.course)))
    contest = Contest.objects.create(
        course=access.course,
        category=access.course.category_set.earliest("pk"),
        title=title,
        kind=ContestKind.IMPORTED,
        group=group,
        problems=[each.name for each in grades.problems],
        start=access.now,
        end=access.now,
        explains=True,
    )
    withheld: WithheldGrades = {}
    for account, row in rows:
        for name, mark in zip(contest.problems, row.marks, strict=True):
            _store(contest, account, name, mark, bundle)
            withheld.setdefault(account.pk, []).extend((name, why) for why in mark.withheld)
    taking_part = {*students_of(contest)}
    for account in taking_part if grades.has_ownerless_files else ():
        withheld.setdefault(account.pk, [(name, _OWNERLESS) for name in contest.problems])
    contest.policy = _policy(grades, [each for each in rows if each[0] in taking_part])
    contest.save(update_fields=["policy"])
    ImportedDownload.objects.create(
        contest=contest,
        columns=msgspec.msgpack.encode(grades.problems),
        withheld=msgspec.msgpack.encode(withheld),
    )
    return contest


def _store(
    contest: Contest, account: Account, problem: str, mark: BundledMark, bundle: BundleReader
) -> None:
    whose, last = {"contest": contest, "account": account, "problem": problem}, 0
    for attempt in mark.attempts:
        work = bundle.work_of(attempt)
        record = SubmissionRecord.objects.create(
            **whose,
            **result_fields(work.result, ""),
            file_name=attempt.name[-255:],
            trial=False,
            received=attempt.time or contest.start,
            receipt=secrets.token_hex(),
            kept_share=attempt.kept,
        )
        Details.objects.create(
            submission=record,
            source=b"",
            texts=msgspec.msgpack.encode(work.texts),
            result=msgspec.msgpack.encode(work.result),
        )
        last = record.pk
    if mark.override or mark.adjustment:
        ReviewRecord.objects.create(
            **whose,
            last_seen=last,
            points=mark.override.points if mark.override else None,
            adjustment=mark.adjustment,
            reason=(mark.override and mark.override.note) or str(msg("From class.yaml.")),
        )


def _policy(grades: ClassGrades, rows: Sequence[tuple[Account, BundledRow]]) -> str:
    """Write a class.yaml with the scale, the weights, and what the teacher did to the totals."""
    overrides = {}
    for account, row in rows:
        own = {
            TOTAL: row.override and row.override.points,
            "adjust": row.adjustment or None,
            "note": (row.override.note if row.override else row.note) or None,
        }
        if given := {key: value for key, value in own.items() if value is not None}:
            overrides[account.username] = given
    weights = {each.name: each.weight for each in grades.problems if each.weight != 1}
    settings = {"format": FORMAT, "scale": grades.scale, "weights": weights, "overrides": overrides}
    return yaml.safe_dump(
        {k: v for k, v in settings.items() if v}, allow_unicode=True, sort_keys=False
    )
