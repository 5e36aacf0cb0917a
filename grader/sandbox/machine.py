"""Failures of a run that are the machine's doing, and so must never become a program's verdict."""

import os
import resource
import signal
import sys

from grader.model.errors import JudgeError
from grader.model.limits import KIB
from grader.model.messages import msg
from grader.model.patterns import lazy_pattern
from grader.sandbox.command import Command, RunResult, Stop

_DISK_FULL = lazy_pattern(rb"No space left|ENOSPC")
_OVER_QUOTA = lazy_pattern(rb"[Dd]isk quota exceeded|EDQUOT")
_FILE_TOO_LARGE = lazy_pattern(rb"File size limit exceeded|File too large|EFBIG|signal 25")
_TOO_MANY_FILES = lazy_pattern(rb"(?i)too many open files|error 24|EMFILE")
_NO_TASK = lazy_pattern(rb"(?i)temporarily unavailable|EAGAIN|(?:create|start|spawn).*thread")
_NO_MEMORY = lazy_pattern(
    rb"(?i)out ?of ?memory|MemoryError|bad_alloc|memory exhausted|memory allocation|failed to map"
    rb"|(?:not|failed to|unable to) (?:allocate|reserve)|insufficient memory|Runtime error 203"
)
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGTRAP)
_AMPLE_TASKS = 2048
_AMPLE_FILES = 1024


def check_machine(command: Command, run_result: RunResult) -> None:
    """Raise JudgeError if the machine, and not the program, may be why the run failed."""
    failed_alone = run_result.failed and not run_result.stopped
    if failed_alone and (option := _inherited_limit_met(command, run_result)):
        raise JudgeError(
            msg(
                "A limit of the shell that started grader may be why a program failed. Run grader "
                "in a shell where 'ulimit -H{option}' is higher, or unlimited.",
                option=option,
            )
        )
    if run_result.killed_from_outside and run_result.memory_kib * KIB <= command.memory_bytes:
        raise JudgeError(
            msg(
                "Something outside grader killed the program (signal {number}). The machine may be "
                "short of memory: close other programs, or pass --jobs 1.",
                number=run_result.signal,
            )
        )
    # A virtual machine can charge the time for which it was paused to whatever was running.
    out_of_time = run_result.stopped is Stop.CPU or run_result.cpu_s > command.cpu_s
    fits_without_pause = run_result.cpu_s - run_result.paused_s <= command.cpu_s
    # A fork that is out of time is made again as a new start anyway.
    if out_of_time and run_result.paused_s and fits_without_pause and not command.fork_at:
        raise machine_paused()


def machine_paused() -> JudgeError:
    return JudgeError(msg("The machine was paused while a program ran. Judge it again."))


def disk_was_full(scratch: int, command: Command, run_result: RunResult) -> bool:
    """Tell whether the disk that holds a scratch folder may have refused a program's writes."""
    if run_result.disk_full or (run_result.failed and _OVER_QUOTA.search(run_result.stderr)):
        return True
    if not (run_result.failed and _DISK_FULL.search(run_result.stderr)):
        return False
    # A program may have removed the file that it could not finish, so some room proves nothing.
    disk = os.statvfs(scratch)
    return bool(disk.f_blocks) and disk.f_bavail * disk.f_frsize < command.scratch_bytes


def _inherited_limit_met(command: Command, run_result: RunResult) -> str | None:
    """Return the `ulimit` option of a hard limit that is too low, and that the run shows signs of
    having met. The launcher lifts soft limits, but cannot lift these."""
    said = run_result.stderr
    if _hard(resource.RLIMIT_FSIZE) < command.scratch_bytes and (
        run_result.signal == signal.SIGXFSZ or _FILE_TOO_LARGE.search(said)
    ):
        return "f"
    if _hard(resource.RLIMIT_CPU) <= min(command.cpu_s, run_result.cpu_s + 0.1):
        return "t"
    if _hard(resource.RLIMIT_NOFILE) < _AMPLE_FILES and _TOO_MANY_FILES.search(said):
        return "n"
    lacked_a_task = _NO_TASK.search(said)
    if _hard(resource.RLIMIT_NPROC) < _AMPLE_TASKS and lacked_a_task and not run_result.refused:
        return "u"
    # Programs reserve far more address space than they use, so no finite limit on it is enough.
    for option, limit in (("v", resource.RLIMIT_AS), ("d", resource.RLIMIT_DATA)):
        if _hard(limit) < sys.maxsize and (
            run_result.allocation_refused
            or run_result.signal in _CRASHES
            or _NO_MEMORY.search(said)
            or lacked_a_task
        ):
            return option
    stack = _hard(resource.RLIMIT_STACK)
    # On macOS the stack always has such a limit, so there only a stack that filled up is in doubt.
    may_have_filled = sys.platform == "linux" or run_result.memory_kib * KIB > stack / 2
    if stack < command.memory_bytes and run_result.signal == signal.SIGSEGV and may_have_filled:
        return "s"
    return None


def _hard(limit: int) -> int:
    value = resource.getrlimit(limit)[1]
    return sys.maxsize if value == resource.RLIM_INFINITY else value
