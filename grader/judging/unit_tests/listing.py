"""Finding an exercise's unit tests, by running them on its solution. No student has a say in it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import structs

from grader.context import Context
from grader.judging.unit_tests.exercise_tests import exercise_tests, place_in_tests
from grader.judging.unit_tests.framework import SOLUTION, VISIBLE_TESTS, TeacherFiles
from grader.judging.unit_tests.frameworks import framework_of
from grader.judging.unit_tests.reports import Listed, run_runner
from grader.languages.commands import command_for, with_habits
from grader.languages.compiler import CompileError
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.messages import msg
from grader.problem.exercises.kinds.unit_tests import UNIT_TESTS
from grader.problem.exercises.layout import data_files
from grader.problem.exercises.model import Exercise
from grader.problem.package import Problem, is_listed
from grader.programs.solutions import read_solution
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file, digest, write_atomically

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
    tests, visible = exercise_tests(exercise, found, texts, grammar)
    exercise = structs.replace(exercise, tests=tests)
    for name, data in data_files(exercise).items():
        if not (file := problem.folder / "data" / name).is_file() or file.read_bytes() != data:
            write_atomically(file, data or b"")
    problem = _with_texts(problem, VISIBLE_TESTS, visible)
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
            node = place_in_tests(exercise, ended.test_file, ended.test_line)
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
