"""Submissions, in a list and one at a time."""

import io
import zipfile

from django.http import FileResponse, HttpResponse

from grader.app.serving.sent_files import is_packed
from grader.feedback.line_notes import notes_of
from grader.feedback.listing import listings_of
from grader.web.access import ContestAccess, students_of, submission_for, submissions_for
from grader.web.accounts import by_name
from grader.web.errors import not_found
from grader.web.forms.filtering import FilterForm
from grader.web.forms.uploads import FileSet
from grader.web.held_polls import submission_key
from grader.web.models import SubmissionRecord
from grader.web.request_context import RequestContext, go_to
from grader.web.results import jury_notes_on, shown_to
from grader.web.scores.standings import is_full
from grader.web.services.submissions import ask_for_explanation, may_explain
from grader.web.stored import files_in, program_in, result_in, text_in, texts_in
from grader.web.views.polling import again_after, list_again
from grader.web.views.problem_page import Opened, code_sent_in, problem_page, submit_form
from grader.web.views.problems import as_download

_ON_A_PAGE = 50


def listing(context: RequestContext, access: ContestAccess) -> HttpResponse:
    titles = context.titles(access)
    students = by_name(students_of(access.contest)) if access.is_staff else []
    form = FilterForm(context.request.GET, titles=titles, students=students)
    found = submissions_for(access).filter(**form.conditions()).select_related("account")
    shown, query = list(found.order_by("-pk")[: _ON_A_PAGE + 1]), context.request.GET.copy()
    if more := len(shown) > _ON_A_PAGE:
        query["before"] = str(shown[_ON_A_PAGE - 1].pk)
    return context.contest_page(
        access,
        "parts/submissions.html" if context.wants_part else "submissions.html",
        form=form,
        titles=titles,
        submissions=shown[:_ON_A_PAGE],
        older=f"?{query.urlencode()}" if more else "",
        again=list_again(shown, is_busy=access.is_staff),
    )


def one(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    submission = submission_for(access, number)
    values = _verdict(context, access, submission)
    if context.wants_part:
        return context.contest_page(access, "parts/verdict.html", 200, **values)
    details, name = submission.details, submission.problem
    files, form = files_in(details), None
    if access.may_submit and _may_reopen(access, submission):
        sent = FileSet(submission.file_name, files) if files else text_in(details)
        form = submit_form(context, access, name, submission.language, sent)
    values["listings"] = listings_of(texts_in(details, submission.file_name), submission.language)
    return context.contest_page(
        access,
        "submission.html",
        200,
        titles=context.titles(access),
        has_files=bool(files),
        form=form,
        **values,
    )


def reopen(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    """Show the problem's page with this submission in the editor. Its live part is the verdict."""
    submission = submission_for(access, number)
    if not _may_reopen(access, submission):
        raise not_found()
    values = _verdict(context, access, submission)
    if context.wants_part:
        return context.contest_page(access, "parts/outcome.html", 200, **values)
    opened = Opened(code_sent_in(context, submission), "parts/outcome.html", values)
    return problem_page(context, access, submission.problem, opened=opened)


def download(context: RequestContext, access: ContestAccess, number: int) -> FileResponse:
    """Give back what was sent: a file or a zip byte for byte, and several files in a zip."""
    program = program_in(submission_for(access, number))
    files = program.files or {program.name: program.data}
    if [*files] == [program.name] and ("zip" not in context.request.GET or is_packed(program.name)):
        return as_download(io.BytesIO(files[program.name]), program.name)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    packed.seek(0)
    return as_download(packed, f"{number}.zip")


def explain(context: RequestContext, access: ContestAccess, number: int) -> HttpResponse:
    if not access.sees_explanations:
        raise not_found()
    ask_for_explanation(context.site, access, number)
    return go_to("submission", access.contest.pk, number)


def _may_reopen(access: ContestAccess, submission: SubmissionRecord) -> bool:
    return submission.account == access.account and submission.problem in access.problems


def _verdict(
    context: RequestContext, access: ContestAccess, submission: SubmissionRecord
) -> dict[str, object]:
    """Gather the values of parts/verdict.html."""
    result = result_in(submission.details)
    loaded = context.site.registry.get(submission.problem).loaded
    is_explaining = access.sees_explanations and bool(submission.explanation_wanted)
    is_awaited = bool(loaded and (submission.waiting or is_explaining))
    is_live, key = is_awaited or not loaded, submission_key(submission.pk)
    shown = shown_to(access, submission, result, loaded)
    texts = texts_in(submission.details, submission.file_name) if shown else {}
    return {
        "submission": submission,
        "shown": shown,
        "jury": jury_notes_on(access, submission),
        "notes": notes_of(shown, result.breaches, [*texts]) if shown and result else [],
        "listings": listings_of(texts, submission.language) if shown and shown.repair else {},
        "is_outdated": loaded and submission.edition not in ("", loaded.snapshot.content_key),
        "is_full": is_full(submission.score, submission.max_score),
        "samples": loaded.samples if loaded else {},
        "is_explaining": is_explaining,
        "may_explain": may_explain(access, submission, result),
        "again": again_after((context.now - submission.received).total_seconds()) if is_live else 0,
        "hold": context.site.polls.permit(key, context.now) if is_awaited else "",
    }
