"""Finding each test's files, and making those that the task's own tools have not yet made."""

import os
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.exchange.cms.gen_file import GenFile
from grader.exchange.cms.layout import TaskPaths
from grader.exchange.cms.solutions import SOLUTIONS, linked_files
from grader.exchange.cms.task import CmsTask, find_program
from grader.exchange.importing.binary_tests import WOULD_BE_ALTERED, is_altered, looks_binary
from grader.exchange.importing.draft import Draft, ImportSource, plain_name, within
from grader.exchange.importing.generating import STDIN, Maker, Work, build_maker, run_all
from grader.exchange.importing.programs import ForeignProgram
from grader.model.errors import InputError, file_error
from grader.model.messages import msg
from grader.sandbox.box import Sandbox

_GENERATORS = ("gen/generator", "gen/generatore")


def all_tests(
    origin: ImportSource, task: CmsTask, gen: GenFile | None, count: int, draft: Draft
) -> TaskPaths:
    inputs, answers = (
        [within(task.folder, f"{kind}/{kind}{number}.txt") for number in range(count)]
        for kind in ("input", "output")
    )
    no_input = [number for number, path in enumerate(inputs) if not path.is_file()]
    no_answer = [number for number, path in enumerate(answers) if not path.is_file()]
    if no_input and not (gen and len(gen.tests) == count):
        raise _missing(inputs[no_input[0]])
    # A generator may print another input here than the one that was answered.
    if answered := sorted(set(no_input) - set(no_answer)):
        raise _missing(inputs[answered[0]])
    if gen and no_input:
        _make_inputs(origin, task, gen, inputs, no_input)
    _refuse_altered(task, inputs)
    if no_answer:
        _make_answers(origin, task, inputs, answers, no_answer)
    _refuse_altered(task, answers)
    if made := len(no_input if task.manager else no_answer):
        note = msg(
            "Tests that lacked their files were made by the task's programs: {count}. They may "
            "differ from those of the contest.",
            count=made,
        )
        draft.lost.append(note)
    if (task.folder / (extra := f"input/input{count}.txt")).exists():
        draft.lost.append(msg("As in CMS, {path} and any later tests are not used.", path=extra))
    return list(zip(inputs, answers, strict=True))


def _refuse_altered(task: CmsTask, paths: list[Path]) -> None:
    for path in paths:
        if looks_binary(path) and is_altered(path):
            is_made = not path.is_relative_to(task.folder)
            raise file_error(task.folder if is_made else path, WOULD_BE_ALTERED)


def _missing(path: Path) -> InputError:
    cause = msg("this file is missing. Make the tests with the task's own tools, and import again.")
    return file_error(path, cause)


def _make_inputs(
    origin: ImportSource, task: CmsTask, gen: GenFile, inputs: list[Path], numbers: list[int]
) -> None:
    work: list[Work] = []
    maker = None
    for number in numbers:
        if not (test := gen.tests[number]).args:
            inputs[number] = within(task.folder, test.copy)
            if not os.path.isfile(inputs[number]):
                cause = msg("{path} does not exist. Check its name.", path=test.copy)
                raise test.place.error(cause)
            continue
        if not maker:
            if not (generator := find_program(task.folder, _GENERATORS)):
                raise _missing(inputs[number])
            maker = build_maker(origin, generator)
        inputs[number] = origin.work / f"input{number}.txt"
        work.append((number, partial(_generate, maker, test.args, inputs[number])))
    run_all(origin, work)


def _generate(maker: Maker, args: tuple[str, ...], target: Path, box: Sandbox) -> None:
    maker.run(box, args, {}, target)


def _make_answers(
    origin: ImportSource, task: CmsTask, inputs: list[Path], answers: list[Path], numbers: list[int]
) -> None:
    lacking = answers[numbers[0]]
    for number in numbers:
        answers[number] = origin.work / f"output{number}.txt"
        answers[number].touch()
    if task.manager:  # It is given no answer.
        return
    if not (solution := find_program(task.folder, SOLUTIONS)):
        raise _missing(lacking)
    maker = build_maker(origin, _as_evaluated(task, solution))
    run_all(origin, [(n, partial(_solve, maker, task, inputs[n], answers[n])) for n in numbers])


def _as_evaluated(task: CmsTask, solution: ForeignProgram) -> ForeignProgram:
    """Return the solution as CMS would build it: with EVAL defined, and with its grader."""
    linked = linked_files(task).get(solution.language, {})
    files = solution.files | linked
    if linked and solution.language == "python":
        module = {f"{plain_name(task.name)}.py": solution.files[solution.start]}
        files = linked | solution.files | module
    return structs.replace(solution, files=files, flags=("-DEVAL",))


def _solve(maker: Maker, task: CmsTask, given: Path, answer: Path, box: Sandbox) -> None:
    files = {task.input_file or STDIN: given}
    maker.run(box, (), files, answer, task.output_file).replace(answer)
