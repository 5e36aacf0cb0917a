"""Finding a program's prompts, by running it again and seeing what it prints before each read."""

import io
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from msgspec import structs

import checker
from grader.judging.checkers.base import CheckResult
from grader.judging.checkers.differences import common_length
from grader.judging.checkers.modes import compare_by_mode, output_text
from grader.judging.console import without_escape_codes
from grader.judging.executable import Executable, files_for, for_case, plain_commands
from grader.judging.inputs import AS_STORED, InputForm
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.sandbox.feeding import FedRun, feed
from grader.storage.files import write_atomically

_WORD = re.compile(rb"[ \t]*+[^ \t\n]*+[ \t]*+\n?")
MOST_PIECES = 2000  # The rest of a longer input is given at once.
_EXTRA_CPU_S, _EXTRA_WALL_S = 1, 20
_EXTRA_BYTES = 1 << 16


def check_with_reads(
    box: Sandbox, executable: Executable, case: TestCase, output: IO[bytes], form: InputForm
) -> CheckResult:
    """Judge an output again, now knowing when the program read."""
    output.seek(0)
    return compare_by_mode(case, output, find_reads(box, executable, case, output.read(), form))


def find_reads(
    box: Sandbox, executable: Executable, case: TestCase, output: bytes, form: InputForm
) -> checker.Reads | None:
    """Find where in this output the program waited for input.

    The new run only places the reads, and only as far as it prints the same: it gives no result.
    """
    box = box.partner  # The next test may be queued in the box itself.
    if case.name in executable.by_test or not (second := executable.flushing):
        return None
    flushing = structs.replace(executable, program=second.built(box, executable.program))
    pieces, waits = _pieces(b"".join(form.input_of(case))), list[int]()
    for plain in plain_commands(flushing):
        command = for_case(plain, flushing, case)
        command = structs.replace(
            command, cpu_s=2 * command.cpu_s + _EXTRA_CPU_S, wall_s=command.wall_s + _EXTRA_WALL_S
        )
        if files := files_for(flushing, case):
            box.put(command, files)
        run = feed(box, command, pieces, len(output) + _EXTRA_BYTES)
        if b"\x1b" in run.output and b"\x1b" not in output:
            run = _as_it_was_checked(run)
        waits = max(waits, _waits_within(run, output), key=len)
        if run.output == output:
            break
    return checker.Reads(_in_characters(waits, output), second.source.text)


def drop_prompts(box: Sandbox, solution: Executable, cases: Sequence[TestCase]) -> None:
    """Rewrite the answers that a solution has given, without its prompts."""
    runs = []
    for case in cases:
        output = Path(case.answer).read_bytes()
        reads = find_reads(box, solution, case, output, AS_STORED)
        runs.append((output, reads or checker.Reads(())))
    answers = checker.without_prompts([(output_text(output), reads) for output, reads in runs])
    for case, (output, reads), answer in zip(cases, runs, answers, strict=True):
        if answer == output_text(output):
            continue
        write_atomically(Path(case.answer), answer.encode())
        if compare_by_mode(case, io.BytesIO(output), reads).verdict is not Verdict.AC:
            write_atomically(Path(case.answer), output)  # The solution must pass its own test.


def _pieces(data: bytes) -> list[bytes]:
    """Split an input after each word, since a program may prompt for each number of a line."""
    pieces: list[bytes] = []
    end = 0
    for found in _WORD.finditer(data):
        if not found[0]:
            break
        if len(pieces) == MOST_PIECES:
            return [*pieces, data[end:]]
        pieces.append(found[0])
        end = found.end()
    return pieces


def _as_it_was_checked(run: FedRun) -> FedRun:
    """Remove the escape codes from a run's output, and move its waits to match."""
    ends = itertools.pairwise((0, *run.waits, len(run.output)))
    parts = [without_escape_codes(run.output[start:end]) for start, end in ends]
    waits = tuple(itertools.accumulate(map(len, parts[:-1])))
    return structs.replace(run, output=b"".join(parts), waits=waits)


def _waits_within(run: FedRun, output: bytes) -> list[int]:
    same = len(output) if run.output == output else common_length(run.output, output)
    return [wait for wait in run.waits if wait <= same]


def _in_characters(waits: list[int], output: bytes) -> tuple[int, ...]:
    offsets, start, count = [], 0, 0
    for wait in waits:
        count += len(output_text(output[start:wait]))
        offsets.append(count)
        start = wait
    return tuple(offsets)
