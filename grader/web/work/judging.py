"""From the queue to the judges, and their results back."""

import threading
from concurrent.futures import Future
from itertools import count

from django.db.models import Min
from msgspec import Struct

from grader.app.run import OwnRun
from grader.app.serving.judges import ServerJudges
from grader.app.serving.loading import LoadedProblem
from grader.model.errors import JudgeError
from grader.model.results import Judgement, Verdict
from grader.web.models import SubmissionRecord, Waiting
from grader.web.own_runs import AskedRun
from grader.web.services.submissions import want_explanation
from grader.web.site import Site
from grader.web.stored import program_in, store_judgement
from grader.web.work.previews import PreviewDispatcher
from grader.web.work.turns import NextTurn, QueueHead, next_turn


class _Running(Struct, frozen=True):
    submission: SubmissionRecord
    loaded: LoadedProblem
    future: Future[Judgement]


class Dispatcher:
    """Hands the queue's submissions to the judges, and stores their results.

    Each account has at most one submission with the judges, and the one that was served longest
    ago goes next. So whoever floods the queue delays only themselves. What never counts
    gives way: tries on the samples go after new submissions and fill a quarter of the places, and
    no run on a student's own input starts while a new submission waits for a place."""

    def __init__(self, judges: ServerJudges, site: Site, stopping: threading.Event) -> None:
        self._judges, self._stopping = judges, stopping
        self._registry, self._changes = site.registry, site.changes
        self._running: dict[int, _Running] = {}  # By account.
        self._served: dict[int, int] = {}  # Each account's last turn.
        self._turns = count(1)
        self._previews = PreviewDispatcher(judges, site, stopping)
        self._runs, self._progress = site.runs, site.progress
        self._own_runs: dict[int, tuple[AskedRun, Future[OwnRun]]] = {}  # By account.

    def step(self) -> None:
        capacity = self._judges.connect().capacity
        try:
            for account, running in list(self._running.items()):
                # A run that our own ending cut short says nothing about the program.
                if running.future.done() and not self._stopping.is_set():
                    self._finish(running)
                    del self._running[account]
            # Previews get up to half of the places, and only those that are free.
            self._previews.step((capacity - len(self._running) + 1) // 2)
        except JudgeError:  # The cluster is lost. What it had is still in the queue.
            self._running.clear()
            self._judges.disconnect()
            raise
        turn = self._next(capacity)
        self._step_own_runs(may_start=turn.may_run)
        found = SubmissionRecord.objects.select_related("details", "contest").in_bulk(turn.numbers)
        for submission in (found[number] for number in turn.numbers if number in found):
            if loaded := self._registry.get(submission.problem).loaded:
                self._served[submission.account_id] = next(self._turns)
                future = self._judges.submit(loaded, program_in(submission))
                future.add_done_callback(lambda _: self._changes.changed())
                self._running[submission.account_id] = _Running(submission, loaded, future)

    def _next(self, capacity: int) -> NextTurn:
        queue = SubmissionRecord.objects.filter(waiting__in=Waiting.values)
        idle = queue.exclude(account__in=[*self._running])
        if (room := capacity - len(self._running)) <= 0:
            is_behind = idle.filter(waiting=Waiting.FOR_JUDGING, trial=False).exists()
            return NextTurn([], may_run=not is_behind)
        rows = list(idle.values("waiting", "trial", "account", "problem").annotate(first=Min("id")))
        ready = {name for name in {r["problem"] for r in rows} if self._registry.get(name).ready}
        heads = [
            QueueHead(
                number=row["first"],
                account=row["account"],
                is_rejudge=row["waiting"] != Waiting.FOR_JUDGING,
                is_trial=row["trial"],
            )
            for row in rows
            if row["problem"] in ready
        ]
        trials = max(1, capacity // 4) - sum(r.submission.trial for r in self._running.values())
        return next_turn(heads, self._served, room=room, room_for_trials=trials)

    def _step_own_runs(self, *, may_start: bool) -> None:
        for account, (run, future) in list(self._own_runs.items()):
            if future.done() and not self._stopping.is_set():
                del self._own_runs[account]
                run.outcome = future.result()
                if run.outcome.result.verdict is Verdict.JE:  # The student is not told why.
                    self._progress.warn(run.outcome.result.message)
        for run in self._runs.waiting():
            if not may_start or len(self._own_runs) >= self._judges.own_runs_at_once:
                return
            entry = self._registry.get(run.problem)
            if entry.ready and entry.loaded and run.account not in self._own_runs:
                run.is_started = True
                future = self._judges.run_own(entry.loaded, run.program, run.input)
                future.add_done_callback(lambda _: self._changes.changed())
                self._own_runs[run.account] = run, future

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
