"""What happens after a contest's end: virtual participation, and upsolving."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from grader.web.contest_times import length_of, planned_freeze_of
from grader.web.models import Account, Contest, Mode
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import counting_in
from grader.web.scores.competitors import Competitor, officially_in
from grader.web.scores.standings import Standing, Submissions, hiding, solves, standings


def virtual_submissions(contest: Contest, competitor: Competitor) -> Submissions:
    """Return a virtual competitor's submissions, with their times moved to the contest's own."""
    assert competitor.started
    found = [*counting_in(contest, Mode.VIRTUAL).filter(account=competitor.account)]
    for each in found:
        each.received -= competitor.started - contest.start
    return found


def replayed(
    contest: Contest,
    own: Competitor,
    problems: Sequence[ProblemState],
    now: datetime,
    hidden_from: datetime | None,
) -> tuple[list[Standing], datetime | None]:
    """Make the scoreboard as it was at a virtual competitor's minute, with their row in it. Also
    return from when, by their own clock, it hides the others' results, if it does."""
    assert own.started
    shift, others = own.started - contest.start, officially_in(contest)
    recorded = [*counting_in(contest).exclude(account=own.account)]
    if (then := now - shift) < contest.start + length_of(contest):
        starts = {each.account.pk: each.started for each in others if contest.window_minutes}
        recorded = [
            each
            for each in recorded
            if each.received - (starts.get(each.account_id) or contest.start) <= now - own.started
        ]
        hidden_from = planned_freeze_of(contest)
    theirs = hiding(recorded, hidden_from)
    rows = standings(
        contest, [*others, own], [*theirs, *virtual_submissions(contest, own)], problems, None
    )
    return rows, hidden_from + shift if hidden_from and hidden_from <= then else None


def upsolved_in(
    contest: Contest, only: Account | None = None
) -> dict[int, dict[str, float | None]]:
    """Return, by account and problem, the best score after the end, or None for a full solution."""
    best = defaultdict[int, dict[str, float | None]](dict)
    found = counting_in(contest, Mode.UPSOLVING)
    for each in (e for e in (found.filter(account=only) if only else found) if e.has_result):
        own = best[each.account_id]
        if (before := own.get(each.problem, 0)) is not None:
            own[each.problem] = None if solves(each) else max(before, each.score)
    return best
