"""The status of each of a contest's problems, for the 'Manage' page."""

from collections import Counter
from datetime import datetime

from django.db.models import Q
from msgspec import Struct

from grader.app.library.entries import LibraryEntry
from grader.app.serving.undone_edits import undone_edits
from grader.model.results import Verdict
from grader.web.access import lists_in
from grader.web.models import Account, Contest, SubmissionRecord
from grader.web.problems.checks import ProblemCheck
from grader.web.problems.ownership import entry_of, may_edit, usable_by
from grader.web.problems.registry import ProblemRegistry
from grader.web.problems.states import ProblemState, states_of


class ProblemHealth(Struct, frozen=True):
    """One problem's line on the 'Manage' page."""

    problem: ProblemState
    waiting: int  # How many submissions are in the queue.
    errors: int  # How many have the verdict JE.
    outdated: int  # How many results are of an earlier edition.
    also_in: list[Contest]  # Where students can read it before this contest starts.
    check: ProblemCheck  # Of its own solutions.
    undone: list[str]  # The generated files whose edits were undone.
    place: LibraryEntry | None  # None if it is gone.

    def has_a_page_for(self, teacher: Account) -> bool:
        return bool(self.place and usable_by(teacher, [self.problem.name]))

    def is_editable_by(self, teacher: Account) -> bool:
        return bool(self.place and not self.place.is_shipped) and may_edit(
            teacher, self.problem.name
        )


def health_of(contest: Contest, registry: ProblemRegistry, now: datetime) -> list[ProblemHealth]:
    rows = SubmissionRecord.objects.filter(contest=contest)
    waiting = Counter(rows.exclude(waiting=None).values_list("problem", flat=True))
    failed = rows.filter(waiting=None, trial=False, verdict=Verdict.JE.value)
    errors = Counter(failed.values_list("problem", flat=True))
    earlier = _open_before(contest) if now < contest.start else []
    states = states_of(contest, registry)
    checks = registry.checks.get((each.name for each in states if each.entry.ready), first=True)
    return [
        ProblemHealth(
            state,
            waiting[state.name],
            errors[state.name],
            state.outdated_results(contest).count(),
            [each for each in earlier if state.name in each.problems],
            checks.get(state.name, ProblemCheck()),
            [*undone_edits(state.entry.loaded.folder)] if state.entry.loaded else [],
            registry.entry_named(entry_of(state.name)),
        )
        for state in states
    ]


def _open_before(contest: Contest) -> list[Contest]:
    """Find the lists and contests that some of this one's students can read before it starts."""
    found = lists_in(contest.course).filter(start__lt=contest.start, is_hidden=False)
    if contest.group_id:
        found = found.filter(Q(group=None) | Q(group__members__groups=contest.group_id))
    return list(found.distinct().order_by("start"))
