"""Function exercises: a driver calls the student's function, and the judge compares the value.

The work is in judging/functions/, which is imported late, as no other problem needs it.
"""

from collections.abc import Sequence
from functools import partial

from grader.context import Context
from grader.judging.task_types.base import RunOutcome, RunRequest, TaskType
from grader.languages.build import build
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.problem.package import Problem, TaskTraits
from grader.sandbox.box import Sandbox


class Function(TaskType):
    traits = TaskTraits(
        name="function", needs_main=False, takes_calls=True, label=msg("a function exercise")
    )
    can_queue = can_fork = True

    def assemble(self, problem: Problem, submission: Submission) -> Source:
        from grader.judging.functions.drivers import driver_of
        from grader.problem.functions.signature import spec_in

        source = super().assemble(problem, submission)
        driven = driver_of(source.language).assemble(source, spec_in(problem.task_files))
        return source if isinstance(driven, Message) else driven

    def build(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission
    ) -> Program | CompileError:
        from grader.judging.functions.building import build_function, why_uncallable
        from grader.problem.functions.signature import spec_in

        spec, toolchain = spec_in(problem.task_files), context.toolchain(submission.language)
        built = build_function(
            super().assemble(problem, submission),
            spec,
            partial(super().build, box, context, problem, submission),
            partial(build, box, context.cache, toolchain=toolchain, limits=problem.limits),
        )
        if isinstance(built, Program) and (why := why_uncallable(box, built, spec, problem.limits)):
            return CompileError(why, built.log)
        return built

    def start(self, box: Sandbox, request: RunRequest) -> None:
        from grader.judging.functions.running import start_call

        start_call(box, request)

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        from grader.judging.functions.running import finish_call

        return finish_call(box, request)

    def why_answers_are_void(self, answers: Sequence[bytes], solution: str) -> Message:
        if set(answers) != {b"None\n"}:
            return NO_MESSAGE
        return msg(
            "{name} returns nothing on any test. Make it return the answer. If it is to change "
            "its arguments, end the signature with -> None.",
            name=solution,
        )


TASK_TYPE = Function()
