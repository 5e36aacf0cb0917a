"""One of a problem's programs, run on many small jobs."""

import io
import json
import time
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.languages.commands import Program, command_for
from grader.model.limits import MIB
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Facts
from grader.storage.files import anonymous_file
from grader.testdata.generation import Job
from grader.testdata.programs import Tool
from grader.testdata.workshop import open_workshop

_SLICE_S = 1.0  # A slow program does fewer jobs, and leaves time for the next stage.
JOB_S = 5.0
_OUTPUT_MIB = 32
_PROGRAM = "_program_.py"
Task = tuple[Sequence[str], bytes]


class Outcome(Struct, frozen=True):
    """`status` is None where a signal or a limit ended it. A batch gives no `facts`."""

    status: int | None
    output: bytes
    facts: Facts | None = None


class Runner:
    """A Python program does its jobs in one process, for as long as that changes no outcome."""

    def __init__(self, job: Job, tool: Tool, job_s: float = JOB_S) -> None:
        self.tool, self._limits, self._job_s = tool, job.problem.limits, job_s
        source, tools = tool.source, [tool]
        if source.language.source.endswith(".py"):
            driver = Path(__file__).with_name("driver.py")
            beside = (*source.beside, (_PROGRAM, source.text.encode()))
            batch = structs.replace(source, path=driver, text=driver.read_text(), beside=beside)
            tools.append(Tool(batch, ""))
        self.program, *rest = open_workshop(
            job.pool, job.cache, tools, self._limits
        ).programs.values()
        self._driver = next(iter(rest), None)
        self._compared = False

    def distrust_batches(self) -> None:
        self._driver = None

    def once(self, box: Sandbox, task: Task) -> Outcome:
        return self._run(box, self.program, task, self._job_s)

    def many(self, box: Sandbox, tasks: Sequence[Task]) -> list[Outcome]:
        """The outcomes of the first tasks: as many as there is time for."""
        deadline = time.monotonic() + _SLICE_S
        outcomes = self._batch(box, self._driver, tasks) if self._driver and tasks else []
        # At least one more: a batch may have ended at a job that hangs, which must be seen.
        first = len(outcomes)
        while len(outcomes) < len(tasks) and (
            len(outcomes) == first or time.monotonic() < deadline
        ):
            outcomes.append(self.once(box, tasks[len(outcomes)]))
        return outcomes

    def _batch(self, box: Sandbox, driver: Program, tasks: Sequence[Task]) -> list[Outcome]:
        jobs = [(args, given.decode("latin-1")) for args, given in tasks]
        order = json.dumps({"program": _PROGRAM, "seconds": _SLICE_S, "jobs": jobs})
        said = io.BytesIO(
            self._run(box, driver, ((), order.encode()), _SLICE_S + self._job_s).output
        )
        outcomes: list[Outcome] = []
        while len(heading := said.readline().split()) == 2 and all(map(bytes.isdigit, heading)):
            status, length = map(int, heading)
            if (
                len(outcomes) == len(tasks)
                or len(output := said.read(min(length, _OUTPUT_MIB * MIB))) < length
            ):
                break
            outcomes.append(Outcome(status, output))
        if len(outcomes) > 1 and not self._compared:
            # What one job leaves behind would show in the last.
            real, self._compared = self.once(box, tasks[len(outcomes) - 1]), True
            if (real.status, real.output) != (outcomes[-1].status, outcomes[-1].output):
                outcomes = []
        if not outcomes:
            self.distrust_batches()
        return outcomes

    def _run(self, box: Sandbox, program: Program, task: Task, cpu_s: float) -> Outcome:
        command = command_for(
            program,
            program.language.run,
            args=task[0],
            cpu_s=cpu_s,
            memory_mib=self._limits.validation_memory,
            output_mib=_OUTPUT_MIB,
        )
        with anonymous_file() as output:
            facts = box.run(command, [task[1]], output, self.tool.source.data_files)
            output.seek(0)
            return Outcome(None if facts.stopped else facts.exit_code, output.read(), facts)
