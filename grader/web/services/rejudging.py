"""Judging again."""

from django.db.models import F, QuerySet
from django.utils import timezone

from grader.model.results import Verdict
from grader.web.models import Change, Contest, Rejudge, SubmissionRecord, Waiting
from grader.web.site import Site


def rejudge(site: Site, contest: Contest, submissions: QuerySet[SubmissionRecord]) -> Rejudge:
    judged = submissions.exclude(verdict="")
    with site.changes.writing():
        record = Rejudge.objects.create(contest=contest, started=timezone.now())
        Change.objects.bulk_create(
            Change(rejudge=record, submission_id=number, verdict_before=verdict, score_before=score)
            for number, verdict, score in judged.values_list("id", "verdict", "score")
        )
        _judge_again(judged)
    return record


def retry_judge_errors() -> None:
    """Queue every JE again, in the caller's transaction."""
    _judge_again(SubmissionRecord.objects.filter(verdict=Verdict.JE.value, waiting=None))


def _judge_again(submissions: QuerySet[SubmissionRecord]) -> None:
    submissions.update(waiting=Waiting.FOR_REJUDGING, round=F("round") + 1)
