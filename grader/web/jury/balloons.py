"""The balloons to deliver."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from grader.web.contest_times import projected_freeze_of
from grader.web.models import Balloon, Contest
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import counting_in
from grader.web.scores.competitors import Competitor, Status, officially_in
from grader.web.scores.standings import standings


class BalloonTask(Struct, frozen=True):
    competitor: Competitor
    problem: str
    solved_at: datetime | None  # None if it was delivered, and the problem is no longer solved.
    is_first: bool
    is_delivered: bool


def balloons_of(
    contest: Contest, problems: Sequence[ProblemState], now: datetime
) -> list[BalloonTask]:
    """List one for each solution that the whole room may know of, the oldest first. So none is for
    the frozen time, since a balloon would give its result away."""
    hidden_from = projected_freeze_of(contest, now)
    rows = standings(contest, officially_in(contest), counting_in(contest), problems, hidden_from)
    delivered = {*Balloon.objects.filter(contest=contest).values_list("account", "problem")}
    found = []
    for row in rows:
        is_out = row.competitor.status is Status.DISQUALIFIED
        for problem, cell in zip(problems, row.cells, strict=True):
            solved_at, has = (
                None if is_out else cell.solved_at,
                (row.account.pk, problem.name) in delivered,
            )
            if solved_at or (has and not cell.pending):
                found.append(
                    BalloonTask(row.competitor, problem.name, solved_at, cell.is_first, has)
                )
    return sorted(found, key=lambda each: each.solved_at or contest.start)
