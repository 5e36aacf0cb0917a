"""What the explanations for one problem share. Each part is made when it is first wanted."""

import os
import random
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import structs

from grader.context import Context
from grader.explaining.known_mistakes import KnownMistake, build_known_mistakes
from grader.judging.judge import build_judge
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.progress import Progress
from grader.problem.hints import read_hints
from grader.problem.package import Problem
from grader.programs.dependencies import files_at
from grader.storage.files import digest, file_digest
from grader.storage.text import input_chunks
from grader.stress.input_source import InputSource
from grader.stress.small_test import MOST_EDITED_BYTES, SmallTest, fingerprint
from grader.testdata.plan import has_plan, read_plan

_T = TypeVar("_T")
_PROBE_LEVELS = (0, 1, 2)
_PROBES_EACH_LEVEL = 40
_ROOM_FOR_SPACING = 4
_SOURCES = ("grader.yaml", "generators", "input_validators", "submissions")


def sources_key(problem: Problem) -> str:
    """Digest whatever could change an explanation, beyond what the problem's snapshot holds."""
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
        self._lock = threading.RLock()
        self._made: dict[str, Any] = {}
        self._warned: set[str] = set()

    def input_source(self) -> InputSource | None:
        def make() -> InputSource | None:
            if not has_plan(self.problem.folder):
                return None
            plan = read_plan(self.problem)
            has_generators = plan.stress or any(case.generator for case in plan.cases)
            return InputSource(self.context, self.problem, plan) if has_generators else None

        return self._once("input_source", make, None)

    def fingerprints(self) -> frozenset[str]:
        """Return the fingerprint of every test that a counterexample could equal."""
        most = _ROOM_FOR_SPACING * MOST_EDITED_BYTES
        short = [case.input for case in self.cases if self.sizes[case.name] <= most]

        def make() -> frozenset[str]:
            return frozenset(fingerprint(b"".join(input_chunks(path))) for path in short)

        return self._once("fingerprints", make, frozenset())

    def known_mistakes(self) -> list[KnownMistake]:
        def make() -> list[KnownMistake]:
            return build_known_mistakes(self.judge, read_hints(self.problem))

        return self._once("known_mistakes", make, [])

    def probes(self) -> list[SmallTest]:
        """Return new small tests, to tell apart mistakes that the problem's own tests do not."""

        def make() -> list[SmallTest]:
            if not (input_source := self.input_source()):
                return []
            tests = input_source.draw_levels(_PROBE_LEVELS, _PROBES_EACH_LEVEL)
            return random.Random(0).sample(tests, len(tests))

        return self._once("probes", make, [])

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
