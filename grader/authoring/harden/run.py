"""Hardening one problem, from its solutions to a report."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.benches import open_bench
from grader.authoring.harden.closing import add_inputs, inputs_to_add, judged_again
from grader.authoring.harden.exams import gets_everything
from grader.authoring.harden.hunting import hunt_each, why_no_hunt
from grader.authoring.harden.killing import try_mutants
from grader.authoring.harden.suspects import Status, Suspect
from grader.judging.submissions import Bench, judge_sources
from grader.judging.validator import open_validator
from grader.languages.toolchain import Toolchain
from grader.model.errors import InputError, JudgeError
from grader.model.limits import Limits
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import Progress
from grader.model.results import Result, Verdict
from grader.problem.suite import read_suite
from grader.testdata.generation import Job, current_data
from grader.testdata.plan import Plan


class Order(Struct, frozen=True, kw_only=True):
    """`mutants` is a sample of `possible`. `unusable` counts the files that were not sources."""

    plan: Plan | None
    solutions: Sequence[Suspect]
    mutants: Sequence[Suspect]
    possible: int
    submissions: Sequence[Suspect]
    unusable: int
    toolchains: dict[str, Toolchain]
    default_limits: Limits
    budget_s: float
    seed: int
    apply: bool


class Report(Struct, frozen=True, kw_only=True):
    """`wrong_solutions` holds the unmutated solutions that fail a new input. A submission that was
    not accepted is KILLED. `obstacle` says why nothing could be hunted."""

    problem: str
    folder: Path
    order: Order
    mutants: Sequence[Suspect]
    submissions: Sequence[Suspect]
    wrong_solutions: Sequence[Suspect]
    obstacle: Message
    added: Sequence[str]
    seconds: float


def harden_problem(job: Job, order: Order) -> Report:
    started, plan, progress = time.monotonic(), order.plan, job.progress
    obstacle = why_no_hunt(job.problem.folder, plan)
    with _current_bench(job, order, progress) as bench:
        job = structs.replace(job, problem=bench.problem)
        suspects = [*order.solutions, *_mutants_tried(bench, order, progress)]
        suspects += _submissions_tried(bench, order.submissions, progress)
        if plan and not obstacle:
            model = plan.reference.resolve()
            trusted = [s for s in order.solutions if (s.source.folder or s.path).resolve() == model]
            hunted = hunt_each(job, plan, bench, suspects, order.budget_s, order.seed, trusted)
            suspects, obstacle = hunted.suspects, hunted.obstacle
        wanted = inputs_to_add(bench, suspects) if order.apply else []
    if added := add_inputs(job, wanted) if wanted else []:
        with _current_bench(job, order, Progress()) as bench:  # Its warnings were given above.
            suspects = judged_again(bench, suspects, added, progress)
    first, last = len(order.solutions), len(order.solutions) + len(order.mutants)
    return Report(
        problem=job.problem.name,
        folder=job.problem.folder,
        order=order,
        wrong_solutions=[each for each in suspects[:first] if each.failure or each.message],
        mutants=suspects[first:last],
        submissions=suspects[last:],
        obstacle=obstacle,
        added=added,
        seconds=time.monotonic() - started,
    )


@contextmanager
def _current_bench(job: Job, order: Order, warnings: Progress) -> Iterator[Bench]:
    with current_data(job, samples_only=False) as data:
        suite = read_suite(job.problem, data, warnings)
        validator, told = open_validator(job), structs.replace(job, progress=warnings)
        bench = open_bench(told, data, suite, validator, order.default_limits)
        yield structs.replace(bench, toolchains=order.toolchains)


def _mutants_tried(bench: Bench, order: Order, progress: Progress) -> list[Suspect]:
    results = list(judge_sources(bench, [each.source for each in order.solutions], progress))
    for solution, result in zip(order.solutions, results, strict=True):
        _require_everything(bench, solution, result)
    tried = []
    for solution, result in zip(order.solutions, results, strict=True):
        own = [mutant for mutant in order.mutants if mutant.path == solution.path]
        tried += try_mutants(bench, solution, result, own, progress)
    return tried


def _require_everything(bench: Bench, solution: Suspect, result: Result) -> None:
    if result.verdict is Verdict.JE:
        raise JudgeError(msg("{path}: {cause}", path=solution.path, cause=result.message))
    if not gets_everything(bench, result):
        why = result.message
        raise InputError(
            msg(
                "{path} must be accepted with a full score before it is mutated, but it gets "
                "{verdict} and {score} points{cause}. Correct it, or name another with --solution.",
                path=solution.path,
                verdict=result.verdict.value,
                score=float(result.score),
                cause=msg(" ({cause})", cause=why) if why else NO_MESSAGE,
            )
        )


def _submissions_tried(
    bench: Bench, submissions: Sequence[Suspect], progress: Progress
) -> Iterator[Suspect]:
    results = judge_sources(bench, [each.source for each in submissions], progress)
    for each, result in zip(submissions, results, strict=True):
        if result.verdict is Verdict.JE:
            yield structs.replace(each, status=Status.JUDGE_ERROR, message=result.message)
        else:
            yield (
                each
                if gets_everything(bench, result)
                else structs.replace(each, status=Status.KILLED)
            )
