"""Calling functions of `reference.syntax` in the sandbox, since the parser is native code."""

import functools
import glob
import importlib.util
import json
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.model.errors import JudgeError
from grader.model.limits import MIB
from grader.model.messages import Message, msg, verbatim
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult
from grader.sandbox.view import PREFIX_PARTS
from grader.storage.files import anonymous_file
from reference.syntax import GRAMMARS

TIME_S = 20
MEMORY_MIB = 1024
_OUTPUT_MIB = 64
_Answer = TypeVar("_Answer")


def call_parser(
    box: Sandbox,
    function: str,
    grammar: str,
    calls: Sequence[Sequence[object]],
    answer_type: type[_Answer],
    call_s: float = TIME_S,
) -> list[_Answer | Message]:
    """Call a function, given by its full name, on each list of arguments.

    A call that crashes, or takes more than `call_s` of CPU time, gives the cause in place of an
    answer, and the rest go on in a new run. Raises JudgeError if the parser cannot start.
    """
    packages = _packages(grammar)
    command = _command(tuple(packages.values()))
    request = {"function": function, "packages": packages, "call_s": call_s}
    answers: list[_Answer | Message] = []
    while rest := calls[len(answers) :]:
        with anonymous_file() as output:
            run = box.run(command, [json.dumps({**request, "calls": rest}).encode()], output)
            output.seek(0)
            if not output.readline():
                raise JudgeError(_cause(run, call_s))
            found = [_decoded(line, answer_type) for line in output if line.endswith(b"\n")]
        answers += found[: len(rest)]
        # The earlier calls may have used up a limit of the run, so then this one is tried again.
        if len(found) < len(rest) and not (found and run.stopped):
            answers.append(_cause(run, call_s))
    return answers


def _decoded(line: bytes, answer_type: type[_Answer]) -> _Answer | Message:
    try:
        return msgspec.json.decode(line, type=answer_type)
    except msgspec.DecodeError as error:
        return verbatim(str(error))


@functools.cache
def _packages(grammar: str) -> dict[str, str]:
    """Find the folder of each package that the script needs, without loading any parser."""
    folders = {}
    for name in ("tree_sitter", GRAMMARS[grammar], "reference.syntax"):
        spec = importlib.util.find_spec(name)
        if not (spec and spec.origin):
            raise JudgeError(msg("the package {name} is missing. Install grader again", name=name))
        folders[name] = os.path.dirname(os.path.realpath(spec.origin))
    return folders


def _command(folders: tuple[str, ...]) -> Command:
    """Run the Python that runs grader, for which the parser was built."""
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    prefixes = {sys.base_prefix, sys.base_exec_prefix}
    script = Path(__file__).with_name("parser_script.py").read_text(encoding="utf-8")
    return Command(
        argv=(python, "-I", "-S", "-B", "-c", script),
        readable=(
            *map(glob.escape, (python, *folders)),
            *(f"{glob.escape(each)}/{part}" for each in sorted(prefixes) for part in PREFIX_PARTS),
        ),
        cpu_s=TIME_S,
        wall_s=2 * TIME_S + 1,
        memory_bytes=MEMORY_MIB * MIB,
        output_bytes=_OUTPUT_MIB * MIB,
        scratch_bytes=MIB,
    )


def _cause(run: RunResult, call_s: float) -> Message:
    if run.stopped or run.signal == signal.SIGPROF:
        return msg("that takes more than {time} s or {memory} MiB", time=call_s, memory=MEMORY_MIB)
    lines = run.stderr.decode(errors="replace").strip().splitlines()
    return verbatim(lines[-1] if lines else f"signal {run.signal}")
