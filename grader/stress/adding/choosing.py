"""Choosing where a problem's new tests go."""

from grader.context import Context
from grader.problem.package import Problem
from grader.stress.adding.base import Adder
from grader.stress.adding.exercise import ExerciseAdder
from grader.stress.adding.files import FilesAdder
from grader.stress.adding.plan import PlanAdder
from grader.testdata.plan import has_plan


def adder_for(context: Context, problem: Problem, group: str | None = None) -> Adder:
    """Raises InputError if the problem is read-only, or has no such group."""
    if problem.exercise:
        return ExerciseAdder(context, problem, problem.exercise, group)
    return (PlanAdder if has_plan(problem.folder) else FilesAdder)(context, problem, group)
