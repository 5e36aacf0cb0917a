"""The cases that candidates are tried on."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path

from msgspec import structs

from grader.explaining.data import ExplanationData
from grader.languages.submission import Submission
from grader.model.explanation import Explanation
from grader.model.results import Result, Verdict
from grader.problem.cases import TestCase
from grader.repairing.mutations.formats import AnswerExample
from grader.repairing.screening.base import Screener, Screening
from grader.repairing.screening.choosing import screener_for
from grader.stress.small_test import MOST_EDITED_BYTES, SmallTest, as_case

SHOWN_BYTES = 2000  # of an output or an answer, when they are compared
_MOST_FAILED, _MOST_TESTS, _MOST_OF_OTHERS = 6, 20, 12
_NEARLY_RIGHT = 2  # cases passed


class Trials:
    """Screens variants of a submission's files on its problem's smaller tests and on fresh ones.

    A case is known by its place in `cases`, which only grows.
    """

    def __init__(
        self,
        data: ExplanationData,
        submission: Submission,
        result: Result,
        explanation: Explanation,
        folder: Path,
    ) -> None:
        self._data, self._submission = data, submission
        self._compiles = result.verdict is not Verdict.CE
        self.is_slow = any(test.verdict is Verdict.TLE for test in result.tests)
        self._needs_base = self.is_slow or not self._compiles
        self._stems = (folder / f"fresh{number}" for number in count())
        shown = explanation.counterexample and data.counterexamples.get(
            explanation.counterexample.input
        )
        # What failed a classmate's program tells a near miss from a repair better than most tests.
        others = [each for each in [*data.counterexamples.values()] if each is not shown]
        tests = [*([shown] if shown else []), *others[:_MOST_OF_OTHERS], *data.fresh_tests()]
        self.fresh = [self.as_case(test) for test in tests]
        passed = {
            test.name for test in result.tests if test.verdict is Verdict.AC and not test.lost
        }
        names = {test.name for test in result.tests} - passed
        failed = [case for case in data.cases if case.name in names]
        small = [case for case in data.cases if data.sizes[case.name] <= MOST_EDITED_BYTES]
        counterexample = self.fresh[:1] if shown else []
        first = [case for case in failed[:_MOST_FAILED] if case in small]
        # The output on the first is what shows progress, and the smallest test shows the least.
        telling = [case for case in first if data.sizes[case.name] <= SHOWN_BYTES][-1:]
        chosen = [
            *([] if self.is_slow else telling),
            *first,
            *counterexample,
            *_spread(small, _MOST_TESTS),
            *self.fresh,
        ]
        chosen += [] if first else failed[:1]
        chosen[:0] = failed[:1] if self.is_slow else []
        self.cases = [*{case.name: case for case in chosen}.values()]
        self._public = {case.name for case in (*counterexample, *small) if case.is_sample}
        self._screeners: dict[str, Screener] = {}
        self._examples: dict[int, AnswerExample] = {}

    def as_case(self, test: SmallTest) -> TestCase:
        return as_case(test, self._data.problem, next(self._stems))

    def add(self, case: TestCase) -> None:
        """Try candidates on another case from now on."""
        if all(case.name != each.name for each in self.cases):
            self.cases = [*self.cases, case]
            self.close()

    def close(self) -> None:
        while self._screeners:
            self._screeners.popitem()[1].close()

    def screen(
        self,
        file: str,
        texts: Sequence[str],
        deadline: float,
        order: Sequence[int],
        failures: int = 1,
    ) -> list[Screening]:
        screen = partial(
            self._screener(file).screen,
            texts=texts,
            deadline=deadline,
            most_failures=failures,
            only=order,
        )
        return self._data.context.pool.submit(screen).result() if texts else []

    def sift(
        self, file: str, texts: Sequence[str], deadline: float, order: Sequence[int], failures: int
    ) -> list[Screening]:
        """Screen a batch, with care for what would make that slow or unfair."""
        if self._needs_base:
            found = self._find_base(file, texts, deadline, order)
            again = [n for n, each in enumerate(found) if each.passes]
        else:
            found = self.screen(file, texts, deadline, order, failures)
            # The limits are so short that a busy machine can make a right candidate late.
            nearly = (n for n, each in enumerate(found) if sum(each.passed) >= _NEARLY_RIGHT)
            again = [n for n in nearly if {*found[n].verdicts} == {Verdict.AC, Verdict.TLE}]
        screenings = self.screen(file, [texts[n] for n in again], deadline, order, failures)
        for place, screening in zip(again, screenings, strict=True):
            found[place] = screening
        return found

    def _find_base(
        self, file: str, texts: Sequence[str], deadline: float, order: Sequence[int]
    ) -> list[Screening]:
        """A screener takes its limits from a program's runs, which is slow or impossible if that
        never ends or does not compile. So try one case only, and hand over to a better program."""
        found = self.screen(file, texts, deadline, order[:1])
        for text, each in zip(texts, found, strict=True):
            if each.passes or (each.verdicts and not self._compiles):
                files = self._submission.files | {file: text.encode(errors="surrogateescape")}
                self._submission = structs.replace(self._submission, files=files)
                self._needs_base = False
                self.close()
                break
        return found

    def coverage(self, file: str, deadline: float, count: int) -> list[frozenset[int] | None]:
        measure = partial(self._screener(file).coverage, deadline=deadline, count=count)
        return self._data.context.pool.submit(measure).result()

    def example(self, place: int) -> AnswerExample:
        if place not in self._examples:
            case = self.cases[place]
            answer = _start_of(case.answer) if self._data.problem.task.has_answers else ""
            self._examples[place] = AnswerExample(
                _start_of(case.input), answer, case.name in self._public
            )
        return self._examples[place]

    def _screener(self, file: str) -> Screener:
        if file not in self._screeners:
            self._screeners[file] = screener_for(self._data, self._submission, self.cases, file)
        return self._screeners[file]


def _spread(cases: Sequence[TestCase], most: int) -> list[TestCase]:
    """Take the first half of `most`, and the rest evenly from the others."""
    rest = cases[most // 2 :]
    return [*cases[: most // 2], *rest[:: max(len(rest) * 2 // most, 1)]][:most]


def _start_of(path: str) -> str:
    with open(path, "rb") as file:
        return file.read(SHOWN_BYTES).decode(errors="replace").replace("\r\n", "\n")
