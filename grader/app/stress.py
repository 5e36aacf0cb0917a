"""The use case of `grader stress`: from names and paths to a report."""

import random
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
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.problem.groups import Suite
from grader.problem.package import require_programs
from grader.stress.adding import add_found, groups_to_try
from grader.stress.generated.source import InputSource, why_no_stress
from grader.stress.generated.search import StressOptions, StressResult, stress
from grader.testdata.plan import has_plan, read_plan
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
    [submission], folder = admit_all(session, package, [Path(path)], language), package.folder
    if not has_plan(folder):
        raise InputError(why_no_stress(package, None))
    plan = read_plan(package)
    groups = groups_to_try(folder, session.cache, plan, group) if add or group else {}
    seed = random.randrange(10**6) if seed is None else seed
    report = partial(StressReport, problem=package.name, submission=submission, seed=seed)
    with session:
        # The snapshot has no tests, so that the problem's own need not be generated.
        validator, pool = read_validator(package, session.languages), session.pool
        snapshot = ProblemSnapshot(problem=package, suite=Suite(groups=()), validator=validator)
        judge = structs.replace(build_judge(session, snapshot, review=None), trust_answers=True)
        progress.step(msg("Compiling {name}", name=submission.name))
        building = pool.submit(lambda box: judge.build(box, submission))
        input_source = InputSource(session, package, plan)
        if isinstance(executable := building.result(), CompileError):
            return report(outcome=executable)
        options = StressOptions(constants=numbers_in(submission.source.text))
        outcome = stress(session, input_source, executable, budget, seed, options)
        if not outcome.tests:
            raise InputError(input_source.why_none())
        for warning in input_source.warnings():
            progress.warn(warning)
        failure, added = outcome.failure, None
        if failure and groups and failure.result.verdict is not Verdict.JE:
            added = add_found(session, package, plan, input_source, failure.test, groups)
    return report(outcome=outcome, added=added)
