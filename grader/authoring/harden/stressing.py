"""Stress testing the programs that pass every test, to find inputs that they fail."""

from collections.abc import Collection, Sequence
from functools import partial

from msgspec import structs

from grader.authoring.harden.candidates import Candidate, CandidateStatus
from grader.authoring.harden.test_runs import cached_build
from grader.judging.judge import Judge
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import OnlyWarnings
from grader.model.results import Verdict
from grader.stress.generated.source import InputSource
from grader.stress.generated.search import FAILING_VERDICTS, StressOptions, stress
from grader.stress.small_test import SmallTest
from grader.stress.tester import FailingTest, SolutionTester
from grader.testdata.plan import Plan
from reference.shrinking import numbers_in


def stress_each(
    plan: Plan,
    judge: Judge,
    candidates: Sequence[Candidate],
    budget_s: float,
    seed: int,
    trusted: Collection[Candidate] = (),
) -> tuple[list[Candidate], Message]:
    """Search for an input that each survivor fails. If no input can be drawn, also say why.

    An input that one fails is tried on all the others first, so that few inputs show many holes.
    The `trusted` candidates get only those inputs, and no search of their own.
    """
    context, problem = judge.context, judge.problem
    candidates, input_source = list(candidates), InputSource(context, problem, plan)
    quiet = context.with_progress(OnlyWarnings(context.progress))
    pending = [
        n for n, each in enumerate(candidates) if _is_undecided(each) and each not in trusted
    ]
    searching = msg("Searching for inputs that the survivors fail")
    for done, n in enumerate(pending):
        context.progress.step(searching, done, len(pending))
        if not _is_undecided(candidates[n]):
            continue
        submission = candidates[n].submission
        options = StressOptions(large=True, constants=numbers_in(submission.source.text))
        executable = cached_build(judge, submission)
        outcome = stress(quiet, input_source, executable, budget_s, seed, options)
        if not done and not outcome.tests:
            return candidates, input_source.why_none()
        status = CandidateStatus.MAYBE_EQUIVALENT if outcome.tests else CandidateStatus.SURVIVED
        candidates[n] = structs.replace(candidates[n], status=status, inputs_tried=outcome.tests)
        if failure := outcome.failure:
            candidates[n] = _with_failure(candidates[n], failure)
            if candidates[n].status is CandidateStatus.HOLE:
                candidates = [
                    _retried(judge, input_source, each, failure.test) for each in candidates
                ]
    for warning in input_source.warnings():
        context.progress.warn(warning)
    return candidates, NO_MESSAGE


def _is_undecided(candidate: Candidate) -> bool:
    return candidate.status in (CandidateStatus.SURVIVED, CandidateStatus.MAYBE_EQUIVALENT)


def _with_failure(candidate: Candidate, failure: FailingTest) -> Candidate:
    if failure.result.verdict is Verdict.JE:
        return structs.replace(
            candidate, status=CandidateStatus.JUDGE_ERROR, message=failure.result.message
        )
    return structs.replace(candidate, status=CandidateStatus.HOLE, failure=failure)


def _retried(
    judge: Judge, input_source: InputSource, candidate: Candidate, test: SmallTest
) -> Candidate:
    if not _is_undecided(candidate):
        return candidate
    tester = SolutionTester(input_source, cached_build(judge, candidate.submission))
    run = partial(tester.failure_on, test=test, verdicts=FAILING_VERDICTS)
    failure = judge.context.pool.submit(run).result()
    return _with_failure(candidate, failure) if failure else candidate
