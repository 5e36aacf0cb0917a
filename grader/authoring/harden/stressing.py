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
from grader.stress.input_source import FAILING_VERDICTS, InputSource, StressOptions
from grader.stress.small_test import SmallTest
from grader.stress.tester import FailingTest, SolutionTester
from reference.shrinking import numbers_in


def stress_each(
    input_source: InputSource,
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
    context, candidates, quiet = (
        judge.context,
        list(candidates),
        OnlyWarnings(judge.context.progress),
    )
    pending = [
        n for n, each in enumerate(candidates) if _is_undecided(each) and each not in trusted
    ]
    searching = msg("Searching for inputs that the survivors fail")
    for done, n in enumerate(pending):
        context.progress.step(searching, done, len(pending))
        if not _is_undecided(candidates[n]):
            continue
        submission = candidates[n].submission
        constants = numbers_in(submission.source.text)
        options = StressOptions(budget_s=budget_s, seed=seed, large=True, constants=constants)
        outcome = input_source.search(_tester(judge, candidates[n]), options, quiet)
        if not done and not outcome.tests:
            return candidates, input_source.why_none()
        status = CandidateStatus.MAYBE_EQUIVALENT if outcome.tests else CandidateStatus.SURVIVED
        candidates[n] = structs.replace(candidates[n], status=status, inputs_tried=outcome.tests)
        if failure := outcome.failure:
            candidates[n] = _with_failure(candidates[n], failure)
            if candidates[n].status is CandidateStatus.HOLE:
                candidates = [_retried(judge, each, failure.test) for each in candidates]
    for warning in input_source.warnings():
        context.progress.warn(warning)
    return _with_few_inputs(judge, candidates), NO_MESSAGE


def _is_undecided(candidate: Candidate) -> bool:
    return candidate.status in (CandidateStatus.SURVIVED, CandidateStatus.MAYBE_EQUIVALENT)


def _with_failure(candidate: Candidate, failure: FailingTest) -> Candidate:
    if failure.result.verdict is Verdict.JE:
        return structs.replace(
            candidate, status=CandidateStatus.JUDGE_ERROR, message=failure.result.message
        )
    return structs.replace(candidate, status=CandidateStatus.HOLE, failure=failure)


def _retried(judge: Judge, candidate: Candidate, test: SmallTest) -> Candidate:
    failure = _is_undecided(candidate) and _failure_on(judge, candidate, test)
    return _with_failure(candidate, failure) if failure else candidate


def _with_few_inputs(judge: Judge, candidates: list[Candidate]) -> list[Candidate]:
    """Drop each input whose holes all fail other inputs too."""
    found = {each.failure.test.shown: each.failure.test for each in candidates if each.failure}
    for given in [*found]:
        holes = [n for n, c in enumerate(candidates) if c.failure and c.failure.test.shown == given]
        moved = {}
        for n in holes:
            others = (test for other, test in found.items() if other != given)
            failures = filter(None, (_failure_on(judge, candidates[n], test) for test in others))
            if not (failure := next(failures, None)) or failure.result.verdict is Verdict.JE:
                break
            moved[n] = _with_failure(candidates[n], failure)
        else:
            candidates = [moved.get(n, each) for n, each in enumerate(candidates)]
            del found[given]
    return candidates


def _failure_on(judge: Judge, candidate: Candidate, test: SmallTest) -> FailingTest | None:
    run = partial(_tester(judge, candidate).failure_on, test=test, verdicts=FAILING_VERDICTS)
    return judge.context.pool.submit(run).result()


def _tester(judge: Judge, candidate: Candidate) -> SolutionTester:
    return SolutionTester(judge, candidate.submission, cached_build(judge, candidate.submission))
