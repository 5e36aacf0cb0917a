"""The submissions that could be judged next, and since when each has waited."""

import time

from django.db.models import Exists, Min, OuterRef, QuerySet
from django.utils import timezone

from grader.web.models import SubmissionRecord, Waiting
from grader.web.prepared import prepared
from grader.web.work.costs import JudgingKind, RecentCosts
from grader.web.work.turns import QueueHead

_AT_ONCE = 500  # Within any database's limit on a query's parameters.


@prepared
def _firsts() -> QuerySet[SubmissionRecord, tuple[int, int | None]]:
    queue = SubmissionRecord.objects.filter(waiting__in=Waiting.values)
    kinds = queue.values("waiting", "trial", "account", "problem").annotate(first=Min("id"))
    return kinds.values_list("first", "waiting")


class WaitingLine:
    """Reads the queue. It keeps only what decides the order, so a crash loses nothing else."""

    def __init__(self) -> None:
        self._costs = RecentCosts()
        self._known: dict[int, tuple[QueueHead, JudgingKind]] = {}  # By number.
        self._ended: dict[int, float] = {}  # By account, when its last one did.

    def heads(self) -> list[tuple[QueueHead, JudgingKind]]:
        firsts = dict(_firsts())
        self._known = {number: each for number, each in self._known.items() if number in firsts}
        new = [number for number in firsts if number not in self._known]
        for at in range(0, len(new), _AT_ONCE):
            self._read(new[at : at + _AT_ONCE])
        for number, (head, kind) in self._known.items():
            head.expected_s = self._costs.expected_s(kind)
            head.is_rejudge = firsts[number] != Waiting.FOR_JUDGING
        return [*self._known.values()]

    def note_end(self, submission: SubmissionRecord, cost_s: float | None) -> None:
        """The account's later submissions wait from now, so a flood gains nothing by its age."""
        account, now = submission.account_id, time.monotonic()
        self._ended[account] = now
        self._known.pop(submission.pk, None)
        for head, _ in self._known.values():
            if head.account == account and head.number > submission.pk:
                head.since = now
        if cost_s is not None:
            kind = JudgingKind(submission.problem, submission.language, submission.trial)
            self._costs.note(kind, account, cost_s)

    def _read(self, numbers: list[int]) -> None:
        same = {name: OuterRef(name) for name in ("contest", "account", "problem")}
        earlier = SubmissionRecord.objects.filter(**same, trial=False, pk__lt=OuterRef("pk"))
        rows = SubmissionRecord.objects.filter(pk__in=numbers).values_list(
            "pk", "account", "received", Exists(earlier), "problem", "language", "trial"
        )
        now, clock = timezone.now(), time.monotonic()
        for number, account, received, is_repeat, problem, language, trial in rows:
            came = clock - max(0, (now - received).total_seconds())
            since = max(came, self._ended.get(account, came))
            head = QueueHead(
                number=number, account=account, since=since, is_repeat=is_repeat, is_trial=trial
            )
            self._known[number] = head, JudgingKind(problem, language, trial)
