"""Reading a problem, and submitting to it."""

from pathlib import PurePosixPath
from typing import IO

from django.http import FileResponse, HttpResponse, HttpResponseRedirect

from grader.web.access import ContestAccess
from grader.web.drafts import Code
from grader.web.errors import HttpError, not_found
from grader.web.forms.submitting import SubmitForm
from grader.web.multipart import takes_too_large
from grader.web.pages import url
from grader.web.request_context import RequestContext, go_to
from grader.web.services import submissions as service
from grader.web.stored import fingerprint_of
from grader.web.submit_conditions import conditions_of
from grader.web.views.drafts import as_json
from grader.web.views.problem_page import (
    code_of,
    code_sent_in,
    loaded_for,
    problem_page,
    recent_values,
    submit_form,
)


def problem(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    """Show the page. Its live part is the list of the account's submissions."""
    if context.wants_part:
        values = recent_values(context, access, name)
        return context.contest_page(access, "parts/recent.html", 200, **values)
    return problem_page(context, access, name)


def conditions(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    """Give the live part beside the Submit button."""
    if name not in access.problems:
        raise not_found()
    found = conditions_of(access, name)
    return context.contest_page(
        access, "parts/conditions.html", 200, conditions=found, again=found.again
    )


@takes_too_large
def submit(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    """Take a submission, or a run. The reply to a submission is sent only once it is on the disk.

    The page's script gets JSON: a `fault`, or else the address of the `outcome`."""
    status = 400
    if (form := submit_form(context, access, name)).is_valid():
        try:
            if (text := form.own_input) is not None:
                return _run(context, access, name, form, text)
            return _judge(context, access, name, form)
        except HttpError as error:
            form.refuse(error.message)
            status = error.status
    if context.wants_part:
        faults = (str(fault) for each in form.errors.values() for fault in each)
        return as_json({"fault": " ".join(faults)}, status)
    return problem_page(context, access, name, refused=form, status=status)


def download(context: RequestContext, access: ContestAccess, name: str, file: str) -> FileResponse:
    loaded = loaded_for(context, access, name)
    if not loaded or not (content := loaded.open_public(file)):
        raise not_found()
    return as_download(content, file)


def as_download(content: IO[bytes], name: str) -> FileResponse:
    return FileResponse(
        content,
        as_attachment=True,
        filename=PurePosixPath(name).name,
        content_type="application/octet-stream",  # As a page or a script, it would act as ours.
    )


def _judge(
    context: RequestContext, access: ContestAccess, name: str, form: SubmitForm
) -> HttpResponse:
    taken, trial = form.admitted, "trial" in context.request.POST
    fingerprint = fingerprint_of(taken.text, taken.files)
    content = (access.contest.pk, trial, name, taken.language, fingerprint)
    record = service.submit(
        context.site,
        access,
        name,
        taken,
        trial=trial,
        uploaded=form.uploaded,
        ticket=form.cleaned_data["ticket"],
        receipt=form.receipt(context.account.pk, *content),
    )
    if not context.wants_part:
        return go_to("submission", access.contest.pk, record.pk)
    is_upload = context.request.FILES and not form.admission.takes_answers
    sent = code_sent_in(context, record) if is_upload else None
    return _taken(url("reopen", access.contest.pk, record.pk), sent)


def _run(
    context: RequestContext, access: ContestAccess, name: str, form: SubmitForm, text: str
) -> HttpResponse:
    run = service.ask_for_run(context.site, access, name, form.admitted, form.uploaded, text)
    address = url("run", access.contest.pk, name, run.token)
    if not context.wants_part:
        return HttpResponseRedirect(address, status=303)
    return _taken(
        address, code_of(context, run.program, run.files) if context.request.FILES else None
    )


def _taken(outcome: str, uploaded: Code | None) -> HttpResponse:
    """Reply to the script. Files that were uploaded go back to it, for the editor to open."""
    return as_json({"outcome": outcome, "uploaded": uploaded})
