"""Reviewing a TLE or MLE, which another build or an accepted solution may show to be our fault."""

import re
import threading
from collections.abc import Iterator
from functools import partial

from msgspec import structs

from grader.judging.checkers.validator import OutputValidator
from grader.judging.evaluation import evaluate, withheld
from grader.judging.executable import Executable
from grader.judging.judge import Judge
from grader.judging.skipping import Depth
from grader.languages.buffering import unbuffered
from grader.languages.gcc import links_with_gcc, without_zeroing
from grader.languages.submission import Submission
from grader.languages.toolchain import MissingToolchainError
from grader.model.errors import JudgeError, describe_failure
from grader.model.language import CPYTHON, PYPY, Language
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.model.results import CaseResult, Result, Verdict
from grader.problem.cases import SECRET
from grader.problem.groups import Suite, TestGroup
from grader.programs.jury import as_jury_program
from grader.programs.running import JuryProgramError, build_programs

_NEAR_THE_LIMIT = 0.7
_NOT_ON_PYPY = lazy_pattern(r"^(?:ImportError|ModuleNotFoundError|SyntaxError)\b", re.MULTILINE)


class TimeoutReview:
    """Reviews the results on one problem. What an accepted solution does is found only once."""

    def __init__(self) -> None:
        self._known: dict[object, Result | None] = {}
        self._lock = threading.Lock()

    def __call__(self, judge: Judge, submission: Submission, result: Result) -> Result:
        judge, language = structs.replace(judge, review=None), submission.language
        if _tests_with(result, Verdict.TLE, Verdict.MLE) and links_with_gcc(language.compile):
            result = _without_zeroing(judge, submission, result)
        if not (late := _tests_with(result, Verdict.TLE)):
            return result
        try:
            for test in late:
                self._check_test(judge, submission, structs.replace(result, tests=(test,)))
            if language.key == CPYTHON and CPYTHON not in judge.problem.allowances:
                for slow in self._too_slow_on(language, judge):
                    return _on_pypy(judge, submission, result, slow)
        except JudgeError as error:
            return _withheld(judge, result, error.message)
        return result

    def _check_test(self, judge: Judge, submission: Submission, result: Result) -> None:
        """Raise JudgeError if the jury's program is to blame for the TLE on a result's one test."""
        cases = tuple(case for case in judge.suite.cases if case.name == result.tests[0].name)
        judge = judge.with_suite(Suite(groups=(TestGroup(name=SECRET, cases=cases),)))
        judge.task_type.check_timeout(self._accepted_results(judge))
        verdicts = (each.verdict for each in self._accepted_results(judge))
        if judge.task_type.is_deadlocked(result) and Verdict.AC not in verdicts:
            _require_a_flushing_interactor(judge, submission)

    def _accepted_results(self, judge: Judge) -> Iterator[Result]:
        return filter(None, (self._judged(judge, each) for each in judge.snapshot.accepted))

    def _too_slow_on(self, cpython: Language, judge: Judge) -> Iterator[Submission]:
        for solution in judge.snapshot.accepted:
            if solution.language.key in (CPYTHON, PYPY):
                found = self._judged(judge, structs.replace(solution, language=cpython))
                if found and (found.verdict is Verdict.TLE or _has_no_margin(judge, found)):
                    yield solution

    def _judged(self, judge: Judge, solution: Submission) -> Result | None:
        """Return an accepted solution's result, or None if this machine lacks its language."""
        tests = tuple((case.name, case.input) for case in judge.suite.cases)
        key = (solution.path, solution.language, judge.problem.limits, tests)
        with self._lock:
            if key not in self._known:
                found = _if_installed(structs.replace(judge, depth=Depth.SCORE), solution)
                if found and found.verdict is Verdict.JE:
                    raise JudgeError(found.message)
                self._known[key] = found
            return self._known[key]


def _tests_with(result: Result, *verdicts: Verdict) -> list[CaseResult]:
    judged = result.verdict is not Verdict.JE
    return [test for test in result.tests if judged and test.verdict in verdicts]


