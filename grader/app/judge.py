"""Judging, from names and paths to results."""

import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import structs

from grader.app.options import PathLike, explaining_budget
from grader.app.session import Session
from grader.judging.admission import admit_path
from grader.judging.limits.defaults import may_derive_time_limit
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.sources import language_named
from grader.languages.submission import Submission
from grader.model.errors import InputError, plain_errors
from grader.model.messages import joined, msg
from grader.model.progress import Progress, StepRelay
from grader.model.results import Result
from grader.problem.package import Problem
from grader.problem.reading import read_samples
from grader.workers.backend import JudgeBackend, JudgeTask
from grader.workspace.folders import open_workspace

_IN_HAND_PER_JOB = 4


def judge(
    problem: PathLike,
    source: PathLike,
    *,
    language: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    run_all: bool = False,
    samples_only: bool = False,
    transcripts: bool = False,
    explain: bool = False,
    repair: bool = False,
    budget: float | None = None,
    jobs: int | None = None,
    isolation: str | None = None,
    workspace: PathLike | None = None,
    progress: Progress | None = None,
) -> Result:
    """Judge one source file. The options are those of `grader judge`; see docs/api.md."""
    [result] = judge_many(
        problem,
        [source],
        language=language,
        time_limit=time_limit,
        memory_limit=memory_limit,
        run_all=run_all,
        samples_only=samples_only,
        transcripts=transcripts,
        explain=explain,
        repair=repair,
        budget=budget,
        jobs=jobs,
        isolation=isolation,
        workspace=workspace,
        progress=progress,
    )
    return result


def judge_many(
    problem: PathLike,
    sources: Iterable[PathLike],
    *,
    language: str | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    run_all: bool = False,
    samples_only: bool = False,
    transcripts: bool = False,
    explain: bool = False,
    repair: bool = False,
    budget: float | None = None,
    jobs: int | None = None,
    isolation: str | None = None,
    workspace: PathLike | None = None,
    progress: Progress | None = None,
    _on_open: Callable[[ProblemSnapshot], object] = lambda _: None,
) -> Generator[Result, None, None]:
    """Yield one result a source, in order. Any InputError comes before the first result."""
    if isinstance(sources, str | os.PathLike):
        raise TypeError("judge_many takes a list of paths; for one, call judge")
    progress, explain = progress or Progress(), explain or repair
    with plain_errors():
        budget_s = explaining_budget(explain, budget)
        place = open_workspace(Path(workspace or "."), progress)
        with Session(progress, jobs=jobs, isolation=isolation, workspace=place) as session:
            package = session.read(problem, time_limit, memory_limit)
            submissions = admit_all(session, package, map(Path, sources), language)
            if transcripts and not package.task.has_transcript:
                progress.warn(
                    msg("{name} is not interactive, so it has no transcript.", name=package.name)
                )
            # A derived time limit and an explanation need all the tests, whichever are wanted now.
            needs_all = explain or not samples_only or may_derive_time_limit(package)
            with session.open(package, samples_only=not needs_all) as snapshot:
                wanted = snapshot
                if samples_only and needs_all:
                    wanted = snapshot.with_suite(read_samples(package, snapshot.data, Progress()))
                _on_open(wanted)
                tasks = [
                    JudgeTask(
                        snapshot=wanted, submission=each, run_all=run_all, transcripts=transcripts
                    )
                    for each in submissions
                ]
                backend = session.local_backend(_IN_HAND_PER_JOB)
                results = _in_order(backend, tasks, progress)
                if not explain:
                    yield from results
                    return
                # All are judged first, or the others' tests would use up the first one's budget.
                judged = list(zip(tasks, results, strict=True))
                yield from _explained(backend, snapshot, judged, budget_s, repair=repair)


def _explained(
    backend: JudgeBackend,
    snapshot: ProblemSnapshot,
    judged: Sequence[tuple[JudgeTask, Result]],
    budget_s: float,
    *,
    repair: bool,
) -> Iterator[Result]:
    """Yield each result with its explanation, which may learn from the accepted ones."""
    from grader.workers.options import ExplainOptions, classmates_among

    right = [task for task, result in judged if task.snapshot is snapshot and result.is_right]
    classmates = {snapshot.problem.name: classmates_among(task.submission for task in right)}
    options = ExplainOptions(budget_s=budget_s, repair=repair, classmates=classmates)
    for task, result in judged:
        explanation = backend.explain(structs.replace(task, snapshot=snapshot), result, options)
        yield structs.replace(result, explanation=explanation)


def admit_all(
    session: Session, problem: Problem, paths: Iterable[Path], language: str | None = None
) -> list[Submission]:
    """Admit these files, and hide their folders. The InputError names every unusable one."""
    chosen = None if language is None else language_named(language, session.languages)
    submissions, mistakes = [], []
    for path in paths:
        try:
            submissions.append(admit_path(problem, session.languages, path, chosen))
        except InputError as error:
            mistakes.append(error.message)
    if mistakes:
        raise InputError(joined(mistakes))
    for each in submissions:
        session.toolchain(each.language)
        given = each.folder if each.is_project and each.folder else each.path
        session.hide(given, given.resolve().parent)
    return submissions


def _in_order(
    backend: JudgeBackend, tasks: Sequence[JudgeTask], progress: Progress
) -> Iterator[Result]:
    """Yield the results in the order of the tasks, reporting the steps of the one awaited."""
    relays = [StepRelay() for _ in tasks]
    tasks = [structs.replace(t, progress=relay) for t, relay in zip(tasks, relays, strict=True)]
    ended: dict[int, Result] = {}  # By the id of the task, since two may be equal.
    at = 0

    def report() -> None:
        relays[at].report_to(progress)

    for task, judgement in backend.judge_all(tasks, report):
        ended[id(task)] = judgement.result
        while at < len(tasks) and id(tasks[at]) in ended:
            yield ended.pop(id(tasks[at]))
            at += 1
