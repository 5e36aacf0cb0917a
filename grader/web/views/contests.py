"""What everybody in a contest sees of it, and starting one's own clock."""

from django.http import HttpResponse, HttpResponseBase

from grader.app.serving.editorials import has_editorial, read_editorial
from grader.model.errors import InputError
from grader.model.messages import msg, reader_language
from grader.web.access import ContestAccess
from grader.web.errors import HttpError, not_found
from grader.web.jury.corrections import DISQUALIFY, reasons_for
from grader.web.models import ContestKind
from grader.web.problems.states import states_of
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.afterwards import upsolved_in, virtual_submissions
from grader.web.scores.attempts import counting_in
from grader.web.scores.competitors import Competitor
from grader.web.scores.standings import Submissions, standing_of
from grader.web.services import participating
from grader.web.views.problem_page import loaded_for
from grader.web.views.problems import as_download


def overview(context: RequestContext, access: ContestAccess) -> HttpResponse:
    contest, me = access.contest, context.account
    if contest.kind == ContestKind.IMPORTED:
        return go_to("marking" if access.is_staff else "own_marks", contest.pk)
    problems = states_of(contest, context.site.registry)
    competitor = Competitor(me, extra_time=access.extra_time, started=access.started)
    own: Submissions = [*counting_in(contest).filter(account=me)]
    if access.is_virtual:
        own = virtual_submissions(contest, competitor)
    is_out = access.participation and access.participation.is_disqualified
    loaded = (each.entry.loaded for each in problems if access.sees_editorials)
    return context.contest_page(
        access,
        "contest.html",
        titles=context.titles(access),
        standing=standing_of(contest, competitor, own, problems),
        upsolved=upsolved_in(contest, me).get(me.pk, {}),
        editorials={
            e.snapshot.problem.name for e in loaded if e and has_editorial(e.snapshot.problem)
        },
        disqualified_for=reasons_for(contest, DISQUALIFY).get(str(me.pk), "") if is_out else "",
    )


def news(context: RequestContext, access: ContestAccess) -> HttpResponse:
    return context.contest_page(access, "parts/news.html", again=context.news_again(access))


def start(context: RequestContext, access: ContestAccess) -> HttpResponse:
    participating.start(context.site, access, is_virtual="virtual" in context.request.POST)
    return go_to("contest", access.contest.pk)


def editorial(context: RequestContext, access: ContestAccess, name: str) -> HttpResponseBase:
    loaded = loaded_for(context, access, name)
    if not access.sees_editorials or not loaded or not has_editorial(loaded.snapshot.problem):
        raise not_found()
    try:
        found = read_editorial(context.site.session, loaded.snapshot.problem, reader_language())
    except InputError:
        raise HttpError(409, msg("The editorial cannot be read. Tell your instructor.")) from None
    if file := context.request.GET.get("file"):
        if file not in found.pdfs:
            raise not_found()
        return as_download(found.pdfs[file].open("rb"), file)
    title = context.titles(access)[name]
    return context.contest_page(access, "jury/editorial.html", editorial=found, title=title)
