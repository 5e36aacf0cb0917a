"""What everybody sees of the contests."""

from django.http import HttpResponse
from markupsafe import Markup

from grader.model.messages import reader_language
from grader.web.access import (
    ContestAccess,
    extra_times_in,
    projected_freeze_of,
    students_of,
)
from grader.web.errors import not_found
from grader.web.models import ContestKind
from grader.web.namesakes import Namesakes
from grader.web.problems.states import states_of
from grader.web.request_context import NEWS_AGAIN_S, RequestContext, go_to
from grader.web.scores.attempts import counting_in
from grader.web.scores.standings import standings

_BOARD_AGAIN_S = 15


def overview(context: RequestContext, access: ContestAccess) -> HttpResponse:
    if access.contest.kind == ContestKind.IMPORTED:
        return go_to("marking" if access.is_staff else "own_marks", access.contest.pk)
    own = counting_in(access.contest).filter(account=context.account)
    problems = states_of(access.contest, context.site.registry)
    [standing] = standings(
        access.contest,
        [context.account],
        own,
        problems,
        None,
        {context.account.pk: access.extra_time},
    )
    titles = context.titles(access)
    return context.contest_page(access, "contest.html", titles=titles, standing=standing)


def news(context: RequestContext, access: ContestAccess) -> HttpResponse:
    return context.contest_page(access, "parts/news.html", again=NEWS_AGAIN_S)


def scoreboard(context: RequestContext, access: ContestAccess) -> HttpResponse:
    if not access.sees_scoreboard:
        raise not_found()
    contest, hidden_from = access.contest, access.results_hidden_from
    freeze = projected_freeze_of(contest, context.now) if access.is_staff else hidden_from
    if "as-student" in context.request.GET:
        hidden_from = freeze
    problems = states_of(contest, context.site.registry)

    def draw() -> Markup:
        students = students_of(contest).filter(is_active=True)
        rows = standings(
            contest, students, counting_in(contest), problems, hidden_from, extra_times_in(contest)
        )
        is_outdated = any(cell.outdated for row in rows for cell in row.cells)
        board = context.template("parts/board.html")
        return Markup(
            board.render(
                contest=contest,
                rows=rows,
                who=Namesakes(contest.course).public_label,
                is_outdated=is_outdated,
            )
        )

    editions = tuple((each.name, each.edition) for each in problems)
    key = contest.pk, contest.kind, editions, hidden_from, reader_language()
    board = context.site.boards.get(key, context.site.changes.revision, draw)
    row = f'<tr id="account-{context.account.pk}"'
    return context.contest_page(
        access,
        "parts/scoreboard.html" if context.wants_part else "scoreboard.html",
        board=Markup(str(board).replace(row, f'{row} aria-current="true"')),
        frozen_since=freeze if freeze and freeze <= context.now else None,
        hiding=bool(hidden_from),
        again=_BOARD_AGAIN_S,
    )
