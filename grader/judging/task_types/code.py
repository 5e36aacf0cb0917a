"""Tests whose code runs after the student's. What it prints is the output. Other tests of the same
problem run the program as a whole."""

from grader.context import Context
from grader.judging.executable import Programs
from grader.judging.task_types.base import RunOutcome, RunRequest
from grader.judging.task_types.batch import Batch
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.problem.groups import Suite
from grader.problem.package import Problem, TaskTraits
from grader.sandbox.box import Sandbox


class Code(Batch):
    traits = TaskTraits(name="code", needs_main=False, label=msg("tests that run code"))
    can_queue = False

    def build_programs(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission, suite: Suite
    ) -> Programs | CompileError:
        from grader.judging.snippets.building import (
            SnippetBuilder,
        )  # Every `judge` loads this file.

        source = self.assemble(problem, submission)
        return SnippetBuilder(box, context, problem, source, suite.cases).programs()

    def build_instrumented(
        self, box: Sandbox, context: Context, problem: Problem, source: Source, case: TestCase
    ) -> Program | CompileError:
        from grader.judging.snippets.building import SnippetBuilder

        return SnippetBuilder(box, context, problem, source, [case]).only_program()

    def start(self, box: Sandbox, request: RunRequest) -> None:
        if not request.case.code:
            super().start(box, request)

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        if not request.case.code:
            return super().run(box, request)
        from grader.judging.snippets.running import run_snippet

        return run_snippet(box, request)


TASK_TYPE = Code()
