"""Finding an exercise's unit tests, by running them on its solution. No student has a say in it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec import structs

from grader.context import Context
from grader.judging.unit_tests.framework import SOLUTION, VISIBLE_TESTS, TeacherFiles
from grader.judging.unit_tests.frameworks import framework_of
from grader.judging.unit_tests.hiding import definitions_of, places_of, without_hidden
from grader.judging.unit_tests.reports import Listed, run_runner
from grader.judging.unit_tests.verdicts import UnitTest
from grader.languages.commands import command_for, with_habits
from grader.languages.compiler import CompileError
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.messages import NO_MESSAGE, msg
from grader.problem.cases import SECRET
from grader.problem.exercises import unit_test_settings as keys
from grader.problem.exercises.kinds.unit_tests import UNIT_TESTS, name_of_tests
from grader.problem.exercises.layout import data_files
from grader.problem.exercises.model import Exercise, ExerciseTest
from grader.problem.exercises.tests import MAX_TESTS, label_of, title_from
from grader.problem.package import Problem, is_listed
from grader.programs.solutions import read_solution
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file, digest, write_atomically
from grader.storage.yamlfile import Node

_NAMES_LISTED = 5


def with_unit_tests(context: Context, problem: Problem) -> Problem:
    """Return the problem with its tests. Raises InputError where they would grade wrongly."""
    grammar, exercise = framework_of(problem).grammar, problem.exercise
    assert exercise and exercise.solution
    path = problem.folder / "submissions/accepted" / exercise.solution.name
    solution = read_solution(problem, path, context.languages)
    if not is_listed(problem, solution.language):
        cause = msg("{name} is not in the language of the unit tests.", name=solution.name)
        raise exercise.settings[UNIT_TESTS].error(cause)
    problem = _with_texts(problem, SOLUTION, solution.texts)
    texts, found = TeacherFiles.of(problem).tests, _listed(context, problem, exercise, solution)
    _warn_of_skipped(context, exercise, [each for each in found if each.is_skipped])
    tests, visible, hidden = _tests(exercise, found, texts, grammar)
    exercise = structs.replace(exercise, tests=tests)
    for name, data in data_files(exercise).items():
        if not (file := problem.folder / "data" / name).is_file() or file.read_bytes() != data:
            write_atomically(file, data or b"")
    problem = _with_texts(problem, VISIBLE_TESTS, without_hidden(texts, grammar, visible, hidden))
    return structs.replace(problem, exercise=exercise)


def _with_texts(problem: Problem, folder: str, texts: dict[str, str]) -> Problem:
    files = {folder + name: text.encode() for name, text in texts.items()}
    return structs.replace(problem, task_files=problem.task_files | files)


def _listed(
    context: Context, problem: Problem, exercise: Exercise, solution: Submission
) -> list[Listed]:
    """Read the list from the exercise's layout, or make it."""
    toolchain = context.toolchain(solution.language)
    saved = problem.folder / f"unit-tests-{digest(toolchain.identity)[:16]}.json"
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(saved.read_bytes(), type=list[Listed])
    context.progress.step(msg("Running the solution of {name}", name=problem.name))
    found = context.pool.submit(partial(_run_all, context, problem, exercise, solution)).result()
    write_atomically(saved, msgspec.json.encode(found))
    return found


def _run_all(
    context: Context, problem: Problem, exercise: Exercise, solution: Submission, box: Sandbox
) -> list[Listed]:
    node, limits = exercise.settings[UNIT_TESTS], problem.limits
    program = framework_of(problem).build(box, context, problem, solution)
    if isinstance(program, CompileError):
        cause = msg(
            "{program}: {cause}.\n{detail}",
            program=exercise.solution,
            cause=program.message,
            detail=program.log.strip(),
        )
        raise InputError(cause)
    if program.first_error:
        cause = msg(
            "the unit tests cannot be loaded with {name}: {why}",
            name=solution.name,
            why=program.first_error,
        )
        raise node.error(cause)
    command = command_for(
        program,
        program.language.run,
        cpu_s=limits.validation_time,
        memory_mib=limits.memory,
        output_mib=limits.validation_output,
    )
    command = with_habits(program, command)[0]
    if program.data_files:
        box.put(command, program.data_files)
    with anonymous_file() as output:
        run = run_runner(box, program, command, output, None, is_visible=False)
    if not (ended := run.ended):
        cause = msg(
            "with {name}, the unit tests crash, exit, or take over {limit} s. Run them by hand, "
            "and mend them.",
            name=solution.name,
            limit=limits.validation_time,
        )
        raise node.error(cause)
    if ended.outcome != "passed":
        if ended.test_file:
            node = _place(exercise, ended.test_file, ended.test_line)
        cause = msg(
            "the unit tests cannot be loaded with {name}: {why}",
            name=solution.name,
            why=ended.text or ended.outcome,
        )
        raise node.error(cause)
    return run.listed


