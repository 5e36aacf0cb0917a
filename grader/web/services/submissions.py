"""Submitting, and asking for a run on one's own input or for an explanation."""

import math
from datetime import timedelta

from django.utils import timezone

from grader.app.serving.admission import Admitted
from grader.app.serving.judges import StoredProgram
from grader.model.messages import msg
from grader.model.results import Result
from grader.storage.files import digest
from grader.web.access import ContestAccess, Phase, submission_for
from grader.web.errors import HttpError
from grader.web.held_polls import run_key, submission_key
from grader.web.limits import SUBMISSIONS_A_MINUTE
from grader.web.models import SubmissionRecord, Waiting
from grader.web.own_runs import AskedRun
from grader.web.site import Site
from grader.web.stored import fingerprint_in, fingerprint_of, result_in, store_program

_MINUTE = timedelta(minutes=1)


def submit(
    site: Site,
    access: ContestAccess,
    problem: str,
    admitted: Admitted,
    *,
    trial: bool,
    uploaded: bytes,
    ticket: str,
    receipt: str,
) -> SubmissionRecord:
    """Put an admitted submission in the queue, or find the one that the same request made."""
    loaded = site.registry.get(problem).loaded
    record = SubmissionRecord(
        account=access.account,
        contest=access.contest,
        problem=problem,
        language=admitted.language,
        file_name=admitted.name,
        trial=trial,
        mode=access.mode,
        received=access.now,
        ticket=ticket,
        receipt=receipt,
        waiting=Waiting.FOR_JUDGING,
    )
    with site.changes.writing():
        if same := _same_as(record, fingerprint_of(admitted.text, admitted.files)):
            return same
        if not access.may_submit:
            raise HttpError(403, msg("Your time is over, so this was not submitted."))
        if (
            problem in access.contest.withdrawn
            and access.phase is not Phase.ENDED
            and not access.is_staff
        ):
            raise HttpError(
                403, msg("The jury has withdrawn this problem, so this was not submitted.")
            )
        if not trial and access.attempts_left(problem) == 0:
            why = msg("You have no attempts left on this problem, so this was not submitted.")
            raise HttpError(403, why)
        if trial and loaded and not loaded.snapshot.samples:
            raise HttpError(400, msg("This problem has no samples."))
        _require_within_rate(record)
        record.save()
        store_program(record, admitted, uploaded)
    return record


def ask_for_run(
    site: Site, access: ContestAccess, problem: str, admitted: Admitted, uploaded: bytes, text: str
) -> AskedRun:
    """Queue a run of admitted code on the student's own input."""
    if not access.may_submit:
        raise HttpError(403, msg("Your time is over, so this was not run."))
    program = StoredProgram(
        name=admitted.name,
        data=uploaded or admitted.text.encode(),
        files=admitted.files,
        language=admitted.language,
        samples_only=False,
    )
    run = AskedRun(
        account=access.account.pk,
        contest=access.contest.pk,
        problem=problem,
        program=program,
        files=[*admitted.texts] or [admitted.name],
        input=text if not text or text.endswith("\n") else f"{text}\n",
    )
    for replaced in site.runs.add(run):
        site.polls.tell(run_key(replaced))
    site.changes.changed()
    return run


def may_explain(access: ContestAccess, submission: SubmissionRecord, result: Result | None) -> bool:
    busy = submission.waiting or submission.explanation_wanted
    if not result or result.explanation or busy or submission.trial or submission.is_ruled:
        return False
    return access.sees_explanations and result.is_repairable


def ask_for_explanation(site: Site, access: ContestAccess, number: int) -> None:
    with site.changes.writing():
        submission = submission_for(access, number)
        is_allowed = may_explain(access, submission, result_in(submission.details))
        replaced = want_explanation(submission) if is_allowed else []
    for each in replaced:
        site.polls.tell(submission_key(each))


def want_explanation(submission: SubmissionRecord) -> list[int]:
    """Queue an explanation in the caller's transaction, in place of the account's earlier one.
    Return the submissions that no longer await theirs."""
    own = SubmissionRecord.objects.filter(account=submission.account_id)
    replaced = [*own.exclude(explanation_wanted=None).values_list("pk", flat=True)]
    own.filter(pk__in=replaced).update(explanation_wanted=None)
    own.filter(pk=submission.pk).update(explanation_wanted=timezone.now())
    return replaced


def _same_as(new: SubmissionRecord, fingerprint: str) -> SubmissionRecord | None:
    """Find the submission that this form has already made. If other code came after it, the student
    has gone back to this code, so it is sent anew and is their last."""
    if not (first := SubmissionRecord.objects.filter(receipt=new.receipt).first()):
        return None
    last = SubmissionRecord.objects.filter(
        account=new.account, contest=new.contest, problem=new.problem, trial=new.trial
    ).latest("pk")
    if (last.language, fingerprint_in(last.details)) == (new.language, fingerprint):
        return first
    first.receipt = digest(first.receipt, str(first.pk))
    first.save(update_fields=["receipt"])
    return None


def _require_within_rate(submission: SubmissionRecord) -> None:
    recent = SubmissionRecord.objects.filter(
        account=submission.account,
        trial=submission.trial,
        received__gt=submission.received - _MINUTE,
        received__lt=submission.received + _MINUTE,  # The clock may have been set back.
    )
    times = list(recent.order_by("-received").values_list("received", flat=True))
    if len(times) >= SUBMISSIONS_A_MINUTE:
        left = times[SUBMISSIONS_A_MINUTE - 1] + _MINUTE - submission.received
        why = msg(
            "The limit is {count} a minute. Send it again in {seconds} s.",
            count=SUBMISSIONS_A_MINUTE,
            seconds=math.ceil(left.total_seconds()),
        )
        raise HttpError(429, why)
