"""Judging submissions on the pool's workers.

Workers run ahead, in any order. The result is then read off in test order, dropping whatever a
single worker would not have run, so it is the same for any number of jobs.
"""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import nullcontext
from functools import partial
from itertools import islice
from typing import TypeVar

from msgspec import structs

from grader.judging.cases import judge_cases
from grader.judging.executable import Executable
from grader.judging.judge import Judge
from grader.judging.scoring.losses import with_losses
from grader.judging.scoring.scores import Conclusion, conclude, unrun_groups
from grader.judging.several_programs import doubt_about
from grader.judging.skipping import Depth, Skipper, duplicates_in
from grader.languages.compiler import CompileError
from grader.languages.selftest import self_test
from grader.languages.submission import Submission
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import Progress
from grader.model.results import CaseResult, Result, Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.storage.text import path_text

_T = TypeVar("_T")
_AHEAD_PER_JOB = 4  # Submissions in hand at once; each holds its build in the cache.
_PROGRESS_S = 0.1
_TURN_S = 0.25


def evaluate(judge: Judge, submission: Submission, progress: Progress | None = None) -> Result:
    [result] = evaluate_all(judge, [submission], progress or Progress())
    return result


def evaluate_all(
    judge: Judge, submissions: Sequence[Submission], progress: Progress
) -> Iterator[Result]:
    """Yield one result a submission, in their order, each as soon as it is known."""
    waiting = (_Evaluation(judge, each, rank) for rank, each in enumerate(submissions))
    started = deque(islice(waiting, _AHEAD_PER_JOB * judge.context.pool.jobs))
    for rank, submission in enumerate(submissions):
        result = started.popleft().result(progress)
        if _falls_short(result) and submission.source.saved:
            # In C, `c == 'é'` holds only where the source and the test are both in cp1252.
            as_saved = _Evaluation(judge, structs.replace(submission, as_saved=True), rank)
            result = max(result, as_saved.result(progress), key=_merit)
        if (programs := judge.suite.possible_programs) and _falls_short(result) and result.tests:
            thorough, whole = structs.replace(judge, depth=Depth.ALL), result
            if judge.depth is not Depth.ALL:
                whole = _Evaluation(thorough, submission, rank).result(progress)
            if why := doubt_about(programs, whole.tests):
                result = withheld(judge, whole, why)
        # A contest says which libraries it has, so there a lone file that needs another is wrong.
        is_coursework = submission.is_project or judge.problem.conduct.is_coursework
        if is_coursework and _falls_short(result):
            result = _unless_a_library_is_missing(judge, submission, result)
        result = _with_plain_words(submission, result)
        started.extend(islice(waiting, 1))
        yield judge.review(judge, submission, result) if judge.review else result


def withheld(judge: Judge, result: Result, why: Message) -> Result:
    """Turn a result into a JE, which gives no grade."""
    groups = unrun_groups(judge.suite, Verdict.JE)
    return structs.replace(result, verdict=Verdict.JE, score=0, message=why, groups=groups)


def _unless_a_library_is_missing(judge: Judge, submission: Submission, result: Result) -> Result:
    from grader.languages.projects.libraries import missing_library

    said = [test.stderr for test in result.tests if test.verdict is Verdict.RTE]
    said += [result.compile_log] if result.verdict is Verdict.CE else []
    why = missing_library(submission, "\n".join(dict.fromkeys(said)))
    return withheld(judge, result, why) if why else result


def _with_plain_words(submission: Submission, result: Result) -> Result:
    crashed = any(test.verdict is Verdict.RTE for test in result.tests)
    if result.verdict is Verdict.JE or not (crashed or result.verdict is Verdict.CE):
        return result
    from grader.languages.plain_words.wording import plain_words_for

    words = plain_words_for(result, submission.language, names_file=submission.has_several_files)
    return structs.replace(result, plain_words=words)


def _falls_short(result: Result) -> bool:
    full = result.verdict is Verdict.AC and result.score >= result.max_score
    return not full and result.verdict is not Verdict.JE


def _merit(result: Result) -> tuple[bool, float, bool]:
    """Rank the results of a source's two readings. A JE on either leaves the score in doubt."""
    return result.verdict is Verdict.JE, result.score, result.verdict is Verdict.AC


def _guarded(work: Callable[[Sandbox], _T], sandbox: Sandbox) -> _T | Message:
    """Return the work's value, or why it failed. A failed sandbox is replaced, so try it twice."""
    for _attempt in range(2):
        try:
            return work(sandbox)
        except (JudgeError, OSError) as error:
            fault = describe_failure(error)
    return fault


