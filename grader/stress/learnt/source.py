"""The source of inputs for a problem that has no generator."""

import itertools
import time
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import structs

from grader.judging.judge import Judge
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.sandbox.box import Sandbox
from grader.stress.giveaways import SameInputs
from grader.stress.input_source import InputSource, StressOptions, StressResult
from grader.stress.learnt.accepted import accepted_programs
from grader.stress.learnt.drawing import AnsweredInputs
from grader.stress.learnt.family import LearntTest, family_of
from grader.stress.learnt.panel import FEWEST_CLASSMATES, Panel, Poll
from grader.stress.learnt.search import LearntSearch
from grader.stress.small_test import SmallTest
from grader.stress.tester import SolutionTester
from grader.stress.validators import Validators
from reference.shrinking import numbers_in

_FRESH, _FEWEST_FRESH, _FRESH_S = 80, 12, 1.5
_FRESH_IN_BATCH = 240
_FEW_VOTERS, _MORE_VOTERS, _MOST_DISSENT = FEWEST_CLASSMATES, 11, 0.25
_MOST_ROUNDS, _MOST_FRESH_BYTES = 60, 4096
_MOST_QUOTED = 1000  # Characters of an input in a warning.


def learnt_source(
    judge: Judge, classmates: Sequence[Submission], suspect: Submission | None
) -> "LearntSource | Message":
    """Learn from the tests of `judge`, or say why no trusted input can be made."""
    context, problem = judge.context, judge.problem
    if isinstance(family := family_of(problem, judge.suite.cases), Message):
        return family
    accepted = accepted_programs(problem, context.languages, classmates)
    if suspect and (others := [each for each in accepted.jury if each.files != suspect.files]):
        accepted = structs.replace(accepted, jury=others)
    no_answers = msg(
        "there is no solution to give the answers, nor {count} different accepted programs",
        count=FEWEST_CLASSMATES,
    )
    if not accepted.jury and len(accepted.classmates) < FEWEST_CLASSMATES:
        return no_answers
    if not (panel := Panel(judge, accepted, family)).can_answer:
        return no_answers
    # Never a classmate's numbers: they would be text of its choice, shown to another student.
    constants = numbers_in(accepted.jury[0].source.text) if accepted.jury else []
    inputs = AnsweredInputs(
        family, panel, _validators(judge), constants, SameInputs(judge.suite.cases)
    )
    return LearntSource(judge, inputs, panel)


def _validators(judge: Judge) -> Validators | None:
    try:
        return Validators(judge.context, judge.problem)
    except InputError as error:  # The accepted programs still decide.
        judge.context.progress.warn(error.message)
        return None


class LearntSource(InputSource):
    resembles_tests = True

    def __init__(self, judge: Judge, inputs: AnsweredInputs, panel: Panel) -> None:
        self._pool, self._inputs, self._panel = judge.context.pool, inputs, panel

    def search(
        self, tester: SolutionTester, options: StressOptions, progress: Progress
    ) -> StressResult:
        search = LearntSearch(self._inputs, self._panel, tester, options)
        return search.run(self._pool, progress)

    def fresh_tests(self) -> list[SmallTest]:
        return self._pool.submit(lambda box: self._batch(box) or self._trusted(box)).result()

    def why_none(self) -> Message:
        return msg("No input in the shape of the tests was new and valid, and had an answer.")

    def warnings(self) -> list[Message]:
        if not (dispute := self._panel.dispute):
            return []
        test = dispute.test
        return [
            msg(
                "The reference may be wrong, unless the statement rules this input out. At least "
                "{count} accepted programs agree on another answer, so it was not used:\n{input}",
                count=dispute.against,
                input=(test.as_call or test.shown.decode(errors="replace"))[:_MOST_QUOTED].rstrip(),
            )
        ]

    def _trusted(self, box: Sandbox) -> list[SmallTest]:
        until, found = time.monotonic() + _FRESH_S, list[SmallTest]()
        poll = partial(Poll, most=_MOST_DISSENT, ordinary=self._inputs.ordinary)
        polls = (poll(voters=_FEW_VOTERS), poll(voters=_MORE_VOTERS))
        for test in self._answered(box, 3 * _FRESH_S):
            if any(self._panel.trust(box, test, each) for each in polls):
                found.append(test)
            if len(found) == _FRESH or (len(found) >= _FEWEST_FRESH and time.monotonic() > until):
                break
        return found

    def _batch(self, box: Sandbox) -> list[SmallTest]:
        """Return more tests, at less cost, if the accepted programs can answer them in batches."""
        family, valid = self._inputs.family, itertools.chain.from_iterable(self._rounds(box))
        tests = map(family.test_of, itertools.islice(valid, _FRESH_IN_BATCH))
        trusted = self._panel.trusted_in_batch(box, tests)
        found: list[SmallTest] = [t for t in trusted if family.shape.admits_answer(t.answer)]
        return found if len(found) >= _FEWEST_FRESH else []

    def _rounds(self, box: Sandbox) -> Iterator[list[bytes]]:
        """Yield rounds of short, valid inputs, drawn with fixed seeds."""
        for inputs in itertools.islice(self._inputs.rounds(0), _MOST_ROUNDS):
            short = [each for each in inputs if len(each) <= _MOST_FRESH_BYTES]
            yield self._inputs.valid(box, short)

    def _answered(self, box: Sandbox, seconds: float) -> Iterator[LearntTest]:
        until = time.monotonic() + seconds
        for valid in self._rounds(box):
            for test in self._inputs.answered(box, valid):
                yield test
                if time.monotonic() > until:
                    return
            if time.monotonic() > until:
                return
