"""From a failing submission to the smallest repair that can be found."""

import codecs
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from msgspec import structs

from grader.explaining.data import ExplanationData
from grader.languages.submission import Submission
from grader.model.explanation import Explanation, Repair
from grader.model.messages import Message, msg
from grader.model.results import Result, Verdict
from grader.problem.cases import TestCase
from grader.problem.rules import grammar_of
from grader.repairing.changes import (
    SMALL,
    as_saved,
    changed_lines,
    functions_in,
    goes_around,
    is_still_own,
    size_of_change,
)
from grader.repairing.confirming import Confirmer
from grader.repairing.experience import experience_of
from grader.repairing.exploring import Explorer
from grader.repairing.keys import key_of_repair
from grader.repairing.localising import LineWeights
from grader.repairing.minimising import minimised
from grader.repairing.mutations.catalogue import MUTATORS
from grader.repairing.mutations.syntax_errors import files_at_fault
from grader.repairing.proposing import Proposer
from grader.repairing.trials import Trials
from grader.repairing.variants import Variant, VariantStanding, standing_of
from grader.storage.text import clean_text, decode, path_text

_MOST_STEPS = 4
_MOST_STEPS_UNCHECKED = 2  # With no fresh tests, more would fit the tests by chance.
_MOST_FILES = 6
_FIRST_CASES = 48  # The student's own program is run on so many, to locate the fault.
# Shares of the budget.
_FOR_FIRST_RUN, _FOR_COVERAGE, _TO_BETTER_SMALL, _TO_BETTER_LARGE = 0.25, 0.1, 0.05, 0.4


def repairable_grammar(data: ExplanationData, submission: Submission) -> str | None:
    """Return the name of a submission's grammar, if it is a program that can be repaired."""
    grammar = grammar_of(submission.language)
    return grammar if grammar in MUTATORS and not data.problem.task.takes_answers else None


def repair(
    data: ExplanationData,
    submission: Submission,
    result: Result,
    explanation: Explanation,
    budget_s: float,
) -> Explanation:
    """Return the explanation with `repair` or `why_no_repair` set, if the result falls short.

    Judging a candidate that was found in time may go past the budget. Not for the pool's threads.
    """
    if not result.is_repairable:
        return explanation
    if not (grammar := repairable_grammar(data, submission)):
        why = msg("Only programs in Python, C, C++ and Java are repaired.")
        return structs.replace(explanation, why_no_repair=why)
    data.context.progress.step(msg("Repairing {name}", name=submission.name))
    with (
        tempfile.TemporaryDirectory(prefix="grader-") as folder,
        closing(Trials(data, submission, result, explanation, Path(folder))) as trials,
    ):
        found = _Search(data, submission, grammar, trials, budget_s).run(result, explanation)
    if isinstance(found, Repair):
        return structs.replace(explanation, repair=found)
    return structs.replace(explanation, why_no_repair=found)


