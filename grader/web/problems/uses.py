"""Which lists and contests have a problem."""

from collections.abc import Collection

from msgspec import Struct

from grader.web.course_access import taught_by
from grader.web.models import Account, Contest, ContestKind
from grader.web.problems.registry import ProblemRegistry
from grader.web.problems.states import ProblemState, state_of

_FOR_A_READING_S = 2


class ProblemUse(Struct, frozen=True, kw_only=True):
    """A problem in one of a teacher's lists."""

    contest: Contest
    problem: ProblemState
    outdated: int  # How many results are of an earlier edition.
    may_keep: bool


def lists_by_problem() -> dict[str, list[Contest]]:
    """List the lists and contests of every course that have each problem."""
    found: dict[str, list[Contest]] = {}
    real = Contest.objects.exclude(kind__in=(ContestKind.PREVIEW, ContestKind.IMPORTED))
    for contest in real.select_related("course", "group").defer("policy").order_by("start", "pk"):
        for name in contest.problems:
            found.setdefault(name, []).append(contest)
    return found


def uses_of(
    names: Collection[str], teacher: Account, registry: ProblemRegistry
) -> list[ProblemUse]:
    """List these problems' uses in the courses that the teacher teaches."""
    taught, lists = {*taught_by(teacher).values_list("pk", flat=True)}, lists_by_problem()
    own = {n: [c for c in lists.get(n, ()) if c.course_id in taught] for n in names}
    used, uses = [name for name in own if own[name]], []
    for state in map(state_of, used, registry.get_current(used, _FOR_A_READING_S)):
        for contest in own[state.name]:
            outdated = state.outdated_results(contest).count() if state.entry.ready else 0
            may_keep = bool(outdated) and state.results_to_keep(contest).exists()
            uses.append(
                ProblemUse(contest=contest, problem=state, outdated=outdated, may_keep=may_keep)
            )
    return uses
