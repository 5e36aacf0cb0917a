"""Judging on this machine's cores."""

import os
import threading
from concurrent.futures import Future, ThreadPoolExecutor

from msgspec import structs

from grader.context import Context
from grader.judging.evaluation import evaluate
from grader.judging.judge import Judge, build_judge
from grader.judging.skipping import Depth
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.timeouts import TimeoutReview
from grader.judging.turns import SharedCores, Turn
from grader.model.errors import JudgeError, describe_failure
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Judgement, Result
from grader.storage.digests import ChecksumWatch
from grader.storage.entries import trim
from grader.workers.backend import JudgeBackend, JudgeTask

IN_HAND_PER_JOB = 2
_JUDGES_KEPT = 64
_RUNS_WHILE_EDITED = 3


class LocalBackend(JudgeBackend):
    """Judges on the context's pool. Its own threads only wait for the pool, and end with it."""

    def __init__(self, context: Context, in_hand_per_job: int = IN_HAND_PER_JOB) -> None:
        super().__init__(context)
        self._capacity = in_hand_per_job * context.pool.jobs
        self._threads = ThreadPoolExecutor(self._capacity)
        self._cores = SharedCores(context.pool.jobs)
        self._lock = threading.Lock()
        # By id(snapshot), least recently used first. The Judge keeps the snapshot and its id alive.
        self._judges: dict[int, tuple[Judge, ChecksumWatch]] = {}

    @property
    def capacity(self) -> int:
        return self._capacity

    def close(self) -> None:
        super().close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def submit_once(self, task: JudgeTask) -> Future[Judgement]:
        return self._threads.submit(lambda: Judgement(self.judge(task), os.uname().nodename))

    def judge(self, task: JudgeTask) -> Result:
        """Judge one task on this thread, once."""
        try:
            result = self._judge_unedited(task)
            trim(self._context.cache, self._context.settings.cache_size * MIB)
        except Exception as error:  # One bad submission must not stop the rest.
            return task.judge_error(describe_failure(error))
        return result

    def _judge_unedited(self, task: JudgeTask) -> Result:
        """Judge a task, and accept the result only if the tests still match the snapshot."""
        self._context.toolchain(task.submission.language)
        for _ in range(_RUNS_WHILE_EDITED):
            judge, watch = self._judge_for(task.snapshot)
            before = watch.stamps()
            if edited := watch.differing(before):
                break
            judge = structs.replace(
                judge,
                depth=Depth.ALL if task.run_all else Depth.SCORE,
                transcripts=task.transcripts,
                turn=Turn(self._cores, task.claim) if task.in_turns else None,
                shows_samples=True,
            )
            result = evaluate(judge, task.submission, task.progress)
            if not (edited := watch.edited_since(before)):
                return _held_to_the_rules(judge, task, result)
            with self._lock:  # What it has learnt of the accepted solutions is in doubt too.
                self._judges.pop(id(task.snapshot), None)
        raise JudgeError(msg("{path} changed during the run. Run the command again.", path=edited))

    def _judge_for(self, snapshot: ProblemSnapshot) -> tuple[Judge, ChecksumWatch]:
        context = self._context.with_progress(Progress())
        with self._lock:
            self._judges[id(snapshot)] = found = self._judges.pop(id(snapshot), None) or (
                build_judge(context, snapshot, TimeoutReview()),
                ChecksumWatch(
                    snapshot.problem.folder,
                    snapshot.checksums,
                    context.cache,
                    snapshot.stamps_token,
                ),
            )
            if len(self._judges) > _JUDGES_KEPT:
                del self._judges[next(iter(self._judges))]
        return found


def _held_to_the_rules(judge: Judge, task: JudgeTask, result: Result) -> Result:
    """Apply the rules here, and not in `evaluate`, which also judges the teacher's solutions."""
    if not judge.problem.rules:
        return result
    from grader.judging.rules.enforcing import held_to_the_rules

    return held_to_the_rules(judge, task.submission, result)
