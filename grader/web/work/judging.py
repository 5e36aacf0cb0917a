"""From the queue to the judges, and their results back."""

import threading
from concurrent.futures import Future
from itertools import count

from django.db.models import Min
from msgspec import Struct

from grader.app.serving.judges import ServerJudges
from grader.app.serving.loading import LoadedProblem
from grader.model.errors import JudgeError
from grader.model.results import Judgement
from grader.web.models import SubmissionRecord, Waiting
from grader.web.services.submissions import want_explanation
from grader.web.site import Site
from grader.web.stored import program_in, store_judgement


class _Running(Struct, frozen=True):
    submission: SubmissionRecord
    loaded: LoadedProblem
    future: Future[Judgement]


class Dispatcher:
    """Hands the queue's submissions to the judges, and stores their results.

    Each account has at most one submission with the judges, and the one that was served longest
    ago goes next. So whoever floods the queue delays only themselves."""

    def __init__(self, judges: ServerJudges, site: Site, stopping: threading.Event) -> None:
        self._judges, self._stopping = judges, stopping
        self._registry, self._changes = site.registry, site.changes
        self._running: dict[int, _Running] = {}  # By account.
        self._served: dict[int, int] = {}  # Each account's last turn.
        self._turns = count(1)

    def step(self) -> None:
        capacity = self._judges.connect().capacity
        try:
            for account, running in list(self._running.items()):
                # A run that our own ending cut short says nothing about the program.
                if running.future.done() and not self._stopping.is_set():
                    self._finish(running)
                    del self._running[account]
        except JudgeError:  # The cluster is lost. What it had is still in the queue.
            self._running.clear()
            self._judges.disconnect()
            raise
        for submission in self._next(capacity - len(self._running)):
            if loaded := self._registry.get(submission.problem).loaded:
                self._served[submission.account_id] = next(self._turns)
                future = self._judges.submit(loaded, program_in(submission))
                future.add_done_callback(lambda _: self._changes.changed())
                self._running[submission.account_id] = _Running(submission, loaded, future)

    def _next(self, room: int) -> list[SubmissionRecord]:
        """Choose at most `room` submissions to judge now, each of another account."""
        if room <= 0:
            return []
        queue = SubmissionRecord.objects.filter(waiting__in=Waiting.values)
        heads = list(queue.values("waiting", "account", "problem").annotate(first=Min("id")))
        ready = {name for name in {h["problem"] for h in heads} if self._registry.get(name).ready}
        heads.sort(key=lambda h: (h["waiting"], self._served.get(h["account"], 0), h["first"]))
        chosen: dict[int, int] = {}
        for head in heads:
            if head["problem"] in ready and head["account"] not in self._running:
                chosen.setdefault(head["account"], head["first"])
        numbers = [*chosen.values()][:room]
        found = SubmissionRecord.objects.select_related("details", "contest").in_bulk(numbers)
        return [found[number] for number in numbers if number in found]

    def _finish(self, running: _Running) -> None:
        submission, loaded, judgement = running.submission, running.loaded, running.future.result()
        # If the problem was edited during the judging, the submission stays in the queue.
        if not loaded.is_current(for_judging=True):
            self._registry.get(submission.problem, check_now=True)
            return
        is_new = not submission.verdict and not submission.trial
        explains = is_new and submission.contest.explains and judgement.result.is_repairable
        with self._changes.writing():
            if store_judgement(submission, judgement, loaded.snapshot.content_key) and explains:
                want_explanation(submission)
