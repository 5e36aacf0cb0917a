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
_DOES_NOT_COMPILE = msg("the source does not compile")
# A compiler removes a file that it could not finish, so only its words tell.
_FILE_TOO_LARGE = re.compile(rb"File size limit exceeded|No space left on device")
_GLOBALS_TOO_LARGE = re.compile(rb"relocation truncated to fit|failed to convert GOTPCREL")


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
    public = jvm.public_class(source.text) if "{class}" in language.source else None
    blanks = {"class": public or jvm.DEFAULT_CLASS}
    blanks["source"] = fill(language.source, blanks)
    files = {blanks["source"]: source.text.encode()}
    log = ""
    if language.compile:
        compiled = _compile(sandbox, structs.replace(unbuilt, blanks=blanks), source, limits)
        if isinstance(compiled, CompileError):
            return compiled
        files, log = compiled
    if any("{main_class}" in word for word in language.run):
        preferred = [public, source.path.stem, jvm.DEFAULT_CLASS]
        if not (main_class := jvm.main_class(files, preferred, source.text)):
            return CompileError(msg("no class has public static void main(String[] args)"), log)
        blanks["main_class"] = main_class
    built = structs.replace(unbuilt, blanks=blanks, log=log)
    return store_build(cache, key, built, dict(source.beside) | files)


def _compile(
    sandbox: Sandbox, unbuilt: Program, source: Source, limits: Limits
) -> tuple[dict[str, bytes], str] | CompileError:
    language = source.language
    first = _attempt(sandbox, unbuilt, language.compile, source, limits)
    if not isinstance(first, CompileError) or not language.compile_fallback:
        return first
    if first.message != _DOES_NOT_COMPILE:  # A limit would be passed again.
        return first
    second = _attempt(sandbox, unbuilt, language.compile_fallback, source, limits)
    # The shorter complaint is from the dialect that the student meant.
    return (
        first if isinstance(second, CompileError) and len(second.log) >= len(first.log) else second
    )


def _attempt(
    sandbox: Sandbox, unbuilt: Program, words: tuple[str, ...], source: Source, limits: Limits
) -> tuple[dict[str, bytes], str] | CompileError:
    language, file_name = source.language, unbuilt.blanks["source"]
    command = command_for(
        unbuilt,
        words,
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
    if facts.stopped in (Stop.OUTPUT, Stop.SCRATCH) or _FILE_TOO_LARGE.search(facts.stderr):
        return msg("the compiler passed its output limit")
    if _GLOBALS_TOO_LARGE.search(facts.stderr):
        return msg("the global arrays take more than 2 GiB, which cannot be linked")
    return _DOES_NOT_COMPILE
