"""Multi-pass problems: the program is run again on each input that the output validator writes.

Each pass is a run in a new sandbox, under the whole limits, so that the program can tell the next
pass things only through the validator.
"""

from collections.abc import Callable
from functools import partial

from msgspec import structs

from grader.judging.checkers.base import ACCEPTED
from grader.judging.checkers.passes import ValidationInPasses
from grader.judging.checkers.validator import OutputValidator
from grader.judging.executable import files_for, result_of, with_status_forgiven
from grader.judging.task_types.base import RunOutcome, RunRequest, TaskType
from grader.judging.task_types.transcripts import FROM_JUDGE, FROM_SUBMISSION, Transcript
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.problem.package import Problem, TaskTraits
from grader.sandbox.box import Sandbox

OnePass = Callable[[ValidationInPasses, Transcript | None], RunOutcome]


class MultiPass(TaskType):
    traits = TaskTraits(
        name="multi-pass",
        has_answers=False,
        hides_input=True,
        has_transcript=True,
        has_passes=True,
        label=msg("a multi-pass problem"),
        remark=msg("The program is run more than once on each test."),
    )

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        if not request.executable.checker.is_custom:  # Nothing can ask for a second pass.
            test = request.form.input_of(request.case)
            return request.checked(box, box.run(request.command, test, request.output))
        return in_passes(box, request, partial(_one_pass, box, request))

    def assumptions(self, problem: Problem) -> list[Message]:
        single = msg("There is no output validator, so each test has only one pass.")
        return [] if problem.output_validator else [single]


TASK_TYPE = MultiPass()


def in_passes(box: Sandbox, request: RunRequest, one_pass: OnePass) -> RunOutcome:
    """Run passes until one fails or the validator asks for no more. The time and the memory are
    the greatest of any pass, since that is what the limits apply to."""
    executable, validator = request.executable, request.executable.checker
    assert isinstance(validator, OutputValidator)
    validation = ValidationInPasses(validator, request.case, executable.most_passes)
    transcript = Transcript() if executable.transcripts else None
    outcomes = [one_pass(validation, transcript)]
    while outcomes[-1].result.verdict is Verdict.AC and validation.next_input is not None:
        if transcript:
            transcript.end_pass()
        box.close()  # A kept sandbox's next inode and process numbers could carry a message.
        if files := files_for(executable, request.case):
            box.put(request.command, files)
        outcomes.append(one_pass(validation, transcript))
    last, results = outcomes[-1], [each.result for each in outcomes]
    result = structs.replace(
        last.result,
        cpu_s=max(each.cpu_s for each in results),
        wall_s=max(each.wall_s for each in results),
        memory_kib=max(each.memory_kib for each in results),
        transcript=transcript.text() if transcript else None,
    )
    if result.verdict is not Verdict.AC:
        said = msg("in pass {number}: {remark}", number=len(outcomes), remark=result.message)
        result = structs.replace(result, message=said)
    paused_s = sum(each.run_result.paused_s for each in outcomes)
    return RunOutcome(structs.replace(last.run_result, paused_s=paused_s), result, last.is_final)


def _one_pass(
    box: Sandbox, request: RunRequest, validation: ValidationInPasses, transcript: Transcript | None
) -> RunOutcome:
    executable, output, given = request.executable, request.output, validation.next_input
    if given is None:
        given = b"".join(validation.form.input_of(request.case))
    output.seek(0)
    output.truncate()
    run_result = box.run(request.command, [given], output)
    if transcript:
        output.seek(0)
        transcript.add(FROM_JUDGE, given)
        transcript.add(FROM_SUBMISSION, output.read())
    judged = with_status_forgiven(executable, run_result)
    check_result = ACCEPTED if judged.failed else validation.check(box, output)
    return RunOutcome(run_result, result_of(executable, request.case, judged, check_result))
