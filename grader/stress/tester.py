"""Running a program on new tests, as the problem's task type runs it."""

import itertools
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec import Struct

from grader.judging.cases import judge_cases, judge_one
from grader.judging.executable import ANY_CODE, Executable
from grader.judging.judge import Judge
from grader.languages.submission import Submission
from grader.model.explanation import Counterexample
from grader.model.limits import MIB
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.stress.call_batches import outcomes_in_batch
from grader.stress.runner import Runner
from grader.stress.small_test import SmallTest, as_case
from grader.stress.snippet_batches import outputs_of_snippets


class FailingTest(Struct, frozen=True):
    test: SmallTest
    result: CaseResult
    output: bytes

    def as_counterexample(self, most_bytes: int | None = None) -> Counterexample:
        """Return it as text, with the input and each output cut at `most_bytes`."""
        given, expected, output = (
            each[:most_bytes].decode(errors="replace")
            for each in (self.test.shown, self.test.answer, self.output)
        )
        if self.test.as_call:  # A call and its values are no lines of a file.
            given = self.test.as_call[:most_bytes]
            expected, output = expected.removesuffix("\n"), output.removesuffix("\n")
        return Counterexample(
            input=given,
            expected=expected,
            output=output,
            verdict=self.result.verdict.value,
            message=self.result.message,
            transcript=self.result.transcript,
        )


class SolutionTester:
    """`executable` is the submission as `judge` built it, perhaps with other limits."""

    def __init__(self, judge: Judge, submission: Submission, executable: Executable) -> None:
        self._judge, self.submission, self.executable = judge, submission, executable
        limits = executable.limits
        self._batch_runner = Runner(
            executable.program, limits.memory_mib, limits.time_s, executable.file_names
        )

    @property
    def builds_for_tests(self) -> bool:
        """Whether new tests need a build of their own, as compiled code tests do."""
        return bool(self.executable.by_test) and ANY_CODE not in self.executable.by_test

    def first_failing(
        self,
        box: Sandbox,
        tests: Sequence[SmallTest],
        verdicts: Collection[Verdict],
        may_go_on: Callable[[], bool],
    ) -> tuple[int, int | None]:
        """Count the tests tried, and return the index of the first to get one of `verdicts`. At
        least one is tried, whatever `may_go_on` says."""
        passed = self._passed_in_batch(box, tests)
        rest = [n for n in range(len(tests)) if n not in passed]
        count, failing = len(passed), list[int]()
        with self.prepared(box, [tests[n] for n in rest]) as (executable, cases):
            wanted = itertools.takewhile(
                lambda n: not n or (may_go_on() and not failing), range(len(rest))
            )
            for result in judge_cases(box, executable, (next(cases) for _ in wanted)):
                count += 1
                if result.verdict in verdicts:
                    failing.append(int(result.name.rpartition("-")[2]))
        return count, rest[min(failing)] if failing else None

    def failed_among(
        self, box: Sandbox, tests: Sequence[SmallTest], verdicts: Collection[Verdict]
    ) -> list[bool]:
        """Tell, for each test, whether it gets one of `verdicts`."""
        with self.prepared(box, tests) as (executable, cases):
            return [judge_one(box, executable, case, 0)[0].verdict in verdicts for case in cases]

    def failure_on(
        self, box: Sandbox, test: SmallTest, verdicts: Collection[Verdict]
    ) -> FailingTest | None:
        """Judge one test, and return the run if it gets one of `verdicts`."""
        result, output = self.run(box, test)
        return FailingTest(test, result, output) if result.verdict in verdicts else None

    def run(self, box: Sandbox, test: SmallTest) -> tuple[CaseResult, bytes]:
        with self.prepared(box, [test]) as (executable, cases):
            return judge_one(box, executable, next(cases), MIB)

    def outputs_in_batch(self, box: Sandbox, tests: Sequence[SmallTest]) -> dict[int, bytes]:
        """Return, by index, what a Python program prints or its function returns where it ends
        well, from one process. That only imitates judging, and gives nothing in other languages."""
        problem = self._judge.problem
        likes = [test.like(problem) for test in tests]
        if len(tests) < 2 or not self.submission.language.is_python:
            return {}
        if problem.task.takes_calls:
            return outcomes_in_batch(box, self.executable, [test.input for test in tests])
        if any(like.files or like.writes for like in likes):
            return {}
        if all(like.code for like in likes) and not any(test.input for test in tests):
            with self.prepared(box, tests[:1]) as (executable, cases):
                snippets = [like.code for like in likes]
                return outputs_of_snippets(box, executable, next(cases), snippets)
        if not problem.task.runs_plainly:
            return {}
        tasks = [(like.args, test.input) for like, test in zip(likes, tests, strict=True)]
        runs = self._batch_runner.run_batch(box, tasks)
        return {n: run.output for n, run in enumerate(runs) if run.status == 0}

    @contextmanager
    def prepared(
        self, box: Sandbox, tests: Sequence[SmallTest]
    ) -> Iterator[tuple[Executable, Iterator[TestCase]]]:
        """Give what runs these tests, and their cases, whose names end in their indexes."""
        problem = self._judge.problem
        with tempfile.TemporaryDirectory(prefix="grader-") as folder:
            stems = (Path(folder, f"new-{n}") for n in itertools.count())
            cases = (as_case(test, problem, next(stems)) for test in tests)
            with closing(cases):
                if self.builds_for_tests and tests:
                    listed, judge = [*cases], self._judge
                    built = judge.able_to_run(box, self.submission, self.executable, listed)
                    yield built, iter(listed)
                else:
                    yield self.executable, cases

    def _passed_in_batch(self, box: Sandbox, tests: Sequence[SmallTest]) -> set[int]:
        if self.executable.checker.is_custom:
            return set()
        outputs = self.outputs_in_batch(box, tests)
        return {n for n, output in outputs.items() if output == tests[n].answer}
