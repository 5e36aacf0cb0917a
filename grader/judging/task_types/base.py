"""What every task type provides. Repeats, skipping and scores are the same for all of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import IO

from msgspec import Struct, structs

from grader.context import Context
from grader.judging.checkers.base import ACCEPTED, CheckResult
from grader.judging.executable import Executable, Programs, result_of, with_status_forgiven
from grader.judging.inputs import InputForm
from grader.judging.sample_runs import PRINTED, sample_run
from grader.judging.written_files import wrong_files
from grader.languages.buffering import unbuffered
from grader.languages.build import build
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.flags import strict, with_own_flags
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import CaseResult, Result, Verdict
from grader.problem.cases import TestCase
from grader.problem.groups import Suite
from grader.problem.package import Problem, TaskTraits
from grader.programs.included import assembled
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult


class RunOutcome(Struct, frozen=True):
    """What came of one run."""

    run_result: RunResult  # What the sandbox measured.
    result: CaseResult
    is_final: bool = False  # It is not to be repeated, however near the time limit it ended.


class RunRequest(Struct, frozen=True, kw_only=True):
    """One run of a built submission on one test. Its working folder is ready."""

    executable: Executable
    case: TestCase
    command: Command  # With the limits and the test's arguments.
    form: InputForm
    open_input: Callable[[], IO[bytes]]  # Gives a read-only copy of the input, in that form.
    output: IO[bytes]  # An empty file, for the output that is to be checked.

    def checked(
        self,
        box: Sandbox,
        run_result: RunResult,
        written: Mapping[str, bytes] = {},
        verdict: CheckResult | None = None,
    ) -> RunOutcome:
        """Give a finished run's verdict: by its limits, the files `written`, and `output`.

        `verdict` is the one on the output, where the task type has it already.
        """
        check_result, checks = ACCEPTED, {}
        judged = with_status_forgiven(self.executable, run_result)
        if not judged.failed:
            check_result = verdict or self._check_output(box)
            checks = {PRINTED: check_result}
        if self.case.writes and not judged.failed:
            wrong = wrong_files(box, self.executable, self.case, self.form, written)
            checks |= dict.fromkeys(written, ACCEPTED) | wrong
            check_result = next(iter(wrong.values()), check_result)
        if check_result.verdict is Verdict.WA and not (run_result.output_bytes or written):
            judged = run_result  # It gave up, or never started: its status tells more than a WA.
        result = result_of(self.executable, self.case, judged, check_result)
        if self.executable.shows(self.case):
            is_custom = self.executable.checker.is_custom
            sample = sample_run(
                self.case, self.output, written, checks, has_other_answers=is_custom
            )
            result = structs.replace(result, sample=sample)
        return RunOutcome(run_result, result)

    def _check_output(self, box: Sandbox) -> CheckResult:
        if not self.executable.conduct.allows_habits:
            return self.executable.check(box, self.case, self.output, self.form)
        from grader.judging.console import check_without_console_text

        check = partial(self.executable.check, box, self.case, self.output, self.form)
        return check_without_console_text(check, self.output, self.case)


class TaskType(ABC):
    """A kind of problem. A subclass must give `traits` and `run`; the rest has defaults.

    Its methods raise JudgeError or OSError for a fault of ours, and are then tried once more.
    """

    traits: TaskTraits
    can_queue = False  # Its `start` begins a run, which may wait behind the last test's.
    can_fork = False  # Its runs read a file on their standard input, so each may be a fork.
    waiting_advice = msg(
        "The program was waiting, not computing, when its time ran out. Remove any sleep or "
        "pause, and check that its threads end."
    )

    def with_tests(self, context: Context, problem: Problem) -> Problem:
        """Return the problem with its tests, for a type that must run something to list them."""
        return problem

    def assemble(self, problem: Problem, submission: Submission) -> Source:
        """Return what the compiler is given: the submission, with the problem's included files."""
        source = assembled(problem, submission)
        if problem.conduct.is_unbuffered:
            source = unbuffered(source) or source
        if flags := problem.flags.get(source.language.key):
            return structs.replace(source, language=with_own_flags(source.language, flags))
        return source

    def build(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission
    ) -> Program | CompileError:
        source = self.assemble(problem, submission)
        toolchain = context.toolchain(submission.language)
        if checking := strict(submission.language, problem.flags.get(source.language.key, ())):
            as_asked = structs.replace(source, language=checking)
            checked = build(box, context.cache, as_asked, toolchain, problem.limits)
            if isinstance(checked, CompileError):
                return checked
        return build(box, context.cache, source, toolchain, problem.limits)

    def build_programs(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission, suite: Suite
    ) -> Programs | CompileError:
        """Build all that the suite's tests run. Override it where they do not all run one program,
        as when an example's must not hold the code of secret tests. An error here is a CE."""
        program = self.build(box, context, problem, submission)
        return program if isinstance(program, CompileError) else Programs(program)

    def build_instrumented(
        self, box: Sandbox, context: Context, problem: Problem, source: Source, case: TestCase
    ) -> Program | CompileError:
        """Build, to run one test, a source from `assemble` that was changed to find a mistake."""
        toolchain = context.toolchain(source.language)
        return build(box, context.cache, source, toolchain, problem.limits)

    def start(self, box: Sandbox, request: RunRequest) -> None:  # noqa: B027
        """Begin the run without waiting for it, if the type `can_queue`."""

    @abstractmethod
    def run(self, box: Sandbox, request: RunRequest) -> RunOutcome:
        """Run the submission on the test, or finish what `start` began, and judge it."""

    def assumptions(self, problem: Problem) -> list[Message]:
        """Say what is taken on trust about this problem."""
        return []

    def why_answers_are_void(self, answers: Sequence[bytes], solution: str) -> Message:
        """Say why an exercise's answers would pass a program that does nothing, if they would."""
        return NO_MESSAGE

    def is_deadlocked(self, result: Result) -> bool:
        """Tell whether a TLE came from waiting for the validator, which no limit would mend."""
        return False

    def check_timeout(self, accepted: Iterable[Result]) -> None:  # noqa: B027
        """Raise JudgeError if the jury's program is to blame for a TLE.

        `accepted` judges the accepted solutions on the same test, as it is read.
        """
