"""A snapshot with its own programs built, ready to judge submissions."""

from collections.abc import Callable, Sequence

from msgspec import Struct, structs

from grader.context import Context
from grader.judging.checkers.base import Checker
from grader.judging.checkers.validator import build_checker
from grader.judging.executable import Executable
from grader.judging.flushing import FlushingBuild
from grader.judging.scoring.custom_grader import build_grader
from grader.judging.scoring.tree import CustomGrader
from grader.judging.skipping import Depth
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.task_types import TASK_TYPES
from grader.judging.task_types.base import TaskType
from grader.judging.turns import Turn
from grader.judging.verdicts import BORDERLINE
from grader.languages.commands import Program
from grader.languages.compiler import CompileError
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.model.limits import RunLimits, with_allowance
from grader.model.results import Result
from grader.problem.cases import SAMPLE, TestCase
from grader.problem.groups import Suite, TestGroup
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox

Review = Callable[["Judge", Submission, Result], Result]


class Judge(Struct, frozen=True, kw_only=True):
    """What the submissions to one problem share. evaluation.py judges them with it."""

    context: Context
    snapshot: ProblemSnapshot
    checker: Checker
    grader: CustomGrader | None
    review: Review | None  # Has the last word on each result.
    depth: Depth = Depth.SCORE
    # With one, a submission has one worker at a time, and lets others have it between tests.
    turn: Turn | None = None
    # These are as in an Executable.
    overtime: float = BORDERLINE
    times_exactly: bool = False
    transcripts: bool = False
    trust_answers: bool = False
    shows_samples: bool = False

    @property
    def problem(self) -> Problem:
        return self.snapshot.problem

    @property
    def suite(self) -> Suite:
        return self.snapshot.suite

    @property
    def task_type(self) -> TaskType:
        return TASK_TYPES[self.problem.task.name]

    def with_suite(self, suite: Suite) -> "Judge":
        return structs.replace(self, snapshot=self.snapshot.with_suite(suite))

    def limits_for(self, submission: Submission) -> RunLimits:
        problem = self.problem
        return with_allowance(problem.limits, problem.allowances.get(submission.language.key))

    def build(self, box: Sandbox, submission: Submission) -> Executable | CompileError:
        """Build a submission, or find it in the cache. Raises JudgeError for a fault of ours."""
        built = self.task_type.build_programs(
            box, self.context, self.problem, submission, self.suite
        )
        if isinstance(built, CompileError):
            return built
        source = self.task_type.assemble(self.problem, submission)
        return Executable(
            program=built.main,
            by_test=built.by_test,
            answers=built.answers,
            task_files=self.problem.task_files,
            task_type=self.problem.task.name,
            limits=self.limits_for(submission),
            output_mib=self.problem.limits.output,
            checker=self.checker,
            conduct=self.problem.conduct,
            file_names=self.problem.file_names,
            most_passes=self.problem.most_passes,
            overtime=self.overtime,
            times_exactly=self.times_exactly,
            transcripts=self.transcripts,
            trust_answers=self.trust_answers,
            shows_samples=self.shows_samples,
            flushing=FlushingBuild(self.context, source, self.problem.limits),
        )

    def build_for(
        self, box: Sandbox, submission: Submission, cases: Sequence[TestCase]
    ) -> Executable | CompileError:
        """Build a submission for these tests alone, which need not be the problem's own."""
        suite = Suite(groups=(TestGroup(name=SAMPLE, cases=tuple(cases)),))
        return self.with_suite(suite).build(box, submission)

    def able_to_run(
        self, box: Sandbox, submission: Submission, built: Executable, cases: Sequence[TestCase]
    ) -> Executable:
        """Return what was built from a submission, with programs for any tests that it lacks."""
        if not (new := [case for case in cases if not built.can_run(case)]):
            return built
        other = self.build_for(box, submission, new)
        added = other.by_test if isinstance(other, Executable) else {c.name: other for c in new}
        return structs.replace(built, by_test={**built.by_test, **added})

    def build_instrumented(self, box: Sandbox, source: Source, case: TestCase) -> Program | None:
        """Build, to run one test, a source that was changed to find a mistake, if it compiles."""
        built = self.task_type.build_instrumented(box, self.context, self.problem, source, case)
        return built if isinstance(built, Program) else None


def build_judge(context: Context, snapshot: ProblemSnapshot, review: Review | None) -> Judge:
    """Build the output validator and the grader. Raises InputError if one does not compile."""
    limits = snapshot.problem.limits
    return Judge(
        context=context,
        snapshot=snapshot,
        checker=build_checker(context, snapshot.validator, limits),
        grader=build_grader(context, snapshot.grader, limits) if snapshot.grader else None,
        review=review,
    )
