"""From the tests that a framework lists to an exercise's, with the teacher's settings."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from grader.judging.unit_tests.hiding import Declared, definitions_of, places_of, without_hidden
from grader.judging.unit_tests.reports import Listed, TestId
from grader.judging.unit_tests.verdicts import UnitTest
from grader.model.messages import NO_MESSAGE, msg
from grader.problem.cases import SECRET
from grader.problem.exercises import unit_test_settings as keys
from grader.problem.exercises.kinds.unit_tests import UNIT_TESTS, name_of_tests
from grader.problem.exercises.model import Exercise, ExerciseTest
from grader.problem.exercises.tests import MAX_TESTS, label_of, title_from
from grader.storage.yamlfile import Node


def exercise_tests(
    exercise: Exercise, found: Sequence[Listed], texts: Mapping[str, str], grammar: str
) -> tuple[tuple[ExerciseTest, ...], dict[str, str]]:
    """Return the tests that count, and the teacher's files with only the visible ones."""
    if not 0 < sum(not each.is_skipped for each in found) <= MAX_TESTS:
        cause = msg(
            "these files must have from 1 to {count} tests that are not skipped. In Python, a "
            "test's name starts with 'test'; in Java, it has @Test.",
            count=MAX_TESTS,
        )
        raise exercise.settings[UNIT_TESTS].error(cause)
    definitions = definitions_of(texts, grammar)
    places = {each.id: places_of(each, definitions) for each in found}
    if grammar == "java":  # JUnit's own order is arbitrary.
        order = {id(each): number for number, each in enumerate(definitions)}
        found = sorted(found, key=lambda test: [order[id(each)] for each in places[test.id]])
    settings, names = keys.read_test_settings(exercise.settings), [*map(_names_of, found)]
    chosen = {key: settings.chosen(key, names) for key in keys.SETTING_KEYS}
    tests: list[ExerciseTest] = []
    visible: list[Listed] = []
    for number, each in enumerate(found):
        if each.is_skipped:
            continue
        own = {key: node for key, nodes in chosen.items() if (node := nodes[number])}
        is_visible = own[keys.VISIBLE].boolean() if keys.VISIBLE in own else each.is_visible
        visible += [each] if is_visible else []
        node = exercise.settings[UNIT_TESTS]
        for written in places[each.id][:1]:
            line = texts[written.file].count("\n", 0, written.node.start) + 1
            node = place_in_tests(exercise, written.file, line)
        name = f"{SECRET}/{len(tests) + 1:0{len(str(len(found)))}}"
        tests.append(_exercise_test(each, name, node, own, is_visible=is_visible))
    if not any(test.points for test in tests):
        raise exercise.settings[keys.POINTS].error(msg("no unit test is worth any points."))
    hidden = _hidden(exercise, found, visible, places)
    return tuple(tests), without_hidden(texts, grammar, visible, hidden)


def place_in_tests(exercise: Exercise, name: str, line: int) -> Node:
    """Stand for a line of one of the teacher's files of tests, in messages."""
    path = next((each for each in exercise.sources if name_of_tests(each) == name), Path(name))
    return Node(path, line, "", None)


def _exercise_test(
    test: Listed, name: str, node: Node, own: Mapping[str, Node], *, is_visible: bool
) -> ExerciseTest:
    """`own` has the values that the teacher chose for it, by key."""
    usual_title = (test.description or test.path[-1]) + test.case if is_visible else ""
    usual_points = 1 if test.points is None else max(test.points, 0)
    message = keys.message_in(own[keys.MESSAGES]) if keys.MESSAGES in own else NO_MESSAGE
    return ExerciseTest(
        name=name + label_of(node.with_value(test.path[-1] + test.case)),
        title=title_from(own.get(keys.NAMES) or node.with_value(usual_title)),
        node=node,
        input=msgspec.json.encode(UnitTest(id=test.id, is_visible=is_visible, message=message))
        + b"\n",
        output=b"",
        points=own[keys.POINTS].number(0, keys.MOST_POINTS) if keys.POINTS in own else usual_points,
    )


def _hidden(
    exercise: Exercise,
    found: Sequence[Listed],
    visible: Sequence[Listed],
    places: Mapping[TestId, list[Declared]],
) -> list[Listed]:
    """List the tests to take out. Raises InputError for one that would stay in a visible run."""
    shown_ids, shown_files = {each.id for each in visible}, {each.file for each in visible}
    shown_code = {(each.file, each.definer, each.function) for each in visible}
    hidden = []
    for each in (each for each in found if each.id not in shown_ids):
        is_shared = (each.file, each.definer, each.function) in shown_code
        if not is_shared and (places[each.id] or each.file not in shown_files):
            hidden.append(each)
        elif not each.is_skipped:
            cause = msg(
                "{name} is hidden, but its code cannot be told from that of a visible test. Show "
                "it too, or give it a function of its own.",
                name=".".join(each.path[-2:]) + each.case,
            )
            raise exercise.settings[keys.VISIBLE].error(cause)
    return hidden


def _names_of(test: Listed) -> list[str]:
    """List all that a teacher may call a test by: its function, its classes and its file, alone or
    joined with dots, one of its cases, and its description."""
    path = test.path
    runs = [".".join(path[a:b]) for b in range(len(path), 0, -1) for a in range(b - 1, -1, -1)]
    cases = [each + test.case for each in runs[: len(path)]] if test.case else []
    as_pytest_does = ".".join([f"{path[0]}.py", *path[1:]])
    files = (f"{path[0]}.py", f"{path[0]}.java", as_pytest_does, as_pytest_does + test.case)
    return [*runs, *cases, *files, *filter(None, [test.description])]
