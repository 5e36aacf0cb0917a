"""The accepted programs that give a new input its answer, and decide whether it is trusted."""

import heapq
import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import cache, partial

from msgspec import Struct

from grader.judging.judge import Judge
from grader.languages.submission import Submission
from grader.model.results import Verdict
from grader.sandbox.box import Sandbox
from grader.stress.learnt.accepted import AcceptedPrograms
from grader.stress.learnt.family import Family, LearntTest
from grader.stress.learnt.undefined import checked_forms
from grader.stress.learnt.witness import Witness

FEWEST_CLASSMATES = 3  # that can stand in for a reference
_MOST_OF_THE_JURY = 5  # Each must be built.
_MOST_ANSWERERS, _ANSWERING_S = 5, 2.0
_MOST_SCATTERED = 1 / 3  # More dissent than this must be mostly of one kind: a common mistake.
_TESTS_FOR_THE_CHECKED, _FEW_TESTS = 4, 3
_POLL_S, _FEWEST_VOTES = 0.3, 8  # A poll of slow programs ends early, if they all agree.
_AGREEMENTS_OF_A_SOLUTION, _FEWEST_ORDINARY = 2, 6
_LIMIT_S = 0.5  # For a classmate's run, where no reference gives the measure.
_RUNTIME_START_S = 0.5  # More, for a language that is slow to start.
# A classmate's runs may take this long, and so many times the quickest run of any program. One
# that has overspent by _PATIENCE_S is asked no more.
_RUN_S, _TIMES_THE_QUICKEST, _PATIENCE_S = 0.04, 4, 1.0


class Poll(Struct, frozen=True, kw_only=True):
    """How to ask the accepted programs about a test."""

    voters: int  # The most classmates to ask.
    most: float  # The share of the votes that may be against it.
    ordinary: Callable[[Sandbox], Iterable[LearntTest]]  # A few, chosen for no program's sake.
    tested: Submission | None = None  # It has no vote, but may help to outvote the reference.


class Trust(Struct, frozen=True):
    """The outcome of a poll that a test passed."""

    supporters: int  # The programs that pass it, with the reference.
    dissent: float  # The share of the votes that are against it.


class Dispute(Struct, frozen=True):
    """A test on which more accepted programs print one wrong output than pass it."""

    test: LearntTest
    against: int