def _warn_of_skipped(context: Context, exercise: Exercise, skipped: Sequence[Listed]) -> None:
    if names := [*dict.fromkeys(each.path[-1] for each in skipped)]:
        cause = msg(
            "tests that are skipped or expected to fail do not count: {names}.",
            names=", ".join([*names[:_NAMES_LISTED], "..."][: len(names)]),
        )
        context.progress.warn(exercise.settings[UNIT_TESTS].at(cause))


def _tests(
    exercise: Exercise, found: Sequence[Listed], texts: dict[str, str], grammar: str
) -> tuple[tuple[ExerciseTest, ...], list[Listed], list[Listed]]:
    """Apply the exercise's settings. Also return the visible tests, and all the others."""
    node, definitions = exercise.settings[UNIT_TESTS], definitions_of(texts, grammar)
    if not 0 < sum(not each.is_skipped for each in found) <= MAX_TESTS:
        cause = msg(
            "these files must have from 1 to {count} tests that are not skipped. In Python, a "
            "test's name starts with 'test'; in Java, it has @Test.",
            count=MAX_TESTS,
        )
        raise node.error(cause)
    places = {each.id: places_of(each, definitions) for each in found}
    order = {id(each): number for number, each in enumerate(definitions)}
    if grammar == "java":  # JUnit's own order is arbitrary.
        found = sorted(found, key=lambda test: [order[id(each)] for each in places[test.id]])
    settings, names = keys.read_test_settings(exercise.settings), [*map(_names_of, found)]
    points, visibility, titles, messages = (settings.chosen(k, names) for k in keys.SETTING_KEYS)
    tests, visible, hidden = [], [], []
    for number, each in enumerate(found):
        shown, worth, title, message = (v[number] for v in (visibility, points, titles, messages))
        is_visible = (shown.boolean() if shown else each.is_visible) and not each.is_skipped
        (visible if is_visible else hidden).append(each)
        if each.is_skipped:
            continue
        if is_visible and not title:
            title = node.with_value((each.description or each.path[-1]) + each.case)
        advice = keys.message_in(message) if message else NO_MESSAGE
        own = UnitTest(id=each.id, is_visible=is_visible, message=advice)
        usual_points = 1 if each.points is None else max(each.points, 0)
        place = node
        for written in places[each.id][:1]:
            line = texts[written.file].count("\n", 0, written.node.start) + 1
            place = _place(exercise, written.file, line)
        tests.append(
            ExerciseTest(
                name=f"{SECRET}/{len(tests) + 1:0{len(str(len(found)))}}"
                + label_of(node.with_value(each.path[-1] + each.case)),
                title=title_from(title) if title else "",
                node=place,
                input=msgspec.json.encode(own) + b"\n",
                output=b"",
                points=worth.number(0, keys.MOST_POINTS) if worth else usual_points,
            )
        )
    if not any(test.points for test in tests):
        raise exercise.settings[keys.POINTS].error(msg("no unit test is worth any points."))
    shown_code = {(each.file, each.definer, each.function) for each in visible}
    hidden = [
        h for h in hidden if not (h.is_skipped and (h.file, h.definer, h.function) in shown_code)
    ]
    for each in hidden if visible else ():
        is_shared = (each.file, each.definer, each.function) in shown_code
        is_beside = any(each.id[0] == other.id[0] for other in visible) or grammar == "java"
        if is_shared or (is_beside and not places[each.id]):
            cause = msg(
                "{name} is hidden, but its code cannot be told from that of a visible test. Show "
                "it too, or give it a function of its own.",
                name=".".join(each.path[-2:]) + each.case,
            )
            raise exercise.settings[keys.VISIBLE].error(cause)
    return tuple(tests), visible, hidden


def _names_of(test: Listed) -> list[str]:
    """List all that a teacher may call a test by: its function, its classes and its file, alone or
    joined with dots, one of its cases, and its description."""
    path = test.path
    runs = [".".join(path[a:b]) for b in range(len(path), 0, -1) for a in range(b - 1, -1, -1)]
    cases = [each + test.case for each in runs[: len(path)]] if test.case else []
    return [*runs, *cases, f"{path[0]}.py", f"{path[0]}.java", *filter(None, [test.description])]


def _place(exercise: Exercise, name: str, line: int) -> Node:
    """Stand for a line of one of the teacher's files of tests, in messages."""
    path = next((each for each in exercise.sources if name_of_tests(each) == name), Path(name))
    return Node(path, line, "", None)
