"""Interactive problems: the program talks with the output validator, or interactor."""

from collections.abc import Iterable
from functools import partial

from msgspec import structs

from grader.judging.checkers.base import CheckResult
from grader.judging.checkers.feedback import RIGHT, checker_failure
from grader.judging.checkers.validator import OutputValidator, Validation
from grader.judging.executable import Executable, result_of, with_status_forgiven
from grader.judging.sample_runs import KEPT_BYTES, dialogue_run
from grader.judging.task_types.base import RunOutcome, RunRequest, TaskType
from grader.judging.task_types.transcripts import FROM_JUDGE, FROM_SUBMISSION, Transcript
from grader.judging.verdicts import was_left_waiting
from grader.model.errors import JudgeError
from grader.model.limits import RunLimits
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import CaseResult, Result, Verdict
from grader.problem.package import Problem, TaskTraits, has_accepted_solution
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult, Stop
from grader.sandbox.dialogue import InteractionResult, Party, interact


class Interactive(TaskType):
    traits = TaskTraits(
        name="interactive",
        has_answers=False,
        hides_input=True,
        has_transcript=True,
        can_deadlock=True,
        needs_validator=msg(
            "an interactive problem needs its interactor in output_validator/. Write it there."
        ),
        label=msg("an interactive problem"),
        remark=msg("This problem is interactive."),
    )
    waiting_advice = msg(
        "The program was waiting, not computing, when its time ran out. Flush the output "
        "after each line, and read only what the judge sends."
    )

    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        interactor = request.executable.checker
        assert isinstance(interactor, OutputValidator)
        transcript = Transcript() if request.executable.transcripts else None
        return converse(box, request, Validation(interactor, request.case), transcript)

    def assumptions(self, problem: Problem) -> list[Message]:
        flushes = msg(
            "The interactor is taken to flush its output. An accepted solution in "
            "submissions/accepted/ would show whether it does."
        )
        return [] if has_accepted_solution(problem) else [flushes]

    def is_deadlocked(self, result: Result) -> bool:
        return any(_only_waited(test, result.limits) for test in result.tests)

    def check_timeout(self, accepted: Iterable[Result]) -> None:
        """Blame the interactor if it leaves an accepted solution waiting, and none passes."""
        waited = None
        for result in accepted:
            if any(_was_kept_waiting(test, result.limits) for test in result.tests):
                waited = waited or result
            elif result.verdict is Verdict.AC:
                return
        if waited:
            raise JudgeError(
                msg(
                    "the interactor leaves the accepted solution {name} waiting too. Make the "
                    "interactor flush its output after each line, and never sleep",
                    name=waited.source,
                )
            )


TASK_TYPE = Interactive()


def converse(
    box: Sandbox, request: RunRequest, validation: Validation, transcript: Transcript | None
) -> RunOutcome:
    """Run the program once with the interactor, and judge that run."""
    executable, case, limits = request.executable, request.case, request.executable.limits
    printed = bytearray() if executable.shows(case) else None
    interaction, check_result = _run_both(box, request, validation, transcript, printed)
    own, ended_first = interaction.solution, interaction.interactor_ended_first
    if was_rejected := ended_first and check_result.verdict is not Verdict.AC:
        # Whatever the program did after that, we or the end of its input caused.
        result = result_of(executable, case, RunResult(), check_result)
        result = structs.replace(result, cpu_s=own.cpu_s, memory_kib=own.memory_kib)
    else:
        result = result_of(executable, case, with_status_forgiven(executable, own), check_result)
        if was_left_waiting(own, limits) and result.verdict is Verdict.TLE and not ended_first:
            result = structs.replace(result, message=_about_flushing(executable))
    # The interactor's work is not on the submission's clock.
    wall_s = max(min(own.cpu_s, own.wall_s), own.wall_s - interaction.interactor.cpu_s)
    said = transcript.text() if transcript else None
    result = structs.replace(result, wall_s=round(wall_s, 6), transcript=said)
    if printed is not None:
        result = structs.replace(result, sample=dialogue_run(case, bytes(printed)))
    return RunOutcome(own, result, is_final=was_rejected)


def _run_both(
    box: Sandbox,
    request: RunRequest,
    validation: Validation,
    log: Transcript | None,
    printed: bytearray | None,
) -> tuple[InteractionResult, CheckResult]:
    def hear(data: bytes) -> None:
        if log:
            log.add(FROM_SUBMISSION, data)
        if printed is not None and len(printed) <= KEPT_BYTES:
            printed.extend(data)

    own, theirs = request.command, validation.prepare(box.partner)
    # Idleness is what ends a deadlock. The wall limits are only a backstop.
    wall_s = 2 * (own.wall_s + theirs.wall_s)
    own, theirs = structs.replace(own, wall_s=wall_s), structs.replace(theirs, wall_s=2 * wall_s)
    interaction = interact(
        Party(box, own, hear if log or printed is not None else None),
        Party(box.partner, theirs, partial(log.add, FROM_JUDGE) if log else None),
        idle_limit_s=_idle_limit(request.executable.limits),
        accepts=lambda run: run.exit_code == RIGHT,
    )
    check_result = validation.conclude(box.partner, interaction.interactor)
    if interaction.interactor.stopped is Stop.WALL:
        check_result = checker_failure(msg("it went on waiting after the submission had ended"))
    return interaction, check_result


def _idle_limit(limits: RunLimits) -> float:
    """Return the seconds for which both sides may be idle, in all."""
    return 2 * limits.time_s + 1


def _only_waited(test: CaseResult, limits: RunLimits) -> bool:
    """Tell a TLE of a run that sat idle from that of one that computed."""
    return test.verdict is Verdict.TLE and test.cpu_s <= limits.time_s


def _was_kept_waiting(test: CaseResult, limits: RunLimits) -> bool:
    """Tell whether it waited long. A wait that ended in time would stop a slower program."""
    return _only_waited(test, limits) or test.wall_s - test.cpu_s > _idle_limit(limits) / 2


def _about_flushing(executable: Executable) -> Message:
    flush = executable.program.language.flush
    return msg(
        "it and the judge were each waiting for the other. Flush the output after each line{how}, "
        "and read only what the judge sends",
        how=msg(", as with {code}", code=flush) if flush else NO_MESSAGE,
    )
