"""What each framework of unit tests provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Self

from msgspec import Struct

from grader.context import Context
from grader.judging.unit_tests.reports import TestedProgram
from grader.languages.commands import Program
from grader.languages.compiler import Compilation, CompileError, run_compiler
from grader.languages.projects.python_imports import importable
from grader.languages.sources import decode_source
from grader.languages.store import find_build, new_build, store_build
from grader.languages.submission import Submission
from grader.problem.exercises.kinds.unit_tests import ALL_TESTS
from grader.problem.included import DEFAULT
from grader.problem.package import Problem
from grader.sandbox.box import Sandbox
from grader.storage.files import digest
from grader.storage.text import clean_text

RUNTIME = files(__package__) / "runtime"
VISIBLE_TESTS, SOLUTION = "visible/", "solution/"  # In `task_files`, like ALL_TESTS.
_TIME_S = 120
_MEMORY_MIB = 2048


class TeacherFiles(Struct, frozen=True, dict=True):
    """The texts of an exercise, each by its file's name."""

    tests: dict[str, str]
    visible: dict[str, str]  # The tests, less all that only the hidden ones need.
    solution: dict[str, str]

    @classmethod
    def of(cls, problem: Problem) -> Self:
        def under(folder: str) -> dict[str, str]:
            found = (each for each in problem.task_files.items() if each[0].startswith(folder))
            return {name.removeprefix(folder): data.decode() for name, data in found}

        return cls(under(ALL_TESTS), under(VISIBLE_TESTS), under(SOLUTION))

    @cached_property
    def test_text(self) -> str:
        return "\n".join(self.tests.values())

    @cached_property
    def interface(self) -> frozenset[str]:
        """The names that both the tests and the solution have."""
        return frozenset(words_in(self.test_text) & words_in("\n".join(self.solution.values())))


class Framework(ABC):
    grammar: str  # Its language's, in `reference.syntax`.

    @abstractmethod
    def recognises(self, tests: Mapping[str, str]) -> bool:
        """Tell whether these files are written for it."""

    @abstractmethod
    def build(
        self, box: Sandbox, context: Context, problem: Problem, submission: Submission
    ) -> TestedProgram | CompileError:
        """Build the student's code. Neither its log nor an error may hold anything of the tests.

        Raises JudgeError if the framework is missing.
        """


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def code_of(problem: Problem, submission: Submission, teacher: TeacherFiles) -> dict[str, str]:
    """Return the student's files of code, the entry first, but for copies of the teacher's."""
    teacher_s = {name.lower() for name in (*teacher.tests, *included_files(problem))}
    own = [n for n in submission.texts if PurePosixPath(n).name.lower() not in teacher_s]
    texts = {
        name: decode_source(submission.files[name], Path(name), submission.language).text
        if name in submission.files
        else submission.texts[name]
        for name in own or [*submission.texts][:1]
    }
    is_a_python_project = submission.language.is_python and len(texts) > 1
    return importable(texts, teacher.solution) if is_a_python_project else texts


def included_files(problem: Problem) -> dict[str, bytes]:
    return problem.included.files.get(DEFAULT, {})


def included_code(problem: Problem, ending: str) -> dict[str, str]:
    return {
        n: clean_text(data) for n, data in included_files(problem).items() if n.endswith(ending)
    }


def data_files(problem: Problem, submission: Submission, ending: str) -> dict[str, bytes]:
    """Return the files for the working folder."""
    included = {n: data for n, data in included_files(problem).items() if not n.endswith(ending)}
    return submission.source.data_files | included


def cached_build(
    box: Sandbox,
    cache: Path,
    unbuilt: Program,
    words: Sequence[str],
    identity: Sequence[str | bytes],
    given: Callable[[], Mapping[str, bytes | Path]],
    keep: Sequence[str],
    finish: Callable[[Path], None] | None = None,
) -> Program | CompileError:
    """Run a command of ours on the `given` files, unless the cache has what it made of them.

    `identity` stands for those files, and `finish` may change the kept ones before they are stored.
    """
    key = digest("unit tests", unbuilt.toolchain.identity, *words, *identity)
    if ready := find_build(cache, key, unbuilt):
        return ready
    with new_build(cache) as folder:
        job = Compilation(
            program=unbuilt,
            words=words,
            given=given(),
            keep=keep,
            into=folder,
            time_s=_TIME_S,
            memory_mib=_MEMORY_MIB,
        )
        if isinstance(failure := run_compiler(box, job), CompileError):
            return failure
        if finish:
            finish(folder)
        return store_build(cache, key, unbuilt, folder)
