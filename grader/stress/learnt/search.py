"""Looking among inputs of a learnt shape for a small, trusted one that a solution fails.

Accepted programs are asked only about the inputs that it fails, and so most inputs cost two runs.
"""

import itertools
import time
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from msgspec import Struct, structs

from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Verdict
from grader.sandbox.box import Sandbox
from grader.sandbox.pool import Pool
from grader.stress.input_source import StressOptions, StressResult
from grader.stress.learnt.drawing import AnsweredInputs
from grader.stress.learnt.family import LearntTest
from grader.stress.learnt.panel import Panel, Poll
from grader.stress.tester import FailingTest, SolutionTester

_VOTERS = 20
_LITTLE_DISSENT = 0.1  # No input with less is looked for.
# After a trusted input with more, a better one is looked for among so many failures or tests.
_MORE_FAILURES, _MORE_TESTS = 12, 150
_MOST_INVALID = 600  # If the first so many inputs are all invalid, so is the shape.
_LONE_ROUNDS, _ROUNDS_AT_ONCE = 4, 7
_SIMPLER_AT_ONCE = 12
_MOST_FUTILE, _MOST_SIMPLER = 36, 400  # Simpler inputs tried: in a row without gain, and in all.


class _Find(Struct, frozen=True):
    """A trusted test that the solution fails."""

    test: LearntTest
    failure: FailingTest
    dissent: float


