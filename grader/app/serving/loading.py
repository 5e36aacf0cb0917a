"""A problem as its files were at one moment.

No lock is kept on them, or `grader generate` would wait for the server to end. Their stamps tell
when they have changed instead."""

import io
import re
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from msgspec import Struct, structs

from grader.app.serving.handout import Handout, read_handout
from grader.app.serving.stamps import Stamps, stamp_of, stamps_of
from grader.app.serving.undone_edits import EditKeeper
from grader.app.session import Session
from grader.feedback.samples import SampleText, sample_texts
from grader.judging.snapshot import ProblemSnapshot
from grader.model.errors import InputError
from grader.model.messages import Message, msg
from grader.model.progress import WarningCollector
from grader.model.results import Result
from grader.problem.package import Problem, inside, title_of
from grader.storage.text import clean_text

_IMAGE = re.compile(r"\]\(<?([^)>\s]{1,200})")
_READINGS = 3  # The first may generate the tests, and so change the stamp.


class LoadedProblem(Struct, frozen=True, kw_only=True):
    """A problem's snapshot, and what its pages show."""

    snapshot: ProblemSnapshot
    handout: Handout
    samples: dict[int, SampleText]
    folder: Path  # Or, for an exercise of a list, `lista.yaml:name`.
    stamps: Stamps
    other_files: tuple[str, ...]  # Those that `stamps` may miss, such as the tests in the cache.
    other_stamp: str
    warnings: tuple[Message, ...]  # Those of its reading, and what was assumed where it is silent.

    @property
    def title(self) -> str:
        """The title in the reader's language, or else the name."""
        return title_of(self.snapshot.problem) or self.snapshot.problem.name

    def is_current(self, *, for_judging: bool = False) -> bool:
        """Whether its files are unchanged. `for_judging` overlooks those that people only read."""
        now, then = stamps_of(self.folder), self.stamps
        is_same = now.judging == then.judging if for_judging else now == then
        return is_same and stamp_of(self.other_files) == self.other_stamp

    def with_public_names(self, result: Result) -> Result:
        """Name a result's tests as their inputs are, where students can download those."""
        if not self.handout.inputs:
            return result
        tests = (structs.replace(t, title=t.name.partition("/")[2]) for t in result.tests)
        return structs.replace(result, tests=tuple(tests))

    def open_public(self, name: str) -> IO[bytes] | None:
        """Open a file that students may download."""
        if name in (in_memory := self.handout.provided | self.handout.inputs):
            return io.BytesIO(in_memory[name])
        if (path := self.handout.files.get(name)) and path.is_file():
            return inside(self.snapshot.problem.folder, path).open("rb")
        return None


def load_problem(session: Session, name: str, folder: Path) -> LoadedProblem:
    collector = WarningCollector()
    session = session.with_progress(EditKeeper(folder, collector))
    for _ in range(_READINGS):
        before = stamps_of(folder)
        problem = named(session.read(folder), name)
        with session.open(problem) as snapshot:
            others = _other_files(snapshot)
            other_stamp = stamp_of(others)
            samples = sample_texts(snapshot.suite, hides_input=problem.task.hides_input)
        handout = read_handout(session, snapshot.problem)
        loaded = LoadedProblem(
            snapshot=snapshot,
            handout=handout,
            samples=samples,
            folder=folder,
            stamps=before,
            other_files=others,
            other_stamp=other_stamp,
            warnings=(*collector.warnings, *snapshot.problem.assumptions),
        )
        if loaded.is_current():
            return loaded
    raise InputError(msg("{path} keeps changing. It will be read when it stops.", path=folder))


def named(problem: Problem, name: str) -> Problem:
    """Give a problem the server's name for it. Students still read `soma`, not `lista1:soma`."""
    untitled = {"en": problem.exercise.name} if problem.exercise else {}
    return structs.replace(problem, name=name, titles=problem.titles or untitled)


def _other_files(snapshot: ProblemSnapshot) -> tuple[str, ...]:
    if exercise := snapshot.problem.exercise:
        files = [path for path in exercise.sources if path.is_file()]
        # An image that is missing now may be added later.
        texts = (data for name, data in exercise.statement_files.items() if name.endswith(".md"))
        links = {unquote(link) for data in texts for link in _IMAGE.findall(clean_text(data))}
        images = {path.parent / link for path in files for link in links if "\0" not in link}
        return (*snapshot.checksums, *map(str, (*files, *sorted(images))))
    return tuple(p for p in snapshot.checksums if not p.startswith(f"{snapshot.problem.folder}/"))
