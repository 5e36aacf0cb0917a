"""The usual kind of exercise, whose tests give an input and compare the output."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.model.language import Language
from grader.model.messages import Message
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.model import ExerciseTest
from grader.problem.exercises.tests import read_tests
from grader.problem.matching import MATCHING_KEYS
from grader.storage.yamlfile import Node


class ExerciseKind:
    """How an exercise's tests are written, and which task type runs them."""

    keys: tuple[str, ...] = ()  # The exercise's keys that only this kind has.

    def choosing_key(self, settings: Node) -> Node | None:
        """Return the key that makes an exercise one of this kind, if it has one."""
        return next((settings[key] for key in self.keys if settings[key]), None)

    def task_type(self, settings: Node) -> str:
        """Name its task type. Empty for the usual one."""
        return "echo" if settings["echo_input"] and settings["echo_input"].boolean() else ""

    def other_sources(self, settings: Node, folder: ExerciseFolder) -> list[Path]:
        """List the teacher's sources that are not the solution, such as files of tests."""
        return []

    def with_languages(
        self, settings: Node, solution: Path | None, languages: Mapping[str, Language]
    ) -> Node:
        """Return the settings, with `languages` cut down to those in which it can be answered."""
        return settings

    def read_tests(
        self, settings: Node, folder: ExerciseFolder, *, has_solution: bool
    ) -> tuple[ExerciseTest, ...]:
        return read_tests(settings, folder, has_solution=has_solution)

    def entry_for(self, test: ExerciseTest, settings: Node) -> dict[str, object]:
        """Spell a new test as an item of `tests`. It keeps the settings of the item `test.node`."""
        entry: dict[str, object] = {"code": test.code} if test.code else {}
        if test.input or not test.code:
            entry["input"] = test.input.decode(errors="replace")
        if test.output is not None:
            entry["output"] = test.output.decode(errors="replace")
        if written := test.written_files:
            texts = {k: v.decode(errors="replace") for k, v in written.items() if v is not None}
            entry["writes"] = texts or [*written]
        kept = ("args", "files", *MATCHING_KEYS)
        return entry | {key: test.node[key].plain() for key in kept if test.node[key]}

    def task_files(self, settings: Node, folder: ExerciseFolder) -> dict[str, bytes]:
        """Return what the task type needs besides the tests, for `Problem.task_files`."""
        return {}

    def about_solution(
        self,
        settings: Node,
        tests: Sequence[ExerciseTest],
        solution: Path | None,
        included: Mapping[str, bytes],
    ) -> dict[str, bytes]:
        """Return more task files, which tell what a right program does."""
        return {}

    def refusals(self, settings: Node, languages: Mapping[str, Language]) -> dict[str, Message]:
        """Say, by language key, why the exercise cannot be done in a language."""
        return {}

    def starters(self, settings: Node, languages: Mapping[str, Language]) -> dict[str, str]:
        """Return the code that a student starts from, for any of these languages, by key."""
        return {}
