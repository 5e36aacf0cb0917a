"""Submit-answer problems: the submission is a file of answers for each test, and nothing is run.

A package's own solution may also be a program, as in the specification's example. That is run as
in a batch problem.
"""

from msgspec import structs

from grader.context import Context
from grader.judging.checkers.base import ACCEPTED, CheckResult
from grader.judging.executable import Programs, result_of
from grader.judging.task_types.base import RunOutcome, RunRequest
from grader.judging.task_types.batch import Batch
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.errors import InputError, JudgeError
from grader.model.language import ANSWERS
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.problem.groups import Suite
from grader.problem.package import Problem, TaskTraits
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult
from grader.storage.text import clean_text, has_byte_order_mark


class SubmitAnswer(Batch):
    traits = TaskTraits(
        name="submit-answer",
        takes_answers=True,
        runs_plainly=True,
        label=msg("a submit-answer problem"),
        remark=msg("Hand in no program, but one file of output for each input, named as it is."),
    )
    can_queue = False

    def assemble(self, problem: Problem, submission: Submission) -> Source:
        is_answers = submission.language == ANSWERS
        return submission.source if is_answers else super().assemble(problem, submission)

    def build_programs(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission, suite: Suite
    ) -> Programs | CompileError:
        if submission.language != ANSWERS:
            return super().build_programs(box, context, problem, submission, suite)
        nothing = Program(language=ANSWERS, toolchain=context.toolchain(ANSWERS))
        return Programs(nothing, answers=_by_test(problem, submission, suite))

    def start(self, box: Sandbox, request: RunRequest) -> None:
        if request.executable.program.language != ANSWERS:
            super().start(box, request)

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        executable, case = request.executable, request.case
        if executable.program.language != ANSWERS:
            return super().run(box, request)
        if (saved := executable.answers.get(case.name)) is None:
            missing = CheckResult(Verdict.WA, msg("there is no file for this test"))
            found = ACCEPTED if case.is_sample else missing  # A sample needs no file.
            return RunOutcome(RunResult(), result_of(executable, case, RunResult(), found))
        is_text = has_byte_order_mark(saved) or b"\0" not in saved
        clean = clean_text(saved).encode() if is_text else saved
        outcome = _checked(box, request, clean)
        if outcome.result.verdict is Verdict.WA and clean != saved:  # It may be no text after all.
            as_saved = _checked(box, request, saved)
            return as_saved if as_saved.result.verdict is Verdict.AC else outcome
        return outcome


TASK_TYPE = SubmitAnswer()


def _by_test(problem: Problem, submission: Submission, suite: Suite) -> dict[str, bytes]:
    """Find each test's answer. Only a package's own solution can be in doubt by now."""
    from grader.programs.answer_files import answers_by_test

    tests = {case.name: case.input for case in suite.cases}
    try:
        return answers_by_test(submission.path, submission.files, tests, problem.name)[0]
    except InputError as error:
        raise JudgeError(error.message) from None


def _checked(box: Sandbox, request: RunRequest, answer: bytes) -> RunOutcome:
    executable, measured = request.executable, RunResult(output_bytes=len(answer))
    if len(answer) > request.command.output_bytes:
        too_long = msg("the file is larger than {limit} MiB", limit=executable.output_mib)
        result = result_of(executable, request.case, measured, ACCEPTED)
        return RunOutcome(measured, structs.replace(result, message=too_long))
    request.output.seek(0)
    request.output.truncate()
    request.output.write(answer)
    request.output.flush()
    found = executable.checker.check(box, request.case, request.output, request.form)
    return request.checked(box, measured, verdict=found)
