"""Judging again, at once or as a preview."""

from collections.abc import Sequence

from django.db.models import F, QuerySet

from grader.model.messages import msg
from grader.model.results import Verdict
from grader.web.access import ContestAccess
from grader.web.errors import HttpError
from grader.web.jury.corrections import REJUDGE
from grader.web.models import Change, ContestKind, Rejudge, RejudgeState, SubmissionRecord, Waiting
from grader.web.problems.states import ProblemState
from grader.web.services.jury import correct, log_act
from grader.web.site import Site

_BATCH = 200


def rejudge(
    site: Site, access: ContestAccess, submissions: QuerySet[SubmissionRecord], *, is_preview: bool
) -> Rejudge:
    """Queue those that have been judged. A preview changes no result until it is applied."""
    judged = submissions.exclude(details__result=b"")
    state = RejudgeState.PREVIEW if is_preview else RejudgeState.APPLIED
    with site.changes.writing():
        record = Rejudge.objects.create(contest=access.contest, started=access.now, state=state)
        earlier = judged.values_list(
            "id", "verdict", "score", "edition", "kept_for", "details__result"
        )
        changes = Change.objects.bulk_create(
            (
                Change(
                    rejudge=record,
                    submission_id=number,
                    verdict_before=verdict,
                    score_before=score,
                    edition_before=edition,
                    kept_before=kept_for,
                    result_before=b"" if is_preview else result,
                )
                for number, verdict, score, edition, kept_for, result in earlier
            ),
            _BATCH,
        )
        if changes and not is_preview:
            _judge_again(SubmissionRecord.objects.filter(change__rejudge=record))
            log_act(access, REJUDGE, record.pk, len(changes), (False, True))
    return record


def apply(site: Site, access: ContestAccess, number: int, problems: Sequence[ProblemState]) -> None:
    """Put a finished preview's results in force."""
    with site.changes.writing():
        if not _previews(access).filter(pk=number).exists():
            return
        changes = Change.objects.filter(rejudge=number)
        if changes.filter(verdict_after="").exists():
            raise HttpError(409, msg("The preview is not finished. Wait for it."))
        if changes.filter(submission__waiting=Waiting.FOR_REJUDGING).exists():
            why = msg("Some of these are being judged again. Wait for that, or undo it under Jury.")
            raise HttpError(409, why)
        current = {(each.name, each.edition) for each in problems if each.entry.ready}
        if not {*changes.values_list("submission__problem", "edition_after")} <= current:
            raise HttpError(409, msg("A problem has changed since this preview. Make a new one."))
        correct(access, REJUDGE, number, changes.count(), True)


def discard(site: Site, access: ContestAccess, number: int) -> None:
    with site.changes.writing():
        _previews(access).filter(pk=number).delete()


def _previews(access: ContestAccess) -> QuerySet[Rejudge]:
    return Rejudge.objects.filter(contest=access.contest, state=RejudgeState.PREVIEW)


def retry_judge_errors() -> None:
    """Queue every JE again, in the caller's transaction. An imported one has no problem here."""
    failed = SubmissionRecord.objects.filter(verdict=Verdict.JE.value, waiting=None)
    _judge_again(failed.exclude(contest__kind=ContestKind.IMPORTED))


def _judge_again(submissions: QuerySet[SubmissionRecord]) -> None:
    submissions.update(waiting=Waiting.FOR_REJUDGING, round=F("round") + 1)