class Panel:
    """Makes the jury's builds, so it is not to be made on the pool's threads."""

    def __init__(self, judge: Judge, accepted: AcceptedPrograms, family: Family) -> None:
        pool, witness = judge.context.pool, partial(Witness, judge, family=family)

        @cache
        def checked(program: Witness) -> Future[Witness | None]:
            forms = map(witness, checked_forms(program.submission))
            return pool.submit(partial(_first_to_pass, forms))

        jury = [*map(witness, _varied(accepted.jury))]
        if jury:
            checked(jury[0])  # It is most likely the reference, and this build is the slowest.
        checks = [pool.submit(each.passes_tests) for each in jury]
        jury = [each for each, check in zip(jury, checks, strict=True) if check.result()]
        self._reference = pool.submit(partial(_first_to_answer, jury)).result()
        self._jury = [each for each in jury if each is not self._reference]
        self._checked = checked(self._reference).result() if self._reference else None
        limit_s = max((each.limit_s or 0 for each in jury), default=_LIMIT_S)
        self._classmates = [
            witness(each, limit_s=limit_s + 2 * _start_s(each)) for each in accepted.classmates
        ]
        self.dispute: Dispute | None = None  # The shortest that a poll has met.
        self.can_answer = bool(self._reference) or pool.submit(self._has_a_quorum).result()
        self._ends_by_itself = pool.submit(partial(self._one_that_ends, family)).result()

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
            given = witness.answers(box, [tests[n] for n in left], _ANSWERING_S)
            for n, test in zip(left, given, strict=True):
                if test and (key := (n, test.answer, test.written)) in seen:
                    found[n] = test
                elif test:
                    seen.add(key)
        return [found.get(n) for n in range(len(tests))]

    def trusted_in_batch(self, box: Sandbox, tests: Iterable[LearntTest]) -> list[LearntTest]:
        """Return, with their answers, the tests that the jury and nearly all of a few classmates
        answer alike. Each is run only once, which takes programs in Python."""
        jury = [*filter(None, [self._reference]), *self._jury]
        if not self._reference or not all(each.submission.language.is_python for each in jury):
            return []
        answered = [] if self._ends_by_itself else self.answers_in_batch(box, [*tests])
        # What one test leaves behind would show in the last.
        if not answered or not self._reference.agrees(box, answered[-1]):
            return []

        def backed_by(witness: Witness) -> set[bytes]:
            own = witness.answers_in_batch(box, answered) if witness.can_answer(box) else []
            answers = {test.drawn: test.answer for test in own}
            return {test.drawn for test in answered if answers.get(test.drawn) == test.answer}

        for backed in map(backed_by, self._jury):
            answered = [test for test in answered if test.drawn in backed]
        polled = [*map(backed_by, itertools.islice(self._usable(box), _MOST_ANSWERERS))]
        votes = [each for each in polled if 2 * len(each) > len(answered)]
        if 2 * len(votes) < len(polled):
            return []
        fewest = len(votes) - len(votes) // 4
        return [test for test in answered if sum(test.drawn in each for each in votes) >= fewest]

    def answers_in_batch(self, box: Sandbox, tests: Sequence[LearntTest]) -> list[LearntTest]:
        """Return those of the tests that can be answered all at once, at little cost."""
        return self._reference.answers_in_batch(box, tests) if self._reference else []

    def trust(self, box: Sandbox, test: LearntTest, poll: Poll) -> Trust | None:
        """Ask the accepted programs about an answered test. Return None if too many fail it, if
        they scatter, if they outvote the reference, or if one of the jury's fails it."""

        def may_vote(witness: Witness) -> bool:
            return not poll.tested or witness.submission.files != poll.tested.files

        jury = [*filter(None, [self._reference]), *filter(may_vote, self._jury)]
        if not all(each.agrees(box, test) for each in filter(None, [self._checked, *jury])):
            return None
        if self._ends_by_itself and self._ends_by_itself.reads_past_end(box, test):
            return None
        until, most_votes = time.monotonic() + _POLL_S, len(jury) + poll.voters
        agreeing, failing, idle, mistakes = len(jury), 0, 0, Counter[str]()
        for witness in filter(may_vote, self._usable(box)):
            if witness.agrees(box, test):
                agreeing += 1
            elif not witness.passes_tests(box):
                continue
            elif self._solves_nothing(box, witness, poll):
                idle += 1
            else:
                failing += 1
                mistakes[witness.mistake(box, test)] += 1
            is_lost = failing > poll.most * most_votes
            if is_lost and 2 * failing <= most_votes:  # The rest might yet back the reference.
                return None
            is_clear = agreeing >= _FEWEST_VOTES * (1 + failing) and time.monotonic() > until
            if is_lost or is_clear or agreeing + failing + idle == most_votes:
                break
        tested = (each for each in self._classmates if not may_vote(each) and each.is_usable(box))
        its_own = Counter(each.mistake(box, test) for each in tested)
        if self._note_dispute(test, agreeing, mistakes + its_own):
            return None
        if idle > agreeing + failing:  # Then it is more likely that no new input is valid.
            failing += idle
        if not self._reference and agreeing < FEWEST_CLASSMATES:
            return None
        share = failing / (agreeing + failing)
        scatter = share > _MOST_SCATTERED and 2 * max(mistakes.values(), default=0) <= failing
        return None if scatter or share > poll.most else Trust(agreeing, share)

    def _note_dispute(self, test: LearntTest, agreeing: int, mistakes: Counter[str]) -> bool:
        """Tell whether more programs agree on another output than with the reference."""
        alike = (count for mistake, count in mistakes.items() if mistake.startswith(Verdict.WA))
        if not self._reference or (against := max(alike, default=0)) <= agreeing:
            return False
        if not self.dispute or len(test.drawn) < len(self.dispute.test.drawn):
            self.dispute = Dispute(test, against)
        return True

    def _solves_nothing(self, box: Sandbox, witness: Witness, poll: Poll) -> bool:
        """Tell whether it is right only on the tests, as one that has their answers written in."""
        right = tried = 0
        for test in poll.ordinary(box):
            tried += 1
            if witness in self._too_slow():
                return True
            if witness.agrees(box, test) and (right := right + 1) == _AGREEMENTS_OF_A_SOLUTION:
                return False
        return tried >= _FEWEST_ORDINARY

    def _usable(self, box: Sandbox) -> Iterator[Witness]:
        slow = self._too_slow()
        return (each for each in self._classmates if each not in slow and each.is_usable(box))

    def _too_slow(self) -> list[Witness]:
        """List those that would stall the search. They are few, or else it is the inputs that are
        at fault, and their votes must count."""
        asked = [each for each in self._classmates if each.runs]
        known = filter(None, [self._reference, *self._jury, *asked])
        run_s = _RUN_S + _TIMES_THE_QUICKEST * min((each.quickest_s for each in known), default=0)

        def overspent_s(witness: Witness) -> float:
            return witness.spent_s - witness.runs * (run_s + _start_s(witness.submission))

        slowest = heapq.nlargest(1 + len(self._classmates) // 8, asked, key=overspent_s)
        return [each for each in slowest if overspent_s(each) > _PATIENCE_S]

    def _answerers(self, box: Sandbox) -> Iterator[Witness]:
        return (each for each in self._usable(box) if each.can_answer(box))

    def _one_that_ends(self, family: Family, box: Sandbox) -> Witness | None:
        """Return a program that ignores what follows a test, if the tests are too few to be sure
        of their grammar. An input that it reads beyond has a count or a sentinel wrong."""
        if len(family.cases) > _FEW_TESTS or not (test := family.smallest_text()):
            return None
        program = self._reference or next(self._answerers(box), None)
        return program if program and not program.reads_past_end(box, test) else None

    def _has_a_quorum(self, box: Sandbox) -> bool:
        return (
            len([*itertools.islice(self._answerers(box), FEWEST_CLASSMATES)]) == FEWEST_CLASSMATES
        )


def _start_s(program: Submission) -> float:
    return _RUNTIME_START_S if program.language.runtime_memory else 0


def _varied(jury: Sequence[Submission]) -> list[Submission]:
    """Choose a few programs: the first of each language, and then others."""
    firsts = {each.language.key: each for each in reversed(jury)}
    return sorted(jury, key=lambda each: firsts[each.language.key] is not each)[:_MOST_OF_THE_JURY]


def _first_to_answer(jury: Sequence[Witness], box: Sandbox) -> Witness | None:
    return next((each for each in jury if each.can_answer(box)), None)


def _first_to_pass(checked: Iterator[Witness], box: Sandbox) -> Witness | None:
    """If a checked build fails the problem's own tests, its failing tells nothing of an input."""
    return next((each for each in checked if each.passes_tests(box, _TESTS_FOR_THE_CHECKED)), None)
