"""Running one program on many small inputs."""

import io
import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.context import Context
from grader.languages.commands import Program, command_for
from grader.model.limits import MIB
from grader.problem.named_files import FileNames
from grader.problem.package import Problem
from grader.programs.jury import JuryProgram
from grader.programs.named_files import run_with_files
from grader.programs.running import build_programs
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult
from grader.storage.files import anonymous_file

_SLICE_S = 1.0  # A slow program does fewer jobs, and leaves time for the next stage.
JOB_S = 5.0
_OUTPUT_MIB = 32
_MOST_EMPTY_BATCHES = 2  # in a row, from a program that cannot run in one
_DRIVER = ".driver.py"
ArgsAndInput = tuple[Sequence[str], bytes]


class ProgramOutput(Struct, frozen=True):
    """What came of one run."""

    status: int | None  # None where a signal or a limit ended it.
    output: bytes
    run_result: RunResult | None = None  # None for a run in a batch.


class Runner:
    """Runs a program. One in Python does many runs in a batch, which is a single process, for as
    long as that is seen to change no outcome."""

    def __init__(self, program: Program, memory_mib: int, job_s: float, names: FileNames) -> None:
        self.program, self._memory_mib, self._job_s = program, memory_mib, job_s
        self._files, self._names = program.data_files, names
        *python, script = program.language.run
        self._driver = [*python, f"{{scratch}}/{_DRIVER}", script] if script.endswith(".py") else []
        self._compared, self._empty_batches = False, 0

    def disable_batches(self) -> None:
        self._driver = []

    def run_one(
        self, box: Sandbox, task: ArgsAndInput, cpu_s: float | None = None
    ) -> ProgramOutput:
        words, cpu_s = self.program.language.run, cpu_s or self._job_s
        return self._run(box, words, task, cpu_s, self._files, self._names)

    def run_many(self, box: Sandbox, tasks: Sequence[ArgsAndInput]) -> list[ProgramOutput]:
        """Run the tasks in order, for as many as there is time for, and return their outcomes."""
        deadline = time.monotonic() + _SLICE_S
        outcomes = self.run_batch(box, tasks)
        # At least one more: a batch may have ended at a job that hangs, which must be seen.
        first = len(outcomes)
        while len(outcomes) < len(tasks) and (
            len(outcomes) == first or time.monotonic() < deadline
        ):
            outcomes.append(self.run_one(box, tasks[len(outcomes)]))
        return outcomes

    def run_batch(self, box: Sandbox, tasks: Sequence[ArgsAndInput]) -> list[ProgramOutput]:
        """Like `run_many`, but only in a batch, so it may run none. A lone or long task gains
        nothing from a batch."""
        if not (driver := self._driver) or len(tasks) < 2 or len(tasks[0][1]) > MIB:
            return []
        jobs = [(args, given.decode("latin-1")) for args, given in tasks]
        times = {"seconds": _SLICE_S, "job_seconds": self._job_s / 2}
        request = json.dumps({**times, "jobs": jobs, "names": structs.astuple(self._names)})
        files = {**self._files, _DRIVER: Path(__file__).with_name("driver.py").read_bytes()}
        cpu_s = _SLICE_S + self._job_s
        ran = self._run(box, driver, ((), request.encode()), cpu_s, files, FileNames())
        stream = io.BytesIO(ran.output)
        outcomes: list[ProgramOutput] = []
        while len(heading := stream.readline().split()) == 2 and all(map(bytes.isdigit, heading)):
            status, length = map(int, heading)
            output = stream.read(min(length, _OUTPUT_MIB * MIB))
            if len(outcomes) == len(tasks) or len(output) < length:
                break
            outcomes.append(ProgramOutput(status, output))
        if len(outcomes) > 1 and not self._compared:
            # What one job leaves behind would show in the last.
            real, self._compared = self.run_one(box, tasks[len(outcomes) - 1]), True
            if (real.status, real.output) != (outcomes[-1].status, outcomes[-1].output):
                self.disable_batches()
                return []
        self._empty_batches = 0 if outcomes else self._empty_batches + 1
        if self._empty_batches == _MOST_EMPTY_BATCHES:
            self.disable_batches()
        return outcomes

    def _run(
        self,
        box: Sandbox,
        words: Sequence[str],
        task: ArgsAndInput,
        cpu_s: float,
        files: Mapping[str, bytes],
        names: FileNames,
    ) -> ProgramOutput:
        command = command_for(
            self.program,
            words,
            args=task[0],
            cpu_s=cpu_s,
            memory_mib=self._memory_mib,
            output_mib=_OUTPUT_MIB,
        )
        with anonymous_file() as output:
            run_result, is_missing = run_with_files(box, command, names, [task[1]], output, files)
            output.seek(0)
            status = None if run_result.stopped or is_missing else run_result.exit_code
            return ProgramOutput(status, output.read(), run_result)


def runner_for(
    context: Context, problem: Problem, program: JuryProgram, job_s: float = JOB_S
) -> Runner:
    """Build one of the problem's own programs, and return its runner."""
    [built] = build_programs(context, [program], problem.limits).programs.values()
    return Runner(built, problem.limits.validation_memory, job_s, program.file_names)
