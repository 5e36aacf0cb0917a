"""A contest's scoreboard: for those in it, for the public, and revealed step by step."""

from collections.abc import Sequence
from datetime import datetime

from django.http import HttpResponse
from markupsafe import Markup

from grader.model.messages import reader_language
from grader.web.access import ContestAccess, public_contest
from grader.web.contest_times import planned_freeze_of, projected_freeze_of
from grader.web.errors import not_found
from grader.web.labels import labels_of
from grader.web.models import Contest, Mode
from grader.web.namesakes import Namesakes
from grader.web.problems.states import ProblemState, scored_states_of
from grader.web.request_context import RequestContext
from grader.web.scores.afterwards import replayed, upsolved_in, virtual_submissions
from grader.web.scores.attempts import counting_in
from grader.web.scores.competitors import Status, competitors_of, officially_in, virtual_competitor
from grader.web.scores.reveal import reveal_at
from grader.web.scores.standings import Standing, standings

_AGAIN_S = 15
_MOST_STEPS = 10**6


def scoreboard(context: RequestContext, access: ContestAccess) -> HttpResponse:
    if not access.sees_scoreboard:
        raise not_found()
    contest, hidden_from, asked = access.contest, access.results_hidden_from, context.request.GET
    freeze = projected_freeze_of(contest, context.now) if access.is_staff else hidden_from
    if "as-student" in asked:
        hidden_from = freeze
    # What a team does afterwards tells what it did not solve in the frozen time.
    is_open = (contest.allows_upsolving or contest.allows_virtual) and not hidden_from
    may_look_on = is_open and access.is_over and access.mode is not Mode.VIRTUAL
    is_afterwards = may_look_on and "afterwards" in asked
    virtual = virtual_competitor(access)
    if virtual and not is_afterwards:
        problems = scored_states_of(contest, context.site.registry)
        rows, freeze = replayed(contest, virtual, problems, context.now, hidden_from)
        board, hidden_from = _drawn(context, contest, problems, rows), freeze
    else:
        board = _shared_board(context, contest, hidden_from, is_afterwards=is_afterwards)
    row = f'<tr id="account-{context.account.pk}"'
    return context.contest_page(
        access,
        "parts/scoreboard.html" if context.wants_part else "scoreboard.html",
        board=Markup(str(board).replace(row, f'{row} aria-current="true"')),
        frozen_since=freeze if freeze and freeze <= context.now else None,
        hiding=bool(hidden_from),
        may_look_on=may_look_on,
        is_afterwards=is_afterwards,
        again=_AGAIN_S,
    )


def public(context: RequestContext, number: int) -> HttpResponse:
    """Show the same to everybody, signed in or not, so that it is safe on a projector."""
    contest = public_contest(number)
    freeze, has_begun = projected_freeze_of(contest, context.now), contest.start <= context.now
    return context.page(
        "jury/public_part.html" if context.wants_part else "jury/public.html",
        contest=contest,
        board=_shared_board(context, contest, freeze, is_afterwards=False) if has_begun else "",
        frozen_since=freeze if freeze and freeze <= context.now else None,
        again=_AGAIN_S,
    )


def reveal(context: RequestContext, access: ContestAccess) -> HttpResponse:
    contest, given = access.contest, context.request.GET.get("step", "")
    step = min(int(given), _MOST_STEPS) if given.isdecimal() and len(given) < 20 else 0
    problems = scored_states_of(contest, context.site.registry)
    competitors = officially_in(contest)
    keys = {each.account.pk for each in competitors}
    submissions = [each for each in counting_in(contest) if each.account_id in keys]
    shown = reveal_at(step, contest, competitors, submissions, problems, planned_freeze_of(contest))
    return context.contest_page(
        access,
        "jury/reveal_part.html" if context.wants_part else "jury/reveal.html",
        step=step,
        shown=shown,
        unjudged=sum(not each.has_result for each in submissions),
        board=_drawn(
            context, contest, problems, shown.rows, focus=(shown.focus, shown.next_problem)
        ),
    )


def _shared_board(
    context: RequestContext, contest: Contest, hidden_from: datetime | None, *, is_afterwards: bool
) -> Markup:
    """Return a board that is the same for all who have this freeze."""
    problems = scored_states_of(contest, context.site.registry)

    def draw() -> Markup:
        competitors, submissions = competitors_of(contest), [*counting_in(contest)]
        virtual = [each for each in competitors if each.status is Status.VIRTUAL]
        if not is_afterwards:
            competitors = [each for each in competitors if each not in virtual]
        for each in virtual if is_afterwards else ():
            submissions += virtual_submissions(contest, each)
        rows = standings(contest, competitors, submissions, problems, hidden_from)
        upsolved = upsolved_in(contest) if is_afterwards else {}
        return _drawn(context, contest, problems, rows, upsolved=upsolved)

    editions = tuple((each.name, each.edition) for each in problems)
    key = contest.pk, contest.kind, editions, hidden_from, is_afterwards, reader_language()
    return context.site.boards.get(key, context.site.changes.revision, draw)


def _drawn(
    context: RequestContext,
    contest: Contest,
    problems: Sequence[ProblemState],
    rows: Sequence[Standing],
    **more: object,
) -> Markup:
    """Render a board. It has the problems' letters and not their names, since it may be public."""
    labels = labels_of(contest)
    values = {
        "contest": contest,
        "rows": rows,
        "columns": [(each.name, labels[each.name]) for each in problems],
        "who": Namesakes(contest.course).public_label,
        "is_outdated": any(cell.outdated for row in rows for cell in row.cells),
        "upsolved": {},
        "focus": (None, None),
    }
    return Markup(context.template("parts/board.html").render(values | more))
