"""Explanations, made one at a time, on this machine."""

import threading
from datetime import timedelta

from django.db.models import F, Min, QuerySet
from django.utils import timezone

from grader.app.serving.judges import ServerJudges, StoredProgram
from grader.model.results import Verdict
from grader.web.held_polls import submission_key
from grader.web.models import SubmissionRecord, Waiting
from grader.web.prepared import prepared
from grader.web.site import Site
from grader.web.stored import program_in, result_in, store_explanation

_BACKLOG = timedelta(seconds=2)
# What is learnt from classmates is made again whenever they change, so they come in steps.
_CLASSMATES = (0, 1, 2, 3, 5, 8, 16, 32, 64)


def explain_next(judges: ServerJudges, site: Site, stopping: threading.Event) -> None:
    """Make the explanation that has waited longest, unless verdicts are behind."""
    if not _first_wanted() or _verdicts_are_late(site):
        return
    for submission in _wanted().order_by("explanation_wanted"):
        entry = site.registry.get(submission.problem)
        if entry.ready and entry.loaded and (result := result_in(submission.details)):
            accepted = _accepted(submission, entry.loaded.snapshot.content_key)
            explanation = judges.explain(entry.loaded, program_in(submission), result, accepted)
            if entry.loaded.is_current(for_judging=True) and not stopping.is_set():
                with site.changes.writing():
                    store_explanation(submission, explanation)
                site.polls.tell(submission_key(submission.pk))
            return


def _wanted() -> QuerySet[SubmissionRecord]:
    return SubmissionRecord.objects.filter(explanation_wanted__isnull=False, waiting=None)


@prepared
def _first_wanted() -> QuerySet[SubmissionRecord, int]:
    return _wanted().values_list("pk", flat=True)[:1]


def _accepted(wrong: SubmissionRecord, edition: str) -> list[StoredProgram]:
    """Return the first accepted program of each of the course's first students to solve a problem.
    Those of a contest with a freeze are left out: a hint could give away that there are any."""
    right = SubmissionRecord.objects.filter(
        contest__course=wrong.contest.course_id,
        problem=wrong.problem,
        edition=edition,
        verdict=Verdict.AC,
        score__gte=F("max_score"),
        trial=False,
        is_ruled=False,
        is_void=False,
        contest__freeze_minutes=0,
    )
    firsts = right.values("account").annotate(first=Min("pk")).order_by("first")
    keys = [*firsts.values_list("first", flat=True)[: _CLASSMATES[-1]]]
    keys = keys[: max(count for count in _CLASSMATES if count <= len(keys))]
    chosen = SubmissionRecord.objects.filter(pk__in=keys).select_related("details")
    return [*map(program_in, chosen.order_by("pk"))]


def _verdicts_are_late(site: Site) -> bool:
    """Whether several accounts wait for verdicts. One account's backlog holds nobody up."""
    late = SubmissionRecord.objects.filter(
        waiting=Waiting.FOR_JUDGING, received__lt=timezone.now() - _BACKLOG
    )
    waits = late.values_list("account", "problem").distinct()
    return len({account for account, name in waits if site.registry.get(name).ready}) > 1