class _Search:
    def __init__(
        self,
        data: ExplanationData,
        submission: Submission,
        grammar: str,
        trials: Trials,
        budget_s: float,
    ) -> None:
        self._data, self._submission, self._grammar = data, submission, grammar
        self._trials, self._budget_s = trials, budget_s
        code = [name for name in sorted(submission.files) if path_text(name) in submission.texts]
        names = [*dict.fromkeys([submission.entry, *code])][:_MOST_FILES]
        self._texts = {name: clean_text(submission.files[name]) for name in names}
        self._experiences = {
            name: experience_of(data, grammar, name if len(names) > 1 else "") for name in names
        }
        self._elsewhere = {
            name: functions_in(text for other, text in self._texts.items() if other != name)
            for name in names
        }
        self._best: Variant | None = None

    def run(self, result: Result, explanation: Explanation) -> Repair | Message:
        trials, deadline = self._trials, time.monotonic() + self._budget_s
        standing = self._first_standing(result)
        proposers = {
            file: Proposer(
                self._data,
                self._grammar,
                trials,
                self._experiences[file],
                self._weights(file, standing, [*self._named_lines(file, result, explanation)]),
                result.compile_log,
            )
            for file in self._texts
        }
        steps = _MOST_STEPS if trials.fresh else _MOST_STEPS_UNCHECKED
        explorer = Explorer(trials, proposers, steps, deadline)
        for file in files_at_fault([*self._texts], "" if standing.compiles else result.compile_log):
            explorer.follow(Variant(file=file, text=self._texts[file]), standing)
        suspect = [trials.cases[place] for place in standing.order(len(trials.cases))]
        confirmer = Confirmer(self._data, self._submission, trials, suspect)
        for passing in explorer.batches(self._is_wanted):
            self._confirm_least(passing, explorer, confirmer)
        if self._best:
            return self._as_repair(self._best)
        if explorer.has_leads:
            return msg("No repair was found in the time allowed.")
        return msg("No small change that was tried makes it right.")

    def _first_standing(self, result: Result) -> VariantStanding:
        if result.verdict is Verdict.CE:
            return VariantStanding(compiles=False)
        entry, order = self._submission.entry, [*range(len(self._trials.cases))][:_FIRST_CASES]
        [screening] = self._trials.screen(
            entry,
            [self._texts[entry]],
            self._after(_FOR_FIRST_RUN),
            order,
            1 if self._trials.is_slow else len(order),
        )
        return structs.replace(standing_of(screening, order, self._trials), compiles=True)

    def _weights(self, file: str, standing: VariantStanding, named: Sequence[int]) -> LineWeights:
        covered = []
        if standing.failed and not self._trials.is_slow:
            deadline = self._after(_FOR_COVERAGE / len(self._texts))
            covered = self._trials.coverage(file, deadline, _FIRST_CASES)
        known = {place: lines for place, lines in enumerate(covered) if lines is not None}
        passing = [lines for place, lines in known.items() if place in standing.passed]
        failing = [lines for place, lines in known.items() if place in standing.failed]
        return LineWeights(self._texts[file], passing, failing, named)

    def _named_lines(self, file: str, result: Result, explanation: Explanation) -> Iterator[int]:
        for advice in explanation.advice:
            if advice.line and (advice.file or self._submission.entry) == file:
                yield advice.line
        crashes = (test for test in result.tests if test.verdict is Verdict.RTE)
        if len(self._texts) == 1 and (crash := next(crashes, None)):
            yield from map(int, re.findall(r"(?:, line |\.java:)(\d{1,7})", crash.stderr)[-2:])

    def _after(self, share: float) -> float:
        return time.monotonic() + share * self._budget_s

    def _size(self, variant: Variant) -> int:
        before = self._texts[variant.file]
        # Going around a function in another file leaves its fault, and names a line that is right.
        evades = goes_around(before, variant.text, self._elsewhere[variant.file])
        return size_of_change(before, variant.text) + (SMALL if evades else 0)

    def _is_wanted(self, variant: Variant) -> bool:
        if self._best:
            return self._size(variant) < self._size(self._best)
        return is_still_own(self._texts[variant.file], variant.text)

    def _confirm_least(
        self, passing: Sequence[Variant], explorer: Explorer, confirmer: Confirmer
    ) -> None:
        waiting = sorted(passing, key=lambda each: (self._size(each), each.is_borrowed, each.cost))
        while waiting:
            variant = self._minimised(waiting.pop(0))
            outcome = confirmer.check(self._mended(variant))
            if outcome is True:
                self._best, size = variant, self._size(variant)
                share = 0 if size == 1 else _TO_BETTER_SMALL if size <= SMALL else _TO_BETTER_LARGE
                explorer.deadline = min(explorer.deadline, self._after(share))
                return
            if time.monotonic() > explorer.deadline:
                return
            if isinstance(outcome, TestCase):
                self._trials.add(outcome)
                explorer.follow_anew(variant)
                left = self._passing(variant.file, [each.text for each in waiting])
                waiting = [each for each in waiting if each.text in left]
            else:  # Another patch may remove what was refused.
                explorer.follow(variant, VariantStanding(), 0.3)

    def _passing(self, file: str, texts: Sequence[str]) -> list[str]:
        order = [*range(len(self._trials.cases))]
        screenings = self._trials.screen(file, texts, self._after(_FOR_FIRST_RUN), order)
        return [text for text, each in zip(texts, screenings, strict=True) if each.passes]

    def _minimised(self, variant: Variant) -> Variant:
        before = self._texts[variant.file]
        text = minimised(before, variant.text, lambda texts: self._passing(variant.file, texts))
        return structs.replace(variant, text=text)

    def _mended(self, variant: Variant) -> Submission:
        content = self._as_saved(variant).encode(errors="surrogateescape")
        return structs.replace(
            self._submission, files=self._submission.files | {variant.file: content}
        )

    def _as_saved(self, variant: Variant) -> str:
        content = self._submission.files[variant.file]
        text = as_saved(decode(content), self._texts[variant.file], variant.text)
        mark = "\ufeff" if content.startswith(codecs.BOM_UTF8) else ""
        return mark + text.removeprefix(mark)

    def _as_repair(self, variant: Variant) -> Repair:
        before = self._texts[variant.file]
        self._experiences[variant.file].note_success(variant.steps)
        return Repair(
            source=self._as_saved(variant),
            lines=changed_lines(before, variant.text),
            file=path_text(variant.file) if len(self._texts) > 1 else "",
            key=key_of_repair(before, variant.text, is_python=self._grammar == "python"),
            is_borrowed=variant.is_borrowed,
        )
