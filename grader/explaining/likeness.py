"""Which of the author's wrong solutions a submission behaves like. No hint is better than a wrong
one, so a single difference rules a solution out."""

from collections.abc import Sequence

from msgspec import Struct

from grader.explaining.behaviour import Behaviour, Run, run_on
from grader.explaining.programs import Builder
from grader.judging.trial import Trial
from grader.languages.toolchain import MissingToolchainError
from grader.model.explanation import Advice, AdviceKind
from grader.model.results import Verdict
from grader.problem.cases import Case
from grader.problem.hints import Hint
from grader.sandbox.box import Sandbox
from grader.testdata.generation import Job
from grader.testdata.programs import read_solution


class Lookalike(Struct, frozen=True):
    """`seen` holds what it did on the problem's own tests."""

    hint: Hint
    trial: Trial
    seen: dict[str, Behaviour]


def build_lookalikes(job: Job, builder: Builder, hints: Sequence[Hint]) -> list[Lookalike]:
    """One that cannot be built here gives no hint. `grader verify` tells the author."""
    builds = []
    for hint in hints:
        try:
            source = read_solution(job.problem, hint.solution, job.languages)
            builds.append((hint, job.pool.submit(builder.for_source(source))))
        except MissingToolchainError:
            continue
    return [Lookalike(hint, trial, {}) for hint, built in builds if (trial := built.result())]


def still_alike(
    box: Sandbox, lookalikes: Sequence[Lookalike], run: Run, *, own_test: bool
) -> list[Lookalike]:
    if not (wanted := run.behaviour).is_known:
        return list(lookalikes)
    return [each for each in lookalikes if _behaviour(box, each, run.case, own_test) == wanted]


def hint_of(lookalikes: Sequence[Lookalike]) -> Advice | None:
    """None where they have different hints."""
    if not lookalikes or any(each.hint.text != lookalikes[0].hint.text for each in lookalikes):
        return None
    return Advice(
        kind=AdviceKind.AUTHOR, label=lookalikes[0].hint.label, text=lookalikes[0].hint.text
    )


def _behaviour(box: Sandbox, lookalike: Lookalike, case: Case, own_test: bool) -> Behaviour:
    if own_test and case.name in lookalike.seen:
        return lookalike.seen[case.name]
    behaviour = run_on(box, lookalike.trial, case).behaviour
    if own_test and behaviour.verdict is not Verdict.JE:
        lookalike.seen[case.name] = behaviour
    return behaviour
