"""The status of each of a contest's problems, for the 'Manage' page."""

from collections import Counter
from datetime import datetime

from django.db.models import Q
from msgspec import Struct

from grader.model.results import Verdict
from grader.web.access import lists_in
from grader.web.models import Contest, SubmissionRecord
from grader.web.problems.registry import ProblemRegistry
from grader.web.problems.states import ProblemState, states_of


class ProblemHealth(Struct, frozen=True):
    """One problem's line on the 'Manage' page."""

    problem: ProblemState
    waiting: int  # How many submissions are in the queue.
    errors: int  # How many have the verdict JE.
    outdated: int  # How many results are of an earlier edition.
    also_in: list[Contest]  # Where students can read it before this contest starts.


def health_of(contest: Contest, registry: ProblemRegistry, now: datetime) -> list[ProblemHealth]:
    rows = SubmissionRecord.objects.filter(contest=contest)
    waiting = Counter(rows.exclude(waiting=None).values_list("problem", flat=True))
    failed = rows.filter(waiting=None, trial=False, verdict=Verdict.JE.value)
    errors = Counter(failed.values_list("problem", flat=True))
    earlier = _open_before(contest) if now < contest.start else []
    return [
        ProblemHealth(
            state,
            waiting[state.name],
            errors[state.name],
            state.outdated_results(contest).count(),
            [each for each in earlier if state.name in each.problems],
        )
        for state in states_of(contest, registry)
    ]


def _open_before(contest: Contest) -> list[Contest]:
    """Find the lists and contests that some of this one's students can read before it starts."""
    found = lists_in(contest.course).filter(start__lt=contest.start, is_hidden=False)
    if contest.group_id:
        found = found.filter(Q(group=None) | Q(group__members__groups=contest.group_id))
    return list(found.distinct().order_by("start"))
