"""Hardening one problem, from its solutions to a report."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct, structs

from grader.authoring.harden.candidates import Candidate, CandidateStatus
from grader.authoring.harden.closing import inputs_to_add, rejudge_holes
from grader.authoring.harden.killing import try_mutants
from grader.authoring.harden.stressing import stress_each
from grader.authoring.harden.test_runs import gets_full_score
from grader.context import Context
from grader.judging.evaluation import evaluate_all
from grader.judging.judge import Judge, build_judge
from grader.judging.opening import open_snapshot
from grader.judging.timeouts import TimeoutReview
from grader.model.errors import InputError, JudgeError
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import Progress
from grader.model.results import Result, Verdict
from grader.problem.exercises.origins import home_of
from grader.problem.package import Problem
from grader.stress.adding.base import Adder
from grader.stress.choosing import input_source_for, no_inputs
from grader.testdata.plan import Plan


class HardenRequest(Struct, frozen=True, kw_only=True):
    """What to try on a problem."""

    plan: Plan | None
    solutions: Sequence[Candidate]
    mutants: Sequence[Candidate]
    possible: int  # How many mutants there are, of which `mutants` is a sample.
    submissions: Sequence[Candidate]
    unusable: int  # How many of the files given were not sources.
    budget_s: float
    seed: int
    adder: Adder | None  # Adds the inputs that are found, if that is wanted.


class HardenReport(Struct, frozen=True, kw_only=True):
    problem: str
    folder: Path
    request: HardenRequest
    mutants: Sequence[Candidate]
    submissions: Sequence[Candidate]  # One that was not accepted is KILLED.
    wrong_solutions: Sequence[Candidate]  # The unmutated solutions that fail a new input.
    obstacle: Message  # Why no new inputs could be tried.
    added: Sequence[str]  # The names of the new tests.
    seconds: float


def harden_problem(
    context: Context, problem: Problem, request: HardenRequest, read_again: Callable[[], Problem]
) -> HardenReport:
    """`read_again` gives the problem as it is once tests have been added."""
    started, adder = time.monotonic(), request.adder
    with _open_judge(context, problem) as judge:
        submissions = [*_judge_submissions(judge, request.submissions)]
        accepted = [s.submission for s in submissions if s.status is CandidateStatus.SURVIVED]
        source = input_source_for(structs.replace(judge, trust_answers=True), accepted)
        obstacle = no_inputs(problem, source) if isinstance(source, Message) else NO_MESSAGE
        if adder and obstacle:
            raise InputError(msg("--apply has no inputs to add. {cause}", cause=obstacle))
        candidates = [*request.solutions, *_judge_mutants(judge, request), *submissions]
        if not isinstance(source, Message):
            candidates, obstacle = stress_each(
                source,
                judge,
                candidates,
                request.budget_s,
                request.seed,
                _references(problem, request),
            )
        wanted = inputs_to_add(judge, candidates) if adder else []
    if added := adder.add(wanted) if adder and wanted else []:
        quiet = context.with_progress(Progress())  # Its warnings were given above.
        with _open_judge(quiet, read_again() if problem.exercise else judge.problem) as judge:
            candidates = rejudge_holes(structs.replace(judge, context=context), candidates, added)
    first, last = len(request.solutions), len(request.solutions) + len(request.mutants)
    return HardenReport(
        problem=problem.name,
        folder=home_of(problem),
        request=request,
        wrong_solutions=[each for each in candidates[:first] if each.failure or each.message],
        mutants=candidates[first:last],
        submissions=candidates[last:],
        obstacle=obstacle,
        added=added,
        seconds=time.monotonic() - started,
    )


def _references(problem: Problem, request: HardenRequest) -> list[Candidate]:
    """List the solutions that give the answers, and so need no search."""
    named = (
        request.plan.reference if request.plan else problem.exercise and problem.exercise.solution
    )
    places = ((each, (each.submission.folder or each.path).resolve()) for each in request.solutions)
    return [each for each, place in places if named and place == named.resolve()]


@contextmanager
def _open_judge(context: Context, problem: Problem) -> Iterator[Judge]:
    with open_snapshot(context, problem) as snapshot:
        yield build_judge(context, snapshot, TimeoutReview())


def _judge_mutants(judge: Judge, request: HardenRequest) -> list[Candidate]:
    solutions = [each.submission for each in request.solutions]
    results = list(evaluate_all(judge, solutions, judge.context.progress))
    for solution, result in zip(request.solutions, results, strict=True):
        _require_full_score(judge, solution, result)
    tried = []
    for solution, result in zip(request.solutions, results, strict=True):
        own = [mutant for mutant in request.mutants if mutant.path == solution.path]
        tried += try_mutants(judge, solution, result, own)
    return tried


def _require_full_score(judge: Judge, solution: Candidate, result: Result) -> None:
    if result.verdict is Verdict.JE:
        raise JudgeError(msg("{path}: {cause}", path=solution.path, cause=result.message))
    if not gets_full_score(judge, result):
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


def _judge_submissions(judge: Judge, submissions: Sequence[Candidate]) -> Iterator[Candidate]:
    results = evaluate_all(judge, [each.submission for each in submissions], judge.context.progress)
    for each, result in zip(submissions, results, strict=True):
        if result.verdict is Verdict.JE:
            yield structs.replace(each, status=CandidateStatus.JUDGE_ERROR, message=result.message)
        elif gets_full_score(judge, result):
            yield each
        else:
            yield structs.replace(each, status=CandidateStatus.KILLED)
