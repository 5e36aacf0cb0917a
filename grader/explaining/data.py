"""What the explanations for one problem share. Each part is made when it is first wanted."""

import os
import threading
from collections.abc import Callable, Container, Sequence
from typing import Any, TypeVar

from msgspec import structs

from grader.context import Context
from grader.explaining.known_mistakes import KnownMistake, build_known_mistakes
from grader.judging.judge import build_judge
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, Message
from grader.model.progress import Progress
from grader.problem.hints import read_hints
from grader.problem.package import Problem
from grader.programs.dependencies import files_at
from grader.storage.files import digest, file_digest
from grader.stress.choosing import input_source_for
from grader.stress.giveaways import SameInputs, SimilarInputs
from grader.stress.input_source import InputSource
from grader.stress.learnt.accepted import accepted_programs
from grader.stress.shapes.base import Shape
from grader.stress.shapes.learning import learn_shape
from grader.stress.small_test import SmallTest

_T = TypeVar("_T")
_SOURCES = ("grader.yaml", "generators", "input_validators", "submissions")


def sources_key(problem: Problem) -> str:
    """Digest whatever could change an explanation, beyond what the problem's snapshot holds. An
    exercise is laid out with its solution under submissions/."""
    folder = problem.folder
    files = [file for name in _SOURCES for file in files_at(folder / name) if file.is_file()]
    return digest(*(f"{file.relative_to(folder)} {file_digest(file)}" for file in files))


class ExplanationData:
    """What is needed to explain submissions to one problem. Not for the pool's threads.

    A fault in the problem's generators or hints is a warning to the teacher, given once, and the
    rest still works.
    """

    def __init__(
        self, context: Context, snapshot: ProblemSnapshot, classmates: Sequence[Submission] = ()
    ) -> None:
        self.classmates = classmates  # Their accepted programs.
        judge = build_judge(context.with_progress(Progress()), snapshot, review=None)
        self.judge = structs.replace(judge, trust_answers=True)
        self.context, self.problem = context, snapshot.problem
        cases = [structs.replace(case, needs_full_score=True) for case in snapshot.suite.cases]
        self.sizes = {case.name: os.path.getsize(case.input) for case in cases}
        self.cases = sorted(cases, key=lambda case: self.sizes[case.name])
        self.counterexamples: dict[str, SmallTest] = {}  # Those found, by their input as shown.
        self._lock = threading.RLock()
        self._made: dict[str, Any] = {}
        self._giveaways: Container[bytes] | None = None
        self._warned: set[str] = set()

    def input_source(self) -> InputSource | Message:
        """Return the source of new inputs, or why there is none, if students may be told."""

        def make() -> InputSource | Message:
            judge = structs.replace(self.judge, context=self.context)  # It may have to warn.
            return input_source_for(judge, self.classmates)

        none: InputSource | Message = NO_MESSAGE
        return self._once("input_source", make, none)

    def accepted(self) -> list[Submission]:
        """Return the programs that pass the tests: the reference, the jury's, then classmates'."""

        def make() -> list[Submission]:
            found = accepted_programs(self.problem, self.context.languages, self.classmates)
            return [*found.jury, *found.classmates]

        return self._once("accepted", make, [])

    def fresh_tests(self) -> list[SmallTest]:
        """Return new small tests that are trusted, with their answers. There may be none."""

        def make() -> list[SmallTest]:
            source = self.input_source()
            return source.fresh_tests() if isinstance(source, InputSource) else []

        return self._once("fresh_tests", make, [])

    def shape(self) -> Shape | None:
        """Return what the tests show of the inputs, even where generators made them."""
        return self._once("shape", lambda: learn_shape(self.problem, self.cases), None)

    def giveaways(self, source: InputSource) -> Container[bytes]:
        """Return the inputs of that source which no student may be shown."""
        with self._lock:
            if self._giveaways is None:
                is_near = source.resembles_tests
                cases = self.cases
                self._giveaways = (
                    SimilarInputs(self.problem, cases) if is_near else SameInputs(cases)
                )
            return self._giveaways

    def known_mistakes(self) -> list[KnownMistake]:
        def make() -> list[KnownMistake]:
            return build_known_mistakes(self.judge, read_hints(self.problem))

        return self._once("known_mistakes", make, [])

    def warn(self, error: InputError) -> None:
        if str(error) not in self._warned:
            self._warned.add(str(error))
            self.context.progress.warn(error.message)

    def _once(self, name: str, make: Callable[[], _T], otherwise: _T) -> _T:
        with self._lock:
            if name not in self._made:
                try:
                    self._made[name] = make()
                except InputError as error:
                    self.warn(error)
                    self._made[name] = otherwise
            made: _T = self._made[name]
            return made
