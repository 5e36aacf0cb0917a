"""Exercises whose tests are files for unittest, pytest or JUnit.

Only a framework can tell which tests a file has, so judging/unit_tests/listing.py adds them later.
"""

import re
from collections.abc import Mapping
from pathlib import Path, PurePath

from grader.model.language import Language
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.including import included_items, key_holding, read_included_files
from grader.problem.exercises.kinds.base import ExerciseKind
from grader.problem.exercises.model import ExerciseTest
from grader.problem.exercises.unit_test_settings import SETTING_KEYS, read_test_settings
from grader.storage.text import clean_text
from grader.storage.yamlfile import Node

UNIT_TESTS = "unit_tests"
TASK_TYPE = "unit-tests"
ALL_TESTS = "all/"  # In `task_files`, the teacher's files of tests are under this.
MAX_FILES = 50
_MAX_FILE_MIB = 1
_ENDINGS = (".py", ".java")
_CONFTEST = "conftest.py"
_UNUSED_KEYS = ("examples", "tests")


class UnitTestKind(ExerciseKind):
    keys = (UNIT_TESTS, *SETTING_KEYS)

    def task_type(self, settings: Node) -> str:
        return TASK_TYPE

    def other_sources(self, settings: Node, folder: ExerciseFolder) -> list[Path]:
        return [*map(folder.find, (*_with_conftest(settings, folder), *included_items(settings)))]

    def with_languages(
        self, settings: Node, solution: Path | None, languages: Mapping[str, Language]
    ) -> Node:
        ending, given = _ending(settings), settings["languages"]
        able = [each for each in languages.values() if each.source.endswith(ending)]
        if given and given.words() != ("all",):
            able = [each for each in able if {each.key, *each.aliases} & {*given.words()}]
        if not able:
            cause = msg("the unit tests are in none of these languages. Add theirs here.")
            raise given.error(cause)
        allowed = given.with_value([each.key for each in able])
        return settings.with_value(settings.entries() | {"languages": allowed})

    def read_tests(
        self, settings: Node, folder: ExerciseFolder, *, has_solution: bool
    ) -> tuple[ExerciseTest, ...]:
        for key in filter(settings.entries().__contains__, _UNUSED_KEYS):
            cause = msg(
                "an exercise with 'unit_tests' has no '{key}'. To show a test to students, name "
                "it under 'visible'.",
                key=key,
            )
            raise settings[key].error(cause)
        if not has_solution:
            cause = msg(
                "unit tests need a solution, by which they are listed and checked. Name one in "
                "'solution'."
            )
            raise settings[UNIT_TESTS].error(cause)
        read_test_settings(settings)
        return ()

    def task_files(self, settings: Node, folder: ExerciseFolder) -> dict[str, bytes]:
        files: dict[str, bytes] = {}
        included = read_included_files(settings, folder)[0]
        for item in _with_conftest(settings, folder):
            path, data = folder.find(item), folder.read(item)
            if len(data) > _MAX_FILE_MIB * MIB:
                size = _MAX_FILE_MIB * 1024
                cause = msg("{path} is larger than the limit of {size} KiB.", path=path, size=size)
                raise item.error(cause)
            if (name := ALL_TESTS + name_of_tests(path)) in files:
                raise item.error(msg("'{key}' appears twice. Keep one.", key=path.name))
            if data in included.values():
                cause = msg(
                    "every program can read what is included, and {name} has the tests. Remove it.",
                    name=path.name,
                )
                raise key_holding(settings, folder, [data]).error(cause)
            files[name] = clean_text(data).encode()
        return files


KIND = UnitTestKind()


def name_of_tests(path: PurePath) -> str:
    """Name a file of tests as a module or a class can be named."""
    return re.sub(r"\W", "_", path.stem) + path.suffix.lower()


def _with_conftest(settings: Node, folder: ExerciseFolder) -> list[Node]:
    """List the files of tests, and the conftest.py beside the first, which pytest would read."""
    items = _items(settings)
    paths = [PurePath(item.text().replace("\\", "/")) for item in items]
    conftest = str(paths[0].parent / _CONFTEST)
    is_unnamed = paths[0].suffix == ".py" and all(path.name != _CONFTEST for path in paths)
    return [*items, items[0].with_value(conftest)] if is_unnamed and folder.has(conftest) else items


def _items(settings: Node) -> list[Node]:
    node = settings[UNIT_TESTS]
    if UNIT_TESTS not in settings.entries():
        given = next(settings[key] for key in SETTING_KEYS if settings[key])
        cause = msg(
            "'{key}' belongs in a test, or beside 'unit_tests'. Check its indentation.",
            key=given.key,
        )
        raise given.error(cause)
    items = [node] if node.is_text else [] if node.is_map else node.items()
    if not items or any(not item.is_text or "\n" in item.text() for item in items):
        cause = msg(
            "'unit_tests' names a file, such as test_conta.py, or a list of them. Save the tests "
            "in one, and name it."
        )
        raise node.error(cause)
    if len(items) > MAX_FILES:
        raise node.error(msg("'unit_tests' passes the limit of {count} files.", count=MAX_FILES))
    return items


def _ending(settings: Node) -> str:
    endings = {PurePath(item.text()).suffix.lower() for item in _items(settings)}
    if len(endings) > 1 or endings.isdisjoint(_ENDINGS):
        cause = msg(
            "the files of unit tests must all end in .py, or all in .java. Name data files under "
            "'include'."
        )
        raise settings[UNIT_TESTS].error(cause)
    return endings.pop()
