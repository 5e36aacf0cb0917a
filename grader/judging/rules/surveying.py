"""Surveying a source in the sandbox, since the parser is native code."""

import functools
import glob
import importlib.util
import json
import os
import sys
from collections.abc import Collection, Mapping
from pathlib import Path

import msgspec

from grader.model.errors import JudgeError
from grader.model.limits import MIB
from grader.model.messages import Message, msg, verbatim
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, RunResult
from grader.sandbox.view import PREFIX_PARTS
from grader.storage.files import anonymous_file
from reference.syntax import GRAMMARS
from reference.syntax.survey import Fact

TIME_S = 20
MEMORY_MIB = 1024
_OUTPUT_MIB = 16


def survey_in(
    box: Sandbox, texts: Mapping[str, str], grammar: str, entries: Collection[str]
) -> list[Fact]:
    """List what a program's files use and define. Raises JudgeError if that cannot be found out."""
    packages = _packages(grammar)
    request = {"texts": texts, "grammar": grammar, "entries": [*entries], "packages": packages}
    with anonymous_file() as output:
        run = box.run(_command(tuple(packages.values())), [json.dumps(request).encode()], output)
        if run.failed:
            raise _failure(_cause(run))
        output.seek(0)
        try:
            return msgspec.json.decode(output.read(), type=list[Fact])
        except msgspec.DecodeError as error:
            raise _failure(verbatim(str(error))) from error


@functools.cache
def _packages(grammar: str) -> dict[str, str]:
    """Find the folder of each package that the surveyor needs, without loading any parser."""
    folders = {}
    for name in ("tree_sitter", GRAMMARS[grammar], "reference.syntax"):
        spec = importlib.util.find_spec(name)
        if not (spec and spec.origin):
            raise _failure(msg("the package {name} is missing. Install grader again", name=name))
        folders[name] = os.path.dirname(os.path.realpath(spec.origin))
    return folders


def _command(folders: tuple[str, ...]) -> Command:
    """Run the Python that runs grader, for which the parser was built."""
    python = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
    prefixes = {sys.base_prefix, sys.base_exec_prefix}
    script = Path(__file__).with_name("surveyor.py").read_text(encoding="utf-8")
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


def _cause(run: RunResult) -> Message:
    if run.stopped:
        return msg("that takes more than {time} s or {memory} MiB", time=TIME_S, memory=MEMORY_MIB)
    lines = run.stderr.decode(errors="replace").strip().splitlines()
    return verbatim(lines[-1] if lines else f"signal {run.signal}")


def _failure(cause: Message) -> JudgeError:
    return JudgeError(
        msg("the source could not be checked against the rules: {cause}", cause=cause)
    )
