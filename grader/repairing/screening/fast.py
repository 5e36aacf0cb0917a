"""Screening through a language's harness, on the cases where that can be trusted."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from msgspec import Struct, structs

from grader.judging.executable import Executable
from grader.judging.inputs import InputForm
from grader.model.limits import KIB, MIB
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import TestCase
from grader.repairing.screening.base import NOT_COMPILED, NOT_REACHED, Screener, Screening, in_turn
from grader.repairing.screening.checking import CaseCheck, Prompts, check_for
from grader.repairing.screening.harness import Harness, Runnable
from grader.repairing.screening.plain import PlainScreener
from grader.repairing.screening.subject import Subject
from grader.repairing.screening.worker import Ending, RawRun, Trial
from grader.sandbox.box import Sandbox

_SLOWDOWN = 4  # A candidate may take so many times as long as the unchanged program.
_PATIENCE = 10  # The unchanged program gets so many times the usual limit.
_MOST_REPEATED_S = 0.05
_LEAST_PATIENCE_S = 0.2
_MOST_INPUT_BYTES = 48 * MIB  # Of all the cases that a runner holds, the first ones first.
_SMALL_INPUT_BYTES = KIB
_SPARE_OUTPUT_BYTES = 16 * KIB
_COMPARING_S = 0.06  # For comparing with plain runs, beyond the first.
_MOST_CACHED_BYTES = 4 * KIB
_AT_A_LIMIT = (Ending.TIMED_OUT, Ending.FLOODED)
_FAILURES = {
    Ending.CRASHED: Verdict.RTE,
    Ending.EXITED: Verdict.RTE,
    Ending.TIMED_OUT: Verdict.TLE,
    Ending.FLOODED: Verdict.OLE,
    Ending.INVALID: Verdict.CE,
}


class _ReadyCase(Struct):
    """A case on which the unchanged program has been tried."""

    check: CaseCheck
    trials: list[tuple[InputForm, Trial]]  # A candidate passes if it passes any.
    verdicts: dict[tuple[InputForm, bytes], tuple[Verdict, bytes]] = {}  # By output.


class FastScreener(Screener):
    """A case is left to the plain screener if the unchanged program does otherwise on it here."""

    def __init__(self, subject: Subject, harness_type: type[Harness]) -> None:
        self._subject, self._harness_type = subject, harness_type
        self._plain = PlainScreener(subject)
        self._is_prepared = False
        self._harness: Harness | None = None
        self._ready: dict[int, _ReadyCase | None] = {}
        self._compared_s = 0.0
        self._has_looped = False
        self._fitting = _places_that_fit(subject.cases)

    def screen(
        self,
        box: Sandbox,
        texts: Sequence[str],
        deadline: float,
        *,
        most_failures: int = 1,
        only: Sequence[int] | None = None,
    ) -> list[Screening]:
        results = [NOT_REACHED] * len(texts)
        places = range(len(self._subject.cases)) if only is None else only
        if not texts or time.monotonic() >= deadline:
            return results
        harness = self._prepared(box)
        if not harness or not all(self._trusted(box, deadline, place) for place in places[:1]):
            return self._plain.screen(box, texts, deadline, most_failures=most_failures, only=only)
        with closing(harness.load(box, texts, deadline)) as loaded:
            for key, runnable in loaded:
                if time.monotonic() >= deadline:
                    break
                if runnable:
                    attempt = partial(self._attempt, box, deadline, texts[key], runnable)
                    results[key] = in_turn(attempt, places, deadline, most_failures)
                else:
                    results[key] = NOT_COMPILED
        return results

    def coverage(self, box: Sandbox, deadline: float, count: int) -> list[frozenset[int] | None]:
        found: list[frozenset[int] | None] = [None] * min(count, len(self._subject.cases))
        for place in range(len(found)):
            if time.monotonic() >= deadline or not self._prepared(box):
                break
            if self._is_simple(place):
                check = check_for(self._executable, self._subject.cases[place], self._prompts)
                trial = self._trials(place, check)[0][1]
                traced = structs.replace(
                    trial, cpu_s=_patience_s(trial.cpu_s, deadline), covers=True
                )
                found[place] = self._original(traced).reached
        return found

    def close(self) -> None:
        if self._harness:
            self._harness.close()

    def _prepared(self, box: Sandbox) -> Harness | None:
        if not self._is_prepared:
            self._is_prepared = True
            built = self._subject.judge.build(box, self._subject.submission)
            if isinstance(built, Executable):
                self._executable, self._prompts = built, Prompts(built)
                self._harness = self._harness_type(self._subject, built)
                if original := self._harness.original(box):
                    self._original = original
                else:
                    self.close()
                    self._harness = None
        return self._harness

    def _attempt(
        self, box: Sandbox, deadline: float, text: str, runnable: Runnable, place: int
    ) -> tuple[Verdict, bytes]:
        if not (ready := self._trusted(box, deadline, place)):
            return self._plain.attempt(box, deadline, text, place)
        failures = []
        for form, trial in ready.trials:
            outcome = self._judged(box, ready, form, runnable(trial))
            if outcome[0] is Verdict.AC:
                return outcome
            failures.append(outcome)
        return failures[0]

    def _judged(
        self, box: Sandbox, ready: _ReadyCase, form: InputForm, run: RawRun
    ) -> tuple[Verdict, bytes]:
        is_forgiven = run.ending is Ending.EXITED and self._executable.conduct.ignores_exit_status
        if run.ending in _FAILURES and not is_forgiven:
            return _FAILURES[run.ending], run.output
        if not (outcome := ready.verdicts.get((form, run.output))):
            outcome = ready.check.verdict(box, run.output, form)
            if len(run.output) <= _MOST_CACHED_BYTES:
                ready.verdicts[form, run.output] = outcome
        return outcome

    def _trusted(self, box: Sandbox, deadline: float, place: int) -> _ReadyCase | None:
        if place not in self._ready:
            is_simple = self._is_simple(place)
            self._ready[place] = self._calibrated(box, deadline, place) if is_simple else None
        return self._ready[place]

    def _is_simple(self, place: int) -> bool:
        case = self._subject.cases[place]
        uses_more = case.args or case.files or case.writes
        return not uses_more and place in self._fitting

    def _trials(self, place: int, check: CaseCheck) -> list[tuple[InputForm, Trial]]:
        """Make a trial for each form of a case's input, with the usual time for its size."""
        assert self._harness
        answer_bytes, trials = os.path.getsize(self._subject.cases[place].answer), []
        for number, form in enumerate(check.forms()):
            given = check.given(form)
            trial = Trial(
                place=place,
                name=f".input{place}.{number}",
                given=given,
                files=check.files,
                cpu_s=self._harness.least_s + len(given) * self._harness.seconds_per_byte,
                most_bytes=4 * (answer_bytes + len(given)) + _SPARE_OUTPUT_BYTES,
            )
            trials.append((form, trial))
        return trials

    def _calibrated(self, box: Sandbox, deadline: float, place: int) -> _ReadyCase | None:
        """Run the unchanged program, to set the case's limits and to see that it does as usual."""
        assert self._harness
        case, plain = (
            self._subject.cases[place],
            partial(self._plain.original, box, deadline, place),
        )
        ready = _ReadyCase(check_for(self._executable, case, self._prompts), [])
        runs: list[RawRun] = []
        verdicts = []
        for form, trial in self._trials(place, ready.check):
            run = self._timed(trial, _patience_s(trial.cpu_s, deadline))
            is_in_doubt = run.ending is Ending.TIMED_OUT and not (runs or self._is_endless(place))
            if is_in_doubt and plain().verdict is Verdict.TLE:
                self._has_looped = True
            elif is_in_doubt:
                if plain().cpu_s > self._harness.slow_s:
                    return None
                run = self._timed(trial, _patience_s(trial.cpu_s + plain().cpu_s, deadline))
            # A form that makes no difference to this program is unlikely to make one to a variant.
            if _behaviour(run) not in map(_behaviour, runs):
                spare_s = trial.cpu_s if run.ending is Ending.TIMED_OUT else _SLOWDOWN * run.cpu_s
                limited = structs.replace(trial, cpu_s=trial.cpu_s + spare_s)
                goes_first = bool(runs) and runs[0].ending in _AT_A_LIMIT
                ready.trials.insert(0 if goes_first else len(runs), (form, limited))
                if not runs:
                    self._prompts.note(case, run.output)
                runs.append(run)
                verdicts.append(self._judged(box, ready, form, run)[0])
        is_endless = runs[0].ending in _AT_A_LIMIT and self._is_endless(place)
        return ready if is_endless or self._agrees(verdicts, plain) else None

    def _is_endless(self, place: int) -> bool:
        """Tell whether a timeout needs no plain run to confirm it, since another had one."""
        size = os.path.getsize(self._subject.cases[place].input)
        return self._has_looped and size <= _SMALL_INPUT_BYTES

    def _timed(self, trial: Trial, seconds: float) -> RawRun:
        """Run the unchanged program. A slow run is repeated, since the first loads libraries."""
        patient = structs.replace(trial, cpu_s=seconds)
        run = self._original(patient)
        if run.ending is Ending.TIMED_OUT or not trial.cpu_s / 2 < run.cpu_s < _MOST_REPEATED_S:
            return run
        return min(run, self._original(patient), key=lambda each: each.cpu_s)

    def _agrees(self, verdicts: Sequence[Verdict], plain: Callable[[], CaseResult]) -> bool:
        """Tell whether a plain run passes just when this one does. Only the first case is always
        compared; of the others, those that fail here, since a false pass loses no repair."""
        passes, is_first = Verdict.AC in verdicts, not self._compared_s
        met_a_limit = verdicts[0] in (Verdict.TLE, Verdict.OLE)
        if not is_first and (passes or (self._compared_s > _COMPARING_S and not met_a_limit)):
            return True
        started = time.monotonic()
        verdict = plain().verdict
        self._compared_s += time.monotonic() - started
        self._has_looped |= verdict in (Verdict.TLE, Verdict.OLE)
        return passes == (verdict is Verdict.AC)


def _patience_s(usual_s: float, deadline: float) -> float:
    return min(_PATIENCE * usual_s, max(deadline - time.monotonic(), _LEAST_PATIENCE_S))


def _places_that_fit(cases: Sequence[TestCase]) -> set[int]:
    places, room = set(), _MOST_INPUT_BYTES
    for place, case in enumerate(cases):
        if (size := os.path.getsize(case.input)) <= room:
            places.add(place)
            room -= size
    return places


def _behaviour(run: RawRun) -> tuple[Ending, bytes] | None:
    return None if run.ending in _AT_A_LIMIT else (run.ending, run.output)
