"""Shrinking a failing test: first by its generator's arguments, then by the generator's random
choices, then as text."""

import itertools
import random
import time
from collections.abc import Container, Sequence
from contextlib import suppress

from msgspec import structs

from grader.sandbox.box import Sandbox
from grader.stress.generated.drawing import Generators
from grader.stress.generated.generated_test import GeneratedTest, edited
from grader.stress.generated.patterns import lowered_args
from grader.stress.small_test import MOST_EDITED_BYTES
from grader.stress.tester import FailingTest, SolutionTester
from reference.shrinking import shrink_draws, shrink_input, simplicity

_SEEDS = 6  # for each lower argument
_ANSWERED_AT_ONCE = 40
# Text edits go further, where they are allowed, so they get most of the time.
_TURNS_BEFORE_TEXT, _SHARE_BEFORE_TEXT = 6, 0.1
_DRAWS_AT_ONCE = 4000  # over all the candidates of one such turn
_MOST_CONFIRMATIONS = 3


class _StopStage(Exception):
    """Ends one stage of shrinking, when its time or its turns run out."""


class Shrinker:
    """Looks for a simpler test with the same verdict, whose input is not `excluded`."""

    def __init__(
        self,
        box: Sandbox,
        drawing: Generators,
        tester: SolutionTester,
        start: FailingTest,
        excluded: Container[bytes],
        deadline: float,
    ) -> None:
        self._box, self._drawing, self._tester = box, drawing, tester
        self._start, self._excluded, self._deadline = start, excluded, deadline
        assert isinstance(start.test, GeneratedTest)
        self._verdicts, self._history = [start.result.verdict], [start.test]
        self._generator = drawing.generators[start.test.pattern.generator]
        self._tried: set[int] = set()

    def shrink(self, rng: random.Random) -> FailingTest:
        editable = self._drawing.oracle.may_edit(self._box, self._history[0])
        with suppress(_StopStage):
            self._by_arguments(rng)
        with suppress(_StopStage):
            self._by_draws(briefly=editable)
        with suppress(_StopStage):
            if editable and len(self._history[-1].input) <= MOST_EDITED_BYTES:
                shrink_input(self._history[-1].input, self._try_texts)
        # A failure that depends on chance may not come again.
        for test in reversed(self._history[1:][-_MOST_CONFIRMATIONS:]):
            if failure := self._drawing.confirm(self._box, self._tester, test, self._verdicts):
                return failure
        return self._start

    def _by_arguments(self, rng: random.Random) -> None:
        while True:
            best, requests = self._history[-1], []
            least = self._drawing.least[best.pattern.generator]
            small = len(best.input) <= MOST_EDITED_BYTES
            for turn in range(_SEEDS if small else 1):
                for args in lowered_args(best.pattern, best.args, least, rng):
                    draws = best.draws if not turn and small else None
                    plain = draws is None and not turn % 2
                    requests.append(GeneratedTest(best.pattern, args, plain=plain, draws=draws))
            self._check_the_time()
            made = [
                test
                for test, run in self._generator.make(self._box, requests)
                if run.status == 0 and (test.plain or len(test.input) <= MOST_EDITED_BYTES)
            ]
            made.sort(key=lambda test: simplicity(test.input))
            size = simplicity(best.input)[:2]
            if not self._try_simpler([test for test in made if simplicity(test.input)[:2] < size]):
                return

    def _by_draws(self, *, briefly: bool) -> None:
        best, turns, now = self._history[-1], itertools.count(1), time.monotonic()
        until = now + (self._deadline - now) * _SHARE_BEFORE_TEXT

        def first_failing(candidates: Sequence[tuple[int, ...]]) -> int | None:
            if briefly:
                if next(turns) > _TURNS_BEFORE_TEXT or time.monotonic() > until:
                    raise _StopStage
                candidates = candidates[: _DRAWS_AT_ONCE // len(best.draws or (0,)) + 1]
            requests = [structs.replace(best, plain=False, draws=draws) for draws in candidates]
            made = self._generator.make(self._box, requests)
            return self._index_of_failing([test if run.status == 0 else None for test, run in made])

        if best.draws:
            shrink_draws(best.draws, first_failing)

    def _try_texts(self, candidates: Sequence[bytes]) -> int | None:
        return self._index_of_failing([edited(self._history[-1], given) for given in candidates])

    def _index_of_failing(self, tests: Sequence[GeneratedTest | None]) -> int | None:
        if not self._try_simpler([test for test in tests if test]):
            return None
        return [test and test.input for test in tests].index(self._history[-1].input)

    def _try_simpler(self, tests: Sequence[GeneratedTest]) -> bool:
        """Look for a test that is valid, simpler than the best so far, and fails. Keep it."""
        self._check_the_time()
        box, oracle = self._box, self._drawing.oracle
        to_beat = simplicity(self._history[-1].input)
        new: dict[bytes, GeneratedTest] = {}
        for test in tests:
            wanted = hash(test.input) not in self._tried and simplicity(test.input) < to_beat
            if wanted and test.input not in self._excluded:
                new.setdefault(test.input, test)
        valid, _ = oracle.validators.split(box, [*new.values()])
        for first in range(0, len(valid), _ANSWERED_AT_ONCE):
            self._check_the_time()
            solved = oracle.with_answers(box, valid[first : first + _ANSWERED_AT_ONCE])
            _, failing = self._tester.first_failing(box, solved, self._verdicts, self._has_time)
            if failing is not None:
                self._history.append(solved[failing])
                return True
            self._tried.update(hash(test.input) for test in solved)
        return False

    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def _check_the_time(self) -> None:
        if not self._has_time():
            raise _StopStage
