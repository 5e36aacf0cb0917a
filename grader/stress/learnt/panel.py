"""The accepted programs that give a new input its answer, and decide whether it is trusted."""

import itertools
import time
from collections.abc import Iterator, Sequence
from functools import partial

from grader.judging.judge import Judge
from grader.languages.submission import Submission
from grader.sandbox.box import Sandbox
from grader.stress.learnt.accepted import AcceptedPrograms
from grader.stress.learnt.family import Family, LearntTest
from grader.stress.learnt.undefined import checked_forms
from grader.stress.learnt.witness import Witness

FEWEST_CLASSMATES = 3  # that can stand in for a reference
_MOST_OF_THE_JURY = 5  # Each must be built.
_MOST_ANSWERERS = 5
_TESTS_FOR_THE_CHECKED = 4
_POLL_S, _FEWEST_VOTES = 1.0, 4  # A poll of slow programs ends early.
_AGREEMENTS_OF_A_SOLUTION = 2
# A classmate's run may take this long, with more for a runtime that is slow to start, and so many
# times the quickest program's time. Once it has overspent by _PATIENCE_S, it is asked no more.
_RUN_S, _RUNTIME_START_S, _TIMES_THE_QUICKEST, _PATIENCE_S = 0.04, 0.4, 4, 1.0


class Panel:
    """Makes the jury's builds, so it is not to be made on the pool's threads."""

    def __init__(self, judge: Judge, accepted: AcceptedPrograms, family: Family) -> None:
        pool, witness = judge.context.pool, partial(Witness, judge, family=family)
        jury = [witness(each, is_jury=True) for each in _varied(accepted.jury)]
        checks = [pool.submit(each.is_usable) for each in jury]
        jury = [each for each, check in zip(jury, checks, strict=True) if check.result()]
        self._classmates = [witness(each, is_jury=False) for each in accepted.classmates]
        self._reference = pool.submit(partial(_first_to_answer, jury)).result()
        self._jury = [each for each in jury if each is not self._reference]
        forms = checked_forms(self._reference.submission) if self._reference else ()
        checked = (witness(each, is_jury=True) for each in forms)
        self._checked = pool.submit(partial(_first_to_pass, checked)).result()
        self.can_answer = bool(self._reference) or pool.submit(self._has_a_quorum).result()
        self.ordinary: Sequence[LearntTest] = ()  # Answered tests, chosen for no program's sake.

    def answers(self, box: Sandbox, tests: Sequence[LearntTest]) -> list[LearntTest | None]:
        """Return each test with its answer, or None where there is no sure one."""
        if self._reference:
            return self._reference.answers(box, tests)
        # Only what two print alike, byte for byte, so that one cannot choose what is shown.
        found: dict[int, LearntTest] = {}
        seen: set[tuple[int, bytes, tuple[bytes, ...]]] = set()
        for witness in itertools.islice(self._answerers(box), _MOST_ANSWERERS):
            if not (left := [n for n in range(len(tests)) if n not in found]):
                break
            for n, test in zip(left, witness.answers(box, [tests[n] for n in left]), strict=True):
                if test and (key := (n, test.answer, test.written)) in seen:
                    found[n] = test
                elif test:
                    seen.add(key)
        return [found.get(n) for n in range(len(tests))]

    def dissent(
        self,
        box: Sandbox,
        test: LearntTest,
        voters: int,
        most: float,
        tested: Submission | None = None,
    ) -> float | None:
        """Return the share of accepted programs that fail an answered test, or None if it is not
        to be trusted: that share is over `most`, or one of the jury's fails it.

        Up to `voters` classmates are asked. The program that is being `tested` has no vote.
        """

        def may_vote(witness: Witness) -> bool:
            return not tested or witness.submission.files != tested.files

        jury = [*filter(None, [self._reference]), *filter(may_vote, self._jury)]
        if not all(each.agrees(box, test) for each in filter(None, [*jury, self._checked])):
            return None
        until, most_votes = time.monotonic() + _POLL_S, len(jury) + voters
        agreeing, failing, idle = len(jury), 0, 0
        for witness in filter(may_vote, self._usable(box)):
            if witness.agrees(box, test):
                agreeing += 1
            elif self._solves_nothing(box, witness):
                idle += 1
            else:
                failing += 1
            votes = agreeing + failing + idle
            if failing > most * most_votes:
                return None
            if votes == most_votes or (votes >= _FEWEST_VOTES and time.monotonic() > until):
                break
        if idle > agreeing + failing:  # Then it is more likely that no new input is valid.
            failing += idle
        if not self._reference and agreeing < FEWEST_CLASSMATES:
            return None
        share = failing / (agreeing + failing)
        return share if share <= most else None

    def _solves_nothing(self, box: Sandbox, witness: Witness) -> bool:
        """Tell whether it is right only on the tests, as one that has their answers written in."""
        right = (test for test in self.ordinary if witness.agrees(box, test))
        few = [*itertools.islice(right, _AGREEMENTS_OF_A_SOLUTION)]
        return len(few) < _AGREEMENTS_OF_A_SOLUTION < len(self.ordinary) // 2

    def _usable(self, box: Sandbox) -> Iterator[Witness]:
        return (each for each in self._classmates if each.is_usable(box) and self._is_quick(each))

    def _is_quick(self, witness: Witness) -> bool:
        known = [self._reference, *self._jury, *self._classmates]
        quickest_s = min(each.usual_s for each in known if each and each.usual_s)
        start_s = _RUNTIME_START_S if witness.submission.language.runtime_memory else 0
        fair_s = _RUN_S + start_s + _TIMES_THE_QUICKEST * quickest_s
        return witness.spent_s <= _PATIENCE_S + witness.runs * fair_s

    def _answerers(self, box: Sandbox) -> Iterator[Witness]:
        return (each for each in self._usable(box) if each.can_answer(box))

    def _has_a_quorum(self, box: Sandbox) -> bool:
        return (
            len([*itertools.islice(self._answerers(box), FEWEST_CLASSMATES)]) == FEWEST_CLASSMATES
        )


def _varied(jury: Sequence[Submission]) -> list[Submission]:
    """Choose a few programs: the first of each language, and then others."""
    firsts = {each.language.key: each for each in reversed(jury)}
    return sorted(jury, key=lambda each: firsts[each.language.key] is not each)[:_MOST_OF_THE_JURY]


def _first_to_answer(jury: Sequence[Witness], box: Sandbox) -> Witness | None:
    return next((each for each in jury if each.can_answer(box)), None)


def _first_to_pass(checked: Iterator[Witness], box: Sandbox) -> Witness | None:
    """If a checked build fails the problem's own tests, its failing tells nothing of an input."""
    return next((each for each in checked if each.is_usable(box, _TESTS_FOR_THE_CHECKED)), None)
