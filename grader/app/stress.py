"""The use case of `grader stress`: from names and paths to a report."""

import random
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

from grader.app.judge import admit_all
from grader.app.options import PathLike, require_between
from grader.app.session import Session
from grader.judging.checkers.validator import read_validator
from grader.judging.judge import build_judge
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.compiler import CompileError
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.limits import MAX_SECONDS, MIN_SECONDS
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.problem.groups import Suite
from grader.problem.package import Problem, require_programs
from grader.stress.adding.choosing import adder_for
from grader.stress.choosing import input_source_for, no_inputs, plan_with_generators
from grader.stress.input_source import StressOptions, StressResult
from grader.stress.tester import SolutionTester
from reference.shrinking import numbers_in


class StressReport(Struct, frozen=True, kw_only=True):
    problem: str
    submission: Submission
    seed: int
    outcome: StressResult | CompileError
    added: str | None = None  # The name of the new test.


def stress_source(
    problem: PathLike,
    path: PathLike,
    *,
    budget: float,
    add: bool,
    group: str | None,
    seed: int | None,
    language: str | None,
    jobs: int | None,
    isolation: str | None,
    progress: Progress,
) -> StressReport:
    require_between("--budget", budget, MIN_SECONDS, MAX_SECONDS)
    session = Session(progress, jobs=jobs, isolation=isolation)
    package = session.read(problem)
    require_programs(package, "stress")
    [submission] = admit_all(session, package, [Path(path)], language)
    adder = adder_for(session, package, group) if add or group else None
    seed = random.randrange(10**6) if seed is None else seed
    options = StressOptions(
        budget_s=budget, seed=seed, constants=numbers_in(submission.source.text)
    )
    with session:
        with _snapshot_of(session, package) as snapshot:
            outcome = _search(session, snapshot, submission, options)
        failure, added = outcome.failure if isinstance(outcome, StressResult) else None, []
        if adder and failure and failure.result.verdict is not Verdict.JE:
            added = adder.add([failure.test])
    return StressReport(
        problem=package.name,
        submission=submission,
        seed=seed,
        outcome=outcome,
        added=next(iter(added), None),
    )


def _snapshot_of(session: Session, problem: Problem) -> AbstractContextManager[ProblemSnapshot]:
    """Where there are generators, leave the tests out, so that they need not be generated."""
    if not plan_with_generators(problem):
        return session.open(problem, build=False)
    validator = read_validator(problem, session.languages)
    return nullcontext(
        ProblemSnapshot(problem=problem, suite=Suite(groups=()), validator=validator)
    )


def _search(
    session: Session, snapshot: ProblemSnapshot, submission: Submission, options: StressOptions
) -> StressResult | CompileError:
    judge = structs.replace(build_judge(session, snapshot, review=None), trust_answers=True)
    session.progress.step(msg("Compiling {name}", name=submission.name))
    building = session.pool.submit(partial(judge.build, submission=submission))
    if isinstance(source := input_source_for(judge, suspect=submission), Message):
        raise InputError(no_inputs(judge.problem, source))
    if isinstance(executable := building.result(), CompileError):
        return executable
    outcome = source.search(
        SolutionTester(judge, submission, executable), options, session.progress
    )
    if not outcome.tests:
        raise InputError(source.why_none())
    for warning in source.warnings():
        session.progress.warn(warning)
    return outcome
