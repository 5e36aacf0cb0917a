"""Choosing a problem's source of new inputs."""

from collections.abc import Sequence

from grader.judging.judge import Judge
from grader.languages.submission import Submission
from grader.model.messages import Message, msg
from grader.problem.package import Problem
from grader.stress.generated.source import GeneratorSource
from grader.stress.input_source import InputSource
from grader.stress.learnt.source import learnt_source
from grader.testdata.plan import Plan, has_plan, read_plan


def plan_with_generators(problem: Problem) -> Plan | None:
    if not has_plan(problem.folder):
        return None
    plan = read_plan(problem)
    return plan if plan.stress.items() or any(case.generator for case in plan.cases) else None


def no_inputs(problem: Problem, cause: Message) -> Message:
    """Tell the teacher why `input_source_for` gave no source."""
    return msg(
        "No new input can be made for {name}, since {cause}.", name=problem.name, cause=cause
    )


def input_source_for(
    judge: Judge, classmates: Sequence[Submission] = (), suspect: Submission | None = None
) -> InputSource | Message:
    """Return its generators, or else the shape of the tests of `judge`, or say why it has neither.

    `classmates` are accepted programs besides the problem's own. The `suspect` gives the answers
    only if no other can. Not for the pool's threads.
    """
    if plan := plan_with_generators(judge.problem):
        return GeneratorSource(judge.context, judge.problem, plan)
    return learnt_source(judge, classmates, suspect)
