"""One run of a compiler, in the sandbox."""

import re
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.languages.commands import Program, command_for, fill
from grader.languages.failures import ran_out_of_memory
from grader.languages.linking import STATIC, STATIC_LINK_FAILED, without_static
from grader.model.errors import JudgeError
from grader.model.limits import KIB
from grader.model.messages import Message, msg
from grader.model.patterns import lazy_pattern
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RefusedCall, RunResult, Stop
from grader.storage.files import anonymous_file

DOES_NOT_COMPILE = msg("the source does not compile")
MADE_NO_PROGRAM = msg("the compiler made no program from this source")
WROTE_TOO_MUCH = msg("the compiler passed its output limit")
_FILES_MIB = 256
_OUTPUT_MIB = 16
_LOG_BYTES = 64 * KIB
# A compiler removes a file that it could not finish, so only its words tell.
_FILE_TOO_LARGE = lazy_pattern(rb"File size limit exceeded|No space left on device")
# A line that starts with a tool's name. One about the source starts with a place in it, or a space.
_MACHINE_FAILED = lazy_pattern(
    r"^(?:[^\s:]+: |\s+= note: ).*(?:(?:Killed|Terminated|Bus error) signal terminated"
    r"|with signal (?:7|9|15)\b|signal: (?:killed|terminated|9|15)\b|Disk quota exceeded"
    r"|Input/output error|Too many open files in system|Resource temporarily unavailable).*",
    re.MULTILINE,
)
_DETAIL_CHARACTERS = 200
_GLOBALS_TOO_LARGE = lazy_pattern(rb"relocation truncated to fit|failed to convert GOTPCREL")


class CompileError(Struct, frozen=True):
    message: Message
    log: str


class Compilation(Struct, frozen=True, kw_only=True):
    """A compiler's command, with its files and limits."""

    program: Program
    words: Sequence[str]  # The command, with its blanks still unfilled.
    given: Mapping[str, bytes | Path]  # The files in its working folder, by name.
    keep: Sequence[str]  # Patterns for the files that are then copied to `into`.
    into: Path
    time_s: float
    memory_mib: int
    cache: Path | None = None  # Where a quicker way to link may keep what it needs.
    fork_at: str = ""  # As in a Command. Such a compiler may start no process.

    def with_flags(self, *flags: str) -> "Compilation":
        """Add flags before the command's own, which can then overrule them."""
        return structs.replace(self, words=(self.words[0], *flags, *self.words[1:]))


def run_compiler(sandbox: Sandbox, job: Compilation) -> str | CompileError:
    """Compile, and return the log or the error. A failed static link is tried as a dynamic one."""
    outcome = _run_once(sandbox, job)
    if isinstance(outcome, str) or not STATIC_LINK_FAILED.search(outcome.log):
        return outcome
    dynamic = structs.replace(job, words=without_static(job.words))
    return _run_once(sandbox, dynamic) if STATIC in job.words else outcome


def _run_once(sandbox: Sandbox, job: Compilation) -> str | CompileError:
    command = command_for(
        job.program,
        job.words,
        cpu_s=job.time_s,
        memory_mib=job.memory_mib,
        output_mib=_OUTPUT_MIB,
        scratch_mib=_FILES_MIB,
        children=not job.fork_at,
    )
    command = structs.replace(command, fork_at=job.fork_at)
    wanted = [fill(pattern, job.program.blanks) for pattern in job.keep]
    with anonymous_file() as output:
        run_result, taken = sandbox.builder.run_on_files(
            command, output, job.given, wanted, job.into
        )
        output.seek(0)
        log = (output.read(_LOG_BYTES) + run_result.stderr).decode(errors="replace")
    if taken is None or run_result.scratch_full:
        run_result = structs.replace(run_result, stopped=Stop.SCRATCH)
    elif not run_result.stopped and run_result.memory_kib > job.memory_mib * KIB:
        # Else a short peak would count only when a check happened to fall on it.
        run_result = structs.replace(run_result, stopped=Stop.MEMORY)
    if not run_result.failed:
        return log if taken else CompileError(MADE_NO_PROGRAM, log)
    if not run_result.stopped and (evidence := _machine_fault(run_result, log)):
        raise JudgeError(
            msg(
                "The compiler was killed or could not do its work ({detail}). Check that the "
                "machine has free memory and disk space, and judge again.",
                detail=evidence,
            )
        )
    return CompileError(_why_it_failed(run_result, job), log)


def _machine_fault(run_result: RunResult, log: str) -> str | None:
    """Return the evidence that the machine made the compiler fail, if there is any."""
    if run_result.signal in (signal.SIGKILL, signal.SIGTERM, signal.SIGBUS):
        return f"signal {run_result.signal}"
    # The sandbox's cap on processes is met in the same words as the machine's.
    found = None if run_result.refused is RefusedCall.THREADS else _MACHINE_FAILED.search(log)
    return found[0].strip()[:_DETAIL_CHARACTERS] if found else None


def _why_it_failed(run_result: RunResult, job: Compilation) -> Message:
    if run_result.stopped in (Stop.CPU, Stop.WALL) or run_result.signal == signal.SIGXCPU:
        return msg("the compiler passed its time limit of {limit} s", limit=job.time_s)
    if run_result.stopped is Stop.MEMORY or ran_out_of_memory(job.program, run_result):
        return msg("the compiler passed its memory limit of {limit} MiB", limit=job.memory_mib)
    stderr = run_result.stderr
    if run_result.stopped in (Stop.OUTPUT, Stop.SCRATCH) or _FILE_TOO_LARGE.search(stderr):
        return WROTE_TOO_MUCH
    if _GLOBALS_TOO_LARGE.search(stderr):
        return msg("the global arrays take more than 2 GiB, which cannot be linked")
    return DOES_NOT_COMPILE
