"""Calling a Python function on many small inputs, in one process."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from msgspec import structs

from grader.judging.executable import Executable, plain_commands
from grader.judging.functions.outcomes import CallJudge
from grader.judging.functions.wire import decoded, encoded
from grader.model.results import Verdict
from grader.problem.functions.calls import outcome_text, parse_call
from grader.problem.functions.literals import Value
from grader.problem.functions.signature import spec_in
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file
from grader.stress.small_test import MOST_EDITED_BYTES

_DRIVER = ".call_driver.py"
_CALL_S = 0.05  # A slower call ends the batch. An ordinary run will show what becomes of it.
_BATCH_S = 0.5


def outcomes_in_batch(
    box: Sandbox, executable: Executable, inputs: Sequence[bytes]
) -> dict[int, bytes]:
    """Return, by index, the outcome of each call that returns, as an answer would have it. The
    file is loaded only once, so this only imitates judging."""
    spec = spec_in(executable.task_files)
    signature = spec.signature
    calls: list[Value] = [[*parse_call(signature, each.decode())] for each in inputs]
    watched: list[Value] = [*map(signature.names.index, spec.changes)]
    request = encoded([signature.name, watched, _CALL_S, _BATCH_S, calls])
    command = plain_commands(executable)[0]
    *python, driver, entry = command.argv
    command = structs.replace(
        command,
        argv=(*python, f"{{scratch}}/{_DRIVER}", driver, entry),
        cpu_s=command.cpu_s + _BATCH_S,
        wall_s=command.wall_s + _BATCH_S,
    )
    script = Path(__file__).with_name("call_driver.py").read_bytes()
    judge = CallJudge(
        spec=spec, program=executable.program, call="", printed="", expected=None, tolerance=None
    )
    outcomes = {}
    with anonymous_file() as output:
        box.run(command, [request], output, {**executable.program.data_files, _DRIVER: script})
        output.seek(0)
        for index, report in zip(range(len(inputs)), _reports(output), strict=False):
            check, outcome = judge.judge(report)
            if outcome and check.verdict is Verdict.AC:
                outcomes[index] = outcome_text(signature, outcome).encode(errors="replace")
    return outcomes


def _reports(output: IO[bytes]) -> Iterator[Value]:
    """Yield the reports up to the first that is not whole."""
    try:
        while length := output.readline():
            yield decoded(output.read(min(int(length), MOST_EDITED_BYTES)))
    except ValueError:
        return
