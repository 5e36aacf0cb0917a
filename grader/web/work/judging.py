"""From the queue to the judges, and their results back."""

import threading
import time
from concurrent.futures import Future

from msgspec import Struct

from grader.app.run import OwnRun
from grader.app.serving.judges import CoreClaim, ServerJudges
from grader.app.serving.loading import LoadedProblem
from grader.model.errors import JudgeError
from grader.model.results import Judgement, Verdict
from grader.web.held_polls import run_key, submission_key
from grader.web.models import SubmissionRecord
from grader.web.own_runs import AskedRun
from grader.web.services.submissions import want_explanation
from grader.web.site import Site
from grader.web.stored import program_in, store_judgement
from grader.web.work.heads import WaitingLine
from grader.web.work.previews import PreviewDispatcher
from grader.web.work.turns import NextTurn, QueueHead, next_turn


class _Running(Struct, frozen=True):
    submission: SubmissionRecord
    loaded: LoadedProblem
    future: Future[Judgement]
    started: float
    claim: CoreClaim


class Dispatcher:
    """Hands the queue's submissions to the judges, and stores their results.

    Each account has at most one submission with the judges, so whoever floods the queue delays only
    themselves. What never counts gives way: tries on the samples fill a quarter of the places, and
    no run on a student's own input starts while new submissions would fill them all."""

    def __init__(self, judges: ServerJudges, site: Site, stopping: threading.Event) -> None:
        self._judges, self._stopping = judges, stopping
        self._registry, self._changes = site.registry, site.changes
        self._running: dict[int, _Running] = {}  # By account.
        self._line, self._polls = WaitingLine(), site.polls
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
                elif running.claim.due_s > running.claim.first_due_s:
                    # It has overrun its cost and gives way, so its end would teach us too late.
                    self._line.note_cost(running.submission, running.claim.used_s)
            # Previews get up to half of the places, and only those that are free.
            self._previews.step((capacity - len(self._running) + 1) // 2)
        except JudgeError:  # The cluster is lost. What it had is still in the queue.
            self._running.clear()
            self._judges.disconnect()
            raise
        idle = [each for each in self._line.heads() if each[0].account not in self._running]
        ready = {name for name in {k.problem for _, k in idle} if self._registry.get(name).ready}
        heads = {head.number: head for head, kind in idle if kind.problem in ready}
        turn = self._next([*heads.values()], capacity)
        self._step_own_runs(may_start=turn.may_run)
        if turn.numbers:
            rows = SubmissionRecord.objects.select_related("details", "contest")
            found = rows.in_bulk(turn.numbers)
            for number in filter(found.__contains__, turn.numbers):
                self._start(found[number], heads[number])

    def _next(self, heads: list[QueueHead], capacity: int) -> NextTurn:
        running = self._running.values()
        return next_turn(
            heads,
            [each.started + each.claim.due_s for each in running],
            room=capacity - len(running),
            room_for_trials=max(1, capacity // 4) - sum(each.submission.trial for each in running),
            enough=self._judges.enough,
        )

    def _start(self, submission: SubmissionRecord, head: QueueHead) -> None:
        if loaded := self._registry.get(submission.problem).loaded:
            now = time.monotonic()
            due_s = head.delay_s if head.is_rejudge else head.due - now
            claim = CoreClaim(due_s, head.believed_s)
            future = self._judges.submit(loaded, program_in(submission), claim)
            future.add_done_callback(lambda _: self._changes.changed())
            self._running[submission.account_id] = _Running(submission, loaded, future, now, claim)

    def _step_own_runs(self, *, may_start: bool) -> None:
        for account, (run, future) in list(self._own_runs.items()):
            if future.done() and not self._stopping.is_set():
                del self._own_runs[account]
                run.outcome = future.result()
                self._polls.tell(run_key(run.token))
                if run.outcome.result.verdict is Verdict.JE:  # The student is not told why.
                    self._progress.warn(run.outcome.result.message)
        for run in self._runs.waiting():
            if not may_start or len(self._own_runs) >= self._judges.own_runs_at_once:
                return
            entry = self._registry.get(run.problem)
            if entry.ready and entry.loaded and run.account not in self._own_runs:
                run.is_started = True
                self._polls.tell(run_key(run.token))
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
            is_stored = store_judgement(submission, judgement, loaded.snapshot.content_key)
            is_wanted = is_stored and explains and not _is_superseded(submission)
            replaced = want_explanation(submission) if is_wanted else []
        for number in (submission.pk, *replaced):
            self._polls.tell(submission_key(number))
        self._line.note_end(submission)
        if judgement.result.verdict not in (Verdict.CE, Verdict.JE):
            # A cluster's workers do not tell how long it held a core.
            cost_s = running.claim.used_s or time.monotonic() - running.started
            self._line.note_cost(submission, cost_s)


def _is_superseded(submission: SubmissionRecord) -> bool:
    """Whether a later submission of its account, judged before it, awaits its own explanation."""
    later = SubmissionRecord.objects.filter(account=submission.account_id, pk__gt=submission.pk)
    return later.exclude(explanation_wanted=None).exists()
