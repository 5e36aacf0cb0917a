"""Submitting, and reading submissions."""

import secrets
from pathlib import Path
from typing import Any

from msgspec import structs

from grader.app.serving.admission import Admission, Admitted
from grader.app.serving.editing import EditorFile
from grader.app.serving.sent_files import is_packed
from grader.feedback.plain import plain_result
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.remote.schema import (
    ApiFile,
    ApiNewSubmission,
    ApiPage,
    ApiSubmission,
    ApiSubmissionRow,
)
from grader.storage.files import digest
from grader.web.access import ContestAccess, submission_for, submissions_for
from grader.web.api.calls import KEY_HEADER, LONGEST_KEY, ApiCall, account_of
from grader.web.api.problems import file_of
from grader.web.errors import HttpError, not_found
from grader.web.forms.uploads import file_name_of, file_set_from
from grader.web.models import Mode, SubmissionRecord
from grader.web.results import jury_notes_on, shown_to
from grader.web.services import submissions as service
from grader.web.stored import fingerprint_in, fingerprint_of, program_in, result_in
from grader.web.views.problem_page import loaded_for


def list_submissions(call: ApiCall, contest: int) -> ApiPage[ApiSubmissionRow]:
    """List your submissions, or for the staff everybody's. `after` is a submission's id."""
    found = submissions_for(call.access(contest)).select_related("account")
    return call.page_of_rows(found, _row)


def get_submission(call: ApiCall, number: int) -> ApiSubmission:
    """Give a submission, with its result once it is judged."""
    return _whole(call, *_found(call, number))


def get_files(call: ApiCall, number: int) -> list[ApiFile]:
    """Give a submission's files as they were sent."""
    program = program_in(_found(call, number)[1])
    return [file_of(*each) for each in (program.files or {program.name: program.data}).items()]


def submit(call: ApiCall, contest: int, body: ApiNewSubmission) -> ApiSubmission:
    """Submit a program. The reply comes once it is on the disk. If you send it again with the same
    Idempotency-Key, you get the same submission. That key with other content is a 409."""
    access, key = call.access(contest), call.request.headers.get(KEY_HEADER, "")
    if len(key) > LONGEST_KEY:
        why = msg("{name} is longer than {most} characters.", name=KEY_HEADER, most=LONGEST_KEY)
        raise HttpError(400, why)
    site, loaded = call.site, loaded_for(call, access, body.problem)
    admitted, uploaded = _admitted(Admission(loaded, site.languages, site.settings), body)
    receipt = digest("api", str(call.account.pk), key or secrets.token_hex())
    sent = contest, body.problem, body.samples_only, fingerprint_of(admitted.text, admitted.files)
    if earlier := SubmissionRecord.objects.filter(receipt=receipt).first():
        same = earlier.contest_id, earlier.problem, earlier.trial, fingerprint_in(earlier.details)
        if same != sent:
            why = msg("That {name} was used for another submission.", name=KEY_HEADER)
            raise HttpError(409, why)
    record = earlier or service.submit(
        site,
        access,
        body.problem,
        admitted,
        trial=body.samples_only,
        uploaded=uploaded,
        ticket="",
        receipt=receipt,
    )
    return _whole(call, access, submission_for(access, record.pk))


def _admitted(admission: Admission, body: ApiNewSubmission) -> tuple[Admitted, bytes]:
    """Admit the files. A lone source also gives its own bytes. Raises InputError."""
    if any((each.text is None) == (each.data is None) for each in body.files):
        raise HttpError(400, msg("Each file must have either 'text' or 'data'."))
    if not (chosen := admission.languages.get(body.language)) and body.language:
        why = msg("'language' must be one of: {names}.", names=", ".join(admission.languages))
        raise HttpError(400, why)
    first, *others = body.files
    if others or admission.takes_answers or is_packed(first.name):
        sent = file_set_from(EditorFile(each.name, data=each.content) for each in body.files)
        return admission.admit_files(sent.name, sent.files, chosen), b""
    admitted = admission.admit(Path(file_name_of(first.name)), first.content, chosen)
    if not admitted.text.strip():
        raise HttpError(
            400, msg("{path} is empty. Save it, and send it again.", path=admitted.name)
        )
    return admitted, first.content


def _found(call: ApiCall, number: int) -> tuple[ContestAccess, SubmissionRecord]:
    contests = SubmissionRecord.objects.filter(pk=number).values_list("contest", flat=True)
    if not (contest := contests.first()):
        raise not_found()
    return (access := call.access(contest)), submission_for(access, number)


def _row(submission: SubmissionRecord) -> ApiSubmissionRow:
    mode: Any = Mode(submission.mode).name.lower()
    return ApiSubmissionRow(
        id=submission.pk,
        contest_id=submission.contest_id,
        problem=submission.problem,
        account=account_of(submission.account),
        language=submission.language,
        received=submission.received,
        mode=mode,
        samples_only=submission.trial,
        is_void=submission.is_void,
        is_waiting=bool(submission.waiting),
        verdict=Verdict(submission.verdict) if submission.verdict else None,
        score=submission.score if submission.has_result else None,
    )


def _whole(call: ApiCall, access: ContestAccess, submission: SubmissionRecord) -> ApiSubmission:
    row, loaded = _row(submission), call.site.registry.get(submission.problem).loaded
    shown = shown_to(access, submission, result_in(submission.details), loaded)
    points = submission.score, submission.max_score
    return ApiSubmission(
        **structs.asdict(row),
        result=plain_result(row.verdict, *points, shown) if row.verdict else None,
        is_explaining=access.sees_explanations and bool(submission.explanation_wanted),
        jury_notes=[*filter(None, jury_notes_on(access, submission).values())],
    )
