"""The Session: what one command works with, and its one way in to a problem."""

import resource
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Self

from grader.app.options import PathLike, require_between, wanted_tier, with_limits
from grader.context import Context
from grader.judging.judge import build_judge
from grader.judging.opening import open_snapshot
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.task_types import TASK_TYPES
from grader.model.errors import InputError, JudgeError
from grader.model.limits import MIB
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.problem.package import Problem
from grader.problem.reading import read_problem
from grader.sandbox.capacity import default_jobs
from grader.sandbox.command import MAX_JOBS, Tier
from grader.sandbox.pool import Pool
from grader.storage.cache import cache_folder
from grader.storage.entries import trim
from grader.workers.backend import JudgeBackend
from grader.workers.local import IN_HAND_PER_JOB, LocalBackend
from grader.workspace.folders import (
    INSTALLED_COPIES,
    Workspace,
    find_problem,
    find_problems,
    open_workspace,
)


class Session(Context):
    """Owns the workspace's settings, the cache, the sandboxes and the progress reports.

        with Session(progress) as session, session.open(session.read("soma")) as snapshot:
            task = JudgeTask(snapshot=snapshot, submission=admit_path(...))
            result = session.local_backend().submit(task).result().result

    The sandboxes start at their first use, blind to the problems read and the paths hidden by then.
    """

    def __init__(
        self,
        progress: Progress,
        *,
        jobs: int | None = None,
        isolation: str | None = None,
        workspace: Workspace | None = None,
    ) -> None:
        self.workspace = workspace or open_workspace(Path(), progress)
        super().__init__(self.workspace.settings, cache_folder(), progress, self._new_pool)
        if jobs is not None:
            require_between("jobs", jobs, 1, MAX_JOBS)
        self._jobs, self._tier = jobs or self.settings.jobs, wanted_tier(self.workspace, isolation)
        self._hidden = {INSTALLED_COPIES, self.cache, *filter(None, [self.workspace.folder])}
        self._memory_mib: set[int] = set()  # The most that a run of each problem may use.
        self._backends = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            self._backends.close()
        finally:
            self.stop_pool()
        if self._started and not error:
            trim(self.cache, self.settings.cache_size * MIB)

    def hide(self, *paths: Path | None) -> None:
        """Keep these files and folders from every program, even where a toolchain's holds them."""
        self._hidden.update(path.resolve() for path in paths if path)

    def require_isolation(self, refusal: Message) -> None:
        """Start the sandboxes now, for strangers' code. Raises `refusal` if they cannot isolate."""
        if self._tier is Tier.NONE:
            raise InputError(refusal)
        try:
            _ = self.pool
        except JudgeError:  # Its own advice is to do without.
            raise JudgeError(refusal) from None

    def read(
        self, given: PathLike, time_limit: float | None = None, memory_limit: int | None = None
    ) -> Problem:
        """Read a problem's settings, by its name or path, and report its warnings. Runs nothing."""
        traits = [each.traits for each in TASK_TYPES.values()]
        path = find_problem(self.workspace, given)
        problem = read_problem(path, self.settings, traits)
        for warning in problem.warnings:
            self.progress.warn(warning)
        problem = with_limits(problem, time_limit, memory_limit)
        extra = max((each.extra_memory_mib for each in problem.allowances.values()), default=0)
        self._memory_mib.add(problem.limits.memory + extra)
        self.hide(problem.folder, *(problem.exercise.sources if problem.exercise else ()))
        return problem

    def read_all(
        self, given: PathLike, time_limit: float | None = None, memory_limit: int | None = None
    ) -> list[Problem]:
        """Read a problem, or every exercise of a list."""
        paths = find_problems(self.workspace, given)
        return [self.read(path, time_limit, memory_limit) for path in paths]

    @contextmanager
    def open(
        self, problem: Problem, *, samples_only: bool = False, build: bool = True
    ) -> Iterator[ProblemSnapshot]:
        """Generate a problem's tests, settle its limits, and give its snapshot.

        No other grader changes the tests until we leave. With `build`, its own programs are built
        now, so that a fault in one is an InputError and not each submission's JE.
        """
        try:
            with open_snapshot(self, problem, samples_only=samples_only) as snapshot:
                if build:
                    build_judge(self, snapshot, review=None)
                yield snapshot
        except InputError as error:
            if problem.exercise and problem.exercise.archive:
                raise InputError(problem.exercise.as_given(error.message)) from None
            raise

    def local_backend(self, in_hand_per_job: int = IN_HAND_PER_JOB) -> JudgeBackend:
        """Return a backend on this session's sandboxes, which is closed with the session."""
        return self._backends.enter_context(closing(LocalBackend(self, in_hand_per_job)))

    def cluster_backend(
        self, address: str, keys: Path | None
    ) -> AbstractContextManager[JudgeBackend]:
        """Connect to a cluster's workers. Tests are still generated on this machine."""
        from grader.workers.cluster import connect

        return connect(address, keys, self)

    def _new_pool(self) -> Pool:
        memory_mib = max(self._memory_mib, default=self.settings.limits.memory)
        if self._tier is Tier.NONE:
            self.progress.warn(
                msg("Isolation is off: programs can read the answers and change your files.")
            )
        stack = resource.getrlimit(resource.RLIMIT_STACK)[1]
        if 0 <= stack < memory_mib * MIB:
            self.progress.warn(
                msg(
                    "This shell caps the stack at {size} MiB, so deep recursion may crash. "
                    "Use one where 'ulimit -Hs' is unlimited.",
                    size=stack // MIB,
                )
            )
        return Pool(self._tier, self._jobs or default_jobs(memory_mib * MIB), set(self._hidden))
