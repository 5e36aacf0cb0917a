"""A problem's page: the statement, and beside it the editor with the code that it opens on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from django.db.models import QuerySet
from django.http import HttpResponse
from markupsafe import Markup
from msgspec import Struct

from grader.app.serving.admission import Admission
from grader.app.serving.editing import files_to_edit
from grader.app.serving.judges import StoredProgram
from grader.app.serving.loading import LoadedProblem
from grader.model.errors import InputError
from grader.model.language import ANSWERS, Language
from grader.model.messages import reader_language
from grader.web.access import ContestAccess, submissions_for
from grader.web.drafts import Code
from grader.web.errors import not_found
from grader.web.forms.base import bound
from grader.web.forms.submitting import SubmitForm
from grader.web.forms.uploads import FileSet, file_set_from
from grader.web.labels import labels_of
from grader.web.models import SubmissionRecord
from grader.web.multipart import is_too_large
from grader.web.prepared import prepared
from grader.web.request_context import RequestContext
from grader.web.services.drafts import draft_of
from grader.web.stored import fingerprint_in, program_in, texts_in
from grader.web.submit_conditions import conditions_of
from grader.web.views.drafts import secret_for
from grader.web.views.polling import list_again

_RECENT = 10


class Opened(Struct, frozen=True):
    """A submission or a run that the page shows in place of the draft, with its outcome."""

    code: Code | None  # None if it cannot be edited.
    template: str
    values: dict[str, object]
    input: str | None = None


def problem_page(
    context: RequestContext,
    access: ContestAccess,
    name: str,
    *,
    opened: Opened | None = None,
    refused: SubmitForm | None = None,
    status: int = 200,
) -> HttpResponse:
    loaded, draft = loaded_for(context, access, name), draft_of(access, name)
    current, outcome, start = draft.current, Markup(), None
    if form := refused:
        form.prepare_to_resend()
    else:
        code = (opened and opened.code) or (current and current.code)
        last_used = "".join(_last_language(context.account.pk))
        language = code.language if code else current.language if current else last_used
        form = submit_form(context, access, name, language, _as_sent(code) if code else None)
        given = opened.input if opened else None
        form.initial["input"] = given or (current.input if current else "") or _example(loaded)
        last = [] if current else _last_sent(access.contest.pk, context.account.pk, name)
        start = {
            "draft": draft,
            "opened": opened and opened.code,
            "last": code_sent_in(context, last[0]) if last else None,
            "languages": {k: _described(v) for k, v in form.admission.languages.items()},
            "starters": form.admission.starters,
            "mostFiles": form.admission.most_files,
            **{purpose: secret_for(purpose, access, name) for purpose in ("slot", "key")},
        }
    if opened:
        part = context.contest_page(access, opened.template, 200, **opened.values)
        outcome = Markup(part.content.decode())
    return context.contest_page(
        access,
        "problem.html",
        status,
        problem=loaded and loaded.snapshot.problem,
        statement=loaded and loaded.handout.statements.get(reader_language()),
        files=list(loaded.handout.files) if loaded else [],
        provided=list(loaded.handout.provided) if loaded else [],
        inputs=list(loaded.handout.inputs) if loaded else [],
        samples=loaded.samples if loaded else {},
        form=form,
        start=msgspec.to_builtins(start),
        draft=current and current.code,
        conditions=conditions_of(access, name),
        outcome=outcome,
        outcome_again=opened.values["again"] if opened else 0,
        outcome_hold=opened.values.get("hold", "") if opened else "",
        **recent_values(context, access, name),
    )


def recent_values(context: RequestContext, access: ContestAccess, name: str) -> dict[str, object]:
    """Gather the values of parts/recent.html."""
    loaded = loaded_for(context, access, name)
    recent = _recent(access.contest.pk, context.account.pk, name)
    titles = {name: labels_of(access.contest)[name].with_title(loaded.title if loaded else name)}
    return {"name": name, "titles": titles, "submissions": recent, "again": list_again(recent)}


def submit_form(
    context: RequestContext,
    access: ContestAccess,
    name: str,
    language: str = "",
    sent: str | FileSet | None = None,
) -> SubmitForm:
    """Make the form, with what was `sent` or else the starter code. It takes a submission even
    while its problem cannot be read."""
    site, loaded = context.site, loaded_for(context, access, name)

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


def loaded_for(context: RequestContext, access: ContestAccess, name: str) -> LoadedProblem | None:
    if name not in access.problems:
        raise not_found()
    return context.site.registry.get(name).loaded


def code_sent_in(context: RequestContext, submission: SubmissionRecord) -> Code | None:
    names = [*texts_in(submission.details, submission.file_name)]
    return code_of(context, program_in(submission), names)


def code_of(context: RequestContext, program: StoredProgram, names: Sequence[str]) -> Code | None:
    """Make a program ready for the editor, if it can be edited. `names` start with its entry."""
    if program.language == ANSWERS.key:
        return None
    files = files_to_edit(program, names[0] if names else "", context.site.settings.languages)
    return Code(program.language, files) if files else None


def _own(contest: int, account: int, problem: str) -> QuerySet[SubmissionRecord]:
    own = SubmissionRecord.objects.filter(contest=contest, account=account, problem=problem)
    return own.order_by("-pk")


@prepared
def _recent(contest: int, account: int, problem: str) -> QuerySet[SubmissionRecord]:
    return _own(contest, account, problem)[:_RECENT]


@prepared
def _last_sent(contest: int, account: int, problem: str) -> QuerySet[SubmissionRecord]:
    return _own(contest, account, problem).select_related("details")[:1]


@prepared
def _last_language(account: int) -> QuerySet[SubmissionRecord, str]:
    own = SubmissionRecord.objects.filter(account=account).order_by("-pk")
    return own.values_list("language", flat=True)[:1]


def _as_sent(code: Code) -> str | FileSet:
    """Give code as a page without its script holds it."""
    if len(code.files) == 1 and (text := code.files[0].text) is not None:
        return text
    try:
        return file_set_from(code.files)
    except InputError:  # Two have one name. The editor still opens them, for the student to mend.
        return ""


def _described(language: Language) -> dict[str, object]:
    endings = [*dict.fromkeys([Path(language.source).suffix, *language.extensions])]
    file = Path(language.source.replace("{class}", "Main")).name
    return {"name": language.name, "file": file, "endings": endings}


def _example(loaded: LoadedProblem | None) -> str:
    """Return the first sample's input, for the student to change, unless it is too long."""
    text = next((each.input for each in loaded.samples.values()), "") if loaded else ""
    return "" if text.endswith("[…]") else text
