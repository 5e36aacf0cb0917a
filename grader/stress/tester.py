"""Running the solution under test on generated tests."""

import itertools
import tempfile
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from msgspec import Struct

from grader.judging.cases import judge_cases, judge_one
from grader.judging.executable import Executable
from grader.model.explanation import Counterexample
from grader.model.limits import MIB
from grader.model.results import CaseResult, Verdict
from grader.sandbox.box import Sandbox
from grader.stress.input_source import InputSource
from grader.stress.runner import Runner
from grader.stress.small_test import SmallTest


class FailingTest(Struct, frozen=True):
    test: SmallTest
    result: CaseResult
    output: bytes

    def as_counterexample(self, most_bytes: int | None = None) -> Counterexample:
        """Return it as text, with the input and each output cut at `most_bytes`."""
        return Counterexample(
            input=self.test.input[:most_bytes].decode(errors="replace"),
            expected=self.test.answer[:most_bytes].decode(errors="replace"),
            output=self.output[:most_bytes].decode(errors="replace"),
            verdict=self.result.verdict.value,
            message=self.result.message,
            transcript=self.result.transcript,
        )


class SolutionTester:
    def __init__(self, input_source: InputSource, executable: Executable) -> None:
        self._input_source, self._executable = input_source, executable
        limits = executable.limits
        self._batch_runner = Runner(
            executable.program, limits.memory_mib, limits.time_s, executable.file_names
        )

    def first_failing(
        self,
        box: Sandbox,
        tests: Sequence[SmallTest],
        verdicts: Collection[Verdict],
        may_go_on: Callable[[], bool],
    ) -> tuple[int, SmallTest | None]:
        """Count the tests tried, and return the first to get one of `verdicts`. At least one is
        tried, whatever `may_go_on` says."""
        passed = self._passed_in_batch(box, tests)
        rest = [test for n, test in enumerate(tests) if n not in passed]
        count, failing = len(passed), list[int]()
        with tempfile.TemporaryDirectory(prefix="grader-") as folder:
            wanted = itertools.takewhile(
                lambda n: not n or (may_go_on() and not failing), range(len(rest))
            )
            cases = (self._input_source.as_case(rest[n], Path(folder, str(n))) for n in wanted)
            for result in judge_cases(box, self._executable, cases):
                count += 1
                if result.verdict in verdicts:
                    failing.append(int(result.name.rpartition("/")[2]))
        return count, rest[min(failing)] if failing else None

    def confirm(
        self, box: Sandbox, suspect: SmallTest, verdicts: Collection[Verdict]
    ) -> FailingTest | None:
        """Check a failure by running validator, reference and solution again, as judging does."""
        oracle = self._input_source.oracle
        if (test := oracle.recheck(box, suspect)) != suspect:
            oracle.disable_batches()
        return self.failure_on(box, test, verdicts) if test else None

    def failure_on(
        self, box: Sandbox, test: SmallTest, verdicts: Collection[Verdict]
    ) -> FailingTest | None:
        """Judge one test, and return the run if it gets one of `verdicts`."""
        with tempfile.TemporaryDirectory(prefix="grader-") as folder:
            case = self._input_source.as_case(test, Path(folder, "again"))
            result, output = judge_one(box, self._executable, case, MIB)
        return FailingTest(test, result, output) if result.verdict in verdicts else None

    def _passed_in_batch(self, box: Sandbox, tests: Sequence[SmallTest]) -> set[int]:
        """Return the indexes of the tests that a Python solution gets right in one process."""
        if self._executable.checker.is_custom:
            return set()
        tasks = [(test.solution_args, test.input) for test in tests]
        runs = zip(tests, self._batch_runner.run_batch(box, tasks), strict=False)
        return {
            n for n, (test, run) in enumerate(runs) if (run.status, run.output) == (0, test.answer)
        }