class _Evaluation:
    """One submission on its way through the pool, where work of lower `rank` goes first."""

    def __init__(self, judge: Judge, submission: Submission, rank: int) -> None:
        self._judge, self._submission, self._rank = judge, submission, rank
        self._pool, self._limits = judge.context.pool, judge.limits_for(submission)
        groups = judge.suite.groups
        self._places = {c.name: (g, index) for g in groups for index, c in enumerate(g.cases)}
        self._duplicates = duplicates_in(judge.suite, own_scores=judge.checker.is_custom)
        if judge.problem.task.takes_answers:  # Each copy of a test may have a file of its own.
            self._duplicates = {}
        self._unclaimed = deque(self._places.values())
        self._loops: list[Future[None]] = []  # One for each worker that runs its tests.
        self._results: dict[str, CaseResult] = {}
        self._for_duplicates: dict[str, CaseResult] = {}
        self._so_far = Skipper(judge.depth, self._limits, judge.overtime)
        self._built = None if judge.turn else self._start_build()

    def result(self, progress: Progress) -> Result:
        """Wait for the build and the tests, and score them."""
        judge, submission = self._judge, self._submission
        progress.step(msg("Compiling {name}", name=submission.name))
        with judge.turn or nullcontext():
            built = (self._built or self._start_build()).result()
            cases = self._collect(built, progress) if isinstance(built, Executable) else []
        if isinstance(built, Executable):
            (end, message), log = self._conclusion(cases), built.program.log
        elif isinstance(built, CompileError):
            end, message, log = self._unrun(Verdict.CE), built.message, built.log
        else:
            end, message, log = self._unrun(Verdict.JE), built, ""
        never_worked = all(case.verdict is not Verdict.AC for case in cases)
        doubtful = never_worked and end.verdict in (Verdict.CE, Verdict.RTE)
        if doubtful and (fault := self._toolchain_fault()):
            end, message, cases = self._unrun(Verdict.JE), fault, []
        return Result(
            problem=judge.problem.name,
            source=submission.name,
            path=path_text(submission.folder or submission.path),
            language=submission.language.key,
            verdict=end.verdict,
            score=end.score,
            max_score=judge.suite.max_score,
            isolation=self._pool.tier.value,
            limits=self._limits,
            allowance=judge.problem.allowances.get(submission.language.key),
            compile_log=log,
            message=message,
            assumptions=judge.problem.assumptions,
            notes=submission.source.notes,
            groups=end.groups,
            tests=with_losses(judge.suite, cases),
        )

    def _start_build(self) -> Future[Executable | CompileError | Message]:
        return self._pool.submit(self._build, (self._rank, -1))

    def _build(self, sandbox: Sandbox) -> Executable | CompileError | Message:
        built = _guarded(lambda box: self._judge.build(box, self._submission), sandbox)
        if isinstance(built, Executable) and not self._judge.turn:
            work = partial(self._run_tests, built)
            # A second worker would need its own view and zygote, so it joins in only if it has
            # nothing else to do.
            later = self._rank + _AHEAD_PER_JOB * self._pool.jobs
            ranks = [self._rank, *[later] * (self._pool.jobs - 1)]
            self._loops = [self._pool.submit(work, (rank, 0)) for rank in ranks]
        return built

    def _claim_tests(self) -> Iterator[TestCase]:
        """Draw tests from the one queue that all workers on this submission share."""
        until = time.monotonic() + (_TURN_S if self._judge.turn else math.inf)
        while time.monotonic() < until:
            try:
                group, index = self._unclaimed.popleft()
            except IndexError:
                return
            if self._so_far.skips(group, index):
                continue
            case = group.cases[index]
            known = self._for_duplicates.get(self._duplicates.get(case.name, ""))
            if known and (known.sample or not case.is_sample):
                sample = known.sample if case.is_sample else None
                self._record(structs.replace(known, name=case.name, sample=sample))
            else:
                yield case

    def _upcoming(self) -> TestCase | None:
        """Return the next test, unless there are other workers, who may take it."""
        if self._pool.jobs > 1 or not self._unclaimed:
            return None
        group, index = self._unclaimed[0]
        return group.cases[index]

    def _run_tests(self, executable: Executable, box: Sandbox) -> None:
        for result in judge_cases(box, executable, self._claim_tests(), self._upcoming):
            self._record(result)
            if box.interrupted:
                self._unclaimed.clear()

    def _record(self, result: CaseResult) -> None:
        self._results[result.name] = result
        self._so_far.note(*self._places[result.name], result)
        if first := self._duplicates.get(result.name):
            self._for_duplicates.setdefault(first, result)

    def _wait_for_tests(self, progress: Progress) -> None:
        testing, total = msg("Testing {name}", name=self._submission.name), len(self._places)
        loops = set(self._loops)
        while loops:
            progress.step(testing, total - len(self._unclaimed), total)
            done, loops = wait(loops, _PROGRESS_S, FIRST_COMPLETED)
            for loop in done:
                loop.result()
            if done:  # No test is left for a worker that has been busy elsewhere.
                loops = {loop for loop in loops if not loop.cancel()}

    def _collect(self, executable: Executable, progress: Progress) -> list[CaseResult]:
        while self._judge.turn and self._unclaimed:
            self._pool.submit(partial(self._run_tests, executable), (self._rank, 0)).result()
            if self._unclaimed:
                self._judge.turn.give_way()
        self._wait_for_tests(progress)
        cases = []
        in_order = Skipper(self._judge.depth, self._limits, self._judge.overtime)
        for name, (group, index) in self._places.items():
            if not in_order.skips(group, index):
                cases.append(self._results[name])
                in_order.note(group, index, cases[-1])
        return cases

    def _toolchain_fault(self) -> Message | None:
        """Run the language's example, and say what is wrong if that fails too."""
        context, language = self._judge.context, self._submission.language
        test = partial(
            self_test,
            cache=context.cache,
            language=language,
            toolchain=context.toolchain(language),
            limits=context.settings.limits,
        )
        return self._pool.submit(partial(_guarded, test), (self._rank, -1)).result()

    def _unrun(self, verdict: Verdict) -> Conclusion:
        return Conclusion(verdict, 0, unrun_groups(self._judge.suite, verdict))

    def _conclusion(self, cases: list[CaseResult]) -> tuple[Conclusion, Message]:
        try:
            end = conclude(self._judge.suite, cases, self._judge.grader)
        except (JudgeError, OSError) as error:
            return self._unrun(Verdict.JE), describe_failure(error)
        messages = (case.message for case in cases if case.verdict is end.verdict)
        return end, next(filter(None, messages), NO_MESSAGE)
