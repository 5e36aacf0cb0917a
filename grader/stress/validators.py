"""A problem's input validators, run on new inputs."""

from collections.abc import Sequence
from typing import TypeVar

from grader.context import Context
from grader.problem.cases import TestCase
from grader.problem.package import Problem
from grader.programs.jury import JuryProgram, input_validators
from grader.programs.running import VALID, validator_args
from grader.sandbox.box import Sandbox
from grader.stress.runner import ArgsAndInput, ProgramOutput, runner_for
from grader.stress.small_test import SmallTest

_Test = TypeVar("_Test", bound=SmallTest)


class Validators:
    """Builds them, so it is not to be made on the pool's threads. With none, all is valid."""

    def __init__(self, context: Context, problem: Problem) -> None:
        found = input_validators(problem, context.languages)
        self._problem = problem
        self._runners = [(each, runner_for(context, problem, each)) for each in found.usable]
        self.text = " ".join(program.source.text for program in found.usable)
        self.are_complete = bool(found.usable) and not found.unusable

    def split(self, box: Sandbox, tests: Sequence[_Test]) -> tuple[list[_Test], list[_Test]]:
        """Return the valid tests and the refused ones, of as many as there is time for."""
        valid, refused = list(tests), []
        for program, runner in self._runners:
            tasks = [_task(program, test.input, test.like(self._problem)) for test in valid]
            verdicts = list(zip(valid, runner.run_many(box, tasks), strict=False))
            refused += [test for test, verdict in verdicts if verdict.status != VALID]
            valid = [test for test, verdict in verdicts if verdict.status == VALID]
        return valid, refused

    def accept(self, box: Sandbox, given: bytes, like: TestCase) -> bool:
        """Tell whether an input is valid under a test's settings, by ordinary runs."""
        return all(run.status == VALID for run in self.runs(box, given, like))

    def runs(self, box: Sandbox, given: bytes, like: TestCase) -> list[ProgramOutput]:
        return [each.run_one(box, _task(program, given, like)) for program, each in self._runners]

    def disable_batches(self) -> None:
        for _, runner in self._runners:
            runner.disable_batches()


def _task(validator: JuryProgram, given: bytes, like: TestCase) -> ArgsAndInput:
    return validator_args(like.input_validator_args, validator, like.args), given
