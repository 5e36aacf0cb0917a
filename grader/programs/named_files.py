"""Running a program that reads its input from a file, or writes its output to one."""

from collections.abc import Iterable, Mapping
from typing import IO

from msgspec import structs

from grader.languages.commands import SCRATCH_MIB
from grader.model.limits import MIB
from grader.problem.named_files import FileNames
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult
from grader.sandbox.stdin import read_only_copy
from grader.storage.files import anonymous_file

_STEP = SCRATCH_MIB * MIB  # A new size means new mounts, so sizes go in steps.


def run_with_files(
    box: Sandbox,
    command: Command,
    names: FileNames,
    test: Iterable[bytes],
    output: IO[bytes],
    given: Mapping[str, bytes] = {},
) -> tuple[RunResult, bool]:
    """Run a command on a test, and put in `output` what it wrote or, with no such file, printed.

    Also return whether the output file is missing. `output_bytes` is then what it printed.
    """
    if not names:
        return box.run(command, test, output, given), False
    files, room = dict(given), command.output_bytes if names.output else 0
    if names.input:
        files[names.input], test = b"".join(test), ()
        room += len(files[names.input])
    command = structs.replace(
        command, scratch_bytes=command.scratch_bytes + -(-room // _STEP) * _STEP
    )
    if not names.output:
        return box.run(command, test, output, files), False
    if files:
        box.put(command, files)
    with anonymous_file(in_memory=False) as printed:
        box.start(command, read_only_copy(test), printed, keep=True)
        run_result = box.finish(command)
    written = box.read_written([names.output], command.output_bytes + 1).get(names.output)
    if written is None:
        return run_result, True
    output.write(written)
    output.flush()
    is_too_long = run_result.scratch_full or len(written) > command.output_bytes
    return structs.replace(run_result, scratch_full=is_too_long), False