class LearntSearch:
    """One search for one solution."""

    def __init__(
        self,
        inputs: AnsweredInputs,
        panel: Panel,
        tester: SolutionTester,
        options: StressOptions,
    ) -> None:
        self._inputs, self._panel, self._tester, self._options = inputs, panel, tester, options
        self._started = time.monotonic()
        self._deadline = self._started + options.budget_s
        self._best: _Find | None = None
        self._tried, self._failures_left, self._last_test = 0, _MORE_FAILURES, float("inf")
        self._at_once = _SIMPLER_AT_ONCE if tester.builds_for_tests else 1

    def run(self, pool: Pool, progress: Progress) -> StressResult:
        options, drawn = self._options, 0
        rounds = self._inputs.rounds(options.seed, options.excluded, options.constants)
        for inputs in _growing(rounds):
            elapsed = int(time.monotonic() - self._started)
            progress.step(msg("Trying small inputs"), elapsed, round(options.budget_s))
            if inputs:
                pool.submit(partial(self._try_round, inputs)).result()
            drawn += len(inputs)
            if self._is_over() or (drawn > _MOST_INVALID and not self._tried):
                break
        failure = self._best.failure if self._best else None
        if self._best and self._best.failure.result.verdict is not Verdict.JE:
            progress.step(msg("Shrinking the input"))
            self._deadline += options.shrink_s
            failure = pool.submit(partial(self._shrunk, self._best)).result().failure
        seconds = time.monotonic() - self._started
        return StressResult(tests=self._tried, seconds=seconds, failure=failure)

    def _is_over(self) -> bool:
        if self._best and self._best.dissent <= _LITTLE_DISSENT:
            return True
        return not self._has_time() or not self._failures_left or self._tried > self._last_test

    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def _try_round(self, inputs: Sequence[bytes], box: Sandbox) -> None:
        verdicts = self._options.verdicts
        for test, has_failed in self._outcomes(box, inputs, verdicts):
            self._tried += 1
            if has_failed:
                # Only a better one is of use, and a poll ends as soon as it cannot be.
                best = self._best
                most = best.dissent * 0.99 if best else self._options.most_dissent
                self._best = self._confirmed(box, test, verdicts, most) or best
                if best:
                    self._failures_left -= 1
                elif self._best:
                    self._last_test = self._tried + _MORE_TESTS
            if (has_failed or self._best) and self._is_over():  # The rest may be run already.
                return

    def _outcomes(
        self, box: Sandbox, inputs: Sequence[bytes], verdicts: Collection[Verdict]
    ) -> Iterator[tuple[LearntTest, bool]]:
        """Yield the tests that are valid and have an answer, each with whether it is failed."""
        valid, outputs = self._inputs.valid(box, inputs), {}
        if self._tried:  # Most programs fail one of the very first tests.
            self._inputs.answer_in_batch(box, valid)
            tests = [*map(self._inputs.family.test_of, valid)]
            outputs = {
                valid[n]: out for n, out in self._tester.outputs_in_batch(box, tests).items()
            }
        for first in range(0, len(valid), self._at_once):
            if first and not self._has_time():
                return
            tests = self._inputs.answered(box, valid[first : first + self._at_once])
            yield from ((test, False) for test in tests if outputs.get(test.drawn) == test.answer)
            tests = [test for test in tests if outputs.get(test.drawn) != test.answer]
            yield from zip(tests, self._tester.failed_among(box, tests, verdicts), strict=True)

    def _confirmed(
        self, box: Sandbox, test: LearntTest, verdicts: Collection[Verdict], most: float
    ) -> _Find | None:
        tested = self._tester.submission
        poll = Poll(voters=_VOTERS, most=most, ordinary=self._inputs.ordinary, tested=tested)
        trust = self._panel.trust(box, test, poll)
        if not trust or not self._inputs.is_surely_valid(box, test):
            return None
        test = structs.replace(test, is_unconfirmed=trust.supporters == 1)
        failure = self._tester.failure_on(box, test, verdicts)
        return _Find(test, failure, trust.dissent) if failure else None

    def _shrunk(self, start: _Find, box: Sandbox) -> _Find:
        """Shrink it, to an input that is trusted no less. Polls are dear, so the first try has one
        only at its end. That may be a corner which the statement rules out."""
        most = min(max(start.dissent, _LITTLE_DISSENT), self._options.most_dissent)
        confirmed = partial(
            self._confirmed, box, verdicts=[start.failure.result.verdict], most=most
        )
        steps = [start.test]
        for test in self._simpler_failures(box, start, steps):
            steps.append(test)
        if len(steps) == 1:
            return start
        if found := confirmed(steps[-1]):
            return found
        best, steps = start, [start.test]
        for test in self._simpler_failures(box, start, steps):
            if found := confirmed(test):
                best = found
                steps.append(test)
        return best

    def _simpler_failures(
        self, box: Sandbox, start: _Find, steps: list[LearntTest]
    ) -> Iterator[LearntTest]:
        """Yield tests that fail as `start` does, each simpler than the last of `steps` then is."""
        verdicts, tried, last = [start.failure.result.verdict], {start.test.drawn}, None
        while steps[-1] is not last and len(tried) < _MOST_SIMPLER:
            last = steps[-1]
            simpler = itertools.islice(self._inputs.family.shape.simpler(last.drawn), _MOST_SIMPLER)
            new = (each for each in simpler if each not in tried)
            allowed = (
                each
                for each in new
                if self._inputs.is_new(each) and each not in self._options.excluded
            )
            wanted = itertools.islice(allowed, _MOST_FUTILE)
            while steps[-1] is last and (some := [*itertools.islice(wanted, _SIMPLER_AT_ONCE)]):
                if not self._has_time():
                    return
                for test, has_failed in self._outcomes(box, some, verdicts):
                    tried.add(test.drawn)
                    if has_failed:
                        yield test
                    if steps[-1] is not last:
                        break


def _growing(rounds: Iterator[list[bytes]]) -> Iterator[list[bytes]]:
    """Yield the first rounds alone, and the later ones mixed, so that batches are larger."""
    yield from itertools.islice(rounds, _LONE_ROUNDS)
    while several := [*itertools.islice(rounds, _ROUNDS_AT_ONCE)]:
        yield [each for row in itertools.zip_longest(*several) for each in row if each is not None]
