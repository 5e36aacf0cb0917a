"""Running a program on the user's own input."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct, structs

import checker
from grader.app.judge import admit_all
from grader.app.session import Session
from grader.context import Context
from grader.judging.cases import judge_one
from grader.judging.checkers.any_output import AnyOutput
from grader.judging.judge import Judge
from grader.judging.rules.enforcing import breaches_in
from grader.judging.snapshot import ProblemSnapshot
from grader.judging.task_types.batch import Batch
from grader.languages.compiler import CompileError
from grader.languages.submission import Submission
from grader.model.errors import InputError, JudgeError
from grader.model.limits import MIB
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import Progress
from grader.model.results import Breach, CaseResult, Verdict
from grader.problem.cases import SAMPLE, TestCase
from grader.problem.groups import Suite, sample_group
from grader.problem.package import require_programs
from grader.sandbox.box import Sandbox
from grader.storage.files import read_capped

_MAX_FILE_MIB = 64
_AS_A_TEST = (0, 0)  # Its rank in the pool: it never goes ahead of a submission's turn.
_PROMPT = msg("Type the input, and then press Ctrl-D on an empty line.")
_CALL_PROMPT = msg(
    "Type a call, such as f([1, 2], 'text'), and then press Ctrl-D on an empty line."
)


class OwnRun(Struct, frozen=True):
    """How a run on the user's input went. Its verdict is AC if it ended well."""

    result: CaseResult
    output: bytes = b""
    compile_log: str = ""
    about_rules: tuple[Message, ...] = ()  # Each breach, or why they could not be checked.
    breaches: tuple[Breach, ...] = ()
    plain_words: Message = NO_MESSAGE


def run_source(
    problem: str,
    source: str,
    read_input: Callable[[Message], bytes],
    *,
    files: Sequence[Path],
    language: str | None,
    time_limit: float | None,
    memory_limit: int | None,
    isolation: str | None,
    progress: Progress,
) -> OwnRun:
    """Build a source and run it as on a sample. `read_input` may wait for the user, so it is
    called after the arguments are checked, and before the problem's tests are locked."""
    with Session(progress, isolation=isolation) as session:
        package = session.read(problem, time_limit, memory_limit)
        require_programs(package, "run")
        if not package.task.takes_input:
            cause = msg(
                "'grader run' gives a program an input, and {name} is {what}. Use 'grader judge'.",
                name=package.name,
                what=package.task.label,
            )
            raise InputError(cause)
        [submission] = admit_all(session, package, [Path(source)], language)
        given = {path.name: read_capped(path, _MAX_FILE_MIB * MIB) for path in files}
        text = read_input(_CALL_PROMPT if package.task.takes_calls else _PROMPT)
        with session.open(package, build=False) as snapshot:
            progress.step(msg("Running {name}", name=submission.name))
            return run_on_input(session, snapshot, submission, text, given)


def run_on_input(
    context: Context,
    snapshot: ProblemSnapshot,
    submission: Submission,
    text: bytes,
    given: dict[str, bytes],
) -> OwnRun:
    """Build a submission, and run it on this input and on none of the problem's tests."""
    with tempfile.TemporaryDirectory(prefix="grader-") as folder:
        case = _own_case(snapshot, Path(folder), text, given)
        judge = Judge(
            context=context,
            snapshot=snapshot.with_suite(Suite(groups=sample_group([case]))),
            checker=AnyOutput(),
            grader=None,
            review=None,
            shows_samples=True,
        )
        run = context.pool.submit(partial(_run, judge, submission, case), _AS_A_TEST).result()
    if run.result.verdict is Verdict.CE:
        return run
    try:
        breaches = tuple(breaches_in(context, judge.problem, submission))
    except JudgeError as error:
        return structs.replace(run, about_rules=(error.message,))
    told = tuple(msg("It would get RV: {cause}.", cause=each.message) for each in breaches)
    return structs.replace(run, about_rules=told, breaches=breaches)


def _own_case(
    snapshot: ProblemSnapshot, folder: Path, text: bytes, given: dict[str, bytes]
) -> TestCase:
    """Make a test that is like the first sample, but for its input and the `given` files."""
    (folder / "files").mkdir()
    contents = {"input": text, "answer": b""} | {f"files/{k}": v for k, v in given.items()}
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    sample = next((case for case in snapshot.suite.cases if case.is_sample), None)
    own_files = {name: f"{folder}/files/{name}" for name in given}
    return TestCase(
        name=f"{SAMPLE}/own",
        input=f"{folder}/input",
        answer=f"{folder}/answer",
        args=sample.args if sample else (),
        code=sample.code if sample else "",
        comparison=checker.Options(),
        input_validator_args=snapshot.problem.yaml["input_validator_args"],
        files=tuple((dict(sample.files if sample else ()) | own_files).items()),
        writes=tuple((name, f"{folder}/answer") for name, _ in (sample.writes if sample else ())),
    )


def _run(judge: Judge, submission: Submission, case: TestCase, box: Sandbox) -> OwnRun:
    built = judge.build(box, submission)
    if isinstance(built, CompileError):
        failure = CaseResult(name=case.name, verdict=Verdict.CE, message=built.message)
        return OwnRun(failure, compile_log=built.log)
    if judge.problem.task.hides_input:  # The user's input stands for what the judge would say.
        built = structs.replace(built, task_type=Batch.traits.name)
    # Where habits are allowed, the check would take colours and a pause's prompt out of the output.
    built = structs.replace(built, conduct=structs.replace(built.conduct, allows_habits=False))
    result, output = judge_one(box, built, case, built.output_mib * MIB)
    # A file was not written, which on this input may be right.
    if result.verdict is Verdict.WA and not judge.problem.task.takes_calls:
        result = structs.replace(result, verdict=Verdict.AC, message=NO_MESSAGE)
    if result.sample and (printed := result.sample.printed) and printed.text:
        output = printed.text.removesuffix("\n").encode() + b"\n" + output
    return OwnRun(result, output)
