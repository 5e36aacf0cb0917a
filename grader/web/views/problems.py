"""Reading a problem, and submitting to it."""

from pathlib import PurePosixPath
from typing import IO

from django.http import FileResponse, HttpResponse

from grader.app.serving.admission import Admission
from grader.app.serving.loading import LoadedProblem
from grader.model.messages import reader_language
from grader.web.access import ContestAccess, submissions_for
from grader.web.errors import HttpError, not_found
from grader.web.forms.base import bound
from grader.web.forms.submitting import SubmitForm
from grader.web.forms.uploads import FileSet
from grader.web.models import SubmissionRecord
from grader.web.multipart import is_too_large, takes_too_large
from grader.web.request_context import RequestContext, go_to
from grader.web.services import submissions as service
from grader.web.stored import fingerprint_in, fingerprint_of

_RECENT = 10


def problem(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    own = SubmissionRecord.objects.filter(account=context.account).order_by("-pk")
    language = own.values_list("language", flat=True).first()
    form = submit_form(context, access, name, language=language or "")
    return _page(context, access, name, form, form.status)


@takes_too_large
def submit(context: RequestContext, access: ContestAccess, name: str) -> HttpResponse:
    """Take a submission. The reply is sent only once it is on the disk."""
    if not (form := submit_form(context, access, name)).is_valid():
        return _page(context, access, name, form, form.status)
    taken, trial = form.admitted, "trial" in context.request.POST
    content = (
        access.contest.pk,
        trial,
        name,
        taken.language,
        fingerprint_of(taken.text, taken.files),
    )
    try:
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
    except HttpError as error:
        form.refuse(error.message)
        return _page(context, access, name, form, error.status)
    return go_to("submission", access.contest.pk, record.pk)


def download(context: RequestContext, access: ContestAccess, name: str, file: str) -> FileResponse:
    loaded = _loaded(context, access, name)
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


def submit_form(
    context: RequestContext,
    access: ContestAccess,
    name: str,
    language: str = "",
    sent: str | FileSet | None = None,
) -> SubmitForm:
    """Make the form, with what was `sent` or else the starter code. It takes a submission even
    while its problem cannot be read."""
    site, loaded = context.site, _loaded(context, access, name)

    def sent_from(ticket: str) -> list[str]:
        own = submissions_for(access).filter(account=context.account, problem=name, ticket=ticket)
        recent = own.select_related("details").order_by("-pk")[:_RECENT]
        return [fingerprint_in(each.details) for each in recent]

    rules = Admission(loaded, site.languages, site.settings)
    language = rules.language_to_suggest(language)
    text = rules.starters.get(language, "") if sent is None else sent
    return bound(
        SubmitForm,
        context.request,
        initial={"language": language, "text": text if isinstance(text, str) else ""},
        admission=rules,
        sent_from=sent_from,
        offered_again=sent if isinstance(sent, FileSet) else None,
        is_too_large=is_too_large(context.request),
    )


def _loaded(context: RequestContext, access: ContestAccess, name: str) -> LoadedProblem | None:
    if name not in access.problems:
        raise not_found()
    return context.site.registry.get(name).loaded


def _page(
    context: RequestContext, access: ContestAccess, name: str, form: SubmitForm, status: int
) -> HttpResponse:
    loaded = _loaded(context, access, name)
    own = submissions_for(access).filter(account=context.account, problem=name)
    if form.is_bound:
        form.prepare_to_resend()
    return context.contest_page(
        access,
        "problem.html",
        status,
        name=name,
        titles=context.titles(access),
        problem=loaded and loaded.snapshot.problem,
        statement=loaded and loaded.handout.statements.get(reader_language()),
        files=list(loaded.handout.files) if loaded else [],
        provided=list(loaded.handout.provided) if loaded else [],
        inputs=list(loaded.handout.inputs) if loaded else [],
        samples=loaded.samples if loaded else {},
        form=form,
        submissions=own.order_by("-pk")[:_RECENT],
    )
