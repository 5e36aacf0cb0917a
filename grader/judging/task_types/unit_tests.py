"""Exercises whose tests are the teacher's unit tests. judging/unit_tests/ does the work, and is
imported late, since every `judge` loads this module."""

import msgspec

from grader.context import Context
from grader.judging.task_types.base import RunOutcome, RunRequest, TaskType
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.submission import Submission
from grader.model.messages import msg
from grader.problem.package import Problem, TaskTraits
from grader.sandbox.box import Sandbox


class UnitTests(TaskType):
    traits = TaskTraits(
        name="unit-tests",
        has_answers=False,
        needs_main=False,
        takes_input=False,
        label=msg("an exercise with unit tests"),
    )
    can_fork = True

    def with_tests(self, context: Context, problem: Problem) -> Problem:
        from grader.judging.unit_tests.listing import with_unit_tests

        is_done = problem.exercise and problem.exercise.tests
        return problem if is_done else with_unit_tests(context, problem)

    def build(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission
    ) -> Program | CompileError:
        from grader.judging.unit_tests.frameworks import framework_of

        return framework_of(problem).build(box, context, problem, submission)

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        from grader.judging.unit_tests.reports import TestedProgram, run_runner
        from grader.judging.unit_tests.verdicts import UnitTest, result_of_test

        program = request.executable.program
        assert isinstance(program, TestedProgram)
        with request.open_input() as given:
            test = msgspec.json.decode(given.read(), type=UnitTest)
        run = run_runner(
            box, program, request.command, request.output, test.id, is_visible=test.is_visible
        )
        if run.ended and run.ended.outcome == "timed_out":
            # @Timeout goes by the wall clock, which a busy machine may have made it miss.
            box.put(request.command, program.data_files)
            run = run_runner(
                box, program, request.command, request.output, test.id, is_visible=test.is_visible
            )
        result = result_of_test(request.executable, request.case, test, run)
        return RunOutcome(run.run_result, result)


TASK_TYPE = UnitTests()