def _require_a_flushing_interactor(judge: Judge, submission: Submission) -> None:
    """Raise JudgeError if a deadlock goes away once the interactor's output is unbuffered.

    Output that comes only at its exit would prove nothing: many print -1 when their input ends.
    """
    interactor, limits = judge.snapshot.validator, judge.problem.limits
    if not (source := interactor and unbuffered(interactor.source)):
        return
    try:
        built = build_programs(judge.context, [as_jury_program(source)], limits)
    except JuryProgramError:  # The teacher's own flags may refuse what we added.
        return
    checker = OutputValidator(built.programs[source.path], limits)
    again = evaluate(structs.replace(judge, checker=checker), submission)
    if again.verdict is Verdict.JE:
        raise JudgeError(again.message)
    if not judge.task_type.is_deadlocked(again):
        raise JudgeError(
            msg(
                "the interactor does not flush its output, which left the submission waiting. "
                "Make the interactor flush after each line"
            )
        )


def _without_zeroing(judge: Judge, submission: Submission, first: Result) -> Result:
    """Judge again if our clearing of local arrays may have passed a limit, and keep the better."""
    pool = judge.context.pool
    try:
        built = pool.submit(lambda box: judge.build(box, submission), (0, -1)).result()
    except (JudgeError, OSError) as error:
        return _withheld(judge, first, describe_failure(error))
    if not (isinstance(built, Executable) and (language := without_zeroing(built.program))):
        return first
    second = evaluate(judge, structs.replace(submission, language=language))
    as_good = second.score >= first.score and second.verdict is not Verdict.CE
    return second if as_good or second.verdict is Verdict.JE else first


def _has_no_margin(judge: Judge, result: Result) -> bool:
    """Tell whether a derived limit is too near this result's time to have come from it."""
    is_near = any(test.cpu_s > _NEAR_THE_LIMIT * result.limits.time_s for test in result.tests)
    return is_near and "time_limit" in judge.problem.unstated


def _if_installed(judge: Judge, submission: Submission) -> Result | None:
    try:
        judge.context.toolchain(submission.language)
    except MissingToolchainError:
        return None
    return evaluate(judge, submission)


def _on_pypy(judge: Judge, submission: Submission, first: Result, slow: Submission) -> Result:
    """Judge again, on the interpreter for which the time limit was set, and keep the better."""
    pypy = judge.snapshot.pypy
    second = pypy and _if_installed(judge, structs.replace(submission, language=pypy))
    if not second:
        raise JudgeError(
            msg(
                "the accepted solution {name} is also too slow on CPython, so the time limit is "
                "probably meant for PyPy. Install PyPy (sudo apt install pypy3), or give Python "
                "more time under 'allowances' in grader.yaml",
                name=slow.name,
            )
        )
    if second.verdict is Verdict.JE:
        return second
    passed = {test.name for test in first.tests if test.verdict is Verdict.AC}
    cannot_run = second.verdict is Verdict.CE or any(
        test.verdict is not Verdict.TLE
        and (test.name in passed or _NOT_ON_PYPY.search(test.stderr))
        for test in second.tests
        if test.verdict is not Verdict.AC
    )
    if cannot_run:
        raise JudgeError(
            msg(
                "it is too slow on CPython, as is the accepted solution {name}, and it does not "
                "work on PyPy. Give Python more time under 'allowances' in grader.yaml",
                name=slow.name,
            )
        )
    note = msg(
        "It was too slow on CPython, as is the accepted solution {name}, so it was run on PyPy.",
        name=slow.name,
    )
    better = second if second.score >= first.score else first
    return structs.replace(better, notes=(*better.notes, note))


def _withheld(judge: Judge, result: Result, why: Message) -> Result:
    """Turn a result, and each of its tests that ran out of time, into a JE."""
    as_error = partial(structs.replace, verdict=Verdict.JE, message=why)
    tests = (as_error(test) if test.verdict is Verdict.TLE else test for test in result.tests)
    return withheld(judge, structs.replace(result, tests=tuple(tests)), why)
