"""Looking among generated tests for a small one that a solution fails."""

import itertools
import random
import time
from collections import deque
from functools import partial

from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.sandbox.box import Sandbox
from grader.sandbox.pool import Pool
from grader.stress.generated.drawing import Generators
from grader.stress.generated.generated_test import GeneratedTest
from grader.stress.generated.patterns import SIZES
from grader.stress.generated.shrinking import Shrinker
from grader.stress.input_source import StressOptions, StressResult
from grader.stress.tester import FailingTest, SolutionTester
from reference.shrinking import simplicity

# Indexes of SIZES. Most mistakes show on the smallest, where they are easiest to understand.
_LEVELS = (0, 1, 2, 1, 4, 6, 3, 8, 0, 10, 1, 5, 2, 7, 11, 9)
_TESTS_A_ROUND = 200
_SIZE_A_ROUND = 1200  # Fewer of the larger tests.
_SLICES = 12  # of the budget: a slow solution must reach the other sizes too
_LARGE_EVERY = 3
_RETRY_LEVELS = (0, 1, 1, 2)


def search_generated(
    pool: Pool,
    drawing: Generators,
    tester: SolutionTester,
    options: StressOptions,
    progress: Progress,
) -> StressResult:
    """Search for a failing test, and shrink it. The sizes cycle from small to large, until the time
    is up or no new input comes."""
    started, tests, empty_rounds = time.monotonic(), 0, 0
    search = _Search(drawing, tester, options)
    rounds = ((n, pool.submit(partial(search.round, n))) for n in itertools.count())
    running = deque(itertools.islice(rounds, options.workers or pool.jobs))
    failure, found_in = None, 0
    while running:
        elapsed = int(time.monotonic() - started)
        progress.step(msg("Trying small inputs"), elapsed, round(options.budget_s))
        number, future = running.popleft()
        count, found = future.result()
        tests, empty_rounds = tests + count, 0 if count else empty_rounds + 1
        if found and not failure:
            failure, found_in, search.ended = found, number, True
        if search.may_go_on() and empty_rounds < 2 * len(_LEVELS):
            running.append(next(rounds))
    if failure and failure.result.verdict is not Verdict.JE:
        progress.step(msg("Shrinking the input"))
        failure = pool.submit(partial(search.shrink, failure, found_in)).result()
    return StressResult(tests=tests, seconds=time.monotonic() - started, failure=failure)


class _Search:
    def __init__(self, drawing: Generators, tester: SolutionTester, options: StressOptions) -> None:
        self._drawing, self._tester, self._options = drawing, tester, options
        self._seed, budget_s = options.seed, options.budget_s
        self._deadline, self._slice_s = time.monotonic() + budget_s, budget_s / _SLICES
        self._seen: set[int] = set()
        self.ended = False

    def may_go_on(self) -> bool:
        return not self.ended and time.monotonic() < self._deadline

    def round(self, number: int, box: Sandbox) -> tuple[int, FailingTest | None]:
        rng = random.Random(f"{self._seed} {number}")
        if self._options.large and number % _LARGE_EVERY == _LARGE_EVERY - 1:
            tests = self._drawing.draw_large(box, rng, self._seen)
        else:
            tests = self._small(box, _LEVELS[number % len(_LEVELS)], rng)
        until = time.monotonic() + self._slice_s
        count, suspect = self._tester.first_failing(
            box,
            tests,
            self._options.verdicts,
            lambda: self.may_go_on() and time.monotonic() < until,
        )
        if suspect is None:
            return count, None
        return count, self._drawing.confirm(
            box, self._tester, tests[suspect], self._options.verdicts
        )

    def shrink(self, failure: FailingTest, found_in: int, box: Sandbox) -> FailingTest:
        """Shrink a failure, then look for a shorter one of another shape, which shrinking by small
        steps could not reach."""
        rng, options = random.Random(self._seed), self._options
        deadline = self._deadline + options.shrink_s
        shrinker = partial(Shrinker, box, self._drawing, self._tester)
        failure = shrinker(failure, options.excluded, deadline).shrink(rng)
        verdicts = [failure.result.verdict]
        for level in _RETRY_LEVELS[:found_in]:
            if time.monotonic() > (until := min(deadline, time.monotonic() + self._slice_s)):
                break
            size = simplicity(failure.test.input)[:2]
            drawn = self._small(box, level, rng)
            shorter = [test for test in drawn if simplicity(test.input)[:2] < size]
            if not shorter:
                break
            _, suspect = self._tester.first_failing(box, shorter, verdicts, partial(_before, until))
            if suspect is None:
                continue
            if found := self._drawing.confirm(box, self._tester, shorter[suspect], verdicts):
                failure = shrinker(found, options.excluded, deadline).shrink(rng)
        return failure

    def _small(self, box: Sandbox, level: int, rng: random.Random) -> list[GeneratedTest]:
        options, count = self._options, min(_TESTS_A_ROUND, _SIZE_A_ROUND // SIZES[level])
        drawn = self._drawing.draw(
            box, level, count, rng, self._seen, options.constants, options.excluded
        )
        return [
            test
            for test in drawn
            if len(test.input) <= (options.most_bytes or len(test.input))
            and test.input not in options.excluded
        ]


def _before(deadline: float) -> bool:
    return time.monotonic() < deadline
