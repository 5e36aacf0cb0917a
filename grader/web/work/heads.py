"""The submissions that could be judged next, and since when each has waited."""

import time
from typing import Any

from django.db.models import Exists, Min, OuterRef, QuerySet
from django.utils import timezone

from grader.web.models import SubmissionRecord, Waiting
from grader.web.prepared import prepared
from grader.web.work.costs import JudgingKind, RecentCosts
from grader.web.work.turns import QueueHead


@prepared
def _firsts() -> QuerySet[SubmissionRecord, tuple[int, int | None]]:
    queue = SubmissionRecord.objects.filter(waiting__in=Waiting.values)
    kinds = queue.values("waiting", "trial", "account", "problem").annotate(first=Min("id"))
    return kinds.values_list("first", "waiting")


@prepared
def _facts_of(number: int) -> QuerySet[SubmissionRecord, tuple[Any, ...]]:
    same = {name: OuterRef(name) for name in ("contest", "account", "problem")}
    earlier = SubmissionRecord.objects.filter(**same, trial=False, pk__lt=OuterRef("pk"))
    row = SubmissionRecord.objects.filter(pk=number).annotate(is_repeat=Exists(earlier))
    return row.values_list("account", "received", "is_repeat", "problem", "language", "trial")


class WaitingLine:
    """Reads the queue. It keeps only what decides the order, so a crash loses nothing else."""

    def __init__(self) -> None:
        self._costs = RecentCosts()
        self._known: dict[int, tuple[QueueHead, JudgingKind]] = {}  # By number.
        self._ended: dict[int, float] = {}  # By account, when its last one did.

    def heads(self) -> list[tuple[QueueHead, JudgingKind]]:
        firsts = dict(_firsts())
        self._known = {number: each for number, each in self._known.items() if number in firsts}
        for number in firsts.keys() - self._known.keys():
            self._read(number)
        for number, (head, kind) in self._known.items():
            head.expected_s = self._costs.expected_s(kind)
            head.is_rejudge = firsts[number] != Waiting.FOR_JUDGING
        return [*self._known.values()]

    def note_end(self, submission: SubmissionRecord) -> None:
        """The account's later submissions wait from now, so a flood gains nothing by its age."""
        account, now = submission.account_id, time.monotonic()
        self._ended[account] = now
        self._known.pop(submission.pk, None)
        for head, _ in self._known.values():
            if head.account == account and head.number > submission.pk:
                head.since = now

    def note_cost(self, submission: SubmissionRecord, seconds: float) -> None:
        kind = JudgingKind(submission.problem, submission.language, submission.trial)
        self._costs.note(kind, submission.account_id, seconds)

    def _read(self, number: int) -> None:
        for account, received, is_repeat, problem, language, trial in _facts_of(number):
            came = time.monotonic() - max(0, (timezone.now() - received).total_seconds())
            since = max(came, self._ended.get(account, came))
            head = QueueHead(
                number=number, account=account, since=since, is_repeat=is_repeat, is_trial=trial
            )
            self._known[number] = head, JudgingKind(problem, language, trial)
