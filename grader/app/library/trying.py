"""Trying changes on a copy, so that the problem which students use is not touched."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from grader.app.library.entries import Changes, LibraryEntry
from grader.app.library.own_solutions import SolutionJudge
from grader.app.serving.advice import for_browser
from grader.app.serving.loading import named
from grader.app.session import Session
from grader.model.errors import GraderError, InputError, plain_errors
from grader.model.messages import NO_MESSAGE, Message
from grader.model.progress import Progress
from grader.problem.exercises.origins import relocated
from grader.problem.package import Problem
from grader.storage.text import clean_text
from grader.testdata.generation import generate
from grader.testdata.manifest import MANIFEST
from grader.testdata.plan import has_plan
from grader.workspace.lists import members_of

_SHOWN_BYTES = 2000


class Trial(Struct, frozen=True):
    """What came of reading a problem, and running its solution."""

    fault: Message = NO_MESSAGE
    can_be_judged: bool = False  # If it has a fault all the same, that is its solution's.
    answers: dict[str, str] = {}  # Those that the solution gave, by row, such as `tests-0`.

    def is_worse_than(self, other: "Trial") -> bool:
        return (self.can_be_judged, not self.fault) < (other.can_be_judged, not other.fault)

    @property
    def cause(self) -> object:
        """The fault without its line, which any edit above it moves."""
        return self.fault.arguments.get("cause", self.fault)


class TrialCopy:
    """An entry's files at `path`, which may be the entry itself."""

    def __init__(
        self,
        session: Session,
        judge: SolutionJudge,
        name: str,
        path: Path,
        *,
        generates: bool = False,
    ) -> None:
        self._session, self._judge = session.with_progress(Progress()), judge
        self._name, self._path = name, path
        self.manifests: dict[str, bytes] = {}  # The new records of generated tests, by file.
        self._generates = generates

    @cached_property
    def problems(self) -> dict[str, Path]:
        """List its problems by name. One that cannot be listed is one problem, with that fault."""
        members: dict[str, Path] = {}
        with suppress(InputError):
            members = members_of(self._path)
        return {f"{self._name}:{k}": v for k, v in members.items()} or {self._name: self._path}

    def tried(self, name: str) -> Trial:
        if not (path := self.problems.get(name)):
            return Trial(can_be_judged=True)  # Nothing was wrong with it before it was added.
        problem, fault, is_open = None, NO_MESSAGE, False
        try:
            with plain_errors():
                problem = named(self._session.read(path), name)
                self._generate(problem)
                with self._session.open(problem) as snapshot:
                    fault = next(self._judge.failures(snapshot, most=1), NO_MESSAGE)
                is_open = True
        except GraderError as error:
            fault = relocated(problem, error.message) if problem else error.message
        own = self._path.resolve() if self._path.is_dir() else self._path.parent.resolve()
        fault = fault.replacing(f"{own}/", "").replacing(str(own), own.name)
        fault = for_browser(fault, self._session)
        return Trial(fault, is_open, _answers(problem) if problem else {})

    def _generate(self, problem: Problem) -> None:
        if self._generates and not problem.exercise and has_plan(problem.folder):
            generate(self._session, problem)
            file = problem.folder / MANIFEST
            self.manifests[str(file.relative_to(self._path.resolve()))] = file.read_bytes()


@contextmanager
def changed_copy(
    session: Session, judge: SolutionJudge, name: str, entry: LibraryEntry | None, changes: Changes
) -> Iterator[TrialCopy]:
    """Give a copy of an entry, or of nothing, with these changes. Nothing lies beside it, so a
    path that leaves it finds no other problem."""
    session.cache.mkdir(parents=True, exist_ok=True)
    with plain_errors(), tempfile.TemporaryDirectory(prefix=".trial-", dir=session.cache) as work:
        (top := Path(work, name)).mkdir()
        if entry:
            entry.copy_to(top)
        for file, data in changes.items():
            (path := top / file).parent.mkdir(parents=True, exist_ok=True)
            if data is None or path.is_symlink():
                path.unlink(missing_ok=True)
            if data is not None:
                path.write_bytes(data)
        place = top / entry.settings_file if entry and entry.is_lone_file else top
        yield TrialCopy(session, judge, name, place, generates=True)


def _answers(problem: Problem) -> dict[str, str]:
    """Read the start of each answer that the solution has given, even if it failed another test."""
    answers = {}
    for test in problem.exercise.tests if problem.exercise else ():
        part, _, rest = test.name.partition("/")
        number, path = rest.partition("-")[0], problem.folder / f"data/{test.name}.ans"
        if test.output is None and number.isdecimal() and path.is_file():
            with path.open("rb") as file:
                start = file.read(_SHOWN_BYTES + 1)
            if len(start) > _SHOWN_BYTES:
                start = start.decode(errors="ignore").encode() + "…".encode()
            row = f"{'examples' if part == 'sample' else 'tests'}-{int(number) - 1}"
            answers[row] = clean_text(start)
    return answers
