"""Judging a problem's own solutions, as a student's program would be."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from grader._version import __version__
from grader.app.session import Session
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.sources import language_named
from grader.languages.submission import Submission
from grader.model.errors import GraderError
from grader.model.language import ANSWERS
from grader.model.messages import Message, joined, msg, verbatim
from grader.model.results import Result, Verdict
from grader.problem.package import Problem, can_check_rules
from grader.problem.solutions import find_solutions, read_listing
from grader.programs.solutions import read_solution
from grader.storage.files import digest, write_atomically
from grader.workers.backend import JudgeBackend, JudgeTask

_PASSED = "passed-solutions"  # In the cache, so that a restart judges none of them again.
_LOG_CHARACTERS = 2000


class SolutionJudge:
    def __init__(self, session: Session) -> None:
        self._session = session

    def failures(self, snapshot: ProblemSnapshot, most: int | None = None) -> Iterator[Message]:
        """Say how each of the first `most` solutions that should be accepted is not."""
        for name, program in islice(self._programs(snapshot.problem), most):
            files = (part for file in sorted(program.files.items()) for part in file)
            key = digest(__version__, snapshot.content_key, repr(program.language), *files)
            if (record := self._session.cache / _PASSED / key[:32]).exists():
                continue
            task = JudgeTask(snapshot=snapshot, submission=program, in_turns=True)
            if (result := self._backend.submit(task).result().result).verdict is Verdict.AC:
                write_atomically(record, b"")
            else:
                yield _failure(name, result)

    @cached_property
    def _backend(self) -> JudgeBackend:
        return self._session.local_backend()

    def _programs(self, problem: Problem) -> Iterator[tuple[str, Submission]]:
        """Read those that this machine can run."""
        languages = self._session.languages
        for name, path, language, entry in _accepted(problem):
            program = None
            with suppress(GraderError):
                chosen = language_named(language, languages) if language else None
                read = read_solution(problem, path, languages, chosen, entry)
                if read.language != ANSWERS:
                    self._session.toolchain(read.language)
                program = read
            if program and can_check_rules(problem, program.language):
                yield name, program


def _accepted(problem: Problem) -> Iterator[tuple[str, Path, str | None, str | None]]:
    """Yield each one's name and path, and any language and entry point that it is given."""
    if exercise := problem.exercise:
        if exercise.solution and problem.rules:  # Giving the answers showed the rest.
            name = exercise.solution.name
            yield name, problem.folder / "submissions/accepted" / name, None, None
    elif problem.format.has_settings:
        for each in find_solutions(problem, read_listing(problem.folder)):
            if each.expected == Verdict.AC.value:
                yield f"submissions/{each.name}", each.path, each.language, each.entry


def _failure(name: str, result: Result) -> Message:
    why = result.message
    if result.breaches:
        why = joined([breach.message for breach in result.breaches], "; ")
    elif result.verdict is Verdict.CE:
        why = joined([why, verbatim(result.compile_log[:_LOG_CHARACTERS].strip())])
    elif failed := [test for test in result.tests if test.verdict is result.verdict]:
        why = msg("{path}: {cause}", path=failed[0].name, cause=failed[0].message or why)
    return msg(
        "A student who sent {program} would get {verdict}: {why}",
        program=name,
        verdict=result.verdict.value,
        why=why,
    )
