"""One run of a runner, and what it reports.

A report is a line of JSON after a word that is new for each run, and that the runner reads before
any of the student's code runs. So nothing that is merely printed can pass for one.
"""

import os
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import IO, Literal

import msgspec
from msgspec import Struct, structs

from grader.languages.commands import Program
from grader.model.errors import JudgeError
from grader.model.messages import msg
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult, Stop

_START_UP_S = 20  # The most that a framework may take to start. It is not the student's time.
_WALL_START_UP_S = 5
_DETAIL_BYTES = 600
TestId = tuple[str | int, ...]  # In the framework's own terms.


class Started(Struct, frozen=True, tag="started", tag_field="event"):
    """The framework is ready, and the student's code is about to run."""

    cpu_s: float


class Listed(Struct, frozen=True, kw_only=True, tag="listed", tag_field="event"):
    """A test that was found with the solution."""

    id: TestId
    path: tuple[str, ...]  # Its module if it has one, its classes, and its function.
    case: str = ""  # Which of a function's cases it is, as in `[1-2]`.
    description: str = ""  # Its docstring's first line, or its @DisplayName.
    definer: str = ""  # The class in which its function is written.
    function: str = ""
    file: str = ""
    line: int = 0
    is_skipped: bool = False
    points: float | None = None  # This and the next come from Gradescope's decorators.
    is_visible: bool = False


class Ended(Struct, frozen=True, kw_only=True, tag="ended", tag_field="event"):
    outcome: Literal[
        "passed", "failed", "error", "skipped", "left", "absent", "tampered", "always_equal",
        "out_of_memory", "timed_out", "unbuilt",
    ]  # fmt: skip
    text: str = ""  # The assertion's, the exception's or the compiler's.
    missing: str = ""  # A name that the test uses and the student's code lacks.
    file: str = ""  # The last place in the student's code.
    line: int = 0
    test_file: str = ""  # The last place in the tests.
    test_line: int = 0


class Job(Struct, frozen=True, kw_only=True):
    """What a runner is asked to do."""

    word: str
    test: TestId | None  # None to run all the tests, and list them.
    is_visible: bool  # It is then given nothing of the hidden tests.
    cpu_s: float  # After which it ends itself.


class TestedProgram(Program, frozen=True, kw_only=True):
    """A student's built code, whose `run` command starts a runner. No test is in its folder."""

    input_for: Callable[[Job], bytes]
    texts: dict[str, str]  # The teacher's files, without the hidden tests, for quoting.
    interface: frozenset[str]  # The names that the tests use and the solution has.
    own_names: Mapping[str, str] = {}  # What the student calls the files that we renamed.
    first_error: str = ""  # Of compiling all the tests with it. It is not for students.
    helpers: tuple[Program, ...] = ()  # Builds that it reads, whose leases are held here.


class RunnerRun(Struct, frozen=True):
    run_result: RunResult  # Its time is without the framework's start.
    listed: list[Listed]
    ended: Ended | None


def run_runner(
    box: Sandbox,
    program: TestedProgram,
    command: Command,
    output: IO[bytes],
    test: TestId | None,
    *,
    is_visible: bool,
) -> RunnerRun:
    """Run one test, or all. Raises JudgeError if the framework does not start."""
    job = Job(word=os.urandom(16).hex(), test=test, is_visible=is_visible, cpu_s=command.cpu_s)
    roomy = structs.replace(
        command, cpu_s=command.cpu_s + _START_UP_S, wall_s=command.wall_s + _WALL_START_UP_S
    )
    run_result = box.run(roomy, [program.input_for(job)], output)
    reports = _reports_in(output, job.word.encode())
    if not (reports and isinstance(reports[0], Started)):
        said = "".join(each.text for each in reports if isinstance(each, Ended))
        raise JudgeError(
            msg(
                "The framework of the unit tests did not start, with {memory} MiB of memory. "
                "Check that it is installed, and that the limit is enough.\n{detail}",
                memory=command.memory_bytes >> 20,
                detail=said or run_result.stderr[:_DETAIL_BYTES].decode(errors="replace").strip(),
            )
        )
    # The first of these gives the outcome. A later one can only add its details.
    endings = [each for each in reports if isinstance(each, Ended)]
    ended = next((each for each in endings[::-1] if each.outcome == endings[0].outcome), None)
    cpu_s = round(max(run_result.cpu_s - run_result.zygote_cpu_s - reports[0].cpu_s, 0), 6)
    ended_itself = run_result.signal == signal.SIGPROF or (not ended and cpu_s >= job.cpu_s)
    stopped = run_result.stopped or (Stop.CPU if ended_itself else None)
    run_result = structs.replace(run_result, cpu_s=cpu_s, zygote_cpu_s=0, stopped=stopped)
    return RunnerRun(run_result, [each for each in reports if isinstance(each, Listed)], ended)


def _reports_in(output: IO[bytes], word: bytes) -> list[Started | Listed | Ended]:
    """Read the reports, and empty the output, since nothing in it is the program's own."""
    output.seek(0)
    reports, decoder = [], msgspec.json.Decoder(Started | Listed | Ended)
    for line in output.read().split(b"\n" + word)[1:]:
        with suppress(msgspec.DecodeError, UnicodeError):
            reports.append(decoder.decode(line.partition(b"\n")[0]))
    output.seek(0)
    output.truncate()
    return reports
