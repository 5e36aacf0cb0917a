"""Adding tests to an exercise's YAML."""

import json
from collections.abc import Sequence

from grader.context import Context
from grader.model.errors import InputError, describe_failure
from grader.model.messages import msg
from grader.problem.cases import SECRET
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.kinds import kind_of
from grader.problem.exercises.misreadings import refuse_misreadings
from grader.problem.exercises.model import Exercise, ExerciseTest
from grader.problem.exercises.origins import home_of
from grader.problem.package import Problem
from grader.storage.locks import FolderLock
from grader.storage.yaml_edit import Entry, YamlText
from grader.storage.yamlfile import parse_yaml
from grader.stress.adding.base import Adder, groups_to_try
from grader.stress.small_test import SmallTest
from grader.workspace.lists import EXERCISES


class ExerciseAdder(Adder):
    def __init__(
        self, context: Context, problem: Problem, exercise: Exercise, group: str | None
    ) -> None:
        super().__init__(context, problem)
        self._exercise, self._path = exercise, exercise.settings.path
        self._require_writable(home_of(problem))
        groups_to_try({SECRET: None}, group, self._path)

    def _add_all(self, tests: Sequence[SmallTest]) -> list[str]:
        context = self._context
        try:
            with FolderLock(home_of(self._problem), context.cache, context.progress) as lock:
                lock.hold(exclusive=True)
                file, read = YamlText(self._path), tuple[ExerciseTest, ...]()
                for test in tests:
                    read = self._append(file, test)
                file.save()
        except (InputError, OSError) as error:
            context.progress.warn(describe_failure(error))
            return []
        return [test.name for test in read[-len(tests) :]]

    def _append(self, file: YamlText, test: SmallTest) -> tuple[ExerciseTest, ...]:
        """Append it in the first form that is read back as this very test. Return all the tests."""
        exercise, like = self._exercise, test.like(self._problem)
        is_listed = parse_yaml(file.text, self._path)[EXERCISES]
        owner = (EXERCISES, exercise.name) if is_listed else ()
        entry = self._entry(test)
        for text in file.with_item(owner, "tests", entry):
            try:
                read = self._tests_in(text, owner)
            except InputError:
                continue
            new = read[-1]
            is_same = (new.input, new.code.strip()) == (test.input, like.code.strip())
            if is_same and new.output in (None, test.answer):
                file.text = text
                return read
        raise InputError(
            msg(
                "{path} could not be edited safely. Add this to the tests of {group}:\n- {entry}",
                path=self._path,
                group=exercise.name,
                entry=json.dumps(entry, ensure_ascii=False),
            )
        )

    def _entry(self, test: SmallTest) -> Entry:
        """Spell the test, with the settings of the one that it resembles."""
        exercise, like = self._exercise, test.like(self._problem)
        model = next(each for each in exercise.tests if each.name == like.name)
        names = (name for name, _ in like.writes)
        new = ExerciseTest(
            name="",
            node=model.node,
            input=test.input,
            code=like.code,
            output=None if exercise.solution else test.answer,
            written_files={
                name: None if exercise.solution else content
                for name, content in zip(names, test.written, strict=True)
            },
        )
        return kind_of(exercise.settings).entry_for(new, exercise.settings)

    def _tests_in(self, text: str, owner: Sequence[str]) -> tuple[ExerciseTest, ...]:
        refuse_misreadings(text, self._path)
        node, settings = parse_yaml(text, self._path), self._exercise.settings
        for key in owner:
            node = node[key]
        return kind_of(settings).read_tests(
            settings.with_value(settings.entries() | {"tests": node["tests"]}),
            ExerciseFolder(home_of(self._problem)),
            has_solution=bool(self._exercise.solution),
        )
