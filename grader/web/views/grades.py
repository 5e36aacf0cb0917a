"""Seeing the grades, saving their policy, and downloading them."""

from contextlib import nullcontext
from functools import partial

from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.utils.text import slugify

from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.web.access import ContestAccess
from grader.web.errors import HttpError
from grader.web.forms.base import as_file, bound
from grader.web.forms.contests import DownloadForm, PolicyForm
from grader.web.problems.states import states_of
from grader.web.request_context import RequestContext, go_to
from grader.web.scores.notices import grade_notices, notices_about
from grader.web.scores.rules import rules_of
from grader.web.scores.summaries import summaries_of
from grader.web.services.grades import (
    PAGE_WAIT_S,
    download,
    fill_sheet,
    keep_old_results,
    save_policy,
)
from grader.web.views.sheets import give_back

_AGAIN_S, _AGAIN_WHILE_READING_S = 15, 2


def show(
    context: RequestContext,
    access: ContestAccess,
    status: int = 200,
    form: PolicyForm | None = None,
    no_download: Message = NO_MESSAGE,
) -> HttpResponse:
    """Show the grades by the saved policy, whatever `form` holds."""
    contest, rules, fault = access.contest, None, None
    problems = states_of(contest, context.site.registry, PAGE_WAIT_S)
    try:
        rules = rules_of(contest, problems, with_texts=False)
    except InputError as error:
        fault = error.message
    rows = summaries_of(rules) if rules else {}
    is_reading = any(each.is_being_read for each in problems)
    return context.contest_page(
        access,
        "parts/grades.html" if context.wants_part else "grades.html",
        status,
        form=form or PolicyForm(contest=contest),
        download=DownloadForm(),
        no_download=no_download,
        rules=rules,
        rows=rows,
        fault=fault,
        grade_notices=grade_notices(rules, rows) if rules else [],
        notices=list(notices_about(contest, problems)),
        changed=[
            (each, count, each.results_to_keep(contest).exists())
            for each in problems
            if not each.is_being_read and (count := each.outdated_results(contest).count())
        ],
        again=_AGAIN_WHILE_READING_S if is_reading else _AGAIN_S,
    )


def download_or_save(context: RequestContext, access: ContestAccess) -> HttpResponseBase:
    """Take the page's form. A download saves nothing, and uses no policy that comes with it."""
    if "download" in context.request.POST:
        return _download(context, access)
    if not access.is_teacher:
        raise HttpError(403, msg("This page is for the course's teachers."))
    if "policy" not in context.request.POST:
        return go_to("grades", access.contest.pk)
    return _save(context, access)


def keep(context: RequestContext, access: ContestAccess) -> HttpResponse:
    if (edition := context.request.POST.get("edition")) is not None:
        keep_old_results(context.site, access.contest, edition)
    return go_to("grades", access.contest.pk)


def _save(context: RequestContext, access: ContestAccess) -> HttpResponse:
    problems = states_of(access.contest, context.site.registry, PAGE_WAIT_S)
    with context.transaction():
        access = context.access(access.contest.pk)  # It may have been saved while we waited.
        if (form := bound(PolicyForm, context.request, contest=access.contest)).is_valid():
            try:
                save_policy(access, form.cleaned_data["policy"], problems)
                return go_to("grades", access.contest.pk)
            except InputError as error:
                form.refuse(msg("Nothing was saved. {why}", why=error.message))
    return show(context, access, form.status, form)


def _download(context: RequestContext, access: ContestAccess) -> HttpResponseBase:
    if not (form := bound(DownloadForm, context.request)).is_valid():
        why = msg("The gradebook is empty, or the request could not be read. Try again.")
        return show(context, access, form.status, no_download=why)
    kind, upload = form.cleaned_data["download"], form.cleaned_data["gradebook"]
    try:
        if kind == "sheet":
            fill = partial(fill_sheet, context.site, access.contest)
            return give_back(context, access.course_access, upload, access.contest.title, fill)
        with as_file(upload) if upload else nullcontext() as lms_sheet:
            file = download(context.site, access.contest, kind, lms_sheet)
    except InputError as error:
        return show(context, access, 400, no_download=error.message)
    name = f"{slugify(access.contest.title) or 'grades'}.{kind}"
    return FileResponse(file, as_attachment=True, filename=name)
