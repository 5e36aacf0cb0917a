"""Inputs of a learnt shape, with their answers. Each is validated and answered once a problem."""

import itertools
import random
from collections.abc import Container, Iterator, Sequence

from grader.sandbox.box import Sandbox
from grader.stress.learnt.family import Family, LearntTest
from grader.stress.learnt.panel import Panel
from grader.stress.small_test import MOST_EDITED_BYTES
from grader.stress.validators import Validators

# Most mistakes show on the smallest inputs, where they are easiest to understand.
_SIZES = (3, 2, 4, 6, 3, 1, 5, 10, 4, 8, 16, 3, 6, 40, 200, 5, 2000)
_DRAWS_A_ROUND, _LARGE, _LARGE_DRAWS_A_ROUND = 12, 100, 3
_STALE_ROUNDS = 3 * len(_SIZES)  # Hardly any input is left if so many bring under _FEWEST_NEW.
_FEWEST_NEW = 4
_ORDINARY, _ORDINARY_ROUNDS = 10, 4
_MOST_KEPT_BYTES = 32 << 20


class AnsweredInputs:
    """Several of the pool's threads may share one."""

    def __init__(
        self,
        family: Family,
        panel: Panel,
        validators: Validators | None,
        constants: Sequence[int],
        tests: Container[bytes],
    ) -> None:
        self._tests = tests  # The inputs of the problem's own.
        self.family, self._panel = family, panel
        self._validators, self._constants = validators, constants
        self._answered: dict[bytes, LearntTest | None] = {}
        self._validity: dict[bytes, bool] = {}
        self._kept_bytes = 0

    def rounds(
        self,
        seed: int,
        excluded: Container[bytes] = (),
        own_constants: Sequence[int] = (),
    ) -> Iterator[list[bytes]]:
        """Yield rounds of inputs that did not come before, until hardly any is left.

        A seed gives every program the same, and so the answers serve all. Only some of the later
        rounds use a program's `own_constants`.
        """
        seen, news = set[int](), list[int]()
        for number, size in enumerate(itertools.cycle(_SIZES)):
            rng = random.Random(f"{seed} {number}")
            constants = own_constants if number % 3 == 2 and number > 2 else self._constants
            count = _DRAWS_A_ROUND if size < _LARGE else _LARGE_DRAWS_A_ROUND
            drawn = {self.family.shape.draw(rng, size, constants) for _ in range(count)}
            new = sorted((each for each in drawn if hash(each) not in seen), key=_shortest_first)
            seen.update(map(hash, new))
            yield [each for each in new if self.is_new(each) and each not in excluded]
            news.append(len(new))
            if len(news) >= _STALE_ROUNDS and sum(news[-_STALE_ROUNDS:]) < _FEWEST_NEW:
                return

    def is_new(self, drawn: bytes) -> bool:
        return len(drawn) <= MOST_EDITED_BYTES and drawn not in self._tests

    def ordinary(self, box: Sandbox) -> Iterator[LearntTest]:
        """Yield the first few tests, each answered only when it is wanted."""
        rounds = itertools.islice(self.rounds(0), _ORDINARY_ROUNDS)
        valid = (each for inputs in rounds for each in self.valid(box, inputs))
        return itertools.islice(
            (t for each in valid for t in self.answered(box, [each])), _ORDINARY
        )

    def valid(self, box: Sandbox, inputs: Sequence[bytes]) -> list[bytes]:
        if not self._validators:
            return [*inputs]
        known = self._validity
        unknown = [self.family.test_of(each) for each in inputs if each not in known]
        valid, refused = self._validators.split(box, unknown)
        known |= {test.drawn: True for test in valid} | {test.drawn: False for test in refused}
        return [each for each in inputs if known.get(each)]

    def is_surely_valid(self, box: Sandbox, test: LearntTest) -> bool:
        """Validate it again by ordinary runs, which a batch only imitates."""
        return not self._validators or self._validators.accept(box, test.input, test.model)

    def answered(self, box: Sandbox, valid: Sequence[bytes]) -> list[LearntTest]:
        """Return the tests of those inputs that have an answer."""
        new = self._unanswered(valid)
        made = self._keep(new, self._panel.answers(box, new) if new else [])
        return [test for each in valid if (test := made.get(each) or self._answered.get(each))]

    def answer_in_batch(self, box: Sandbox, valid: Sequence[bytes]) -> None:
        """Answer ahead those inputs for which that is cheap."""
        tests = self._panel.answers_in_batch(box, self._unanswered(valid))
        self._keep(tests, tests)

    def _unanswered(self, inputs: Sequence[bytes]) -> list[LearntTest]:
        return [self.family.test_of(each) for each in inputs if each not in self._answered]

    def _keep(
        self, asked: Sequence[LearntTest], answered: Sequence[LearntTest | None]
    ) -> dict[bytes, LearntTest | None]:
        made = {
            each.drawn: test if test and self.family.shape.admits_answer(test.answer) else None
            for each, test in zip(asked, answered, strict=True)
        }
        if self._kept_bytes < _MOST_KEPT_BYTES:
            self._answered |= made
            self._kept_bytes += sum(len(each.input) + len(each.answer) for each in answered if each)
        return made


def _shortest_first(given: bytes) -> tuple[int, bytes]:
    return len(given), given
