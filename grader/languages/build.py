"""Compiling a source, in the sandbox."""

import re
import signal
from pathlib import Path

from msgspec import Struct, structs

from grader.languages import jvm
from grader.languages.commands import Program, command_for, fill
from grader.languages.failures import ran_out_of_memory
from grader.languages.sources import Source
from grader.languages.store import find_build, store_build
from grader.languages.toolchain import Toolchain
from grader.model.limits import KIB, Limits
from grader.model.messages import Message, msg
from grader.sandbox.box import Sandbox
from grader.sandbox.command import Facts, Stop
from grader.storage.files import anonymous_file, digest

COMPILER_FILES_MIB = 256
_COMPILER_OUTPUT_MIB = 16
_LOG_BYTES = 64 * KIB


class CompileError(Struct, frozen=True):
    message: Message
    log: str


def build(
    sandbox: Sandbox, cache: Path, source: Source, toolchain: Toolchain, limits: Limits
) -> Program | CompileError:
    """Only a success is cached: a failure may have been the machine's."""
    language = source.language
    unbuilt = Program(language=language, toolchain=toolchain)
    key = digest(
        source.text,
        source.name,  # The log speaks of it.
        repr(language),
        toolchain.identity,
        f"{sandbox.tier} {limits.compilation_time} {limits.compilation_memory}",
        *(part for file in source.beside for part in file),
    )
    if cached := find_build(cache, key, unbuilt):
        return cached
    blanks = {"class": jvm.public_class(source.text)} if "{class}" in language.source else {}
    blanks["source"] = fill(language.source, blanks)
    files = {blanks["source"]: source.text.encode()}
    log = ""
    if language.compile:
        compiled = _compile(sandbox, structs.replace(unbuilt, blanks=blanks), source, limits)
        if isinstance(compiled, CompileError):
            return compiled
        files, log = compiled
    if any("{main_class}" in word for word in language.run):
        if not (main_class := jvm.main_class(files, blanks.get("class", "Main"))):
            return CompileError(msg("no class has public static void main(String[] args)"), log)
        blanks["main_class"] = main_class
    built = structs.replace(unbuilt, blanks=blanks, log=log)
    return store_build(cache, key, built, dict(source.beside) | files)


def _compile(
    sandbox: Sandbox, unbuilt: Program, source: Source, limits: Limits
) -> tuple[dict[str, bytes], str] | CompileError:
    language, file_name = source.language, unbuilt.blanks["source"]
    command = command_for(
        unbuilt,
        language.compile,
        cpu_s=limits.compilation_time,
        memory_mib=limits.compilation_memory,
        output_mib=_COMPILER_OUTPUT_MIB,
        scratch_mib=COMPILER_FILES_MIB,
        children=True,
    )
    given = dict(source.beside) | {file_name: source.text.encode()}
    wanted = [fill(pattern, unbuilt.blanks) for pattern in language.keep or ["*"]]
    with anonymous_file() as output:
        facts, files = sandbox.run_on_files(command, output, given, wanted)
        output.seek(0)
        log = (output.read(_LOG_BYTES) + facts.stderr).decode(errors="replace")
    log = re.sub(rf"(?<![\w/.])(?:\./|/\S*/)?{re.escape(file_name)}\b", lambda _: source.name, log)
    if files is None or facts.scratch_full:
        facts = structs.replace(facts, stopped=Stop.SCRATCH)
    if facts.failed:
        return CompileError(_why_it_failed(facts, unbuilt, limits), log)
    if not files:
        return CompileError(msg("the compiler made no program from this source"), log)
    return files, log


def _why_it_failed(facts: Facts, unbuilt: Program, limits: Limits) -> Message:
    if facts.stopped in (Stop.CPU, Stop.WALL) or facts.signal == signal.SIGXCPU:
        return msg("the compiler passed its time limit of {limit} s", limit=limits.compilation_time)
    if facts.stopped is Stop.MEMORY or ran_out_of_memory(unbuilt, facts):
        return msg(
            "the compiler passed its memory limit of {limit} MiB", limit=limits.compilation_memory
        )
    if facts.stopped in (Stop.OUTPUT, Stop.SCRATCH):
        return msg("the compiler passed its output limit")
    return msg("the source does not compile")
