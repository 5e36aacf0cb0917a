"""What an instructor should know before using a contest's grades."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from django.db.models import Q
from msgspec import Struct

from grader.model.messages import Message, msg
from grader.web.contest_times import extra_times_in
from grader.web.course_access import students_in
from grader.web.models import Contest, ContestKind, ReviewRecord, TotalOverride
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import counting_in
from grader.web.scores.policies import has_overrides
from grader.web.scores.rules import ListRules
from grader.web.scores.summaries import RowSummary


class GradeNotice(Struct, frozen=True):
    """Why some grades are empty, or deserve a look. `cells` names each student and problem."""

    why: Message
    is_withheld: bool
    cells: list[str]


def grade_notices(rules: ListRules, rows: Mapping[int, RowSummary]) -> list[GradeNotice]:
    """List one notice for each reason, those for empty grades first."""
    found: dict[str, GradeNotice] = {}
    for key, row in rows.items():
        who = f"{rules.students[key].name} {rules.students[key].id}".strip()
        for column, cell in zip(rules.columns, row.cells, strict=True):
            for why in (*cell.grade.withheld, *cell.grade.remarks):
                new = GradeNotice(why, cell.grade.points is None, [])
                found.setdefault(repr(why), new).cells.append(f"{who} ({column.name})")
    return sorted(found.values(), key=lambda each: not each.is_withheld)


def notices_about(contest: Contest, problems: Sequence[ProblemState]) -> Iterator[Message]:
    """Yield the warnings that concern many grades, and withhold none."""
    if contest.kind == ContestKind.IMPORTED:
        return
    for name in (name for name in contest.problems if name in contest.withdrawn):
        yield msg("{name} was withdrawn, so it is not in the totals.", name=name)
    if contest.is_timed and _has_grades_by_hand(contest):
        yield msg(
            "Marks and overrides change only the grades. To change the scoreboard too, void a "
            "run, set a verdict or disqualify, under Jury."
        )
    for problem in problems:
        if problem.entry.fault:
            yield msg(
                "{name} cannot be read. Its grades come from the stored results, and feedback "
                "pages may not list its tests. See 'Manage'.",
                name=problem.name,
            )
        if kept := problem.earlier_results(contest).filter(kept_for=problem.edition).count():
            yield msg(
                "{name}: results from before its change that an instructor chose to keep: {count}.",
                name=problem.name,
                count=kept,
            )
    if outside := _outside_the_times(contest):
        yield msg(
            "Submissions taken at a time that has since been closed: {count}. They count. To "
            "discount late ones, give the list a late period.",
            count=outside,
        )


def _has_grades_by_hand(contest: Contest) -> bool:
    marks = ReviewRecord.objects.filter(contest=contest).exclude(points=None, adjustment=0)
    overrides = TotalOverride.objects.filter(contest=contest)
    return has_overrides(contest) or marks.exists() or overrides.exists()


def _outside_the_times(contest: Contest) -> int:
    extra, end = extra_times_in(contest), contest.late_end or contest.end
    outside = Q(received__lt=contest.start) | (Q(received__gte=end) if end else Q())
    times = counting_in(contest).filter(outside, account__in=students_in(contest.course_id))
    return sum(
        received < contest.start or bool(end and received >= end + extra.get(whose, timedelta()))
        for whose, received in times.values_list("account", "received")
    )
