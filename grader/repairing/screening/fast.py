"""Screening through a language's harness, on the cases where that can be trusted."""

import os
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial

from msgspec import Struct, structs

from grader.judging.executable import Executable
from grader.judging.inputs import InputForm
from grader.model.limits import KIB, MIB
from grader.model.results import Verdict
from grader.repairing.screening.base import NOT_COMPILED, NOT_REACHED, Screener, Screening, in_turn
from grader.repairing.screening.checking import CaseCheck, Prompts, check_for
from grader.repairing.screening.harness import Harness, Runnable
from grader.repairing.screening.plain import PlainScreener
from grader.repairing.screening.subject import Subject
from grader.repairing.screening.worker import Ending, RawRun, Trial
from grader.sandbox.box import Sandbox

_SLOWDOWN = 4  # A candidate may take so many times as long as the unchanged program.
_PATIENCE = 10  # The unchanged program gets so many times the usual limit.
_MOST_INPUT_BYTES = 4 * MIB
_SPARE_OUTPUT_BYTES = 16 * KIB
_COMPARING_S = 0.06  # For comparing with plain runs, beyond the first.
_MOST_CACHED_BYTES = 4 * KIB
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
    is_trusted: bool = True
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
        if not harness or not all(self._trusted(box, place) for place in places[:1]):
            return self._plain.screen(box, texts, deadline, most_failures=most_failures, only=only)
        with closing(harness.load(box, texts, deadline)) as loaded:
            for key, runnable in loaded:
                if time.monotonic() >= deadline:
                    break
                if runnable:
                    attempt = partial(self._attempt, box, texts[key], runnable)
                    results[key] = in_turn(attempt, places, deadline, most_failures)
                else:
                    results[key] = NOT_COMPILED
        return results

    def coverage(self, box: Sandbox, deadline: float) -> list[frozenset[int] | None]:
        found: list[frozenset[int] | None] = [None] * len(self._subject.cases)
        for place in range(len(found)):
            if time.monotonic() >= deadline or not self._prepared(box):
                break
            if ready := self._ready_case(box, place):
                trial = ready.trials[0][1]
                slower = structs.replace(trial, cpu_s=_SLOWDOWN * trial.cpu_s, covers=True)
                found[place] = self._original(slower).reached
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
        self, box: Sandbox, text: str, runnable: Runnable, place: int
    ) -> tuple[Verdict, bytes]:
        if not (ready := self._trusted(box, place)):
            return self._plain.attempt(box, text, place)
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

    def _trusted(self, box: Sandbox, place: int) -> _ReadyCase | None:
        ready = self._ready_case(box, place)
        return ready if ready and ready.is_trusted else None

    def _ready_case(self, box: Sandbox, place: int) -> _ReadyCase | None:
        if place not in self._ready:
            case = self._subject.cases[place]
            is_simple = not (case.args or case.files or case.writes)
            fits = is_simple and os.path.getsize(case.input) <= _MOST_INPUT_BYTES
            self._ready[place] = self._calibrated(box, place) if fits else None
        return self._ready[place]

    def _calibrated(self, box: Sandbox, place: int) -> _ReadyCase:
        """Run the unchanged program, to set the case's limits and to see that it does as usual."""
        assert self._harness
        case, harness = self._subject.cases[place], self._harness
        ready = _ReadyCase(check_for(self._executable, case, self._prompts), [])
        most_bytes = 4 * os.path.getsize(case.answer) + _SPARE_OUTPUT_BYTES
        runs: dict[tuple[Ending, bytes], tuple[InputForm, RawRun]] = {}
        for number, form in enumerate(ready.check.forms()):
            given = ready.check.given(form)
            usual_s = harness.least_s + len(given) * harness.seconds_per_byte
            trial = Trial(
                place=place,
                name=f".input{place}.{number}",
                given=given,
                files=ready.check.files,
                cpu_s=_PATIENCE * usual_s,
                most_bytes=most_bytes + 16 * len(given),
            )
            run, cpu_s = self._timed(box, trial, usual_s)
            behaviour = (run.ending, b"" if run.ending is Ending.TIMED_OUT else run.output)
            if behaviour not in runs:  # Else the form makes no difference to this program.
                runs[behaviour] = form, run
                ready.trials.append((form, structs.replace(trial, cpu_s=cpu_s)))
        self._prompts.note(case, next(iter(runs.values()))[1].output)
        verdicts = [self._judged(box, ready, form, run)[0] for form, run in runs.values()]
        ready.is_trusted = self._agrees(box, place, verdicts)
        return ready

    def _timed(self, box: Sandbox, trial: Trial, usual_s: float) -> tuple[RawRun, float]:
        """Return the unchanged program's run, and the time limit for candidates."""
        run = self._original(trial)
        if run.ending is Ending.TIMED_OUT:
            plain = self._plain.original(box, trial.place)
            if plain.verdict is Verdict.TLE or trial.name.endswith(".1"):
                return run, 2 * usual_s
            # It is only slow, and slower still with no optimisation.
            run = self._original(structs.replace(trial, cpu_s=trial.cpu_s + 20 * plain.cpu_s))
        elif run.cpu_s > usual_s / 2:  # A first run also loads libraries.
            run = min(run, self._original(trial), key=lambda each: each.cpu_s)
        return run, usual_s + _SLOWDOWN * run.cpu_s

    def _agrees(self, box: Sandbox, place: int, verdicts: Sequence[Verdict]) -> bool:
        """Tell whether a plain run passes just when this one does. Only the first case is always
        compared; of the others, those that fail here, since a false pass loses no repair."""
        passes, is_first = Verdict.AC in verdicts, not self._compared_s
        is_late = Verdict.TLE in verdicts[:1] or Verdict.OLE in verdicts[:1]
        if not is_first and (passes or (self._compared_s > _COMPARING_S and not is_late)):
            return True
        started = time.monotonic()
        plain = self._plain.original(box, place)
        self._compared_s += time.monotonic() - started
        return passes == (plain.verdict is Verdict.AC)
