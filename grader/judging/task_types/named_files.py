"""Batch problems whose programs read a file such as input.txt, or write one such as output.txt."""

import os

from msgspec import structs

from grader.judging.checkers.base import CheckResult
from grader.judging.task_types.base import RunOutcome, RunRequest, TaskType
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.problem.named_files import NAMED_FILES
from grader.problem.package import TaskTraits
from grader.programs.named_files import run_with_files
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult

_END_OF_INPUT = (b"EOFError", b"NoSuchElementException")


class NamedFiles(TaskType):
    traits = TaskTraits(
        name=NAMED_FILES, runs_plainly=True, label=msg("a problem with input_file or output_file")
    )

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        names, test = request.executable.file_names, request.form.input_of(request.case)
        run_result, is_missing = run_with_files(box, request.command, names, test, request.output)
        if is_missing:
            missing = CheckResult(Verdict.WA, _not_written(names.output, run_result))
            outcome = request.checked(box, run_result, verdict=missing)
        else:
            size = os.fstat(request.output.fileno()).st_size
            counted = max(run_result.output_bytes, min(size, request.command.output_bytes))
            outcome = request.checked(box, structs.replace(run_result, output_bytes=counted))
        ran_dry = any(word in run_result.stderr for word in _END_OF_INPUT)
        if names.input and ran_dry and outcome.result.verdict is Verdict.RTE:
            remark = msg(
                "The input is in the file {required_file}, and not on the standard input",
                required_file=names.input,
            )
            said = msg("{cause}. {remark}", cause=outcome.result.message, remark=remark)
            return structs.replace(outcome, result=structs.replace(outcome.result, message=said))
        return outcome


TASK_TYPE = NamedFiles()


def _not_written(name: str, run_result: RunResult) -> Message:
    if run_result.output_bytes:
        return msg(
            "it printed its output, but must write it to the file {required_file}",
            required_file=name,
        )
    return msg("it did not write the file {required_file}", required_file=name)
