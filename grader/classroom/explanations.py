"""Explaining a class's failures. What the store has is not explained again, unless it found
nothing and the class now has many more accepted programs to learn from."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from msgspec import structs

from grader.classroom.judging import ClassJudge
from grader.classroom.store import ResultStore
from grader.explaining.data import sources_key
from grader.explaining.explain import failed_explanation
from grader.grading.attempts import Attempt
from grader.grading.gradebook import Gradebook
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.explanation import NOT_EXPLAINED, Explanation
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import Result
from grader.storage.files import digest
from grader.stress.learnt.panel import FEWEST_CLASSMATES
from grader.workers.backend import JudgeBackend, JudgeTask
from grader.workers.options import ExplainOptions, classmates_among


class Explanations:
    """Makes the explanations of a class's attempts, and keeps them in the store."""

    def __init__(
        self,
        problems: Mapping[str, ProblemSnapshot],
        judge: ClassJudge,
        store: ResultStore,
        options: ExplainOptions,
    ) -> None:
        self._judge, self._store, self._options = judge, store, options
        self._sources = {name: sources_key(each.problem) for name, each in problems.items()}
        self._failed: set[str] = set()  # They are not stored, so the next run tries again.

    def make(self, book: Gradebook, backend: JudgeBackend, progress: Progress) -> None:
        """Explain the attempts that count."""
        right = (each for each in _counting(book) if self._judge.result_of(each).is_right)
        solved = Counter(each.problem for each in right)
        wanted, done = {each.key: each for each in self._unexplained(book, solved)}, 0

        def failures() -> Iterator[tuple[JudgeTask, Result]]:
            for attempt in wanted.values():
                try:
                    yield self._judge.task_of(attempt), self._judge.result_of(attempt)
                except InputError as error:
                    failed_explanation(error, attempt.origin.path, progress)
                    self._failed.add(attempt.key)

        def report() -> None:
            progress.step(msg("Explaining the failures"), done, len(wanted))

        problems = {each.problem for each in wanted.values()}
        classmates = {name: classmates_among(self._accepted(book, name)) for name in problems}
        options = structs.replace(self._options, classmates=classmates)
        for task, explanation in backend.explain_all(failures(), options, report):
            if explanation is NOT_EXPLAINED:
                self._failed.add(task.key)
            else:
                attempt = wanted[task.key]
                self._store.put_explanation(self._key(attempt), explanation)
                self._store.put_explanation(self._tried_key(attempt, solved), Explanation())
            done += 1

    def result_of(self, attempt: Attempt) -> Result:
        otherwise = NOT_EXPLAINED if attempt.key in self._failed else Explanation()
        found = self._store.explanation(self._key(attempt)) or otherwise
        return structs.replace(self._judge.result_of(attempt), explanation=found)

    def _unexplained(self, book: Gradebook, solved: Counter[str]) -> Iterator[Attempt]:
        for attempt in _counting(book):
            if stored := self._store.explanation(self._key(attempt)):
                is_complete = not (stored.why_none or stored.why_no_repair)
                if is_complete or self._store.explanation(self._tried_key(attempt, solved)):
                    continue
            result = self._judge.result_of(attempt)
            if result.is_repairable if self._options.repair else result.is_explainable:
                yield attempt

    def _accepted(self, book: Gradebook, problem: str) -> Iterator[Submission]:
        for attempt in _counting(book):
            if attempt.problem == problem and self._judge.result_of(attempt).is_right:
                with suppress(InputError):  # Its file has changed, and the others will do.
                    yield self._judge.task_of(attempt).submission

    def _key(self, attempt: Attempt) -> str:
        asked = f"{self._options.budget_s} {self._options.repair}"
        return digest(attempt.key, self._sources[attempt.problem], asked)

    def _tried_key(self, attempt: Attempt, solved: Counter[str]) -> str:
        """Name the mark that it was explained with about so many accepted programs. The name
        changes with each one up to a quorum, and then whenever their number doubles."""
        count = solved[attempt.problem]
        return digest(self._key(attempt), f"{min(count, FEWEST_CLASSMATES)} {count.bit_length()}")


def _counting(book: Gradebook) -> Iterator[Attempt]:
    return (each for *_, mark in book.cells() for each in mark.attempts if each.counts)
