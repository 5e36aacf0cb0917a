"""The interface through which `judge`, `class` and `serve` all reach the judging engine."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct, field

from grader.context import Context
from grader.judging.keys import result_key
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.turns import CoreClaim
from grader.languages.submission import Submission
from grader.model.explanation import Explanation
from grader.model.keys import NotInKey
from grader.model.messages import Message
from grader.model.progress import Progress
from grader.model.results import Judgement, Result, Verdict
from grader.storage.text import path_text

if TYPE_CHECKING:
    from grader.workers.explaining import Explainer
    from grader.workers.options import ExplainOptions

TRIES = 3  # before a JE is given
_POLL_S = 0.1
_Item = TypeVar("_Item")
_Done = TypeVar("_Done")


class JudgeTask(Struct, frozen=True, kw_only=True, dict=True):
    """One submission to one problem."""

    snapshot: NotInKey[ProblemSnapshot]  # `key` hashes the snapshot's key instead.
    submission: Submission
    run_all: bool = False  # Also run the tests that cannot change the score.
    transcripts: bool = False  # Record what the two sides of an interactive run say.
    in_turns: NotInKey[bool] = False  # Share the cores between tasks, for where people wait.
    claim: NotInKey[CoreClaim] = field(default_factory=CoreClaim)  # Its place among those in turns.
    progress: NotInKey[Progress] = field(default_factory=Progress)  # Called from another thread.

    @cached_property
    def key(self) -> str:
        """Return the digest under which the task's result may be stored."""
        return result_key((self.snapshot.key, self))

    def judge_error(self, why: Message) -> Result:
        path = path_text(self.submission.folder or self.submission.path)
        return self.snapshot.judge_error(path, self.submission.language.key, why)


class JudgeBackend(ABC):
    """Judges tasks somewhere, tries again after a JE, and explains failures on this machine."""

    def __init__(self, context: Context) -> None:
        self._context, self._is_closed = context, False
        self._explaining = threading.Lock()

    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many tasks to keep submitted, so that no core is idle. Never 0."""

    @abstractmethod
    def submit_once(self, task: JudgeTask) -> Future[Judgement]:
        """Start one try, which gives a JE if the task cannot be judged or its tests were edited.

        The future raises JudgeError only if no task can be judged, as when a scheduler is lost."""

    def close(self) -> None:
        """Stop retrying and warning, since failures from now on come from the shutdown itself."""
        self._is_closed = True

    def submit(self, task: JudgeTask) -> Future[Judgement]:
        """Start judging a task. Its result is a JE only after TRIES tries."""
        final: Future[Judgement] = Future()

        def start(tries: int) -> None:
            attempt = self.submit_once(task)
            final.add_done_callback(lambda _: attempt.cancel())
            attempt.add_done_callback(partial(finish, tries))

        def finish(tries: int, attempt: Future[Judgement]) -> None:
            with suppress(InvalidStateError):  # Its caller cancelled it.
                try:
                    is_fault = attempt.result().result.verdict is Verdict.JE
                    if is_fault and tries < TRIES and not (self._is_closed or final.done()):
                        start(tries + 1)
                    else:
                        final.set_result(attempt.result())
                except Exception as error:
                    final.set_exception(error)

        start(1)
        return final

    def judge_all(
        self, tasks: Iterable[JudgeTask], on_wait: Callable[[], None]
    ) -> Iterator[tuple[JudgeTask, Judgement]]:
        """Yield each task as it ends. `on_wait` is called often meanwhile, on this thread."""
        return _as_completed(self.submit, tasks, lambda: self.capacity, on_wait)

    def explain(
        self, task: JudgeTask, result: Result, options: "ExplainOptions", cores: int | None = None
    ) -> Explanation:
        """Say why a result falls short. If that fails, warn, and return NOT_EXPLAINED."""
        from grader.explaining.explain import failed_explanation

        try:
            with self._explaining:
                explainer = self._explainer
            return explainer.explain(task.snapshot, task.submission, result, options, cores)
        except Exception as error:
            return failed_explanation(error, result.path, self._listener())

    def explain_all(
        self,
        failures: Iterable[tuple[JudgeTask, Result]],
        options: "ExplainOptions",
        on_wait: Callable[[], None],
    ) -> Iterator[tuple[JudgeTask, Explanation]]:
        """Yield each explanation as it ends. Each has one core, so that its budget is its own."""
        jobs = self._context.pool.jobs
        threads = ThreadPoolExecutor(jobs)  # They end with the pool, whose work they wait for.

        def submit(failure: tuple[JudgeTask, Result]) -> Future[Explanation]:
            return threads.submit(self.explain, *failure, options, cores=1)

        try:
            for (task, _), explanation in _as_completed(submit, failures, lambda: jobs, on_wait):
                yield task, explanation
        finally:
            threads.shutdown(wait=False)

    def _listener(self) -> Progress:
        return Progress() if self._is_closed else self._context.progress

    @cached_property
    def _explainer(self) -> "Explainer":
        from grader.workers.explaining import Explainer

        return Explainer(self._context, self._listener)


def _as_completed(
    submit: Callable[[_Item], Future[_Done]],
    items: Iterable[_Item],
    most: Callable[[], int],
    on_wait: Callable[[], None],
) -> Iterator[tuple[_Item, _Done]]:
    """Keep `most()` items running, and yield each with its value as it ends."""
    waiting, running = iter(items), dict[Future[_Done], _Item]()
    while True:
        while len(running) < most() and (item := next(waiting, None)) is not None:
            running[submit(item)] = item
        if not running:
            return
        done = wait(running, _POLL_S, FIRST_COMPLETED).done
        on_wait()
        for future in done:
            yield running.pop(future), future.result()
