"""An exercise's answers, which its solution gives."""

from collections.abc import Sequence
from concurrent.futures import wait
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.context import Context
from grader.judging.cases import judge_one
from grader.judging.checkers.any_output import AnyOutput
from grader.judging.executable import Executable
from grader.judging.judge import build_judge
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.task_types import TASK_TYPES
from grader.languages.compiler import CompileError
from grader.model.errors import InputError, JudgeError
from grader.model.limits import MIB
from grader.model.messages import msg
from grader.model.progress import Progress
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import TestCase, TestFiles
from grader.problem.exercises.layout import data_files
from grader.problem.exercises.model import Exercise, ExerciseTest
from grader.problem.package import Problem
from grader.problem.reading import reader_of
from grader.problem.rivals import ignores_prompts
from grader.programs.solutions import read_solution
from grader.sandbox.box import Sandbox
from grader.storage.files import digest, write_atomically
from grader.storage.locks import FolderLock

_CHECKED = "answers.sha256"


def make_answers(context: Context, problem: Problem, exercise: Exercise) -> None:
    """Run the solution for the answers that are not written, unless that was done before.

    It is then judged on every test. Raises InputError if it fails one, as when a written answer is
    not its own, or it answers differently each time: either would give wrong grades.
    """
    if not exercise.solution:
        return
    record = problem.folder / _CHECKED
    with FolderLock(problem.folder / "data", context.cache, context.progress) as lock:
        lock.hold(exclusive=True)
        if not record.is_file() or record.read_bytes() != _digest(problem, exercise):
            _run_solution(context, problem, exercise, exercise.solution)
            write_atomically(record, _digest(problem, exercise))


def _run_solution(context: Context, problem: Problem, exercise: Exercise, original: Path) -> None:
    context.progress.step(msg("Running the solution of {name}", name=problem.name))
    suite = reader_of(problem).read_suite(problem, TestFiles({}), Progress())
    judge = build_judge(context, ProblemSnapshot(problem=problem, suite=suite), review=None)
    path = problem.folder / "submissions/accepted" / original.name
    solution = read_solution(problem, path, context.languages)
    built = context.pool.submit(partial(judge.build, submission=solution)).result()
    if isinstance(built, CompileError):
        cause = msg(
            "{program}: {cause}.\n{detail}",
            program=original,
            cause=built.message,
            detail=built.log.strip(),
        )
        raise InputError(cause)
    runs = [
        context.pool.submit(partial(_answer, built, original, test, case))
        for test, case in zip(exercise.tests, suite.cases, strict=True)
    ]
    try:
        for run in runs:
            run.result()
    finally:  # A solution that never ends would hold every core for all its other tests.
        wait([run for run in runs if not run.cancel()])
    _refuse_silence(exercise, suite.cases, original)
    answers = [Path(case.answer).read_bytes() for case in suite.cases]
    if cause := judge.task_type.why_answers_are_void(answers, original.name):
        raise exercise.tests[0].node.error(cause)
    pairs = zip(exercise.tests, suite.cases, strict=True)
    if made := [case for test, case in pairs if test.output is None and ignores_prompts(case)]:
        from grader.judging.prompts import drop_prompts

        context.pool.submit(partial(drop_prompts, solution=built, cases=made)).result()


def _refuse_silence(exercise: Exercise, cases: Sequence[TestCase], solution: Path) -> None:
    """Refuse a solution that never prints, as one that only defines a function: every right
    program would get 0."""
    is_asked = all(test.output is None and not test.written_files for test in exercise.tests)
    if is_asked and not any(Path(case.answer).read_bytes().strip() for case in cases):
        cause = msg(
            "{name} prints nothing on any test. Make it read the input and print the answer.",
            name=solution.name,
        )
        if exercise.tests[0].code:
            cause = msg(
                "no test's code prints anything. Have it print the result, as in print(f(2))."
            )
        raise exercise.tests[0].node.error(cause)


def _answer(
    built: Executable, solution: Path, test: ExerciseTest, case: TestCase, box: Sandbox
) -> None:
    unknown = [path for name, path in case.writes if test.written_files[name] is None]
    if test.output is None or unknown:
        checker = AnyOutput()
        result, output = judge_one(
            box,
            structs.replace(built, checker=checker),
            structs.replace(case, answer=case.input, matching=None),
            built.output_mib * MIB,
        )
        _require_accepted(result, solution, test, compared=False)
        for path in unknown:
            write_atomically(Path(path), checker.seen[path])
        if test.output is None:
            write_atomically(Path(case.answer), output)
    result = judge_one(box, built, case, 0)[0]
    has_failed = result.verdict not in (Verdict.AC, Verdict.JE)
    if has_failed and not TASK_TYPES[built.task_type].traits.takes_input:
        cause = msg(
            "{name} fails this test, which runs alone: {why}\nMend the test or the solution.",
            name=solution.name,
            why=result.message,
        )
        raise test.node.error(cause)
    _require_accepted(result, solution, test, compared=True)


def _require_accepted(
    result: CaseResult, solution: Path, test: ExerciseTest, *, compared: bool
) -> None:
    if result.verdict is Verdict.JE:
        raise JudgeError(result.message)
    if result.verdict is Verdict.AC:
        return
    if result.verdict is not Verdict.WA or not compared:
        cause = msg(
            "{name} fails on this test: {why}. Mend the input or the solution.",
            name=solution.name,
            why=result.message,
        )
    elif all(each is None for each in (test.output, *test.written_files.values())):
        cause = msg(
            "{name} gives another answer each time on this test: {why}. Make it give one answer.",
            name=solution.name,
            why=result.message,
        )
    else:
        cause = msg(
            "{name} does not give the answer that is written here: {why}. Mend one of them.",
            name=solution.name,
            why=result.message,
        )
    raise test.node.error(cause)


def _digest(problem: Problem, exercise: Exercise) -> bytes:
    """Digest the answers that the solution gave, so that a damaged one is made again."""
    paths = [problem.folder / "data" / k for k, v in data_files(exercise).items() if v is None]
    return digest(*(digest(path.read_bytes()) if path.is_file() else "" for path in paths)).encode()
